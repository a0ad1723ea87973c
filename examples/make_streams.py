"""Speak what callers might say to a voice agent, and write the words' times to streams/reference.ctm.

The audio and its manifest go to FOLDER, for record_stream.py. Needs `pip install piper-tts onnx soundfile soxr
huggingface_hub`. Run: python examples/make_streams.py FOLDER
"""

import json
import sys
from collections.abc import Iterator
from itertools import cycle
from pathlib import Path

import numpy as np
import soundfile
import soxr
from huggingface_hub import hf_hub_download
from piper import AudioChunk, PiperVoice, SynthesisConfig

RATE = 16_000
SECONDS_BEFORE = 0.3
# The silence for which an endpointer waits before it ends the caller's turn.
SECONDS_AFTER = 0.5
VOICES = {
    "ljspeech": "en/en_US/ljspeech/medium/en_US-ljspeech-medium.onnx",
    "john": "en/en_US/john/medium/en_US-john-medium.onnx",
    "cori": "en/en_GB/cori/high/en_GB-cori-high.onnx",
}

# In spoken words, so that each has its own time. Piper runs some pairs together ("for a"), so those are avoided.
SENTENCES = """\
I'd like to book a table for four people tonight.
Can you move my appointment to Thursday morning?
My order number is five eight two nine one.
Please cancel my reservation and send me a refund.
The name is Halloran, and I'm calling about my bill.
What time does your pharmacy close on Sunday?
I need a taxi to Bristol station at seven thirty.
You charged me forty-five dollars twice last month.
No, I said fifteen, not fifty.
Could I speak to Doctor Nakamura, please?
My parcel was due yesterday, and it still hasn't arrived.
We need two double rooms for three nights.
I lost my card, so please block it right away.
Is there an earlier flight to Chicago on Friday?
Send two hundred pounds to my savings account.
Yes, that's right, Tuesday at ten works for me.
Our internet stopped working around nine this morning.
The address is twelve Maple Street, second floor.
I don't want to renew my subscription this year.
How much would it cost to add another driver?
Please tell Priya that I'll be twenty minutes late.
I'd like a large pizza with mushrooms and no onions.
My daughter's birthday is March twenty-first.
Can someone come and fix our boiler tomorrow?
The last four digits are six three seven four.
Sorry, could you repeat that more slowly?
Thanks, that's everything I needed today.
"""


def load_voice(file: str) -> PiperVoice:
    model, config = (hf_hub_download("rhasspy/piper-voices", name) for name in (file, f"{file}.json"))
    return PiperVoice.load(model, config, include_alignments=True)


def word_times(speech: AudioChunk) -> Iterator[tuple[float, float]]:
    """Each word's start and end, from the lengths that the synthesizer gave its phonemes."""
    start = now = 0.0
    for sound in speech.phoneme_alignments:
        end = now + sound.num_samples / speech.sample_rate
        if sound.phoneme in "^$ ,.?":
            if now > start:
                yield start, now
            start = end
        now = end


def main() -> None:
    folder = Path(sys.argv[1])
    folder.mkdir(parents=True, exist_ok=True)
    voices = {speaker: load_voice(file) for speaker, file in VOICES.items()}
    manifest, ctm = [], []
    for number, (text, speaker) in enumerate(zip(SENTENCES.splitlines(), cycle(voices)), 1):
        id = f"call-{number:02}"
        # Without noise, each run gives the same audio.
        settings = SynthesisConfig(noise_scale=0, noise_w_scale=0)
        (speech,) = voices[speaker].synthesize(text, settings, include_alignments=True)
        times = [(SECONDS_BEFORE + start, SECONDS_BEFORE + end) for start, end in word_times(speech)]
        for word, (start, end) in zip(text.split(), times, strict=True):
            ctm.append(f"{id} 1 {start:.2f} {end - start:.2f} {word}\n")

        audio = soxr.resample(speech.audio_float_array, speech.sample_rate, RATE)
        padded = np.pad(audio, (round(SECONDS_BEFORE * RATE), RATE))
        speech_end = times[-1][1]
        soundfile.write(folder / f"{id}.wav", padded[: round((speech_end + SECONDS_AFTER) * RATE)], RATE)
        manifest.append(json.dumps({"id": id, "audio_filepath": f"{id}.wav"}) + "\n")

    (folder / "manifest.jsonl").write_text("".join(manifest), encoding="utf-8")
    (Path(__file__).parent / "streams" / "reference.ctm").write_text("".join(ctm), encoding="utf-8")


if __name__ == "__main__":
    main()
