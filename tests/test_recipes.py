"""The manual's metric for Lightning, on two processes. test_docs.py runs the other recipes."""

import json

import pytest

from support import documented_code, run_on_two_processes

VALIDATION = """
import json, lightning

# Five rows on two processes: the sampler repeats the first, which has most of the errors.
said = ["one two three four", "five", "It costs $5.", "six seven", "eight"]
heard = ["", "five", "it costs five dollars", "six seven up", "eight"]
dev = [{"position": n, "text": text, "heard": heard[n]} for n, text in enumerate(said)]


class Model(lightning.LightningModule):
    def __init__(self):
        super().__init__()
        self.wer = WordErrorRate(len(dev), normalizer="en")

    def validation_step(self, batch):
        self.wer.update(batch["position"], batch["text"], batch["heard"])
        self.log("wer", self.wer)


trainer = lightning.Trainer(accelerator="cpu", devices=2, strategy="ddp", logger=False, enable_checkpointing=False)
model = Model()
results = [trainer.validate(model, torch.utils.data.DataLoader(dev, batch_size=size))[0]["wer"] for size in (1, 2)]
with open(f"{trainer.global_rank}.json", "w") as file:
    json.dump(results, file)
# This joins Gloo's threads. One that frees a tensor while Python shuts down aborts the process.
torch.distributed.destroy_process_group()
"""


def test_the_lightning_metric_counts_each_row_once(tmp_path):
    pytest.importorskip("lightning")
    (tmp_path / "validate.py").write_text(documented_code("recipes.md", "Lightning and torchmetrics") + VALIDATION)
    run_on_two_processes("validate.py", cwd=tmp_path)
    for process in range(2):
        assert json.loads((tmp_path / f"{process}.json").read_text()) == pytest.approx([5 / 12] * 2)
