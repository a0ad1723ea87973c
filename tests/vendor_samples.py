"""One short talk, as each service writes it. Ann says "Hello there." from 0 to 1, and Bob "Hi." from 2 to 2.5."""

import json

SPOKEN = "Hello there. Hi."
WORDS = [("Hello", 0.0, 0.5, 0), ("there.", 0.5, 1.0, 0), ("Hi.", 2.0, 2.5, 1)]
TURNS = [("Hello there.", 0.0, 1.0, 0), ("Hi.", 2.0, 2.5, 1)]
JOB = "9ea68fd3-f953-42c1-9742-976c447fb463"


def as_lines(values):
    return "".join(json.dumps(value) + "\n" for value in values)


def bare(word):
    return word.rstrip(".")


def timed(key, speaker=None, name="speaker", scale=1):
    """The words of one speaker, or of both with their speakers."""
    return [
        {key: word, "start": start * scale, "end": end * scale, **({name: who} if speaker is None else {})}
        for word, start, end, who in WORDS
        if speaker in (None, who)
    ]


def google_words(start, end, speaker=None, who=None):
    return [
        {"word": word, end: f"{b}s", **({start: f"{a}s"} if a else {}), **({speaker: own + 1} if speaker else {})}
        for word, a, b, own in WORDS
        if who in (None, own)
    ]


def amazon_items(who=None):
    items = []
    for word, a, b, own in WORDS:
        if who in (None, own):
            items.append({"start_time": str(a), "end_time": str(b), "alternatives": [{"content": bare(word)}]})
            items += [{"type": "punctuation", "alternatives": [{"content": "."}]}] * word.endswith(".")
    return items


def speechmatics_item(content, start=0.0, end=0.0, speaker="UU", kind="word", **more):
    alternatives = [{"content": content, "speaker": speaker}, {"content": "other"}]
    return {"type": kind, "start_time": start, "end_time": end, "alternatives": alternatives, **more}


def speechmatics_items(channels=False):
    items = []
    for word, a, b, who in WORDS:
        speaker, more = ("UU", {"channel": f"c{who}"}) if channels else (f"S{who}", {})
        items.append(speechmatics_item(bare(word), a, b, speaker, **more))
        items += [speechmatics_item(".", b, b, speaker, "punctuation", **more)] * word.endswith(".")
    return items


def rev_elements(who):
    elements = []
    for word in timed("value", who):
        elements.append({"type": "text", "value": bare(word["value"]), "ts": word["start"], "end_ts": word["end"]})
        elements.append({"type": "punct", "value": "." if word["value"].endswith(".") else " "})
    return elements


def ticks(start, end):
    return {"offsetInTicks": start * 1e7, "durationInTicks": (end - start) * 1e7}


def milliseconds(start, end):
    return {"offsetMilliseconds": start * 1000, "durationMilliseconds": (end - start) * 1000}


def best(text, **more):
    return {"alternatives": [{"transcript": text, **more}, {"transcript": "other"}]}


def watson_results(final=True):
    return [
        best(f"{text} ", timestamps=[[word, a, b] for word, a, b, own in WORDS if own == who]) | {"final": final}
        for text, _, _, who in TURNS
    ]


def offsets(start, end):
    return {"BeginOffsetMillis": start * 1000, "EndOffsetMillis": end * 1000}


def funasr_times(who=None):
    return [[a * 1000, b * 1000] for _, a, b, own in WORDS if who in (None, own)]


WATSON = {
    "result_index": 0,
    "results": watson_results(),
    "speaker_labels": [{"from": a, "to": b, "speaker": who, "final": False} for _, a, b, who in WORDS],
}
SONIOX_TOKENS = [
    {"text": text, "start_ms": a, "end_ms": b, "confidence": 1, "speaker": who}
    for text, a, b, who in [
        ("Hel", 0, 200, "1"),
        ("lo", 200, 500, "1"),
        (" there", 500, 900, "1"),
        (".", 900, 1000, "1"),
        (" Hi.", 2000, 2500, "2"),
    ]
]
SEGMENTS = [
    {"start": a, "end": b, "text": f" {text}", "speaker": f"S{who}", "words": timed("word", who)}
    for text, a, b, who in TURNS
]
RESULTS = {
    "deepgram": {"results": {"channels": [best(SPOKEN, words=timed("punctuated_word"))]}},
    "deepgram-channels": {"results": {"channels": [best(TURNS[n][0], words=timed("word", n)) for n in (1, 0)]}},
    "amazon": {
        "status": "COMPLETED",
        "results": {
            "transcripts": [{"transcript": SPOKEN}],
            "items": amazon_items(),
            "speaker_labels": {
                "segments": [{"items": [{"start_time": str(a), "speaker_label": f"spk_{n}"} for _, a, _, n in WORDS]}]
            },
        },
    },
    "amazon-channels": {
        "results": {
            "transcripts": [{"transcript": "Hi. Hello there."}],
            "channel_labels": {"channels": [{"channel_label": f"ch_{n}", "items": amazon_items(n)} for n in (1, 0)]},
        }
    },
    "google-v1": {
        "results": [
            *(best(text, words=google_words("startTime", "endTime", who=who)) for text, _, _, who in TURNS),
            {"alternatives": [{"words": google_words("startTime", "endTime", "speakerTag")}]},
        ]
    },
    "google-v1-text-repeated": {
        "results": [
            *(best(text) for text, *_ in TURNS),
            best(SPOKEN, words=google_words("start_time", "end_time", "speaker_tag")),
        ]
    },
    "google-v2": {
        "results": [best(t, words=google_words("startOffset", "endOffset", "speakerLabel", n)) for t, _, _, n in TURNS]
    },
    "google-node": [{"results": [best(SPOKEN, words=google_words("startTime", "endTime", "speakerTag"))]}, None, None],
    "azure-batch": {
        "combinedRecognizedPhrases": [{"channel": 0, "display": SPOKEN}],
        "recognizedPhrases": [
            {
                "speaker": who + 1,
                **ticks(a, b),
                "nBest": [{"display": text, "words": [{"word": w, **ticks(c, d)} for w, c, d, n in WORDS if n == who]}],
            }
            for text, a, b, who in TURNS
        ],
    },
    "azure-fast-channels": {
        "combinedPhrases": [{"channel": who, "text": text} for text, _, _, who in reversed(TURNS)],
        "phrases": [
            {
                "channel": who,
                "text": text,
                **milliseconds(a, b),
                "words": [{"text": w, **milliseconds(c, d)} for w, c, d, n in WORDS if n == who],
            }
            for text, a, b, who in TURNS
        ],
    },
    "speechmatics": {"format": "2.9", "job": {"id": "j"}, "results": speechmatics_items()},
    "speechmatics-channels": {"format": "2.9", "job": {"id": "j"}, "results": speechmatics_items(channels=True)},
    "assemblyai": {
        "id": JOB,
        "status": "completed",
        "audio_url": "https://example.org/a.wav",
        "error": None,
        "text": SPOKEN,
        "words": timed("text", scale=1000),
    },
    "rev-ai": {"monologues": [{"speaker": who, "elements": rev_elements(who)} for who in (0, 1)]},
    "elevenlabs": {
        "text": "Hello there. (laughter) Hi.",
        "words": [
            *({"type": "word", **word} for word in timed("text", name="speaker_id")),
            {"type": "spacing", "text": " "},
            {"type": "audio_event", "text": "(laughter)"},
        ],
    },
    "elevenlabs-channels": {
        "transcripts": [
            {"text": text, "channel_index": who, "words": [{"type": "word", **word} for word in timed("text", who)]}
            for text, _, _, who in reversed(TURNS)
        ]
    },
    "gladia": {
        "id": JOB,
        "status": "done",
        "file": {"filename": "a.wav"},
        "result": {"transcription": {"full_transcript": SPOKEN, "utterances": SEGMENTS}},
    },
    "watson": WATSON,
    "watson-job": {"id": JOB, "status": "completed", "results": [WATSON]},
    "soniox": {"id": JOB, "text": SPOKEN, "tokens": SONIOX_TOKENS},
    "funasr": {
        "text": SPOKEN,
        "timestamp": funasr_times(),
        "sentence_info": [
            {"text": text, "start": a * 1000, "end": b * 1000, "spk": who, "timestamp": funasr_times(who)}
            for text, a, b, who in TURNS
        ],
    },
    "call-analytics": {
        "JobStatus": "COMPLETED",
        "Transcript": [
            {
                "Content": text,
                "ParticipantRole": ("AGENT", "CUSTOMER")[who],
                "Items": [{"Content": word, **offsets(c, d)} for word, c, d, own in WORDS if own == who],
                **offsets(a, b),
            }
            for text, a, b, who in reversed(TURNS)
        ],
    },
    "whisper": {"text": f" {SPOKEN}", "segments": SEGMENTS},
    "whisperx": {"segments": SEGMENTS},
    "faster-whisper": [{"id": number, "seek": 0, **segment} for number, segment in enumerate(SEGMENTS, 1)],
    "openai-diarized": {"text": "S0: Hello there.\nS1: Hi.", "segments": SEGMENTS},
}
AMAZON_ITEMS = [{"Content": word, "StartTime": a, "EndTime": b} for word, a, b, _ in WORDS]
AZURE_WORDS = [{"Word": word, "Offset": a * 1e7, "Duration": (b - a) * 1e7} for word, a, b, _ in WORDS]
OTHER_SHAPES = {
    "amazon-live": [{"IsPartial": False, "Alternatives": [{"Transcript": SPOKEN, "Items": AMAZON_ITEMS}]}],
    "assemblyai-channels": {
        "status": "completed",
        "audio_url": "https://example.org/a.wav",
        "text": SPOKEN,
        "utterances": [{"text": text, "channel": n, "words": timed("text", n, scale=1000)} for text, _, _, n in TURNS],
    },
    "assemblyai-live": [{"message_type": "FinalTranscript", "text": SPOKEN, "words": timed("text", scale=1000)}],
    "assemblyai-sync": {
        "text": SPOKEN,
        "words": timed("text", scale=1000),
        "audio_duration_ms": 3000,
        "session_id": JOB,
    },
    "soniox-tokens": SONIOX_TOKENS,
    "azure-short": {"RecognitionStatus": "Success", "NBest": [{"Display": SPOKEN, "Words": AZURE_WORDS}]},
    "deepgram-flux": [{"type": "TurnInfo", "event": "EndOfTurn", "transcript": SPOKEN, "words": timed("word")}],
    "openai-words": {"text": SPOKEN, "words": timed("word")},
    "vosk-transcriber": {"schemaVersion": "2.0", "text": [SPOKEN], "monologues": [{"terms": timed("text")}]},
}


def deepgram(text, final):
    return [{"type": "Results", "is_final": final, "channel": best(text)}]


def amazon(text, final):
    return [{"Transcript": {"Results": [{"IsPartial": not final, "Alternatives": [{"Transcript": text}]}]}}]


def google(text, final):
    return [{"results": [best(text) | ({"isFinal": True} if final else {})]}]


def azure(text, final):
    return [
        {
            "Offset": 1,
            "Duration": 1,
            **({"RecognitionStatus": "Success", "DisplayText": text} if final else {"Text": text}),
        }
    ]


def speechmatics(text, final):
    kind = "AddTranscript" if final else "AddPartialTranscript"
    return [{"message": "AudioAdded"}, {"message": kind, "results": list(map(speechmatics_item, text.split()))}]


def assemblyai(text, final):
    turn = {"type": "Turn", "turn_order": len(text), "end_of_turn": final, "transcript": text.lower()}
    return [turn, turn | {"turn_is_formatted": True, "transcript": text}] if final else [turn]


def rev_ai(text, final):
    return [{"type": "final" if final else "partial", "elements": [{"type": "text", "value": w} for w in text.split()]}]


def elevenlabs(text, final):
    kinds = ["committed_transcript", "committed_transcript_with_timestamps"] if final else ["partial_transcript"]
    return [{"message_type": kind, "text": text} for kind in kinds]


def gladia(text, final):
    return [{"type": "transcript", "data": {"is_final": final, "utterance": {"text": text}}}]


def vosk(text, final):
    return [{"text" if final else "partial": text}]


def openai(text, final):
    return [
        {"type": "transcript.text.done", "text": text} if final else {"type": "transcript.text.delta", "delta": text}
    ]


def call_analytics(text, final):
    return [{"CategoryEvent": {}}, {"UtteranceEvent": {"IsPartial": not final, "Transcript": text}}]


def funasr(text, final):
    return [{"mode": "2pass-offline" if final else "2pass-online", "wav_name": "a", "text": text, "is_final": False}]


def mistral(text, final):
    return [{"type": "transcription.done" if final else "transcription.text.delta", "text": text}]


def soniox(text, final):
    return [{"tokens": [{"text": f" {word}", "is_final": final} for word in text.split()], "total_audio_proc_ms": 1}]


def watson(text, final):
    return [{"result_index": 0, "results": [best(text) | {"final": final}]}]


STREAMS = [deepgram, amazon, google, azure, speechmatics, assemblyai, rev_ai, elevenlabs, gladia, vosk, openai]
STREAMS += [call_analytics, funasr, mistral, soniox, watson]


def log(stream):
    updates = [("Hello", False), ("Hello there.", True), ("High", False), ("Hi.", True)]
    return [message for text, final in updates for message in stream(text, final)]


def supervision(text, start, speaker):
    return {"id": f"s{start}", "start": start, "duration": 1, "text": text, "speaker": speaker}


MONO_CUT = {"id": "u1", "type": "MonoCut", "duration": 2, "supervisions": [supervision("shut it", 0.5, "ann")]}
PADDING_CUT = {"id": "u3", "type": "PaddingCut", "duration": 1}
MULTI_CUT = {**MONO_CUT, "type": "MultiCut", "supervisions": [supervision("no", 1, "bob"), supervision("oh", 0, "cy")]}
TRACKS = [{"cut": MONO_CUT, "offset": 3}, {"cut": MULTI_CUT}, {"cut": MONO_CUT, "mute": True}, {"cut": PADDING_CUT}]
CUTS = [MONO_CUT, {"id": "u2", "type": "MixedCut", "tracks": TRACKS}, PADDING_CUT]
SEGLST = [
    {"session_id": "m1", "speaker": "bob", "start_time": "10.5", "end_time": "11", "words": "hi"},
    {"session_id": "m2", "speaker": "cy", "start_time": 0, "end_time": 1, "words": "bye"},
    {"session_id": "m1", "speaker": "ann", "start_time": "9", "end_time": "10", "words": "hello"},
]
