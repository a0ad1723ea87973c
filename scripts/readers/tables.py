"""Reads the cells of a CSV file or a sheet: it finds the header, or does without one."""

from collections.abc import Sequence

from asrscore.metrics.transcripts.headers import HEADER_DEPTH, find_header, names_ids
from asrscore.metrics.transcripts.odd_texts import odd_text_notes
from asrscore.metrics.transcripts.table_body import FORMULA, named_cells
from asrscore.metrics.transcripts.table_source import Line, filled_cells
from asrscore.metrics.transcripts.transcript import Row, Transcript
from asrscore.normalizers.errors import first_few
from asrscore.scripts.readers.source import Source
from asrscore.scripts.readers.table_rows import rows_of

__all__ = ["FORMULA", "find_header", "read_table"]


def read_table(source: Source, lines: Sequence[Line]) -> list[Row]:
    known, position = find_header(source, [cells for _, cells in lines[:HEADER_DEPTH]])
    if not known:
        return _read_headerless(source, [line for line in lines if filled_cells(line[1])])
    return rows_of(source, *named_cells(source, lines, position))


def _read_headerless(source: Source, lines: Sequence[Line]) -> list[Row]:
    """An id and a transcript in each row. Further columns may only be JSON lists, and the first is keywords."""
    if not lines:
        return []
    side = source.side
    ids = [str(cells[0]).strip() for _, cells in lines]
    # The only row with no digit in its id is a header of unknown names, and cells with spaces may be speech.
    digits = [any(map(str.isdigit, name)) for name in ids]
    has_header = len(ids) > 1 and not digits[0] and all(digits[1:])
    is_heading = names_ids(ids[0]) and (ids[0].lower().endswith("id") or " " not in str(lines[0][1][-1]).strip())
    has_ids = not is_heading and (source.format or (not has_header and all(len(name.split()) == 1 for name in ids)))
    if source.role == "pairs" or not has_ids or all(len(cells) < 2 for _, cells in lines):
        flags = "--reference-column and --prediction-column" if source.role == "pairs" else f"--{side}-column"
        other = (
            "If it holds one side only, give --references and --predictions."
            if source.role == "pairs"
            else "With no header, add one, or remove any title and say --format tsv or csv (ids and texts) "
            "or text (texts alone)."
        )
        raise source.error(
            f"no header with usual names; it begins {first_few(lines[0][1])}. Name columns with {flags}. {other}"
        )
    rows = []
    for name, (place, cells) in zip(ids, lines, strict=True):
        text, extra = (*cells, "")[1], filled_cells(cells[2:])
        if not all(str(cell).startswith("[") and str(cell).endswith("]") for cell in extra):
            raise source.error(
                f"with no header a row is an id and a transcript, but this has {len(extra) + 2} cells. "
                f"Add a header, name its column with --{side}-column, or say --format text.",
                place,
            )
        if not isinstance(text, str):
            raise source.error(f"the transcript must be text, not {text!s:.60}.", place)
        if len(cells) == 1 and len(name.split()) > 1:
            raise source.error("there is no separator after the id.", place)
        rows.append(Row.of_side(side, Transcript(text), name or None, {"keywords": extra[0]} if extra else {}))
    texts = {side: [row.transcript(side).text for row in rows]}
    for note in odd_text_notes(texts, [place for place, _ in lines]):
        source.warn(note)
    return rows
