"""Rebuilds what a Whisper model's generation_config.json lacks, or all of it, from the tokenizer and config.json.

Without those keys transformers neither tells the model the language nor moves the window past 30 s.
"""

from typing import Any

from asrscore.normalizers.errors import InputError, import_extra, warn

# By the id of <|endoftext|>: English-only models have GPT-2's vocabulary. Both kinds have the languages' tokens.
_IS_MULTILINGUAL = {50256: False, 50257: True}
# One second, as in all of OpenAI's checkpoints.
_LATEST_FIRST_TIMESTAMP = 50
# What transformers 4 puts where no file gives a length.
_UNSET_MAX_LENGTH = 20


def needs_rebuilding(name: str) -> bool:
    try:
        generation = import_extra("transformers", "models").GenerationConfig.from_pretrained(name)
    except OSError:
        return True
    needed = ["is_multilingual", "no_timestamps_token_id"]
    if getattr(generation, "is_multilingual", False):
        needed += ["lang_to_id", "task_to_id"]
    return any(getattr(generation, key, None) is None for key in needed)


def rebuild_generation_config(name: str, model: Any, vocabulary: dict[str, int]) -> None:
    """What the model's files do say is kept."""
    generation, config = model.generation_config, model.config
    settings: dict[str, Any] = {
        "is_multilingual": _is_multilingual(name, generation, vocabulary),
        "no_timestamps_token_id": vocabulary["<|notimestamps|>"],
        "prev_sot_token_id": vocabulary.get("<|startofprev|>"),
        "max_initial_timestamp_index": _LATEST_FIRST_TIMESTAMP,
        # A transcript may not begin with a lone space, or be empty.
        "begin_suppress_tokens": [vocabulary[token] for token in ("Ġ", "<|endoftext|>") if token in vocabulary],
    }
    for key in ("suppress_tokens", "decoder_start_token_id", "eos_token_id", "pad_token_id"):
        settings[key] = getattr(config, key, None)
    if settings["is_multilingual"]:
        codes = import_extra("transformers.models.whisper.tokenization_whisper", "models").LANGUAGES
        tokens = (f"<|{code}|>" for code in codes)
        settings["lang_to_id"] = {token: vocabulary[token] for token in tokens if token in vocabulary}
        settings["task_to_id"] = {task: vocabulary[f"<|{task}|>"] for task in ("transcribe", "translate")}
    for key, value in settings.items():
        if getattr(generation, key, None) is None:
            setattr(generation, key, value)
    if generation.max_length in (None, _UNSET_MAX_LENGTH):
        generation.max_length = config.max_target_positions
    if generation.suppress_tokens is None:
        warn(
            f"No file of {name} says which tokens to suppress, so it may write symbols and tags such as [Music]. "
            "To suppress them, add the generation_config.json of the model that it was trained from."
        )


def _is_multilingual(name: str, generation: Any, vocabulary: dict[str, int]) -> bool:
    stated = getattr(generation, "is_multilingual", None)
    known = _IS_MULTILINGUAL.get(vocabulary["<|endoftext|>"]) if stated is None else stated
    if known is None:
        raise InputError(
            f"{name} has a vocabulary of its own, so nothing says whether it takes a language. "
            'Give it a generation_config.json that holds {"is_multilingual": true}, or false.'
        )
    return bool(known)
