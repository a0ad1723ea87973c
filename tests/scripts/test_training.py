"""What a real Trainer leaves behind, with a CTC model of a few thousand random weights."""

import json
import pickle
import string
import subprocess
import sys
from html.parser import HTMLParser
from unittest.mock import MagicMock

import pytest
from huggingface_hub import HfApi, ModelCard, ModelCardData
from huggingface_hub.utils import filter_repo_objects

import asrscore
from asrscore import AsrscoreWarning, InputError

torch = pytest.importorskip("torch")
transformers = pytest.importorskip("transformers")
events = pytest.importorskip("tensorboard.backend.event_processing.event_accumulator")
plugin_util = pytest.importorskip("tensorboard.plugin_util")

pytestmark = pytest.mark.filterwarnings("error::asrscore.AsrscoreWarning")

LABELS = ["A B", "C D E F G"]
REFERENCES = ["A B", "*C* | <b>D</b> `E` [F](x) &amp; </td></table>\n\n# <!-- _G_ \\"]


@pytest.fixture
def trainer_of(tmp_path):
    vocabulary = ["<pad>", "<unk>", "<s>", "</s>", "|", *string.ascii_uppercase]
    (tmp_path / "vocab.json").write_text(json.dumps({token: number for number, token in enumerate(vocabulary)}))
    tokenizer = transformers.Wav2Vec2CTCTokenizer(str(tmp_path / "vocab.json"))
    sizes = {"hidden_size": 16, "intermediate_size": 16, "num_hidden_layers": 1, "num_attention_heads": 1}
    config = transformers.Wav2Vec2Config(vocab_size=len(vocabulary), conv_dim=[8] * 7, mask_time_prob=0, **sizes)
    torch.manual_seed(0)
    rows = [{"input_values": torch.randn(8000), "labels": torch.tensor(tokenizer(text).input_ids)} for text in LABELS]

    def build(report_to=(), **options):
        arguments = transformers.TrainingArguments(
            str(tmp_path),
            max_steps=2,
            eval_strategy="steps",
            eval_steps=1,
            save_strategy="no",
            per_device_train_batch_size=1,
            per_device_eval_batch_size=1,
            use_cpu=True,
            report_to=list(report_to),
        )
        trainer = transformers.Trainer(
            transformers.Wav2Vec2ForCTC(config),
            arguments,
            train_dataset=rows,
            eval_dataset=rows,
            compute_metrics=asrscore.compute_metrics(tokenizer, references=REFERENCES, normalizer="none"),
        )
        asrscore.add_report_callback(trainer, **options)
        return trainer

    return build


def reports(folder):
    return sorted(path.name for path in folder.glob("_reports/*.html"))


def shown_in_tensorboard(event):
    """Each run of text between the tags of what TensorBoard sends to the browser."""
    texts = []
    parser = HTMLParser()
    parser.handle_data = texts.append
    parser.feed(plugin_util.markdown_to_safe_html(event.tensor_proto.string_val[0]))
    return texts


def test_a_run_leaves_samples_reports_and_a_model_card(trainer_of, tmp_path):
    trainer = trainer_of(["tensorboard"], samples=1)
    assert trainer.compute_metrics.scores is None
    trainer.train()
    scores = trainer.compute_metrics.scores
    assert scores.wer == [entry["eval_wer"] for entry in trainer.state.log_history if "eval_wer" in entry][-1]
    assert pickle.loads(pickle.dumps(trainer.compute_metrics)).scores.wer == scores.wer

    logged = (
        events.EventAccumulator(str(tmp_path / "_reports/tensorboard"))
        .Reload()
        .Tensors("eval/worst_samples/text_summary")
    )
    assert [event.step for event in logged] == [1, 2]
    alignment = scores.alignment(1)
    cells = [1, alignment.counts.errors, REFERENCES[1], scores.texts.predictions[1], alignment]
    assert shown_in_tensorboard(logged[-1])[5:] == [" ".join(str(cell).split()) for cell in cells]

    assert reports(tmp_path) == ["eval-step-1.html", "eval-step-2.html"]
    assert f"{scores.wer:.2%}" in (tmp_path / "_reports/eval-step-2.html").read_text(encoding="utf-8")

    results = scores.to_eval_results("me/calls", config="en", split="dev")
    ModelCard.from_template(ModelCardData(model_name="tiny", eval_results=results)).save(tmp_path / "README.md")
    read = ModelCard.load(tmp_path / "README.md").data.eval_results
    assert read == results
    assert [(result.metric_type, result.metric_value, result.metric_args) for result in read] == [
        (rate, round(100 * getattr(scores, rate), 2), {"signature": scores.signature}) for rate in ("wer", "cer")
    ]


def test_each_evaluation_has_a_report_of_its_own(trainer_of, tmp_path):
    trainer = trainer_of()
    asrscore.add_report_callback(trainer)
    rows = trainer.eval_dataset
    trainer.evaluate({"a": rows, "../b": rows})
    trainer.evaluate({"a": rows})
    trainer.predict(rows)
    trainer.evaluate({"unlabelled": [{"input_values": rows[0]["input_values"]}]})
    assert reports(tmp_path) == ["eval_.._b-step-0.html", "eval_a-step-0-2.html", "eval_a-step-0.html"]


def test_only_the_main_process_reports(trainer_of, tmp_path):
    trainer = trainer_of()
    trainer.state.is_world_process_zero = False
    trainer.evaluate()
    assert reports(tmp_path) == []


@pytest.mark.parametrize("share_samples", [False, True])
def test_push_to_hub_takes_no_transcript_unless_samples_are_shared(trainer_of, tmp_path, monkeypatch, share_samples):
    uploads = []
    monkeypatch.setattr(HfApi, "upload_folder", lambda _, **arguments: uploads.append(arguments))
    monkeypatch.setattr(transformers.trainer, "upload_folder", HfApi().upload_folder, raising=False)
    trainer = trainer_of(["tensorboard"], **({"share_samples": True} if share_samples else {}))
    trainer.train()
    trainer.hub_model_id, trainer.push_in_progress = "me/model", None
    trainer.push_to_hub()

    (upload,) = uploads
    files = [path.relative_to(tmp_path).as_posix() for path in tmp_path.rglob("*") if path.is_file()]
    private = {name for name in files if b"[F](x)" in (tmp_path / name).read_bytes()}
    sent = set(filter_repo_objects(files, ignore_patterns=upload["ignore_patterns"]))
    assert "_reports/eval-step-1.html" in set(files) - sent
    assert any("tfevents" in name for name in private)
    assert bool(private & sent) == share_samples


def with_stand_ins(trainer, monkeypatch):
    wandb, mlflow = MagicMock(), MagicMock()
    for name, module, kind in [("wandb", wandb, "WandbCallback"), ("mlflow", mlflow, "MLflowCallback")]:
        monkeypatch.setitem(sys.modules, name, module)
        callback = MagicMock(spec=getattr(transformers.integrations, kind))
        for event in ("on_log", "on_evaluate", "on_prediction_step"):
            getattr(callback, event).return_value = None
        trainer.add_callback(callback)
    return wandb, mlflow


def test_trackers_on_the_network_get_no_samples_by_default(trainer_of, monkeypatch):
    trainer = trainer_of()
    wandb, mlflow = with_stand_ins(trainer, monkeypatch)
    trainer.evaluate()
    assert wandb.mock_calls == mlflow.mock_calls == []


def test_stand_ins_for_other_trackers_get_tables_and_their_faults_only_warn(trainer_of, tmp_path, monkeypatch):
    trainer = trainer_of(folder=tmp_path / "vocab.json", share_samples=True)
    wandb, mlflow = with_stand_ins(trainer, monkeypatch)
    wandb.log.side_effect = ConnectionError("offline")
    with pytest.warns(AsrscoreWarning, match="was not written|did not reach W&B: offline") as caught:
        trainer.evaluate()
    assert sum(warning.category is AsrscoreWarning for warning in caught) == 2
    assert [line[0] for line in wandb.Table.call_args.kwargs["data"]] == [1, 0]
    assert mlflow.log_table.call_args.args[0]["reference"] == REFERENCES[::-1]


def test_wrong_arguments_are_refused_before_the_training(trainer_of):
    with pytest.raises(InputError, match="samples"):
        trainer_of(samples=-1)
    with pytest.raises(InputError, match="takes a Trainer"):
        asrscore.add_report_callback(None)


def test_the_name_loads_without_transformers():
    code = "import sys, asrscore; asrscore.add_report_callback; assert 'transformers' not in sys.modules"
    subprocess.run([sys.executable, "-c", code], check=True)
