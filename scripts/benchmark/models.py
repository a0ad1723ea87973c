"""Runs Whisper and CTC models (wav2vec2, HuBERT, MMS) through transformers, with greedy decoding."""

import hashlib
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import numpy as np

from asrscore.errors import InputError, import_extra, warn
from asrscore.metrics.huggingface.datasets.audio import Samples
from asrscore.scripts.benchmark.language_names import language_code, name_for

# A CTC model gets a long clip in windows. Each has some context on both sides, whose frames are not decoded.
_WINDOW_SECONDS = 30
_CONTEXT_SECONDS = 5
# wav2vec2's convolutions fail on a shorter clip.
_SHORTEST_SECONDS = 0.1

# Whether a Whisper model is multilingual, by the id of <|endoftext|>: English-only models have GPT-2's vocabulary.
# The tokens for languages would not tell, since both kinds have them.
_IS_MULTILINGUAL = {50256: False, 50257: True}
# One second, as in all of OpenAI's checkpoints.
_LATEST_FIRST_TIMESTAMP = 50
# The max_length that transformers 4 sets where no file gives one.
_UNSET_MAX_LENGTH = 20
_MODEL_FILES = ("*.safetensors", "*model*.bin", "adapter*.bin", "*config.json", "vocab.json", "tokenizer.json")
_OTHER_MODELS = (
    "For any other recognizer, give --model module:function, a function from a list of 16 kHz arrays to their texts."
)


def load_model(name: str, language: str | None, device: Any, dtype: str) -> "Whisper | Ctc":
    with _explaining_load_errors(name):
        return _model_class(name)(name, language, device, getattr(import_extra("torch", "models"), dtype))


def model_version(name: str) -> str:
    """Returns the Hub's commit, or a digest of a folder's files, since a checkpoint may change under the same name."""
    with _explaining_load_errors(name):
        # A rebuilt generation config changes the texts, so such a run must not resume one that was made without it.
        suffix = "+rebuilt" if _model_class(name) is Whisper and _needs_rebuilding(name) else ""
        if not Path(name).is_dir():
            from huggingface_hub import hf_hub_download

            return Path(hf_hub_download(name, "config.json")).parent.name + suffix
        digest = hashlib.sha256()
        for path in sorted(Path(name).iterdir()):
            if any(map(path.match, _MODEL_FILES)):
                with path.open("rb") as file:
                    while block := file.read(1 << 20):
                        digest.update(block)
        return digest.hexdigest()[:40] + suffix


def _model_class(name: str) -> "type[Whisper | Ctc]":
    transformers = import_extra("transformers", "models")
    transformers.logging.set_verbosity_error()  # Whisper repeats the same notices for every batch.
    config = transformers.AutoConfig.from_pretrained(name, trust_remote_code=False)
    if config.model_type == "whisper":
        return Whisper
    if type(config) in transformers.MODEL_FOR_CTC_MAPPING:
        return Ctc
    raise InputError(f"{name} is a {config.model_type} model, and not Whisper or a CTC model. {_OTHER_MODELS}")


@contextmanager
def _explaining_load_errors(name: str) -> Iterator[None]:
    try:
        yield
    except (InputError, ModuleNotFoundError):
        raise
    except Exception as error:  # The Hub, safetensors and torch each have errors of their own.
        cause = (str(error).strip() or type(error).__name__).splitlines()[0]
        raise InputError(
            f"Cannot load the model {name}: {cause:.300} --model takes a folder, or a Hub id and a network. "
            + _OTHER_MODELS
        ) from error


@contextmanager
def _explaining_memory() -> Iterator[None]:
    try:
        yield
    except import_extra("torch", "models").cuda.OutOfMemoryError:
        raise InputError("The GPU ran out of memory. Run again with a smaller --batch-size.") from None


class Whisper:
    def __init__(self, name: str, language: str | None, device: Any, dtype: Any) -> None:
        transformers = import_extra("transformers", "models")
        self._processor = transformers.AutoProcessor.from_pretrained(name)
        self._model = transformers.WhisperForConditionalGeneration.from_pretrained(name).to(device, dtype)
        self.rate: int = self._processor.feature_extractor.sampling_rate
        self._options: dict[str, Any] = {"num_beams": 1, "do_sample": False}
        vocabulary = self._processor.tokenizer.get_vocab()
        if "<|notimestamps|>" not in vocabulary:  # Without its files, transformers 5 makes an empty tokenizer.
            raise InputError(f"{name} has no tokenizer. Add that of the model that it was trained from.")
        if _needs_rebuilding(name):
            _rebuild_generation_config(name, self._model, vocabulary)
        generation = self._model.generation_config
        if not generation.is_multilingual:
            if language and language_code(language) != "en":
                warn(f"{name} takes no language, so it is not told that the speech is {language!r}.")
            return
        known = [token.strip("<|>") for token in generation.lang_to_id]
        code = language and name_for(language, known, "language of Whisper", "--language")
        if language and not code:
            warn(f"{name} does not know the language {language!r}, so it guesses one for each clip.")
        self._options |= {"task": "transcribe", "language": code}

    @_explaining_memory()
    def transcribe(self, clips: list[Samples]) -> list[str]:
        window = self._processor.feature_extractor.n_samples
        short = [clip for clip in clips if len(clip) <= window]
        texts = iter(self._generate(short, long=False) if short else ())
        return [next(texts) if len(clip) <= window else self._generate([clip], long=True)[0] for clip in clips]

    def _generate(self, clips: list[Samples], long: bool) -> list[str]:
        """A clip of over 30 s needs `long`, with which Whisper moves its window on by the timestamps it predicts."""
        whole = {"truncation": False, "padding": "longest"} if long else {}
        inputs = self._processor.feature_extractor(
            clips, sampling_rate=self.rate, return_tensors="pt", return_attention_mask=True, **whole
        ).to(self._model.device, self._model.dtype)
        ids = self._model.generate(**inputs, return_timestamps=long, **self._options)
        return list(self._processor.tokenizer.batch_decode(ids, skip_special_tokens=True))


def _needs_rebuilding(name: str) -> bool:
    try:
        generation = import_extra("transformers", "models").GenerationConfig.from_pretrained(name)
    except OSError:
        return True
    needed = ["is_multilingual", "no_timestamps_token_id"]
    if getattr(generation, "is_multilingual", False):
        needed += ["lang_to_id", "task_to_id"]
    return any(getattr(generation, key, None) is None for key in needed)


def _rebuild_generation_config(name: str, model: Any, vocabulary: dict[str, int]) -> None:
    """Fills in what a Whisper model's generation_config.json lacks, from its tokenizer and config.json.

    Without these settings, transformers neither tells the model the language nor moves the window past 30 s.
    """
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


class Ctc:
    def __init__(self, name: str, language: str | None, device: Any, dtype: Any) -> None:
        transformers = import_extra("transformers", "models")
        model, loading = transformers.AutoModelForCTC.from_pretrained(name, output_loading_info=True)
        # Each architecture has its own name for the output layer. It is what lies outside the encoder, itself a model.
        heads = {key for key, part in model.named_children() if not isinstance(part, transformers.PreTrainedModel)}
        if any(key.partition(".")[0] in heads for key in loading["missing_keys"]):
            raise InputError(f"{name} has no trained output layer: it was never fine-tuned to recognize speech.")
        self._extractor = transformers.AutoFeatureExtractor.from_pretrained(name)
        self._tokenizer = transformers.AutoTokenizer.from_pretrained(name)
        if default := getattr(self._tokenizer, "target_lang", None):  # MMS has a vocabulary for each language.
            adapter = language and name_for(language, self._tokenizer.vocab, "adapter", "--language")
            if not adapter:
                fault = f"no adapter for {language!r}" if language else "an adapter for each language"
                raise InputError(f"{name} has {fault}. Name one with --language, such as {default}.")
            if adapter != default:
                self._tokenizer.set_target_lang(adapter)
                model.load_adapter(adapter)
        self._model = model.to(device, dtype).eval()
        self.rate: int = self._extractor.sampling_rate

    @_explaining_memory()
    def transcribe(self, clips: list[Samples]) -> list[str]:
        window = _WINDOW_SECONDS * self.rate
        short = [clip for clip in clips if len(clip) <= window]
        # Padding changes the output of a model without an attention mask, so such a model gets one clip at a time.
        masks = self._extractor.return_attention_mask and hasattr(self._model, "_get_feat_extract_output_lengths")
        groups = [short] if masks and short else [[clip] for clip in short]
        frames = (ids for group in groups for ids in self._frames(group))
        tokens = (next(frames) if len(clip) <= window else self._long_frames(clip) for clip in clips)
        # skip_special_tokens would drop the blanks too early, and so merge "LL" into "L".
        return [self._tokenizer.decode(ids) for ids in tokens]

    def _frames(self, clips: list[Samples]) -> list[list[int]]:
        """Returns the likeliest token of each frame of each clip, leaving out the frames of padding."""
        shortest = int(_SHORTEST_SECONDS * self.rate)
        clips = [np.pad(clip, (0, max(0, shortest - len(clip)))) for clip in clips]
        inputs = self._extractor(clips, sampling_rate=self.rate, padding=True, return_tensors="pt")
        with import_extra("torch", "models").inference_mode():
            rows: list[list[int]] = (
                self._model(**inputs.to(self._model.device, self._model.dtype)).logits.argmax(-1).tolist()
            )
        if len(clips) == 1:
            return rows
        lengths = self._model._get_feat_extract_output_lengths(inputs["attention_mask"].sum(-1)).tolist()
        return [row[:length] for row, length in zip(rows, lengths, strict=True)]

    def _long_frames(self, clip: Samples) -> list[int]:
        context = _CONTEXT_SECONDS * self.rate
        step = _WINDOW_SECONDS * self.rate - 2 * context
        kept = []
        for start in range(0, len(clip), step):
            first = max(0, start - context)
            excerpt = clip[first : start + step + context]
            (ids,) = self._frames([excerpt])
            frames_per_sample = len(ids) / len(excerpt)
            kept += ids[round((start - first) * frames_per_sample) : round((start + step - first) * frames_per_sample)]
        return kept
