"""Files as recognizers and people really write them, each pinned to one outcome.

Where a listing allows a score or a refusal, the case must be scored unless it is named here.
"""

import json
import shlex
import shutil

import pytest

from support import SHARED, json_lines, shared

LISTINGS = ("files", "readers")
CASES = [
    (listing, case["case"])
    for listing in LISTINGS
    if (SHARED / f"cases/{listing}.jsonl").exists()
    for case in json_lines(SHARED / f"cases/{listing}.jsonl")
] or [("files", "absent")]

# The flags that the refusal advises. With them, the score is the listing's.
ADVISED = {
    "aws-bedrock-audio": (
        '--prediction-query "audio_segments[].{text: text, speaker: speaker.speaker_label, '
        'start_ms: start_timestamp_millis, end_ms: end_timestamp_millis}"'
    ),
    "kaldi-cyr": "--format kaldi",
    "podcast-json": '--prediction-query "segments[].{text: body, speaker: speaker, start: startTime, end: endTime}"',
    "prose-two-names": "--format text",
    "ref-as-pred-kws": "--prediction-column 'output'",
    "ref-is-id": "--reference-column 'Transcript'",
    "results-under-run-details": '--prediction-query "results"',
    "rownum-id-vs-path": "--id-column 'path'",
    "segments-content-key": '--prediction-query "[].{text: content, start: start, end: end}"',
    "speechmatics-v1": '--prediction-query "words[].{text: name, start: time, duration: duration}"',
    "textgrid-comment-tier": "--reference-column 'Mira Holt,Owen Pike'",
    "tier-of-speakers": "--reference-column transcript",
    "word-list-json": '--prediction-query "words[].{text: word, start: start_time, duration: duration}"',
    "words-like-ids": "--format text",
}
SPOKEN = (
    "the ferry leaves before noon then we should pack the crates tonight bring the blue ladder too "
    "it is already in the van"
)
# The refusal advises a change to a file: the words of the advice, the file, and its new text made from the old.
MENDED = {
    "csv-text-start-end-no-header": ("add one that names", "hyp/talk.csv", "prediction,start,end\n{}".format),
    "html-after-comment": ("Save the speech alone", "talk.html", lambda _: SPOKEN),
    "speechbrain-wer-file": ("in two columns", "wer_test.txt", lambda _: f"reference,prediction\n{SPOKEN},{SPOKEN}"),
    "stray-quote": (
        "double it and quote its cell",
        "p.csv",
        lambda text: text.replace('"hello there', '"""hello there"').replace('bye now"', '"bye now"""'),
    ),
    "total-row-noid": ("Delete it", "p.csv", lambda text: text[: text.index(",Average")]),
    "unknown-wrapper": ("Save the speech alone", "ref.txt", lambda text: "\n".join(text.split('"')[1::2])),
}
# No score can be had from these files. The message names the cause.
REFUSED = {
    "csv-excel-name": "#NAME?",
    "dataset-short": "line 3: the row has 2 cells",
    "google-v2-batch-to-bucket": "only the address of one",
    "rttm-taken-for-stm": "--metrics der",
    "saved-error-detail": "Invalid API key",
    "zoom-captions-wall-clock": "may be times of day",
}
# What the notes must name.
NOTED = {"header-lost": "above the header", "xlsx-2nd-sheet-noheader": "Left out"}
# The listing has miscounted these.
CORRECTED = {"prose-two-names": {"reference_words": 16}}


@pytest.mark.parametrize(("listing", "name"), CASES)
def test_case(listing, name, cli, monkeypatch, tmp_path):
    (case,) = (case for case in json_lines(shared(f"cases/{listing}.jsonl")) if case["case"] == name)
    case |= CORRECTED.get(name, {})
    if "whisper-english" in case["arguments"]:
        pytest.importorskip("transformers")
    folder = shutil.copytree(shared(f"cases/{listing}/{name}"), tmp_path / name, copy_function=shutil.copyfile)
    monkeypatch.chdir(folder)
    done = cli(*case["arguments"], "--json")
    if message := ADVISED.get(name) or REFUSED.get(name) or MENDED.get(name, [""])[0]:
        assert case.keys() & {"refused", "or_refused", "says"}
        assert (done.status, done.out) == (2, "")
        assert message in done.err
        if name in REFUSED:
            return
        if name in MENDED:
            _, file, mend = MENDED[name]
            (folder / file).write_text(mend((folder / file).read_text()))
        done = cli(*case["arguments"], *shlex.split(ADVISED.get(name, "")), "--json")
    assert done.status == 0, done.err
    assert not case.get("refused")
    result = json.loads(done.out)
    if name in NOTED:
        assert NOTED[name] in " ".join(result["notes"])
        return
    hits, substitutions, deletions, insertions = result["words"].values()
    assert substitutions + deletions + insertions == case.get("errors", 0)
    assert hits + substitutions + deletions == case.get("reference_words", hits + substitutions + deletions)
