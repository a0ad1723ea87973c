"""The confidences that services give to words, at their places in the text that is scored."""

import math

import pytest
from vendor_samples import JOB, as_lines, best, ticks

from asrscore.metrics.readers.json_files import read_json
from asrscore.metrics.readers.source import Source

TEXT = "Hello there."
RATED = [("Hello", 0.5), ("there.", 0.25)]
BARE = [("hello", 0.5), ("there", 0.25)]
WITH_MARK = [("Hello", 0.5, "pronunciation"), ("there", 0.25, "pronunciation"), (".", 0.0, "punctuation")]
PIECES = [("Hel", 0.75), ("lo", 0.5), (" there", 0.25), (".", 0.125)]


@pytest.fixture
def rated(save):
    """Each word that has a confidence, with it."""

    def read(content, query=None):
        queries = {"prediction": query} if query else {}
        (row,) = read_json(Source(str(save("talk.json", content)), "predictions", queries=queries))
        return [
            (one.text[own.start : own.end], own.value) for one in row.prediction.segments for own in one.confidences
        ]

    return read


def listed(key, name="confidence", words=RATED, **more):
    return [{key: word, name: value, **more} for word, value in words]


def deepgram(text, words):
    return {"results": {"channels": [best(text, words=listed("word", words=words))]}}


def azure(text, words):
    return {"RecognitionStatus": "Success", "NBest": [{"Display": text, "Words": listed("Word", "Confidence", words)}]}


def azure_batch(text, **lists):
    phrase = {"nBest": [{"display": text, "confidence": 0.9, **lists}]}
    return {"combinedRecognizedPhrases": [{"display": text}], "recognizedPhrases": [phrase]}


def cpp(*segments):
    return {
        "systeminfo": "",
        "transcription": [{"text": text, "tokens": listed("text", "p", tokens)} for text, tokens in segments],
    }


AMAZON = [{"type": kind, "alternatives": [{"content": w, "confidence": str(value)}]} for w, value, kind in WITH_MARK]
ITEMS = [{"Type": kind, "Content": word, "Confidence": value} for word, value, kind in WITH_MARK]
SPEECHMATICS = [{"type": kind, "alternatives": [{"content": w, "confidence": value}]} for w, value, kind in WITH_MARK]
REV = [*listed("value", words=[("Hello", 0.5), ("there", 0.25)], type="text"), {"type": "punct", "value": "."}]
SCRIBE = listed("text", "logprob", [(word, math.log(value)) for word, value in RATED], type="word")
GLADIA = {"text": TEXT, "confidence": 0.9, "words": listed("word")}
WATSON = [["Hello", 0.5], ["%HESITATION", 0.1], ["there", 0.25]]
SAMPLES = {
    "deepgram": deepgram(TEXT, BARE),
    "deepgram-live": [
        {"type": "Results", "is_final": False, "channel": best("Hollow", words=[{"word": "hollow", "confidence": 1}])},
        {"type": "Results", "is_final": True, "channel": best(TEXT, words=listed("word"))},
    ],
    "deepgram-flux": [{"type": "TurnInfo", "event": "EndOfTurn", "transcript": TEXT, "words": listed("word")}],
    "amazon": {"results": {"transcripts": [{"transcript": TEXT}], "items": AMAZON}},
    "amazon-live": [{"IsPartial": False, "Alternatives": [{"Transcript": TEXT, "Items": ITEMS}]}],
    "call-analytics": {"JobStatus": "COMPLETED", "Transcript": [{"Content": TEXT, "Items": ITEMS}]},
    "call-analytics-live": [{"UtteranceEvent": {"Transcript": TEXT, "Items": ITEMS}}],
    "speechmatics": {"format": "2.9", "job": {}, "results": SPEECHMATICS},
    "speechmatics-live": [{"message": "AddTranscript", "results": SPEECHMATICS}],
    "watson": {"results": [best(TEXT, word_confidence=WATSON) | {"final": True}]},
    "watson-timed": {
        "results": [
            best(TEXT, word_confidence=WATSON, timestamps=[[word, n, n + 1] for n, (word, _) in enumerate(WATSON)])
            | {"final": True}
        ]
    },
    "google": {"results": [best(TEXT, confidence=0.9, words=listed("word"))]},
    "google-live": [{"results": [best(TEXT, words=listed("word")) | {"isFinal": True}]}],
    "azure": azure(TEXT, BARE),
    "azure-batch": azure_batch(TEXT, words=listed("word", words=BARE)),
    "assemblyai": {"status": "completed", "audio_url": "a", "text": TEXT, "words": listed("text")},
    "assemblyai-live": [{"turn_order": 0, "end_of_turn": True, "transcript": TEXT, "words": listed("text")}],
    "rev-ai": {"monologues": [{"elements": REV}]},
    "rev-ai-live": [{"type": "final", "elements": REV}],
    "elevenlabs": {"text": TEXT, "words": SCRIBE},
    "elevenlabs-live": [
        {"message_type": "committed_transcript", "text": TEXT},
        {"message_type": "committed_transcript_with_timestamps", "text": TEXT, "words": SCRIBE},
    ],
    "gladia": {"transcription": {"full_transcript": TEXT, "utterances": [GLADIA]}},
    "gladia-live": [{"type": "transcript", "data": {"is_final": True, "utterance": GLADIA}}],
    "soniox": {"id": JOB, "text": TEXT, "tokens": listed("text", words=PIECES, start_ms=0)},
    "soniox-live": [{"tokens": [token]} for token in listed("text", words=PIECES, is_final=True)],
    "vosk": {"text": TEXT, "result": listed("word", "conf")},
    "whisper": {"text": TEXT, "segments": [{"text": TEXT, "words": listed("word", "probability")}]},
    "whisper-timestamped": {"text": TEXT, "segments": [{"text": TEXT, "confidence": 0.9, "words": listed("text")}]},
    "whisper.cpp": cpp((f" {TEXT}", [("[_BEG_]", 0.1), *PIECES, ("[_TT_50]", 0.1)])),
    "whisper.cpp-cut": cpp((" Hel", PIECES[:1]), ("lo there.", PIECES[1:])),
}


@pytest.mark.parametrize("name", SAMPLES)
def test_words_keep_their_confidences_without_times(name, rated):
    assert rated(SAMPLES[name]) == [(word, pytest.approx(value)) for word, value in RATED]


@pytest.mark.parametrize(
    "result",
    [
        {"results": [best("yes", confidence=0.9, words=[{"word": "yes", "confidence": 0}])]},
        {"results": {"channels": [best("yes", confidence=0.9)]}},
        {"segments": [{"start": 0, "text": "yes", "words": [{"word": "yes", "score": 0.9}]}]},
    ],
)
def test_other_scores_are_no_word_confidences(result, rated):
    assert rated(result) == []


@pytest.mark.parametrize(
    ("text", "words", "expected"),
    [
        ("Pay $21 now.", {"pay": 1, "twenty": 0.8, "one": 0.3, "dollars": 0.9, "now": 0.7}, [1, 0.3, 0.7]),
        ("At 2:40 PM", {"at": 1, "two": 0.8, "forty": 0.3, "pm": 0.7}, [1, 0.3, 0.7]),
        ("A well-known one", {"a": 1, "well": 0.3, "known": 0.8, "one": 0.7}, [1, 0.3, 0.7]),
        ("¿Qué tal?", {"qué": 0.3, "um": 0.1, "tal": 0}, [0.3, 0]),
        ("नमस्ते दुनिया।", {"नमस्ते": 0.3, "दुनिया": 0.7}, [0.3, 0.7]),
    ],
)
def test_a_written_word_takes_the_least_of_its_listed_words(text, words, expected, rated):
    assert rated(azure(text, words.items())) == list(zip(text.split(), expected, strict=True))


def test_without_spaces_the_list_says_what_a_word_is(rated):
    words = [("今天", 0.5), ("wifi", 0.75), ("很好", 0.25)]
    assert rated(deepgram("今天wifi很好", words)) == words


def test_azures_displayed_words_take_the_confidences_of_their_time(rated):
    spoken = [("twenty", 0.9), ("one", 0.3), ("thirty", 0.8), ("five", 0.7)]
    words = [word | ticks(n, n + 1) for n, word in enumerate(listed("word", words=spoken))]
    displayed = [{"displayText": "21", **ticks(0, 2)}, {"displayText": "35.", **ticks(2, 4)}]
    assert rated(azure_batch("21 35.", words=words, displayWords=displayed)) == [("21", 0.3), ("35.", 0.7)]


def test_each_turn_counts_places_from_its_own_start(rated):
    words = [word | {"speaker": n} for n, word in enumerate(listed("word"))]
    result = {"results": {"channels": [best(TEXT, words=words)]}}
    assert rated(result) == RATED
    assert rated(as_lines([result | {"id": "a"}])) == RATED


def test_a_bad_confidence_is_kept_for_the_measure_to_refuse(rated, save, sides):
    result = deepgram("a b c-d", [("a", 87), ("b", "high"), ("c", 0.5), ("d", [])])
    assert str(rated(result)) == "[('a', 87.0), ('b', nan), ('c-d', nan)]"
    assert sides(save("a.txt", "a"), save("a.json", result)).predictions == ["a b c-d"]
    assert rated({"text": "a", "words": [{"type": "word", "text": "a", "logprob": 1e9}]}) == [("a", math.inf)]


def test_a_query_gives_confidences(rated):
    words = [{"w": word, "c": value, "t": n} for n, (word, value) in enumerate(RATED)]
    assert rated({"all": words}, "all[].{text: w, start: t, confidence: c}") == RATED
    turns = {"all": [{"said": TEXT, "who": "ann", "c": 0.9, "parts": words}]}
    assert rated(turns, "all[].{text: said, speaker: who, confidence: parts[].c}") == RATED
    assert rated(turns, "all[].{text: said, speaker: who, confidence: c}") == []
    assert rated(turns, "all[].{id: who, text: parts[].{text: w, start: t, confidence: c}}") == RATED
