"""A text file as uncompressed UTF-8, which is what DuckDB reads."""

import gzip
import zlib
from functools import partial
from pathlib import Path

import webencodings

from ruleql.diagnostics import data_error
from ruleql.sources.database import Embedded
from ruleql.sources.opened import OpenedFile

_CHUNK = 1 << 20
_FIRST_BYTES = 512


def as_utf8(file: OpenedFile, database: Embedded, *, with_mark: bool = True) -> Path:
    """The file itself if it claims to be that already; whoever finds otherwise calls `transcoded`.
    `with_mark` says that the reader can take a byte-order mark."""
    with file.path.open("rb") as stream:
        start = stream.read(4)
    is_ready = webencodings.decode(start, file.source.encoding)[1].name == "utf-8" and (with_mark or start.isascii())
    return file.path if is_ready and not _is_zipped(file) else transcoded(file, database)


def not_text(file: OpenedFile) -> Exception:
    hint = (
        "give it the ending of its real format, such as .xlsx, .sav or .dta, or export it as CSV; "
        'for UTF-16 text, add encoding "utf-16le"'
    )
    return data_error("this is not a text file, but a binary one", hint, file.location)


def _is_zipped(file: OpenedFile) -> bool:
    return file.path.suffix.lower() == ".gz"


def transcoded(file: OpenedFile, database: Embedded) -> Path:
    """A copy of the file in UTF-8, or an error at the first line that is not in its encoding."""
    copy, line = database.scratch / database.fresh_name("text"), 1
    try:
        with (
            gzip.open(file.path) if _is_zipped(file) else file.path.open("rb") as stream,
            copy.open("w", encoding="utf-8", newline="") as out,
        ):
            chunks = iter(partial(stream.read, _CHUNK), b"")
            for text in webencodings.iter_decode(chunks, file.source.encoding, "strict")[0]:
                out.write(text)
                line += text.count("\n")
    except UnicodeDecodeError as error:
        if b"\0" in error.object[:_FIRST_BYTES] and file.source.encoding == "utf-8":
            raise not_text(file) from None
        line += error.object.count(b"\n", 0, error.start)
        raise data_error(
            f"this line is not {file.source.encoding} text",
            'save the file as "CSV UTF-8", or name its encoding in the source: '
            'encoding "cp1252" for Western Windows, encoding "cp1258" for Vietnamese',
            f"{file.location}:{line}",
        ) from None
    except (EOFError, zlib.error, gzip.BadGzipFile) as error:
        message = f"the compressed file is damaged or cut short: {error}"
        raise data_error(message, "copy it again", file.location) from None
    return copy
