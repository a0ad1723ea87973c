"""Amazon Transcribe: a job's transcript file, and the events of a stream."""

from asrscore.metrics.readers.json_types import Result, label, member, objects, seconds, text_of
from asrscore.metrics.readers.vendors.passages import Passage, Passages, Word, space_between


def read(result: Result) -> Passages:
    results = result.get("results")
    transcripts = objects(results, "transcripts")
    if transcripts is None:
        return None
    # Older files name the speakers only in a list of their own.
    speakers = {
        seconds(item.get("start_time")): label(item.get("speaker_label"))
        for segment in objects(member(results, "speaker_labels"), "segments") or []
        for item in objects(segment, "items") or []
    }
    channels = objects(member(results, "channel_labels"), "channels") or []
    if sum(bool(channel.get("items")) for channel in channels) > 1:
        return [_channel(channel, speakers) for channel in channels]
    return [Passage(transcripts[0]["transcript"], words=_words(objects(results, "items") or [], speakers))]


def read_message(message: Result) -> Passages:
    event = message.get("TranscriptEvent", message)
    results = [message] if "IsPartial" in message else objects(member(event, "Transcript"), "Results")
    return None if results is None else [_streamed(result) for result in results if result["Alternatives"]]


def _channel(channel: Result, speakers: dict[float | None, str | None]) -> Passage:
    text = ""
    for item in channel["items"]:
        content = text_of(item["alternatives"][0]["content"])
        text += content if item.get("type") == "punctuation" else space_between(text, content) + content
    return Passage(text, words=_words(channel["items"], speakers), channel=label(channel["channel_label"]))


def _words(items: list[Result], speakers: dict[float | None, str | None]) -> list[Word]:
    words = []
    for item in items:
        if (start := seconds(item.get("start_time"))) is not None and item.get("alternatives"):
            speaker = label(item.get("speaker_label")) or speakers.get(start)
            content = text_of(item["alternatives"][0]["content"])
            words.append(Word(content, start, seconds(item.get("end_time")), speaker))
    return words


def _streamed(result: Result) -> Passage:
    best = result["Alternatives"][0]
    words = [
        Word(text_of(item["Content"]), *_times(item), label(item.get("Speaker")))
        for item in objects(best, "Items") or []
        if "Content" in item
    ]
    channel = label(result.get("ChannelId"))
    return Passage(best["Transcript"], *_times(result), words=words, channel=channel, is_final=not result["IsPartial"])


def _times(item: Result) -> tuple[float | None, float | None]:
    return seconds(item.get("StartTime")), seconds(item.get("EndTime"))
