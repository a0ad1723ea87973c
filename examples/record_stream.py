"""Feed a recognizer audio in chunks, as a call would, and log its updates for `asrscore score --metrics streaming`.

    python examples/record_stream.py manifest.jsonl --output log.jsonl
    python examples/record_stream.py a.wav b.wav --model module:function --output log.jsonl

After each chunk the recognizer gets all the audio so far. Its text is a partial result, and after the last chunk it is
final. The clock is simulated, so nothing sleeps: a call starts once its audio has been spoken and the call before it
has returned, and takes the time that was measured for it. So record on the machine that will serve, while it is idle.

The log leaves out the network, unless your function uses it, and endpointing: an utterance ends where its file does.
To count an endpointer's wait, end each file that long after the speech.

Needs asrscore's `models` extra, or only soundfile and soxr for a function.
"""

import argparse
import json
import math
import os
import pkgutil
import sys
import time
from collections.abc import Callable, Iterable, Iterator
from pathlib import Path

import numpy as np
import soundfile
import soxr
from numpy.typing import NDArray

RATE = 16_000
# Whisper's window. A model that starts again at each chunk could not keep up with longer clips anyway.
LONGEST_SECONDS = 30

Samples = NDArray[np.float32]
Recognizer = Callable[[list[Samples]], Iterable[str]]


def updates(recognizer: Recognizer, audio: Samples, chunk_seconds: float) -> Iterator[dict[str, object]]:
    step = round(chunk_seconds * RATE)
    clock = 0.0
    for start in range(0, len(audio), step):
        end = min(start + step, len(audio))
        next_end = min(end + step, len(audio))
        is_final = end == len(audio)
        if not is_final and next_end / RATE <= clock:
            continue  # The recognizer has fallen behind, and takes this chunk together with the next.
        text, seconds = timed_text(recognizer, audio[:end])
        clock = max(clock, end / RATE) + seconds
        yield {"time": round(clock, 3), "text": text, "final": is_final}


def timed_text(recognizer: Recognizer, audio: Samples) -> tuple[str, float]:
    clips = [audio.copy()]  # The recognizer may change its input.
    started = time.perf_counter()
    texts = recognizer(clips)
    # A generator does its work only when it is read.
    match list(texts) if isinstance(texts, Iterable) and not isinstance(texts, str | dict) else texts:
        case [str(text)]:
            return text.strip(), time.perf_counter() - started
    sys.exit(f"The recognizer must return a list with a text for each clip. For one clip it gave {texts!r:.200}.")


def user_function(name: str) -> Recognizer:
    sys.path.append(os.getcwd())
    found = pkgutil.resolve_name(name)
    recognizer: Recognizer = found() if isinstance(found, type) else found
    return recognizer


def hub_model(name: str, language: str | None) -> Recognizer:
    import transformers

    transformers.logging.set_verbosity_error()  # Whisper repeats the same notices at each call.
    pipeline = transformers.pipeline("automatic-speech-recognition", name)
    is_whisper = pipeline.model.config.model_type == "whisper"
    if language and not is_whisper:
        sys.exit(f"{name} is not a Whisper model. Leave out --language.")
    options = {"generate_kwargs": {"language": language, "num_beams": 1}} if is_whisper else {}
    return lambda clips: [pipeline({"raw": clip, "sampling_rate": RATE}, **options)["text"] for clip in clips]


def listed_clips(file: Path) -> Iterator[tuple[str, Path]]:
    """The id and path of an audio file, or of each clip of a manifest. A clip without an id has its file's name."""
    if file.suffix not in (".jsonl", ".json"):
        yield file.stem, file
        return
    for number, line in enumerate(file.read_text(encoding="utf-8-sig").split("\n"), 1):
        if not line.strip():
            continue
        try:
            row = json.loads(line)
            path = file.parent / row["audio_filepath"]
        except (ValueError, KeyError, TypeError):
            sys.exit(f'{file}, line {number}: expected a line such as {{"id": "a", "audio_filepath": "a.wav"}}.')
        if "offset" in row:
            sys.exit(f"{file}, line {number}: only whole files are read. Cut out the clip, and drop its offset.")
        yield str(row.get("id", path.stem)), path


def checked_clips(files: list[Path], longest_seconds: float) -> dict[str, Path]:
    clips: dict[str, Path] = {}
    for file in files:
        for id, path in listed_clips(file):
            if id in clips:
                sys.exit(f"{clips[id]} and {path} both have the id {id!r}. Give each its own in a manifest.")
            seconds = soundfile.info(path).duration
            if not seconds:
                sys.exit(f"{path} holds no audio. Leave it out.")
            if seconds > longest_seconds:
                sys.exit(f"{path} is over {longest_seconds} s long. Cut it at pauses, or give --model module:function.")
            clips[id] = path
    return clips or sys.exit("The manifest lists no clips.")


def read_audio(path: Path) -> Samples:
    channels, rate = soundfile.read(path, dtype="float32", always_2d=True)
    audio: Samples = soxr.resample(channels.mean(axis=1), rate, RATE)
    return audio


def parse_arguments() -> argparse.Namespace:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("files", nargs="+", type=Path, help="audio files, or JSON lines with id and audio_filepath")
    parser.add_argument("--output", required=True, type=Path, help="the log, which must not exist yet")
    parser.add_argument(
        "--model",
        default="openai/whisper-tiny",
        help="Whisper or a CTC model (default: %(default)s), or module:function, from a list of 16 kHz arrays to texts",
    )
    parser.add_argument("--language", help="for a multilingual Whisper, which otherwise detects it at each call")
    parser.add_argument("--chunk", type=float, default=0.5, help="seconds of audio in a chunk (default: %(default)s)")
    arguments = parser.parse_args()
    if not 0.05 <= arguments.chunk <= LONGEST_SECONDS:
        parser.error(f"--chunk must be from 0.05 to {LONGEST_SECONDS} seconds.")
    if arguments.output.exists():
        parser.error(f"{arguments.output} exists. Remove it, or name another --output.")
    return arguments


def main() -> None:
    arguments = parse_arguments()
    is_function = ":" in arguments.model and not os.path.isdir(arguments.model)
    if is_function and arguments.language:
        sys.exit("A function gets only the audio. Leave out --language.")
    try:
        clips = checked_clips(arguments.files, math.inf if is_function else LONGEST_SECONDS)
        recognizer = user_function(arguments.model) if is_function else hub_model(arguments.model, arguments.language)
    except (OSError, soundfile.SoundFileError) as error:
        sys.exit(str(error))

    # The first call is slow, and a live service has made it before anyone speaks.
    timed_text(recognizer, read_audio(next(iter(clips.values()))))
    with arguments.output.open("x", encoding="utf-8") as log:
        for number, (id, path) in enumerate(clips.items(), 1):
            print(f"{number}/{len(clips)} {id}", file=sys.stderr)
            # A clip is written once it is whole, so that a run that is stopped leaves no stream without its final.
            rows = [{"id": id, **update} for update in updates(recognizer, read_audio(path), arguments.chunk)]
            log.writelines(json.dumps(row, ensure_ascii=False) + "\n" for row in rows)
            log.flush()


if __name__ == "__main__":
    main()
