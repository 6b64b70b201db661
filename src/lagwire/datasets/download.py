"""Public files, from a pinned commit or from a local folder, always checked by their SHA-256."""

import csv
import hashlib
import io
import logging
import os
import zipfile
from functools import cache
from pathlib import Path, PurePosixPath
from typing import Any
from urllib.parse import quote

import platformdirs

from lagwire.errors import InputError, unknown

FOLDER_VARIABLE = "LAGWIRE_DATA"
ADDRESS = "https://raw.githubusercontent.com/{repository}/{commit}/{path}"


@cache
def sources() -> dict[str, dict[str, str]]:
    """Where each file is published. If that is a .zip, the checksum is its member's."""
    with Path(__file__).with_name("sources.tsv").open(encoding="utf-8") as table:
        return {row["file"]: row for row in csv.DictReader(table, delimiter="\t")}


def local(file: str) -> Path | None:
    """The file in the folder that `LAGWIRE_DATA` names, if it is there."""
    folder = os.environ.get(FOLDER_VARIABLE)
    return Path(folder, file) if folder and Path(folder, file).is_file() else None


def fetch(file: str) -> Path:
    """The path of a public file: in `LAGWIRE_DATA` if that is set, else downloaded once."""
    if file not in sources():
        raise unknown("public file", file, sources())
    source = sources()[file]
    address = ADDRESS.format(**source | {"path": quote(source["path"])})
    if not (folder := os.environ.get(FOLDER_VARIABLE)):
        return _download(file, address, source["sha256"])
    path = local(file)
    if path is None or hashlib.sha256(path.read_bytes()).hexdigest() != source["sha256"]:
        raise InputError(
            f"{Path(folder, file)} {'is not the published file' if path else 'does not exist'}. "
            f"Save {_origin(file, address)} there, "
            f"or unset {FOLDER_VARIABLE} to have it downloaded."
        )
    return path


def _origin(file: str, address: str) -> str:
    """Where to get the file by hand."""
    packed = address.endswith(".zip")
    return f"{PurePosixPath(file).name}, unzipped from {address}," if packed else address


def _download(file: str, address: str, sha256: str) -> Path:
    import pooch

    name = PurePosixPath(file)

    def download(url: str, destination: str, _: Any) -> None:
        logging.getLogger("lagwire").info("Downloading %s", url)
        content = io.BytesIO()
        pooch.HTTPDownloader(stream=False)(url, content, None)
        if not url.endswith(".zip"):
            Path(destination).write_bytes(content.getvalue())
            return
        with zipfile.ZipFile(content) as archive:
            members = {PurePosixPath(member).name: member for member in archive.namelist()}
            Path(destination).write_bytes(archive.read(members[name.name]))

    folder = Path(platformdirs.user_cache_dir("lagwire"), "data", name.parent)
    pooch.get_logger().setLevel(logging.WARNING)
    try:
        return Path(pooch.retrieve(address, sha256, name.name, folder, downloader=download))
    except (OSError, ValueError, KeyError, zipfile.BadZipFile) as error:
        failed = isinstance(error, OSError)
        cause = f"it failed with {type(error).__name__}" if failed else "not the published file"
        raise InputError(
            f"Cannot download {address}: {cause}. Try again, or save {_origin(file, address)} "
            f"as {file} in a folder and name that folder in {FOLDER_VARIABLE}."
        ) from error
