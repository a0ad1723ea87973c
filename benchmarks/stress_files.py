"""A file in each format for stress.py, from the segments of one recording."""

import json
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import Any

Segments = list[dict[str, Any]]
Writer = Callable[[Segments, Path], object]


def by_segment(pattern: str, head: str = "", tail: str = "") -> Writer:
    def write(segments: Segments, path: Path) -> None:
        lines = [
            pattern.format(n=n, start=clock(segment["start_time"]), end=clock(segment["end_time"]), **segment)
            for n, segment in enumerate(segments, 1)
        ]
        path.write_text(head.format(count=len(lines), end=segments[-1]["end_time"]) + "".join(lines) + tail)

    return write


def by_word(pattern: str, head: str = "") -> Writer:
    return lambda segments, path: path.write_text(head + "".join(pattern.format(**w) for w in timed_words(segments)))


def as_json(shape: Callable[[Segments], object]) -> Writer:
    return lambda segments, path: path.write_text(json.dumps(shape(segments)))


def clock(seconds: int) -> str:
    return f"{seconds // 3600:02}:{seconds // 60 % 60:02}:{seconds % 60:02}"


def timed_words(segments: Segments) -> Iterator[dict[str, Any]]:
    for segment in segments:
        for n, word in enumerate(segment["words"].split()):
            start = round(segment["start_time"] + n / 20, 2)
            yield {"word": word, "start": start, "end": round(start + 0.05, 2), "speaker": segment["speaker"]}


def table(segments: Segments) -> Any:
    import pandas

    return pandas.DataFrame([{"id": f"u{n}", "text": segment["words"]} for n, segment in enumerate(segments)])


def deepgram(segments: Segments) -> object:
    """Its list of words lacks some of the text's, so each must be looked for."""
    words = [word for n, word in enumerate(timed_words(segments)) if n % 50]
    best = {"transcript": " ".join(segment["words"] for segment in segments), "words": words}
    return {"results": {"channels": [{"alternatives": [best]}]}}


def whisper(segments: Segments) -> object:
    parts = [
        {"text": f" {one['words']}", "start": one["start_time"], "end": one["end_time"], "words": [*timed_words([one])]}
        for one in segments
    ]
    return {"text": "".join(part["text"] for part in parts), "segments": parts}


def elan(segments: Segments, path: Path) -> None:
    slots = (f'<TIME_SLOT TIME_SLOT_ID="t{n}" TIME_VALUE="{n * 4000}"/>' for n in range(len(segments) + 1))
    annotations = (
        f'<ANNOTATION><ALIGNABLE_ANNOTATION ANNOTATION_ID="a{n}" TIME_SLOT_REF1="t{n}" TIME_SLOT_REF2="t{n + 1}">'
        f"<ANNOTATION_VALUE>{segment['words']}</ANNOTATION_VALUE></ALIGNABLE_ANNOTATION></ANNOTATION>"
        for n, segment in enumerate(segments)
    )
    tier = f'<TIER TIER_ID="A">{"".join(annotations)}</TIER>'
    path.write_text(f"<ANNOTATION_DOCUMENT><TIME_ORDER>{''.join(slots)}</TIME_ORDER>{tier}</ANNOTATION_DOCUMENT>")


def word_document(segments: Segments, path: Path) -> None:
    import docx

    document = docx.Document()
    last = document.add_paragraph()  # Adding at the end takes longer with each paragraph.
    for segment in segments:
        last.insert_paragraph_before(f"Speaker {segment['speaker']}: {segment['words']}")
    document.save(str(path))


# By name: the format, and what writes it.
FILES: dict[str, tuple[str, Writer]] = {
    "jsonl": ("jsonl", by_segment('{{"id": "u{n}", "text": "{words}"}}\n')),
    "seglst": ("json", as_json(list)),
    "deepgram": ("json", as_json(deepgram)),
    "whisper": ("json", as_json(whisper)),
    "csv": ("csv", by_segment('u{n},"{words}"\n', "id,text\n")),
    "tsv": ("tsv", by_segment("{start_time}\t{end_time}\t{speaker}\t{words}\n", "start\tend\tspeaker\ttext\n")),
    "xlsx": ("xlsx", lambda segments, path: table(segments).to_excel(path, index=False)),
    "parquet": ("parquet", lambda segments, path: table(segments).to_parquet(path)),
    "recogs": ("recogs", by_segment("u{n}:\tref={words}\nu{n}:\thyp={words}\n")),
    "nlp": ("nlp", by_word("{word}|{speaker}|{start}|{end}|\n", "token|speaker|ts|endTs|punctuation\n")),
    "textgrid": (
        "textgrid",
        by_segment(
            '{start_time} {end_time} "{words}"\n',
            'File type = "ooTextFile"\n"TextGrid" 0 {end} 1 "IntervalTier" "A" 0 {end} {count}\n',
        ),
    ),
    "fleurs": ("fleurs", by_segment("{n}\t{n}.wav\t{words}\t{words}\ta |\t16000\tMALE\n")),
    "mls": ("mls", by_segment("1_2_{n:06}\t{words}\n")),
    "text": ("text", by_segment("{words}\n")),
    "document": ("document", by_segment("[{start}] Speaker {speaker}: {words}\n")),
    "kaldi": ("kaldi", by_segment("utt{n} {words}\n")),
    "trn": ("trn", by_segment("{words} ({speaker}_{n})\n")),
    "stm": ("stm", by_segment("talk A {speaker} {start_time} {end_time} {words}\n")),
    "ctm": ("ctm", by_word("talk A {start} 0.05 {word}\n")),
    "srt": ("srt", by_segment("{n}\n{start},000 --> {end},000\n{words}\n\n")),
    "vtt": ("vtt", by_segment("{start}.000 --> {end}.000\n<v {speaker}>{words}\n\n", "WEBVTT\n\n")),
    "ass": ("ass", by_segment("Dialogue: 0,{start}.00,{end}.00,Default,{speaker},0,0,0,,{words}\n", "[Events]\n")),
    "ttml": ("ttml", by_segment('<p begin="{start}" end="{end}">{words}</p>\n', "<tt><body>", "</body></tt>")),
    "cha": ("cha", by_segment("*S{speaker}:\t{words} .\n", "@UTF8\n@Begin\n", "@End\n")),
    "trs": (
        "trs",
        by_segment('<Turn startTime="{start_time}" endTime="{end_time}">{words}</Turn>\n', "<Trans>", "</Trans>"),
    ),
    "eaf": ("eaf", elan),
    "docx": ("docx", word_document),
    "sbv": ("sbv", by_segment("{start}.000,{end}.000\n{words}\n\n")),
}
