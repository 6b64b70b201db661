import hashlib
import io
import threading
import zipfile
from http.server import BaseHTTPRequestHandler, HTTPServer

import pytest

from lagwire import InputError
from lagwire.datasets import download, fetch

CONTENT = b"G1\tG2\t1\n"


@pytest.fixture
def served(monkeypatch, tmp_path):
    """The files of a server on loopback, which stands in for the public one."""
    archive = io.BytesIO()
    with zipfile.ZipFile(archive, "w") as members:
        members.writestr("inner/other.tsv", "other")
        members.writestr("inner/packed.tsv", CONTENT)
    files = {"/lab/data/abc/a%20b.tsv": CONTENT, "/lab/data/abc/all.zip": archive.getvalue()}

    class Handler(BaseHTTPRequestHandler):
        def do_GET(self):
            self.send_response(200 if self.path in files else 404)
            self.end_headers()
            self.wfile.write(files.get(self.path, b""))

        def log_message(self, *_):
            pass

    origin = {"repository": "lab/data", "commit": "abc"}
    origin["sha256"] = hashlib.sha256(CONTENT).hexdigest()
    paths = {"set/plain.tsv": "a b.tsv", "set/packed.tsv": "all.zip"}
    monkeypatch.setattr(
        download, "sources", lambda: {f: origin | {"path": paths[f]} for f in paths}
    )
    monkeypatch.setattr(download.platformdirs, "user_cache_dir", lambda _: str(tmp_path / "cache"))
    monkeypatch.delenv("LAGWIRE_DATA", raising=False)
    monkeypatch.setenv("no_proxy", "127.0.0.1")
    with HTTPServer(("127.0.0.1", 0), Handler) as server:
        address = f"http://127.0.0.1:{server.server_port}/{{repository}}/{{commit}}/{{path}}"
        monkeypatch.setattr(download, "ADDRESS", address)
        threading.Thread(target=server.serve_forever, args=(0.01,)).start()
        yield files
        server.shutdown()


@pytest.mark.parametrize("file", ["set/plain.tsv", "set/packed.tsv"])
def test_a_file_is_downloaded_once(served, file):
    assert fetch(file).read_bytes() == CONTENT
    served.clear()
    assert fetch(file).read_bytes() == CONTENT


@pytest.mark.parametrize("file", ["set/plain.tsv", "set/packed.tsv"])
def test_a_changed_file_is_refused_and_not_kept(served, tmp_path, file):
    served.update(dict.fromkeys(served, b"changed"))
    with pytest.raises(InputError, match="not the published file"):
        fetch(file)
    assert not [path for path in tmp_path.rglob("*") if path.is_file()]


def test_a_failed_download_names_the_local_folder(served):
    served.clear()
    with pytest.raises(InputError, match=r"Cannot download.*LAGWIRE_DATA"):
        fetch("set/plain.tsv")


def test_a_local_folder_replaces_the_download_and_is_checked(served, monkeypatch, tmp_path):
    monkeypatch.setenv("LAGWIRE_DATA", str(tmp_path))
    with pytest.raises(InputError, match="does not exist"):
        fetch("set/plain.tsv")
    file = tmp_path / "set/plain.tsv"
    file.parent.mkdir()
    file.write_bytes(b"changed")
    with pytest.raises(InputError, match="not the published file"):
        fetch("set/plain.tsv")
    file.write_bytes(CONTENT)
    assert fetch("set/plain.tsv") == file


@pytest.mark.parametrize("folder", ["", "empty"])
@pytest.mark.parametrize("file", ["set/plain.tsv", "set/packed.tsv"])
def test_the_advice_for_a_packed_file_is_to_unzip_it(served, monkeypatch, file, folder):
    served.clear()
    monkeypatch.setenv("LAGWIRE_DATA", folder)
    with pytest.raises(InputError) as refusal:
        fetch(file)
    assert ("packed.tsv, unzipped from http" in str(refusal.value)) == ("packed" in file)
    assert ("unzip" in str(refusal.value)) == ("packed" in file)
