"""The messages of services that send turns in pieces, out of order or with corrections."""

REALTIME = "conversation.item.input_audio_transcription"


def committed(item, previous):
    return {"type": "input_audio_buffer.committed", "item_id": item, "previous_item_id": previous}


def completed(item):
    return {"type": f"{REALTIME}.completed", "item_id": item, "transcript": item}


def segments(kind, speaker="speaker", **more):
    return [
        {"type": kind, "text": text, "start": n, "end": n + 1, speaker: who, **more}
        for n, (who, text) in enumerate(TURNS)
    ]


def scribe(kind, text, speaker=None):
    words = [{"type": "word", "text": word, "speaker_id": speaker} for word in text.split()]
    return {"message_type": kind, "text": text, "words": words}


def turn(number, text, is_formatted=True):
    words = [{"text": word, "speaker": "A"} for word in text.split()]
    flags = {"end_of_turn": True, "turn_is_formatted": is_formatted}
    return {"type": "Turn", "turn_order": number, "transcript": text, "speaker_label": "A", "words": words, **flags}


def revision(number, **more):
    return {"type": "SpeakerRevision", "revisions": [{"turn_order": number, "speaker_label": "B", **more}]}


def tokens(*texts, **more):
    return {"tokens": [{"text": text, "is_final": True, **more} for text in texts]}


def utterance(role, text, start, is_partial=False):
    times = {"BeginOffsetMillis": start, "EndOffsetMillis": start + 500}
    return {"UtteranceEvent": {"ParticipantRole": role, "Transcript": text, "IsPartial": is_partial, **times}}


TURNS = [("A", "so yes"), ("B", "no")]
VOXTRAL = segments("transcription_segment", "speaker_id")
DIARIZED = {
    "openai": [*segments("transcript.text.segment"), {"type": "transcript.text.done", "text": "so yes no"}],
    "openai-labels": [
        *segments("transcript.text.segment"),
        {"type": "transcript.text.done", "text": "A: so yes\nB: no"},
    ],
    "openai-unclosed": [{"type": "transcript.text.delta", "delta": "so"}, *segments("transcript.text.segment")],
    "openai-realtime": [completed("so yes no"), *segments(f"{REALTIME}.segment", item_id="so yes no")],
    "voxtral": [{"text": "so yes no", "language": None, "segments": VOXTRAL}],
    "voxtral-done": [{"type": "transcription.done", "text": "so yes no", "segments": VOXTRAL}],
    "voxtral-events": [
        {"event": event["type"], "data": event}
        for event in [
            *segments("transcription.segment", "speaker_id"),
            {"type": "transcription.done", "text": "so yes no"},
        ]
    ],
    "assemblyai": [turn(0, "so yes"), turn(1, "no"), revision(1, words=[{"text": "no", "speaker": "B"}])],
    "assemblyai-late": [turn(0, "so yeah", False), turn(1, "no"), turn(0, "so yes"), revision(1), revision(7)],
    "assemblyai-sessions": [turn(0, "so yes", False), {"type": "Begin"}, turn(0, "no"), revision(0)],
    "elevenlabs": [
        *(scribe("committed_transcript", text) for _, text in TURNS),
        scribe("diarized_transcript", "so yes", "D"),
        scribe("committed_transcript_with_timestamps", "so yes"),
        scribe("diarized_transcript", "no", "B"),
        *(
            {"message_type": "speakers_merged", "from_speaker_id": old, "to_speaker_id": new}
            for old, new in ("DC", "CA")
        ),
    ],
    "elevenlabs-combined": [
        {"text": "so yes no", "words": [{"type": "word", "text": text, "channel_index": who} for who, text in TURNS]}
    ],
    "soniox": [
        tokens("s", speaker="A"),
        tokens("ow", speaker="A", is_final=False),
        tokens("o", " y", "es", "<end>", speaker="A"),
        tokens(" ja", translation_status="translation"),
        tokens("no", "<fin>", speaker="B"),
        {"tokens": [], "finished": True},
    ],
    "call-analytics": [utterance("A", "so", 0, True), utterance("B", "no", 900), utterance("A", "so yes", 0)],
}
