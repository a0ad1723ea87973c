"""Measures each language on public pairs of written and spoken forms, on UniNum and on FLEURS.

python benchmarks/languages.py [--data ../shared/data]

The pairs are sampled from the tests of NVIDIA's NeMo-text-processing and WeTextProcessing and from Google's UniNum
(all Apache-2.0), with some model-written, model-labelled ones. An equal pair must score no error, and a different pair
at least one, with either side as the reference. A third of the rows were held out while the rules of the best-tested
languages were written. For ha, sw, th, tr, wo and yo, the equal pairs are only UniNum's plain numbers.

UniNum has numbers from 0 to 100 and powers of ten. They were seen while the rules were written, and some are also
among the pairs. Its Belarusian rows mix grammatical cases within a number.

FLEURS is 200 utterances a language as transcribed by Whisper (CC BY 4.0, Guide Inc.; Conneau et al. 2022).

The manual's shares of errors that are only formatting are model-labelled, so this script cannot print them. The model
read 150 errors in English and in French, and 120 of each other output, or all if there were fewer. An error is a run of
wrong words. Another spelling of a name, a silent ending and a typo in the reference counted as real errors. The Hindi
output is only 11 utterances, each by six systems.
"""

import argparse
import json
import warnings
import zlib
from collections import defaultdict
from pathlib import Path

import asrscore

BEST_TESTED = {
    *("ar", "de", "en", "es", "fr", "ha", "hi", "it", "ja", "ko"),
    *("pt", "ru", "sw", "th", "tr", "vi", "wo", "yo", "zh"),
}


def rows_of(path: Path) -> list[dict]:
    return [json.loads(line) for line in path.read_bytes().splitlines()]


def is_held_out(row: dict) -> bool:
    """The third of the rows that was set aside while the grammars were written."""
    return row["language"] in BEST_TESTED and zlib.crc32(row["a"].encode()) % 3 == 0


def without_error(row: dict) -> list[bool]:
    """With each form as the reference in turn."""
    a, b = row["a"], row["b"]
    scores = asrscore.score(references=[a, b], predictions=[b, a], normalizer=row["language"])
    return (scores.row_counts("characters")[:, 1:].sum(axis=1) == 0).tolist()


def matched(rows: list[dict]) -> str:
    equal = [all(without_error(row)) for row in rows if row["equal"]]
    return f"{sum(equal) / len(equal):.0%} of {len(equal)}" if equal else ""


def held_out_totals(rows: list[dict]) -> str:
    equal = [all(without_error(row)) for row in rows if row["equal"]]
    merged = [any(without_error(row)) for row in rows if not row["equal"]]
    return f"Held out: {sum(equal)} of {len(equal)} equal pairs matched, {sum(merged)} of {len(merged)} others merged."


def fleurs(path: Path, language: str) -> str:
    if not path.exists():
        return ""
    rows = rows_of(path)
    texts = {f"{side}s": [row[side] for row in rows] for side in ("reference", "prediction")}
    metric = "cer" if asrscore.Normalizer(language).unspaced else "wer"
    basic, own = (
        getattr(asrscore.score(**texts, normalizer=name, ignore_spaces=metric == "cer"), metric)
        for name in ("basic", language)
    )
    return f"{metric.upper()} {basic:.2%} → {own:.2%}"


def uninum(path: Path) -> str:
    matches = defaultdict(list)
    for line in path.read_text(encoding="utf-8").splitlines():
        language, digits, words = line.split("\t")
        matches[language].append(all(without_error({"language": language, "a": digits, "b": words})))
    shares = {language: sum(matched) / len(matched) for language, matched in matches.items()}
    below = [f"{language} {share:.0%}" for language, share in shares.items() if share < 0.85]
    total = sum(map(sum, matches.values())) / sum(map(len, matches.values()))
    return f"UniNum: {total:.1%} of the numbers in {len(shares)} languages. Under 85%: {', '.join(below) or 'none'}."


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--data", type=Path, default=Path("../shared/data"))
    data = parser.parse_args().data
    warnings.simplefilter("ignore", asrscore.AsrscoreWarning)
    pairs = rows_of(data / "normalization/pairs.jsonl")
    print("| | Equal pairs matched | Of those held out | Different pairs merged | FLEURS, `basic` → the language |")
    print("|---|---|---|---|---|")
    for language in sorted({row["language"] for row in pairs}):
        rows = [row for row in pairs if row["language"] == language]
        merged = [any(without_error(row)) for row in rows if not row["equal"]]
        cells = [matched(rows), matched(list(filter(is_held_out, rows))), f"{sum(merged)} of {len(merged)}"]
        print("|", " | ".join([language, *cells, fleurs(data / f"fleurs/{language}-whisper1.jsonl", language)]), "|")
    print(held_out_totals(list(filter(is_held_out, pairs))))
    print(uninum(data / "normalization/uninum.tsv"))


if __name__ == "__main__":
    main()
