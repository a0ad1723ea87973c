"""Takes a decoder-only model's input off its output. Its `generate` returns the `input_ids` first."""

from collections import defaultdict
from collections.abc import Iterator
from typing import Any

from asrscore.metrics.huggingface.trainer.evaluation_loop import EvaluationLoop
from asrscore.metrics.huggingface.trainer.model_outputs import (
    PADDING,
    Row,
    as_array,
    came_from_logits,
    ids_of,
    input_ids_of,
)
from asrscore.metrics.huggingface.trainer.token_decoding import GenerationDecoder
from asrscore.normalizers.errors import InputError

# A transcript does not open with so many of its prompt's tokens by chance.
_OPENING_TOKENS = 4
_SET_UP = 'The manual\'s page on Trainer has a set-up that works, under "Decoder-only models".'
_HOLDS_THE_ANSWER = (
    "The model's input holds the transcript, and generation only repeats its input and goes on, so the error rate "
    f"would mean nothing. For evaluation, end input_ids before the answer. {_SET_UP}"
)


class Prompts:
    """The inputs of a set's rows, by their labels. An encoder-decoder model has none."""

    def __init__(self, decoder: GenerationDecoder, loop: EvaluationLoop | None, evaluation: Any) -> None:
        self._decoder = decoder
        self._may_be_decoder_only = not (loop and _is_encoder_decoder(loop.trainer.model))
        self._by_label: dict[str, set[tuple[int, ...]]] = defaultdict(set)
        spoken = answered = 0
        if self._may_be_decoder_only:
            for prompt, label in _read_again(loop) if loop else input_ids_of(evaluation):
                transcript = decoder.label_text(label)
                self._by_label[transcript].add(tuple(ids_of(prompt)))
                if transcript.strip():
                    spoken += 1
                    answered += decoder.label_text(prompt).strip().endswith(transcript.strip())
        self._openings = {prompt[:_OPENING_TOKENS] for prompts in self._by_label.values() for prompt in prompts}
        # One short transcript may equal the end of its prompt by chance.
        self._hold_the_answers = 2 * answered > spoken

    def generated(self, outputs: list[Row], labels: list[Row]) -> list[Row]:
        """The outputs without their prompts. Those that the user has cut already stay as they are."""
        if not self._may_be_decoder_only or any(map(came_from_logits, outputs, labels)):
            return outputs
        if not self._by_label and labels and all(map(self._repeats_in_place, outputs, labels)):
            raise InputError(_HOLDS_THE_ANSWER)
        return list(map(self._after_prompt, outputs, labels)) if self._by_label else outputs

    def _after_prompt(self, output: Row, label: Row) -> Row:
        ids = tuple(output.tolist())
        prompts = self._by_label.get(self._decoder.label_text(label), set())
        for prompt in sorted(prompts, key=len, reverse=True):
            if (start := _start_of(prompt, ids)) is not None:
                if self._hold_the_answers:
                    raise InputError(_HOLDS_THE_ANSWER)
                return output[start + len(prompt) :]
        # The user's prediction_step may have cut the labels too, and then any row's prompt may be this one's.
        openings = {prompt[:_OPENING_TOKENS] for prompt in prompts} or self._openings
        if any(_start_of(opening, ids) is not None for opening in openings):
            raise InputError(
                "The predictions begin as the model's input does, but do not repeat all of it, so there is no telling "
                f"where the transcript starts. Have prediction_step return only the new tokens. {_SET_UP}"
            )
        return output

    def _repeats_in_place(self, output: Row, label: Row) -> bool:
        """Labels for training are the input with its prompt masked, so they show the input where it is not given."""
        places = [place for place, token in enumerate(label.tolist()) if self._decoder.is_text(token)]
        if not places or places[-1] >= len(output):
            return False
        is_masked = bool((label[: places[0]] == PADDING).any())
        return is_masked and bool((output[places] == label[places]).all())


def _is_encoder_decoder(model: Any) -> bool:
    return bool(getattr(getattr(model, "config", None), "is_encoder_decoder", False))


def _read_again(loop: EvaluationLoop) -> Iterator[tuple[Row, Row]]:
    """Trainer's include_for_metrics is no help: as the "inputs" of most speech models it keeps the audio."""
    for batch in loop.collated_rows():
        if "input_ids" not in batch:
            return
        prompt = as_array(batch["input_ids"][0])
        mask = as_array(batch["attention_mask"][0]) if "attention_mask" in batch else None
        if mask is not None and mask.shape == prompt.shape:
            prompt = prompt[mask == 1]
        yield prompt, as_array(loop.labels_in(batch))


def _start_of(prompt: tuple[int, ...], ids: tuple[int, ...]) -> int | None:
    """Where `ids` have the prompt, with nothing before it but the padding of a batch.

    >>> _start_of((7, 8), (0, 0, 7, 8, 9)), _start_of((7, 8), (0, 1, 7, 8, 9))
    (2, None)
    """
    for start, token in enumerate(ids):
        if ids[start : start + len(prompt)] == prompt:
            return start
        if token != ids[0]:
            break
    return None
