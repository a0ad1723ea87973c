"""Word documents, in which Teams, Meet and transcribers deliver. Their text is read as a text file's would be."""

import io
from collections.abc import Iterator
from typing import Any

from asrscore.errors import InputError, import_extra
from asrscore.metrics.corpus.transcript import Row
from asrscore.metrics.readers.source import ZIP_START, Source
from asrscore.metrics.readers.text.plain import read_document
from asrscore.metrics.readers.timed.subtitles import read_subtitles, subtitle_format

# python-docx's own text of a paragraph lacks tracked insertions, and its paragraphs lack those in content controls.
_PARAGRAPHS_AND_ROWS = ".//*[self::w:p or self::w:tr][not(ancestor::w:p or ancestor::w:tr)]"
_RUNS = ".//w:r[not(ancestor::w:del or ancestor::w:moveFrom or ancestor::w:txbxContent or ancestor::w:rt)]"


def is_docx(source: Source) -> bool:
    # A zip file lists the names of its members at its end.
    return source.data.startswith(ZIP_START) and b"word/document" in source.data


def read_docx(source: Source) -> list[Row]:
    docx = import_extra("docx", "docx")
    try:
        source.check_zip_size()
        body = docx.Document(io.BytesIO(source.data)).element.body
        lines = list(_lines(body))
    except InputError:
        raise
    except Exception as error:  # python-docx passes on whatever its zip and XML parsers raise.
        raise source.error(f"it is not a readable Word document ({error!s:.200}).") from None
    if body.xpath(".//w:txbxContent//w:t"):
        source.warn("Left out: the text in its text boxes.")
    as_text = source.holding("\n".join(lines))
    return read_subtitles(as_text) if subtitle_format(as_text) else read_document(as_text)


def _lines(body: Any) -> Iterator[str]:
    """A line for each paragraph, and one for each row of a table, with tabs between its cells.

    A paragraph of several lines is set apart by blank ones, as in a text file.
    """
    for element in body.xpath(_PARAGRAPHS_AND_ROWS):
        if element.tag.endswith("}tr"):
            cells = (" ".join(map(_text, cell.xpath(".//w:p"))).split() for cell in element.xpath("./w:tc"))
            yield "\t".join(map(" ".join, filter(None, cells)))
        else:
            text = _text(element)
            yield f"\n{text}\n" if "\n" in text else text


def _text(paragraph: Any) -> str:
    return "".join(run.text for run in paragraph.xpath(_RUNS))
