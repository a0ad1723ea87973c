"""Assembles the self-contained page of a score, of several splits, or of a comparison. report.html is its template."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from importlib.metadata import version
from pathlib import Path
from typing import Any

from jinja2 import Environment, FileSystemLoader, StrictUndefined

from asrscore.metrics.alignment.units import metric_label, reworded
from asrscore.metrics.analysis.summary import leading_metric, row_noun
from asrscore.metrics.results.comparison import Comparison
from asrscore.metrics.scoring.scored_rows import ScoredRows
from asrscore.metrics.statistics.rates import RATES, level_of
from asrscore.scripts.reports import layout
from asrscore.scripts.reports.findings import Findings
from asrscore.scripts.reports.html.comparison_sections import (
    change_section,
    ranking_section,
    split_overview,
    suspect_section,
)
from asrscore.scripts.reports.html.error_sections import (
    category_sections,
    confusion_section,
    error_section,
    normalization_section,
)
from asrscore.scripts.reports.html.measure_sections import measure_section, review_sections
from asrscore.scripts.reports.html.parts import Link, Panel, Section, clipped, meaning, plural, policy_hash
from asrscore.scripts.reports.html.utterances import Utterances, utterances
from asrscore.scripts.reports.wording import comparison_facts, estimate_text, score_facts
from asrscore.scripts.writing import write_text

_HERE = Path(__file__).parent
# The files of script/, in the order in which they are joined into one JavaScript module.
_SCRIPTS = (
    "elements units places alignment raw audio strip passages utterance choices address list tables memory report"
)


@dataclass(frozen=True)
class Sheet:
    """Everything about one set of references. A page has a sheet for each split."""

    name: str
    size: str
    units: str
    # What the sheet opens with: a lone system's rates, or a comparison's ranking.
    headline: Findings | Section
    caveats: Sequence[str]
    facts: Sequence[Sequence[str]]
    sections: Sequence[Section]
    links: Mapping[Link, int]
    # None for rows without words.
    utterances: Utterances | None


def write_scores(splits: Mapping[str, Findings], subject: str, path: str) -> None:
    sheets = []
    for name, findings in splits.items():
        # The page gives the caveat a place of its own.
        facts = score_facts(replace(findings, caveat=None))
        caveats = _caveats(findings.scored, findings.caveat)
        sheets.append(_sheet(name, {"": findings}, findings, [], facts, caveats, path, 1 / len(splits)))
    _write(path, subject, sheets, split_overview(splits) if len(splits) > 1 else None)


def write_comparison(comparison: Comparison, systems: Mapping[str, Findings], path: str) -> None:
    # The rows are matched, so a column of one system's file, such as the speaker, holds for all.
    shared: dict[str, list[Any]] = {}
    for findings in reversed(list(systems.values())):
        shared |= findings.scored.metadata
    systems = {
        name: replace(findings, scored=findings.scored.with_metadata(shared | findings.scored.metadata))
        for name, findings in systems.items()
    }
    caveats = _caveats(next(iter(systems.values())).scored, comparison.caveat)
    facts = list(comparison_facts(replace(comparison, caveat=None)))
    headline = ranking_section(comparison, systems)
    has_words = next(iter(systems.values())).scored.has_words
    sections = [change_section(comparison), suspect_section(comparison)] if has_words else []
    _write(path, " vs ".join(systems), [_sheet("", systems, headline, sections, facts, caveats, path)])


def _sheet(
    name: str,
    systems: Mapping[str, Findings],
    headline: Findings | Section,
    own_sections: Sequence[Section],
    facts: Sequence[Sequence[str]],
    caveats: Iterator[str],
    path: str,
    share: float = 1,
) -> Sheet:
    """`share` is the part of the page's room for utterances that this sheet may take."""
    first = next(iter(systems.values()))
    of_measures = [measure_section(systems, measure) for measure in first.measures]
    if not first.scored.has_words:
        size = plural(len(first.scored), "recording")
        return Sheet(name, size, first.scored.units, headline, list(caveats), facts, of_measures, {}, None)
    rate = first.lead if first.lead in ("wer", "cer") else leading_metric(first.scored)
    level = level_of(rate)
    sections = [
        *review_sections(systems),
        *category_sections(systems, level),
        error_section(systems, rate),
        *own_sections,
    ]
    if first.scored.kept_texts:
        sections += [confusion_section(systems, level), normalization_section(systems, level)]
    sections += of_measures
    linked = [headline, *sections] if isinstance(headline, Section) else sections
    links = list(dict.fromkeys(link for section in linked for link in section.links()))
    rows = utterances({name: f.scored for name, f in systems.items()}, level, links, Path(path).parent, share)
    length = first.scored.total(level).reference_length
    units = first.scored.units
    of_rows, of_units = plural(len(first.scored), row_noun(first.scored)), plural(length, f"reference {level[:-1]}")
    size = reworded(f"{of_rows}, {of_units}", units)
    numbers = {link: number for number, link in enumerate(links)}
    return Sheet(name, size, units, headline, list(caveats), facts, sections, numbers, rows)


def _caveats(scored: ScoredRows, on_intervals: str | None) -> Iterator[str]:
    """The warnings to repeat in the page, since whoever is sent it has not seen the command's."""
    if on_intervals:
        yield on_intervals
    if not scored.has_words:
        return
    if not scored.words.reference_length:
        yield reworded("Every reference is empty, so WER and CER are counts of insertions divided by 1.", scored.units)
    if leading_metric(scored) == "cer":
        yield "Words in this language are long or loosely bounded, so CER says more than WER, MER and WIL."
    if not scored.kept_texts:
        yield "These scores keep only counts. For alignments, confusions and normalization, add --keep-texts."


def _write(path: str, title: str, sheets: Sequence[Sheet], overview: Panel | None = None) -> None:
    environment = Environment(
        loader=FileSystemLoader(_HERE),
        autoescape=True,
        undefined=StrictUndefined,
        finalize=_as_text,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    environment.filters |= {
        "clipped": clipped,
        "metric": metric_label,
        "meaning": meaning,
        "reworded": reworded,
    }
    environment.globals |= {"estimate_text": estimate_text, "interval_heading": layout.interval_heading}
    style = (_HERE / "report.css").read_text(encoding="utf-8")
    script = "\n".join((_HERE / "script" / f"{name}.js").read_text(encoding="utf-8") for name in _SCRIPTS.split())
    page = environment.get_template("report.html").render(
        title=title,
        sheets=sheets,
        overview=overview,
        basic_rates=RATES,
        style=style,
        script=script,
        policy=f"default-src 'none'; style-src {policy_hash(style)}; script-src {policy_hash(script)}; "
        "media-src file:; base-uri 'none'; form-action 'none'",
        version=version("asrscore"),
    )
    write_text(path, page, "--html")


def _as_text(value: Any) -> Any:
    """Spells out control characters and direction overrides, as in a terminal. The templates' markup is left alone."""
    return layout.printable(value) if type(value) is str else value
