"""From what Trainer hands over to texts.

Its logits or ids come in many shapes, and first become one NumPy array for each row. A decoder then reads each row: CTC
models, CTC models with a language model and generating models each need their own.
"""

from __future__ import annotations

from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from itertools import dropwhile, groupby
from typing import Any

import numpy as np
from numpy.typing import NDArray

from asrscore.errors import InputError, warn

# Trainer pads labels, ids and logits alike with this value.
PADDING = -100
# A prediction with less than this share of its label's characters may have been cut short.
_LEAST_WHOLE_SHARE = 0.85
TEACHER_FORCED = (
    "These predictions are teacher-forced: the model saw the right words before each guess, so their "
    "error rate means nothing. Use Seq2SeqTrainer, with predict_with_generate=True in its arguments."
)

Array = NDArray[Any]


def preprocess_logits_for_metrics(logits: Any, labels: Any = None) -> Any:
    """Trainer's argument of the same name: evaluation then keeps each frame's best id, and not its logits.

    Args:
        logits: A batch of the model's output, as Trainer passes it.
        labels: Trainer passes these too. They are not used.
    """
    logits = _first(logits)
    if logits.ndim < 3:  # The model has generated ids.
        return logits
    # Labels and generated ids have 64 bits. These get 32, by which `came_from_logits` recognizes them.
    return logits.argmax(dim=-1).masked_fill((logits == PADDING).all(dim=-1), PADDING).int()


def outputs_and_labels(evaluation: Any) -> tuple[list[Array], list[Array]]:
    """Each row's output (ids, or logits by frame) and its labels, with Trainer's padding still there."""
    if hasattr(evaluation, "label_ids"):
        outputs, labels = evaluation.predictions, evaluation.label_ids
    else:
        outputs, labels, *_ = evaluation
    if outputs is None or labels is None:
        raise InputError("The evaluation must hold predictions and labels. Does the data set have a 'labels' column?")
    output_rows, label_rows = _side_by_side(outputs, labels)
    if len(output_rows) != len(label_rows):
        raise InputError(f"There are {len(output_rows)} predictions for {len(label_rows)} rows of labels.")
    for row, (output, label) in enumerate(zip(output_rows, label_rows, strict=True)):
        if not _is_ids(label):
            raise InputError(f"labels, row {row}: expected a sequence of token ids, got {_describe(label)}.")
        if not _is_ids(output) and not (output.ndim == 2 and output.dtype.kind == "f"):
            raise InputError(f"predictions, row {row}: expected token ids or logits, got {_describe(output)}.")
    return output_rows, label_rows


def input_ids_of(evaluation: Any) -> list[tuple[Array, Array]]:
    """Each row's input and its labels, where the evaluation holds inputs and they are token ids."""
    inputs = getattr(evaluation, "inputs", None)
    if inputs is None or isinstance(inputs, Mapping):
        return []
    rows = zip(*_side_by_side(inputs, evaluation.label_ids), strict=True)
    return [(ids, label) for ids, label in rows if _is_ids(ids)]


def _side_by_side(values: Any, labels: Any) -> tuple[list[Array], list[Array]]:
    # eval_do_concat_batches=False keeps a list of batches.
    if isinstance(labels, list) and labels and as_array(_first(labels[0])).ndim == 2:
        return list(_rows(values)), list(_rows(labels))
    return list(_rows([values])), list(_rows([labels]))


def _rows(batches: list[Any]) -> Iterator[Array]:
    for batch in map(_first, batches):
        yield from map(as_array, batch) if isinstance(batch, list) else as_array(batch)


def _first(value: Any) -> Any:
    """Hidden states and the like follow the logits in a tuple."""
    return value[0] if isinstance(value, tuple) else value


def as_array(value: Any) -> Array:
    if hasattr(value, "detach"):  # batch_eval_metrics passes tensors, on any device. numpy has no bfloat16.
        value = value.detach().cpu()
        value = value.float() if value.is_floating_point() else value
        return np.asarray(value.numpy())
    return np.asarray(value)


def _is_ids(row: Array) -> bool:
    return row.ndim == 1 and (row.dtype.kind in "iu" or not row.size)


def _describe(row: Array) -> str:
    return f"{row.dtype} of shape {row.shape}"


def came_from_logits(output: Array, label: Array) -> bool:
    """Whether an output is logits, or the ids that `preprocess_logits_for_metrics` made of them."""
    return output.ndim == 2 or (output.dtype == np.int32 and label.dtype != np.int32)


def ids_of(row: Array) -> list[int]:
    """A row's ids without padding. For logits, these are the best id of each frame."""
    row = _unpadded(row)
    ids: list[int] = (row if row.ndim == 1 else row.argmax(axis=1)).tolist()
    return ids


def _unpadded(row: Array) -> Array:
    kept: Array = row[row != PADDING] if row.ndim == 1 else row[(row != PADDING).any(axis=1)]
    return kept


def decoder_for(processor: Any) -> CtcDecoder | GenerationDecoder:
    tokenizer = getattr(processor, "tokenizer", processor)
    if not hasattr(tokenizer, "all_special_ids"):
        raise InputError(
            f"compute_metrics takes the model's processor or tokenizer, not a {type(processor).__name__}. "
            "Give Trainer what it returns: compute_metrics=asrscore.compute_metrics(processor)."
        )
    if hasattr(processor, "language_model"):
        return LanguageModelDecoder(processor)
    return CtcDecoder(tokenizer) if _merges_repeats(processor, tokenizer) else GenerationDecoder(processor, tokenizer)


def _merges_repeats(processor: Any, tokenizer: Any) -> bool:
    """Whether this is a CTC model's processor. Those share no class, but all decode a repeated token as one."""
    special = set(tokenizer.all_special_ids)
    for token in tokenizer.get_vocab().values():
        if token not in special and (text := processor.decode([token])).isalpha():
            return bool(processor.decode([token, token]) == text)
    raise InputError("This tokenizer's vocabulary has no letters.")


@dataclass(frozen=True)
class Decoded:
    """One row's texts, with the counts of tokens that show whether they are damaged or cut short."""

    label: str
    # The label without its unknown tokens.
    known_label: str
    prediction: str
    label_tokens: int
    unknown_tokens: int
    # For a generating model: how many tokens of text it gave, and whether it stopped before its end token.
    generated_tokens: int = 0
    unfinished: bool = False


class CtcDecoder:
    def __init__(self, tokenizer: Any) -> None:
        self.tokenizer = tokenizer
        # skip_special_tokens would drop the blanks before merging repeats, and so turn "LL" into "L".
        self._silent = {tokenizer.pad_token_id, tokenizer.bos_token_id, tokenizer.eos_token_id}

    def __call__(self, output: Array, label: Array) -> Decoded:
        ids = self._label_ids(label)
        unknown = ids.count(self.tokenizer.unk_token_id)
        text = self._text(ids)
        known_text = text.replace(self._text([self.tokenizer.unk_token_id]), "") if unknown else text
        return Decoded(text, known_text, self._prediction(output), len(ids), unknown)

    def label_text(self, label: Array) -> str:
        return self._text(self._label_ids(label))

    def _label_ids(self, label: Array) -> list[int]:
        return [token for token in ids_of(label) if token not in self._silent]

    def _prediction(self, output: Array) -> str:
        return self._text([token for token, _ in groupby(ids_of(output)) if token not in self._silent])

    def _text(self, ids: list[int]) -> str:
        return str(self.tokenizer.decode(ids, group_tokens=False))


class LanguageModelDecoder(CtcDecoder):
    def __init__(self, processor: Any) -> None:
        super().__init__(processor.tokenizer)
        self.processor = processor

    def _prediction(self, output: Array) -> str:
        if output.ndim != 2:
            raise InputError(
                "A processor with a language model decodes logits, and these are ids. Leave out "
                "preprocess_logits_for_metrics, or pass processor.tokenizer to score without the language model."
            )
        return str(self.processor.decode(_unpadded(output)).text)


class GenerationDecoder:
    def __init__(self, processor: Any, tokenizer: Any) -> None:
        self.processor = processor
        self._special = set(tokenizer.all_special_ids)
        self._end = tokenizer.eos_token_id
        # Whisper's tokenizer can spell anything, and names its end token as the unknown one.
        self._unknown = (
            None if tokenizer.unk_token_id in (self._end, tokenizer.pad_token_id) else tokenizer.unk_token_id
        )
        # Qwen3-ASR names the language first: "language French<asr_text>Bonjour."
        self._transcript_start = tokenizer.get_vocab().get("<asr_text>")

    def __call__(self, output: Array, label: Array) -> Decoded:
        ids, label_ids = ids_of(output), ids_of(label)
        # Some models start with their end token.
        body = list(dropwhile(self._special.__contains__, ids))
        if came_from_logits(output, label) or (output.shape == label.shape and self._goes_on_after_end(body)):
            raise InputError(TEACHER_FORCED)
        text = self._text(label_ids)
        return Decoded(
            text,
            text,
            self._text(ids),
            label_tokens=sum(token == self._unknown or token not in self._special for token in label_ids),
            unknown_tokens=sum(token == self._unknown for token in label_ids),
            generated_tokens=sum(token not in self._special for token in body),
            # Whisper may strip its start and end tokens: only a row that kept the one must have the other.
            unfinished=self._end is not None and 0 < len(body) < len(ids) and self._end not in body,
        )

    def label_text(self, label: Array) -> str:
        return self._text(ids_of(label))

    def is_text(self, token: int) -> bool:
        return token != PADDING and token not in self._special

    def _text(self, ids: list[int]) -> str:
        start = ids.index(self._transcript_start) + 1 if self._transcript_start in ids else 0
        return str(self.processor.decode(ids[start:], skip_special_tokens=True))

    def _goes_on_after_end(self, ids: list[int]) -> bool:
        return self._end in ids and not self._special.issuperset(ids[ids.index(self._end) :])


def warn_of_unknown_tokens(rows: list[Decoded]) -> None:
    if unknown := sum(row.unknown_tokens for row in rows):
        first = next(number for number, row in enumerate(rows) if row.unknown_tokens)
        warn(
            f"{unknown:,} of the labels' {sum(row.label_tokens for row in rows):,} tokens are the unknown token, "
            f"first in row {first}, so the score is against damaged text. Check that the transcripts have the "
            "vocabulary's case and characters, or give compute_metrics the raw texts as references=."
        )


def warn_of_cut_predictions(rows: list[Decoded]) -> None:
    """Warns if generation seems to have hit its length limit, which Trainer does not pass on. The longest rows tell."""
    most = max(row.generated_tokens for row in rows)
    longest = [row for row in rows if row.generated_tokens == most]
    cut = sum(row.unfinished or len(row.prediction) < _LEAST_WHOLE_SHARE * len(row.label) for row in longest)
    if most and cut:
        warn(
            f"{cut:,} of {len(rows):,} predictions seem cut at the length limit, after {most} tokens of text. "
            "The words that they lack count as deletions. Raise generation_max_length."
        )
