"""Real Trainers around a model that hears exactly what its row says, so that every count is known beforehand.

Run as a script under torchrun, it evaluates each set-up on every process, and saves what was scored.
"""

import dataclasses
import json
import os
import string
import sys
from pathlib import Path

import datasets
import tokenizers
import torch
import transformers

import asrscore

VOCABULARY = ["<pad>", "<unk>", "<s>", "</s>", "|", *string.ascii_uppercase]
# The third and fifth rows truly repeat the first two, as the rows that pad a batch do. Each filler is forgiven only in
# its own language.
ROWS = [
    ("EUH OUI MERCI", "OUI MERCI", "fr"),
    ("UM YES", "YES SIR", "en"),
    ("EUH OUI MERCI", "OUI MERCI", "fr"),
    ("UM THE MILL TURNS BY NIGHT", "THE HILL TURNS", "en"),
    ("UM YES", "YES SIR", "en"),
    ("EUH NON", "NOM", "fr"),
    ("UM ALL GOOD BOOKS SELL", "ALL GOOD BOOKS SELL", "en"),
    ("EUH LE MOULIN TOURNE", "LE MOULIN", "fr"),
    ("UM SEE", "SEA SHORE", "en"),
]


@dataclasses.dataclass(frozen=True)
class SetUp:
    generates: bool
    size: int
    batch: int
    # "list", "stream" (the first process deals it out) or "sharded stream" (each takes its share).
    source: str = "list"
    by_batch: bool = False
    by_length: bool = False
    per_row: bool = False
    predicts: bool = False


SET_UPS = [
    SetUp(generates, size, batch, **options)
    for generates in (False, True)
    for size, batch in [(1, 1), (1, 4), (3, 1), (4, 2), (5, 2), (6, 2), (7, 3), (9, 2)]
    for options in [
        {},
        {"by_batch": True},
        {"per_row": True},
        {"per_row": True, "predicts": True},
        {"per_row": True, "by_length": True},
        {"per_row": True, "by_length": True, "by_batch": True},
        {"per_row": True, "source": "stream"},
        {"source": "stream", "by_batch": True},
        {"per_row": True, "source": "sharded stream"},
    ]
]


def ctc_tokenizer(folder):
    file = Path(folder, "vocab.json")
    file.write_text(json.dumps({token: number for number, token in enumerate(VOCABULARY)}))
    return transformers.Wav2Vec2CTCTokenizer(str(file))


def word_tokenizer(*texts, special=()):
    words = ["<pad>", "<unk>", "</s>", *special, *sorted({word for text in texts for word in text.split()})]
    backend = tokenizers.Tokenizer(tokenizers.models.WordLevel({w: n for n, w in enumerate(words)}, "<unk>"))
    backend.pre_tokenizer = tokenizers.pre_tokenizers.WhitespaceSplit()
    tokens = {"pad_token": "<pad>", "unk_token": "<unk>", "eos_token": "</s>"}
    return transformers.PreTrainedTokenizerFast(
        tokenizer_object=backend, additional_special_tokens=list(special), **tokens
    )


class Echo(torch.nn.Module):
    def __init__(self):
        super().__init__()
        self.scale = torch.nn.Parameter(torch.ones(()))
        self.config = transformers.PretrainedConfig(is_encoder_decoder=True)
        self.config.pad_token_id = 0
        self.generation_config = transformers.GenerationConfig()

    def forward(self, input_values, labels):
        return {"loss": self.scale, "logits": self.scale * torch.nn.functional.one_hot(input_values, len(VOCABULARY))}

    def generate(self, input_values, **_):
        return input_values


def collate(rows):
    """To one width, as the batches of a stream must be."""

    def padded(key, filler):
        return torch.tensor([[*row[key], *[filler] * (80 - len(row[key]))] for row in rows])

    return {"input_values": padded("input_values", 0), "labels": padded("labels", -100)}


def rows_of(tokenizer, rows, generates):
    def audio_of(text):
        ids = tokenizer(text).input_ids
        return [*ids, tokenizer.eos_token_id] if generates else [frame for token in ids for frame in (token, 0)]

    return [{"input_values": audio_of(b), "labels": tokenizer(a).input_ids, "length": len(b)} for a, b, _ in rows]


def grouping_by_length():
    if hasattr(transformers.TrainingArguments, "train_sampling_strategy"):
        return {"train_sampling_strategy": "group_by_length"}
    return {"group_by_length": True}


def trainer_of(folder, rows, generates=False, batch=2, options=None, **arguments):
    tokenizer = word_tokenizer(*(f"{a} {b}" for a, b, _ in ROWS)) if generates else ctc_tokenizer(folder)
    arguments |= {"per_device_eval_batch_size": batch, "use_cpu": True, "report_to": [], "disable_tqdm": True}
    arguments |= {"remove_unused_columns": False}
    if generates:
        kind, arguments = transformers.Seq2SeqTrainer, {**arguments, "predict_with_generate": True}
    else:
        kind = transformers.Trainer
    arguments_class = transformers.Seq2SeqTrainingArguments if generates else transformers.TrainingArguments
    return kind(
        Echo(),
        arguments_class(str(folder), **arguments),
        data_collator=collate,
        eval_dataset=datasets.Dataset.from_list(rows_of(tokenizer, rows, generates)),
        compute_metrics=asrscore.compute_metrics(tokenizer, **(options or {})),
    )


def row_options(set_up):
    references, _, languages = zip(*ROWS[: set_up.size], strict=True)
    options = {"references": [f"{text.capitalize()}." for text in references], "languages": languages}
    return options if set_up.per_row else {}


def evaluated(set_up, folder, **arguments):
    """Each row's counts."""
    arguments |= grouping_by_length() if set_up.by_length else {}
    arguments |= {"accelerator_config": {"dispatch_batches": False}} if set_up.source == "sharded stream" else {}
    trainer = trainer_of(
        folder,
        ROWS[: set_up.size],
        set_up.generates,
        set_up.batch,
        row_options(set_up),
        batch_eval_metrics=set_up.by_batch,
        **arguments,
    )
    rows = trainer.eval_dataset if set_up.source == "list" else trainer.eval_dataset.to_iterable_dataset()
    result = trainer.predict(rows, metric_key_prefix="eval").metrics if set_up.predicts else trainer.evaluate(rows)
    assert result["eval_wer"] == trainer.compute_metrics.scores.wer
    return trainer.compute_metrics.scores.row_counts().tolist()


def expected(set_up):
    references, predictions, _ = zip(*ROWS[: set_up.size], strict=True)
    scores = asrscore.score(**{"references": references, **row_options(set_up)}, predictions=predictions)
    return scores.row_counts().tolist()


if __name__ == "__main__":
    torch.distributed.init_process_group("gloo")
    own_folder = Path(sys.argv[1], str(torch.distributed.get_rank()))
    own_folder.mkdir()
    counts = [evaluated(set_up, own_folder, ddp_backend="gloo") for set_up in SET_UPS]
    (own_folder / "counts.json").write_text(json.dumps(counts))
    try:
        evaluated(SetUp(generates=False, size=8, batch=1), own_folder, ddp_backend="gloo", eval_use_gather_object=True)
    except asrscore.InputError as error:
        (own_folder / "refusal.txt").write_text(str(error))
    torch.distributed.barrier()
    # Gloo's threads outlive destroy_process_group here, and one that frees a tensor while Python shuts down aborts.
    os._exit(0)
