"""What the Trainer that is evaluating knows, and does not pass to `compute_metrics`.

The token ids alone cannot tell the rows that pad the last batch from rows that the set really repeats, or one order of
the rows from another. So the Trainer and its data loader are looked up among the callers.
"""

from __future__ import annotations

import inspect
from collections.abc import Iterator, Mapping, Sized
from dataclasses import dataclass
from importlib import import_module
from typing import Any

from asrscore.errors import InputError
from asrscore.metrics.huggingface.trainer.token_decoding import Array, Decoded, as_array


def running_loop() -> EvaluationLoop | None:
    """Finds `Trainer.evaluation_loop` among the callers. None where the user calls `compute_metrics` directly."""
    frame = inspect.currentframe()
    while frame := frame and frame.f_back:
        if frame.f_code.co_name == "evaluation_loop":
            names = frame.f_locals
            if hasattr(names.get("self"), "callback_handler") and "dataloader" in names:
                return EvaluationLoop(names["self"], names["dataloader"], names.get("step") == 0)
    return None


@dataclass(frozen=True)
class EvaluationLoop:
    trainer: Any
    # The data loader, as accelerate prepared it.
    loader: Any
    is_at_first_batch: bool

    @property
    def dataset(self) -> Any:
        return self.loader.dataset.dataset if self._shards_a_stream else self.loader.dataset

    @property
    def is_encoder_decoder(self) -> bool:
        return bool(getattr(getattr(self.trainer.model, "config", None), "is_encoder_decoder", False))

    @property
    def may_generate(self) -> bool:
        """Whether the outputs may be generated. A user's own loop or prediction_step can do so without saying."""
        methods = self.trainer.evaluation_loop, self.trainer.prediction_step
        is_stock = all(str(getattr(method, "__module__", "")).startswith("transformers.") for method in methods)
        return not is_stock or bool(getattr(self.trainer.args, "predict_with_generate", False))

    @property
    def keeps_order(self) -> bool:
        """Whether the rows arrive in the set's order. Grouping by length is the usual reason why they do not."""
        workers = self.loader.num_workers
        if workers > 1 and not getattr(self.loader, "in_order", True):
            return False
        if self._is_stream:
            # Processes or workers that read their own shards take turns. A loader that is kept shuffles the shards.
            has_one_reader = self._processes == 1 or self._dispatches or self._shards_a_stream
            mixes_shards = workers > 1 or self.loader.persistent_workers
            return has_one_reader and not (mixes_shards and getattr(self.dataset, "n_shards", workers) > 1)
        batches = getattr(self.loader.batch_sampler, "batch_sampler", self.loader.batch_sampler)
        return isinstance(getattr(batches, "sampler", None), import_module("torch.utils.data").SequentialSampler)

    def without_padding(self, rows: list[Decoded]) -> list[Decoded]:
        """Drops the repeats of the first rows that fill the last batch on several processes.

        Seq2SeqTrainer does not drop them itself.
        """
        if self._processes == 1:
            return rows
        size = self._size(len(rows))
        if len(rows) < size and self.trainer.args.eval_use_gather_object:
            raise InputError(
                f"Trainer gave {len(rows):,} rows for a set of {size:,}: with eval_use_gather_object it joins the "
                "rows of several batches end to end. Turn that off, or set eval_do_concat_batches=False."
            )
        if not size or any(row.label != rows[place % size].label for place, row in enumerate(rows[size:])):
            raise InputError(
                f"Trainer gave {len(rows):,} rows for a set of {size:,}, and the others do not repeat its first rows, "
                "as those that fill the last batch do. Evaluate a Dataset, not a stream, and pass on all its rows."
            )
        return rows[:size]

    def notes(self, rows: int) -> list[str]:
        if not (self.trainer.args.dataloader_drop_last and isinstance(self.dataset, Sized)):
            return []
        size = len(self.dataset)
        return [f"dataloader_drop_last left out {size - rows:,} of the set's {size:,} rows."] if rows < size else []

    def collated_rows(self) -> Iterator[Mapping[str, Any]]:
        """Reads the set again in its own order, as batches of one row. The collator may be what makes the labels."""
        dataset = self.dataset
        rows = dataset
        if not self._is_stream:
            rows = (dataset[place] for place in range(len(dataset)))
        elif hasattr(dataset, "set_epoch"):
            dataset.set_epoch(0)  # Later epochs shuffle the shards. The loader sets its own for each pass.
        is_empty = True
        for row in rows:
            is_empty = False
            yield self.loader.collate_fn([row])
        if is_empty:
            raise InputError("The evaluation set gave its rows only once. Evaluate a Dataset, or a list of the rows.")

    def labels_in(self, batch: Mapping[str, Any]) -> Array:
        name = self.trainer.label_names[0] if self.trainer.label_names else "labels"
        return as_array(batch[name][0])

    def _size(self, arrived: int) -> int:
        """How many rows the set has, which for a stream must be worked out."""
        if self.trainer.args.dataloader_drop_last:
            return arrived
        if isinstance(self.dataset, Sized):
            return len(self.dataset)
        if self._dispatches:
            # Every batch but the last divides among the processes, and `remainder` is the last one's true size.
            return arrived - (arrived - int(self.loader.remainder)) % self._processes
        return sum(1 for _ in self.dataset) if self._shards_a_stream else arrived

    @property
    def _processes(self) -> int:
        return int(self.trainer.accelerator.num_processes)

    @property
    def _is_stream(self) -> bool:
        return isinstance(self.dataset, import_module("torch.utils.data").IterableDataset)

    @property
    def _dispatches(self) -> bool:
        """Whether the first process reads every batch and deals it out."""
        return isinstance(self.loader, import_module("accelerate.data_loader").DataLoaderDispatcher)

    @property
    def _shards_a_stream(self) -> bool:
        """Whether every process reads the whole stream and keeps its share."""
        return isinstance(self.loader.dataset, import_module("accelerate.data_loader").IterableDatasetShard)
