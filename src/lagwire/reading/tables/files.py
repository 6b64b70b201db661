"""From a path to bytes and text: standard input, compression, size limits and decoding."""

import bz2
import gzip
import io
import lzma
import os
import sys
import tempfile
import zlib
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import IO, Any

import numpy as np

from lagwire.errors import InputError
from lagwire.reading.tables import limits

type FilePath = str | os.PathLike[str]

_UNPACKERS: dict[bytes, Callable[[IO[bytes]], Any]] = {
    b"\x1f\x8b": gzip.open,
    b"BZh9": bz2.open,
    b"\xfd7zXZ": lzma.open,
}
# Other programs' files, by the end of the name: what each is, and how to get its contents out.
_BIOM = "`biom convert --to-tsv -i feature-table.biom -o table.tsv`"
_FOREIGN = {
    (".qza", ".qzv"): f"a QIIME 2 artifact. Unpack it with `qiime tools export`, then run {_BIOM}",
    (".biom",): f"a BIOM table. Turn it into text with {_BIOM}",
    (".rds", ".rda", ".rdata"): "a file of R's. In R, save the table with write.csv",
    (".loom", ".h5seurat"): "a Loom or Seurat file. Convert it to AnnData (.h5ad)",
    (".pzfx", ".pzf", ".prism"): "a Prism project. In Prism, export the data table as .csv",
    (".ginml", ".zginml"): "a GINsim model. In GINsim, export it as SBML-qual",
    (".cys",): "a Cytoscape session. In Cytoscape, export the network as .sif",
}
_CHUNK = 2**20
_ENCODINGS = ("ascii", "utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "cp1252")
_ENCODING_SAMPLE = 2**22


@dataclass(frozen=True)
class File:
    """An open file, unpacked if it was compressed, that can be read more than once."""

    name: str
    stream: IO[bytes]
    most_bytes: int

    def rewound(self) -> IO[bytes]:
        self.stream.seek(0)
        return self.stream

    def starts_with(self, *signatures: bytes) -> bool:
        return self.rewound().read(32).startswith(signatures)

    def count_lines(self) -> int:
        """Count the lines without keeping them, and stop at the first limit that is passed."""
        stream, size, lines, unbroken = self.rewound(), 0, 1, 0
        while chunk := stream.read(_CHUNK):
            ends = _count(chunk, "\n") or _count(chunk, "\r")
            size, lines = size + len(chunk), lines + ends
            unbroken = 0 if ends else unbroken + len(chunk)
            limits.check(self.name, size, self.most_bytes, "bytes")
            limits.check(self.name, lines, limits.MOST_LINES, "lines")
            limits.check(self.name, unbroken, limits.LONGEST_LINE, "bytes in a line")
        return lines

    def encoding(self) -> str:
        """The encoding of the text: UTF-8, UTF-16 or Western Windows."""
        from chardet import detect

        sample = self.rewound().read(_ENCODING_SAMPLE)
        if len(sample) == _ENCODING_SAMPLE:
            sample = sample.rstrip(bytes(range(128, 256)))  # Do not end inside a character.
        found = detect(sample, include_encodings=_ENCODINGS, max_bytes=_ENCODING_SAMPLE)["encoding"]
        if found is None:
            raise self._undecodable("UTF-8, UTF-16 or Windows-1252")
        return "utf-8" if found == "ascii" else found

    @contextmanager
    def text(self, encoding: str) -> Iterator[IO[str]]:
        """The text from its start, with every line end as a newline."""
        try:
            stream = io.TextIOWrapper(self.rewound(), encoding)
        except LookupError:
            raise InputError(
                f"There is no encoding {encoding!r}. Give `encoding=` a name like utf-8 or cp1251."
            ) from None
        try:
            if stream.read(1) != "\ufeff":
                stream.seek(0)
            yield stream
        except UnicodeError:
            raise self._undecodable(encoding) from None
        finally:
            stream.detach()

    def _undecodable(self, encoding: str) -> InputError:
        return InputError(
            f"{self.name} is not text in {encoding}. Save it as UTF-8, "
            "or, for a data file, name its encoding with `encoding=`."
        )


def _count(chunk: bytes, character: str) -> int:
    """As `bytes.count`, but several times faster."""
    return int(np.count_nonzero(np.frombuffer(chunk, np.uint8) == ord(character)))


def name_of(path: FilePath) -> str:
    return "standard input" if path == "-" else os.fspath(path)


@contextmanager
def opened(path: FilePath, most_bytes: int = limits.MOST_BYTES) -> Iterator[File]:
    """Open a file, or standard input for `-`. Failures to read it become messages."""
    name = name_of(path)
    try:
        with ExitStack() as stack:
            stream: IO[bytes]
            stream = sys.stdin.buffer if path == "-" else stack.enter_context(Path(path).open("rb"))
            if path == "-" or not Path(path).is_file():
                pipe, stream = stream, stack.enter_context(tempfile.TemporaryFile())
                while chunk := pipe.read(_CHUNK):
                    limits.check(name, stream.tell() + len(chunk), most_bytes, "bytes")
                    stream.write(chunk)
            limits.check(name, stream.seek(0, os.SEEK_END), most_bytes, "bytes")
            file = File(name, stream, most_bytes)
            for signature, unpack in _UNPACKERS.items():
                if file.starts_with(signature):
                    file = File(name, stack.enter_context(unpack(file.rewound())), most_bytes)
            yield file
    except InputError:
        refuse_foreign(name)
        raise
    except (OSError, EOFError, zlib.error, lzma.LZMAError) as error:
        cause = getattr(error, "strerror", None) or error
        raise InputError(f"Cannot read {name}: {cause}. Check the path and the file.") from error


def refuse_foreign(name: str) -> None:
    """If a file that cannot be read is another program's, say how to export from it."""
    for endings, advice in _FOREIGN.items():
        if name.lower().endswith(endings):
            raise InputError(f"{name} is {advice}, and give that file.") from None


def is_path(given: Any) -> bool:
    """Whether an option that takes a column's name, or a table, was given a file."""
    endings = (".csv", ".tsv", ".txt", ".list", ".xlsx", ".gz")
    is_named = isinstance(given, str) and (given.lower().endswith(endings) or os.path.isfile(given))  # noqa: PTH113
    return is_named or isinstance(given, os.PathLike)


@contextmanager
def damaged(name: str, kind: str) -> Iterator[None]:
    """Word the failure of a binary format's library, each of which has errors of its own."""
    try:
        yield
    except InputError, MemoryError:
        raise
    except Exception as error:
        raise InputError(
            f"Cannot read {name} as {kind}: {error}. Save it again, or save it as .csv."
        ) from error


def read_text(path: FilePath, encoding: str | None = None) -> str:
    """The whole text of a side file, such as a model or a list."""
    with opened(path, limits.MOST_SIDE_BYTES) as file:
        file.count_lines()
        with file.text(encoding or file.encoding()) as stream:
            return stream.read()
