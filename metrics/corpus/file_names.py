"""What a file's name says of its format and of its recording."""

import posixpath
import re

_AUDIO = "aac aif aiff amr flac m4a mkv mov mp3 mp4 oga ogg opus sph wav webm wma"
AUDIO_ENDINGS = frozenset(f".{ending}" for ending in _AUDIO.split())
# None stands for a transcript whose format only its content can tell.
FORMAT_BY_ENDING = {
    **{
        f".{name}": name
        for name in ("jsonl", "json", "csv", "tsv", "xlsx", "parquet", "trn", "stm", "ctm", "srt", "vtt")
    },
    ".docx": "docx",
    ".nlp": "nlp",
    ".rttm": "rttm",
    ".textgrid": "textgrid",
    ".eaf": "eaf",
    ".trs": "trs",
    ".cha": "cha",
    ".ndjson": "jsonl",
    ".tab": "tsv",
    ".xlsm": "xlsx",
    ".webvtt": "vtt",
    ".sbv": "sbv",
    **dict.fromkeys((".ass", ".ssa"), "ass"),
    **dict.fromkeys((".ttml", ".dfxp", ".itt"), "ttml"),
    **dict.fromkeys((".txt", ".text", ".lab", ".ref", ".hyp")),
}
# A folder's XML is seldom a transcript, so it is read only with --format. Logs are read if it has nothing else.
_TRANSCRIPT_ENDINGS = frozenset([*FORMAT_BY_ENDING, ".xml", ".log"])


def file_name(path: str) -> str:
    """The name without .gz or folders, whichever operating system wrote the path."""
    return re.sub(r"(?i)\.gz$", "", posixpath.basename(path.replace("\\", "/").rstrip("/")))


def ending(path: str) -> str:
    return posixpath.splitext(file_name(path))[1].lower()


def named_format(path: str) -> str | None:
    return "kaldi" if is_librispeech(path) else FORMAT_BY_ENDING.get(ending(path))


def is_librispeech(path: str) -> bool:
    return file_name(path).lower().endswith(".trans.txt")


def recording_name(path: str) -> str:
    """Both talk.wav and talk.wav.json give "talk". Other dots stay, since ids have them."""
    name = file_name(path)
    for endings in (_TRANSCRIPT_ENDINGS, AUDIO_ENDINGS):
        if ending(name) in endings:
            name = posixpath.splitext(name)[0]
    return name
