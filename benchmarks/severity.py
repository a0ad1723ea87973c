"""How well weighted_wer, and the plainer measures, agree with people.

The folder holds hats-fr (Bañeras-Roux et al., 2023), clinical-impact (Ellis et al., 2025) and human-ratings (Thennal
et al., 2025). Each set is scored with its language as the normalizer. The ratings are also scored with none, since the
English raters seem to mind case and punctuation too. "weights" is a row's sum of weights: unlike a rate, it does not
make a grave error in a long utterance look small.
"""

import argparse
import json
import warnings
from pathlib import Path

import numpy as np
from scipy.stats import mannwhitneyu, spearmanr

import asrscore
from asrscore.metrics.measures.catalog import rate_counts
from asrscore.metrics.results.scores import rows_of


def row_figures(references, predictions, language):
    """Each row's value by each measure."""
    scores = asrscore.score(references=references, predictions=predictions, normalizer=language)
    weighted = rate_counts(rows_of(scores), "weighted_wer", {})
    return {
        "wer": scores.row_rates("wer"),
        "errors": scores.row_counts()[:, 1:].sum(axis=1),
        "cer": scores.row_rates("cer"),
        "weighted_wer": weighted.of(weighted.rows),
        "weights": weighted.rows[:, 0],
    }


def hats(folder, half):
    """The share of unanimous choices that a measure makes too. A tie is a miss.

    Half 0, on which the rules were chosen, has every second reference in sorted order. Half 1 has the others.
    """
    rows = [line.split("\t") for line in (folder / "hats-fr/hats.txt").read_text(encoding="utf-8").splitlines()[1:]]
    own = set(sorted({row[0] for row in rows})[half::2])
    unanimous = [(r, a, b) if int(x) else (r, b, a) for r, a, x, b, y in rows if "0" in (x, y) and r in own]
    references, preferred, others = map(list, zip(*unanimous, strict=True))
    figures = row_figures(references * 2, preferred + others, "fr")
    return len(unanimous), {name: np.less(*values.reshape(2, -1)).mean() for name, values in figures.items()}


def clinical_impact(folder):
    """The AUC with which a measure tells the rows of significant impact from the others."""
    rows, figures = _scored(folder / "clinical-impact/pairs.jsonl", "en")
    is_grave = np.array([row["impact"] == 2 for row in rows])
    pairs = is_grave.sum() * (~is_grave).sum()
    return len(rows), {name: mannwhitneyu(own[is_grave], own[~is_grave])[0] / pairs for name, own in figures.items()}


def ratings(folder, language, normalizer):
    """The mean of Spearman's correlation, over each rater and reference. One that is undefined counts as 0."""
    rows, figures = _scored(folder / f"human-ratings/{language}.jsonl", normalizer)
    ids, marks = np.array([row["id"] for row in rows]), np.array([row["ratings"] for row in rows])

    def mean_correlation(values):
        of_each = [spearmanr(-values[ids == id_], rater)[0] for id_ in np.unique(ids) for rater in marks[ids == id_].T]
        return np.nan_to_num(of_each).mean()

    return len(rows), {name: mean_correlation(values) for name, values in figures.items()}


def _scored(path, language):
    rows = [json.loads(line) for line in path.read_text(encoding="utf-8").splitlines()]
    return rows, row_figures([row["reference"] for row in rows], [row["prediction"] for row in rows], language)


def _show(name, result):
    count, figures = result
    print(f"{name}, {count} rows:", ", ".join(f"{measure} {value:.3f}" for measure, value in figures.items()))


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path)
    data = parser.parse_args().folder
    warnings.simplefilter("ignore")
    _show("HATS, tuning half", hats(data, 0))
    _show("HATS, other half", hats(data, 1))
    _show("Clinical impact", clinical_impact(data))
    for code in ("en", "ar", "ml"):
        for preset in (code, "none"):
            _show(f"Ratings in {code}, normalizer {preset}", ratings(data, code, preset))
