"""Leaves out the totals and footnotes that people add to a table, and says so."""

import re
from collections.abc import Sequence
from typing import Any

from asrscore.metrics.transcripts.column_names import pick_column
from asrscore.metrics.transcripts.headers import names_transcripts
from asrscore.metrics.transcripts.table_source import Line, TableSource, filled_cells, listed_lines

_RATE = r"[wc]er|(?:word |character )?error rate"
_SUMMARY = (
    r"(?:sub)?totals?|sum|average|avg|mean|median|overall|std(?: ?dev)?|"
    r"gesamt(?:ergebnis)?|summe|mittelwert|durchschnitt|moyenne|somme|promedio|totale|totaal|gemiddelde|"
    r"итого|всего|среднее|合计|总计|合計|平均|합계|평균"
)
_QUALIFIER = r"grand|weighted|corpus|micro|macro|général|general|errors|words|duration|score|all|of|%"
_GAP = r"[\s_.:=()/-]"
_TOTALS = re.compile(
    rf"(?:(?:{_QUALIFIER}){_GAP}+)*(?:{_SUMMARY}|{_RATE})(?:{_GAP}+(?:{_SUMMARY}|{_RATE}|{_QUALIFIER}))*"
    rf"{_GAP}*(?:\d[\d.,]* ?%?)?",
    re.IGNORECASE,
)
"""
>>> [bool(_TOTALS.fullmatch(text)) for text in ('Grand total', 'Average WER (%):', 'WER: 4.5%', 'totally', 'words')]
[True, True, True, False, False]
"""
_NAMES_RATE = re.compile(rf"(?<![a-z])(?:WER|CER)(?![a-z])|(?i:{_GAP}(?:{_RATE})\b)")
"""
>>> [bool(_NAMES_RATE.search(text)) for text in ('WER', 'mean_wer', 'Wer', 'Total')]
[True, True, False, False]
"""
_FIGURE = re.compile(r"[\d\s.,:%-]+|#DIV/0!")
"""
>>> [bool(_FIGURE.fullmatch(text)) for text in ('12,5 %', '1:02:03', '-', 'u1')]
[True, True, True, False]
"""
_FOOTNOTE = re.compile(r"[*†‡¹²³#]+ ?\w|(?:notes?|source|n\.?b\.?) ?:|(?:exported|generated) (?:on|by|from) ", re.I)
"""
>>> [bool(_FOOTNOTE.match(text)) for text in ('* noisy', 'Source: lab', 'Exported on 3 May', 'note that')]
[True, True, True, False]
"""
_LONGEST_LABEL = 60


def without_footers(source: TableSource, names: list[str], body: Sequence[Line]) -> list[Line]:
    """The rows that are utterances. One that only may be something else is kept, with a warning."""
    table = _Layout(source, names)
    kept = list(body)
    totals: list[Line] = []
    footnotes: list[Line] = []
    while len(kept) > 1:
        if table.is_totals(kept[-1][1], is_last=True):
            totals.insert(0, kept.pop())
        elif table.is_footnote(kept[-1][1], kept[0][1]):
            footnotes.insert(0, kept.pop())
        else:
            break
    subtotals = [line for line in kept if table.is_totals(line[1], is_last=False)]
    if totals or subtotals:
        source.warn(f"left out, as rows of totals: {listed_lines(subtotals + totals)}.")
    if footnotes:
        source.warn(f"left out, as notes under the table: {listed_lines(footnotes)}.")
    places = {place for place, _ in subtotals}
    kept = [line for line in kept if line[0] not in places]
    if len(kept) > 1 and table.may_be_footer(kept[-1][1]):
        source.warn(f"scored as speech, though it may be a total or a note: {listed_lines(kept[-1:])}.")
    return kept


class _Layout:
    """Where a table has its transcripts and its ids."""

    def __init__(self, source: TableSource, names: list[str]) -> None:
        self._transcripts = {at for at, name in enumerate(names) if names_transcripts(source, name)}
        usual = pick_column(names, "id")
        self._ids = {at for at, name in enumerate(names) if name in (usual, source.columns.id)}

    def is_totals(self, cells: Sequence[Any], is_last: bool) -> bool:
        labels = _labels(cells)
        if not labels:
            return False
        filled = {at for at, cell in enumerate(cells) if filled_cells([cell])}
        spoken = [label for at, label in labels.items() if at in self._transcripts]
        if not spoken:
            # "mean" may be the id of a clip whose transcript is a number, and then it stands among the others.
            return is_last or not filled & self._transcripts
        if len(spoken) > 1 or (filled & self._ids) - labels.keys():
            return False
        if _NAMES_RATE.search(spoken[0]):
            return len(filled) > 1
        is_heading = not spoken[0].islower() or spoken[0].startswith("total")
        return is_last and is_heading and not filled <= self._transcripts

    def is_footnote(self, cells: Sequence[Any], first_row: Sequence[Any]) -> bool:
        """A sentence alone in its row, in a column that holds single words such as ids."""
        filled = [at for at, cell in enumerate(cells) if filled_cells([cell])]
        if len(filled) != 1 or filled[0] in self._transcripts:
            return False
        (at,) = filled
        text = str(cells[at]).strip()
        above = " ".join(map(str, first_row[at : at + 1]))
        return " " in text and (bool(_FOOTNOTE.match(text)) or (len(text.split()) > 2 and len(above.split()) <= 1))

    def may_be_footer(self, cells: Sequence[Any]) -> bool:
        if any(filled_cells(cells[at : at + 1]) for at in self._ids):
            return False
        filled = filled_cells(cells)
        if len(filled) == 1 and _FOOTNOTE.match(str(filled[0]).strip()):
            return True
        return len(cells) > 1 and len(_labels(cells)) == 1


def _labels(cells: Sequence[Any]) -> dict[int, str]:
    """Those such as "Total" by position, if all other cells are figures or empty."""
    labels = {}
    for at, cell in enumerate(cells):
        if not isinstance(cell, str) or not cell or _FIGURE.fullmatch(cell):
            continue
        if len(cell) > _LONGEST_LABEL or not _TOTALS.fullmatch(cell.strip()):
            return {}
        labels[at] = cell.strip()
    return labels
