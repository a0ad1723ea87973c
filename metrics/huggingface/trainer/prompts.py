"""Removes the prompt from a decoder-only model's output, since its `generate` returns the `input_ids` first."""

from collections import defaultdict
from collections.abc import Iterator
from typing import Any

from asrscore.errors import InputError
from asrscore.metrics.huggingface.trainer.evaluation_loop import EvaluationLoop
from asrscore.metrics.huggingface.trainer.token_decoding import (
    PADDING,
    Array,
    GenerationDecoder,
    as_array,
    came_from_logits,
    ids_of,
    input_ids_of,
)

# A transcript does not open with so many of its prompt's tokens by chance.
_OPENING_TOKENS = 4
_SET_UP = 'The manual\'s page on Trainer has a set-up that works, under "Decoder-only models".'
_HOLDS_THE_ANSWER = (
    "The model's input holds the transcript, and generation only repeats its input and goes on, so the error rate "
    f"would mean nothing. For evaluation, end input_ids before the answer. {_SET_UP}"
)


class Prompts:
    """The prompts of an evaluation set's rows, looked up by their labels. An encoder-decoder model has none."""

    def __init__(self, decoder: GenerationDecoder, loop: EvaluationLoop | None, evaluation: Any) -> None:
        self._decoder = decoder
        self._may_be_decoder_only = not (loop and loop.is_encoder_decoder)
        self._by_label: dict[str, set[tuple[int, ...]]] = defaultdict(set)
        texts = []
        if self._may_be_decoder_only:
            for prompt, label in _read_again(loop) if loop else input_ids_of(evaluation):
                transcript = decoder.label_text(label)
                self._by_label[transcript].add(tuple(ids_of(prompt)))
                texts.append((decoder.label_text(prompt).strip(), transcript.strip()))
        self._openings = {prompt[:_OPENING_TOKENS] for prompts in self._by_label.values() for prompt in prompts}
        self.hold_the_answers = _hold_the_answers(texts)

    def generated(self, outputs: list[Array], labels: list[Array]) -> list[Array]:
        """The outputs without their prompts. Those that the user has cut already stay as they are."""
        if not self._may_be_decoder_only or any(map(came_from_logits, outputs, labels)):
            return outputs
        if not self._by_label:
            if labels and all(map(self._repeats_in_place, outputs, labels)):
                raise InputError(_HOLDS_THE_ANSWER)
            return outputs
        ends = list(map(self._end_of_prompt, outputs, labels))
        if any(ends) and self.hold_the_answers:
            raise InputError(_HOLDS_THE_ANSWER)
        if all(ends):
            return [output[end:] for output, end in zip(outputs, ends, strict=True)]
        if any(ends) or any(map(self._opens_like_a_prompt, outputs)):
            raise InputError(
                "The predictions begin as the model's input does, but do not all repeat it, so there is no telling "
                "where the transcript starts. Give a row the same prompt every time, or have prediction_step return "
                f"only the new tokens. {_SET_UP}"
            )
        return outputs

    def _end_of_prompt(self, output: Array, label: Array) -> int:
        """Where the prompt ends in an output, or 0 if the output does not begin with its prompt."""
        ids = tuple(output.tolist())
        for prompt in sorted(self._by_label.get(self._decoder.label_text(label), ()), key=len, reverse=True):
            for start in _starts(ids):
                if ids[start : start + len(prompt)] == prompt:
                    return start + len(prompt)
        return 0

    def _opens_like_a_prompt(self, output: Array) -> bool:
        ids = tuple(output.tolist())
        return any(ids[start : start + _OPENING_TOKENS] in self._openings for start in _starts(ids))

    def _repeats_in_place(self, output: Array, label: Array) -> bool:
        """Whether the output repeats an input that held the answer.

        Labels for training are the input with its prompt masked, so they show the input even where it is not given.
        """
        places = [place for place, token in enumerate(label.tolist()) if self._decoder.is_text(token)]
        if not places or places[-1] >= len(output):
            return False
        is_masked = bool((label[: places[0]] == PADDING).any())
        return is_masked and bool((output[places] == label[places]).all())


def _read_again(loop: EvaluationLoop) -> Iterator[tuple[Array, Array]]:
    """Each row's prompt and labels, from the set itself. For most speech models, Trainer's own inputs are the audio."""
    for batch in loop.collated_rows():
        if "input_ids" not in batch:
            return
        prompt = as_array(batch["input_ids"][0])
        mask = as_array(batch["attention_mask"][0]) if "attention_mask" in batch else None
        if mask is not None and mask.shape == prompt.shape:
            prompt = prompt[mask == 1]
        yield prompt, loop.labels_in(batch)


def _hold_the_answers(texts: list[tuple[str, str]]) -> bool:
    """Whether most prompts hold their own transcript. A few may do so by chance, if the transcript is short.

    >>> _hold_the_answers([("Write: yes. Go", "yes"), ("Write: no. Go", "no")])
    True
    >>> _hold_the_answers([("Is it yes or no?", "yes"), ("Is it yes or no?", "no")])
    False
    """
    is_one_prompt = len({prompt for prompt, _ in texts}) == 1
    held = [prompt.endswith(answer) if is_one_prompt else answer in prompt for prompt, answer in texts if answer]
    return 2 * sum(held) > len(held)


def _starts(ids: tuple[int, ...]) -> range:
    """Where a prompt may start, with nothing before it but the padding of a batch.

    >>> list(_starts((0, 0, 7, 8, 9)))
    [0, 1, 2]
    """
    padding = next((place for place, token in enumerate(ids) if token != ids[0]), len(ids))
    return range(padding + 1)
