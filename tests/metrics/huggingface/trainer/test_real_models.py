"""Real Trainer evaluations, against the score of the same model's transcripts decoded directly."""

import json
import pickle
import runpy
import shutil
import sys
from types import SimpleNamespace

import pytest

import asrscore
from support import ROOT, documented_code, hub_model, run_on_two_processes, shared

torch = pytest.importorskip("torch")
transformers = pytest.importorskip("transformers")
soundfile = pytest.importorskip("soundfile")

pytestmark = pytest.mark.filterwarnings("error::asrscore.AsrscoreWarning")

WAV2VEC2, WHISPER = "facebook/wav2vec2-base-960h", "openai/whisper-tiny"
# Short, of unlike lengths, and with errors from both models.
CLIPS = ["1688-142285-0002", "2414-128291-0003", "367-130732-0000"]


@pytest.fixture(scope="module")
def clips():
    found = []
    for name in CLIPS:
        speaker, chapter, _ = name.split("-")
        folder = shared(f"data/librispeech-audio/LibriSpeech/test-other/{speaker}/{chapter}")
        lines = (folder / f"{speaker}-{chapter}.trans.txt").read_text().splitlines()
        path = folder / f"{name}.flac"
        text = dict(line.split(" ", 1) for line in lines)[name]
        found.append(SimpleNamespace(path=path, text=text, audio=soundfile.read(path, dtype="float32")[0]))
    return found


def recognizer(model, processor, clips, transcribe):
    rows = [
        {
            **{k: v[0] for k, v in processor(clip.audio, sampling_rate=16_000, return_tensors="pt").items()},
            "labels": torch.tensor(processor.tokenizer(clip.text).input_ids),
        }
        for clip in clips
    ]
    with torch.no_grad():
        predictions = [transcribe(row[model.main_input_name][None]) for row in rows]
    scores = asrscore.score(references=[clip.text for clip in clips], predictions=predictions, normalizer="en")
    assert 0 < scores.wer < 0.6
    return SimpleNamespace(model=model, processor=processor, rows=rows, scores=scores)


@pytest.fixture(scope="module")
def wav2vec2(clips):
    processor = transformers.AutoProcessor.from_pretrained(hub_model(WAV2VEC2))
    model = transformers.AutoModelForCTC.from_pretrained(WAV2VEC2)
    return recognizer(model, processor, clips, lambda audio: processor.decode(model(audio).logits[0].argmax(-1)))


@pytest.fixture(scope="module")
def whisper(clips):
    processor = transformers.AutoProcessor.from_pretrained(hub_model(WHISPER))
    model = transformers.AutoModelForSpeechSeq2Seq.from_pretrained(WHISPER)
    model.generation_config.language, model.generation_config.task = "en", "transcribe"
    model.generation_config.forced_decoder_ids = None
    return recognizer(
        model, processor, clips, lambda audio: processor.decode(model.generate(audio)[0], skip_special_tokens=True)
    )


def collate(rows):
    pad = torch.nn.utils.rnn.pad_sequence
    return {key: pad([row[key] for row in rows], True, -100 if key == "labels" else 0) for key in rows[0]}


@pytest.fixture
def trainer_of(tmp_path):
    def build(system, preprocess=None, references=None, batch=1, **arguments):
        return transformers.Seq2SeqTrainer(
            system.model,
            transformers.Seq2SeqTrainingArguments(
                tmp_path, per_device_eval_batch_size=batch, use_cpu=True, report_to=[], **arguments
            ),
            data_collator=collate,
            eval_dataset=system.rows,
            compute_metrics=asrscore.compute_metrics(system.processor, normalizer="en", references=references),
            preprocess_logits_for_metrics=preprocess,
        )

    return build


def rates(result, prefix="eval"):
    return result[f"{prefix}_wer"], result[f"{prefix}_cer"]


@pytest.mark.parametrize(
    "arguments",
    [
        {},
        {"preprocess": asrscore.preprocess_logits_for_metrics, "include_for_metrics": ["inputs", "loss"]},
        {"eval_do_concat_batches": False},
        {"batch_eval_metrics": True},
    ],
    ids=lambda arguments: "+".join(arguments) or "logits",
)
def test_ctc_equals_direct_decoding(wav2vec2, trainer_of, arguments):
    assert rates(trainer_of(wav2vec2, **arguments).evaluate()) == (wav2vec2.scores.wer, wav2vec2.scores.cer)


def test_ctc_keeps_only_ids_of_a_tuple_with_hidden_states(wav2vec2, trainer_of, monkeypatch):
    monkeypatch.setattr(wav2vec2.model.config, "output_hidden_states", True)
    output = trainer_of(wav2vec2, asrscore.preprocess_logits_for_metrics).predict(wav2vec2.rows)
    assert output.predictions.ndim == 2
    assert rates(output.metrics, "test") == (wav2vec2.scores.wer, wav2vec2.scores.cer)


def test_several_sets_each_get_their_raw_references(wav2vec2, clips, trainer_of):
    references = {"b": [clips[2].text.lower() + " 42"], "a": [clips[1].text.lower() + "."]}
    trainer = trainer_of(wav2vec2, references=references, batch_eval_metrics=True)
    result = trainer.evaluate({"a": wav2vec2.rows[1:2], "b": wav2vec2.rows[2:]})
    for name, row in [("a", 1), ("b", 2)]:
        predictions = [wav2vec2.scores.texts.predictions[row]]
        direct = asrscore.score(references=references[name], predictions=predictions, normalizer="en")
        assert rates(result, f"eval_{name}") == (direct.wer, direct.cer)


def test_whisper_equals_direct_decoding(whisper, trainer_of):
    trainer = trainer_of(whisper, asrscore.preprocess_logits_for_metrics, batch=2, predict_with_generate=True)
    assert rates(trainer.evaluate()) == (whisper.scores.wer, whisper.scores.cer)


@pytest.mark.parametrize(
    "preprocess", [None, asrscore.preprocess_logits_for_metrics, lambda logits, _: logits[0].argmax(-1)]
)
def test_teacher_forcing_is_refused(whisper, trainer_of, preprocess):
    with pytest.raises(asrscore.InputError, match="predict_with_generate=True"):
        trainer_of(whisper, preprocess).evaluate(whisper.rows[:1])


def test_a_short_length_limit_warns(whisper, trainer_of):
    with pytest.warns(asrscore.AsrscoreWarning, match="generation_max_length"):
        trainer_of(whisper, predict_with_generate=True, generation_max_length=6).evaluate(whisper.rows[:1])


@pytest.mark.parametrize(("name", "model_id", "language"), [("wav2vec2", WAV2VEC2, "en"), ("whisper", WHISPER, "fr")])
def test_the_example_trains_and_keeps_the_lowest_wer(name, model_id, language, clips, tmp_path, monkeypatch):
    french = shared("data/fleurs-fr-audio/fleurs-fr-000.ogg")
    path = french if language == "fr" else clips[2].path
    text = french.with_suffix(".txt").read_text(encoding="utf-8") if language == "fr" else clips[2].text
    manifest = tmp_path / "clips.jsonl"
    manifest.write_text(json.dumps({"audio_filepath": str(path), "text": text}))
    script = ROOT / "examples" / f"finetune_{name}.py"
    flags = ["--model", hub_model(model_id), "--steps", 2, "--eval-steps", 1, "--output", tmp_path / "model"]
    flags += ["--language", language]
    monkeypatch.setattr(sys, "argv", list(map(str, [script, manifest, manifest, *flags])))
    monkeypatch.syspath_prepend(script.parent)
    trainer = runpy.run_path(str(script))["trainer"]
    logged = [entry["eval_wer"] for entry in trainer.state.log_history if "eval_wer" in entry]
    assert len(logged) == 2
    assert trainer.args.greater_is_better is False
    assert trainer.state.best_metric == min(logged) < 1
    if name == "whisper":  # It transcribes, and does not translate.
        assert trainer.compute_metrics.scores.cer < 0.3


# What the manual's excerpt leaves to the reader, for a run of two steps.
WHISPER_SET_UP = """
import functools, pathlib, sys
import asrscore, soundfile, soxr, transformers

processor = transformers.WhisperProcessor.from_pretrained("openai/whisper-tiny")
processor.tokenizer.set_prefix_tokens(language="fr", task="transcribe")
model = transformers.WhisperForConditionalGeneration.from_pretrained("openai/whisper-tiny")
model.generation_config.language = "fr"
model.generation_config.task = "transcribe"
model.generation_config.forced_decoder_ids = None
train, dev = (sorted(pathlib.Path(folder).glob("*.ogg")) for folder in sys.argv[1:])


def collate(clips):
    sounds = [soundfile.read(clip, dtype="float32", always_2d=True) for clip in clips]
    audio = [soxr.resample(samples.mean(axis=1), rate, 16_000) for samples, rate in sounds]
    batch = processor.feature_extractor(audio, sampling_rate=16_000, return_tensors="pt")
    texts = [clip.with_suffix(".txt").read_text(encoding="utf-8").strip() for clip in clips]
    labels = processor.tokenizer(texts, padding=True, return_tensors="pt")
    batch["labels"] = labels.input_ids.masked_fill(labels.attention_mask == 0, -100)[:, 1:].contiguous()
    return batch


Seq2SeqTrainer = transformers.Seq2SeqTrainer
Seq2SeqTrainingArguments = functools.partial(
    transformers.Seq2SeqTrainingArguments, max_steps=2, eval_steps=2, save_steps=2, learning_rate=1e-5, use_cpu=True,
    per_device_train_batch_size=1, per_device_eval_batch_size=2, remove_unused_columns=False,
)
"""
SAVE_SCORES = """
import pickle
with open(f"scores-{trainer.args.process_index}-of-{trainer.args.world_size}", "wb") as file:
    pickle.dump(trainer.compute_metrics.scores, file)
"""


def test_the_manuals_script_fine_tunes_whisper_on_two_processes(tmp_path):
    hub_model(WHISPER)
    french = shared("data/fleurs-fr-audio")
    # Three clips leave a place in the last batch, which a copy of the first one fills.
    (tmp_path / "dev").mkdir()
    for file in french.glob("*-00[012].*"):
        shutil.copy(file, tmp_path / "dev")
    code = documented_code("trainer.md", "Fine-tuning Whisper")
    (tmp_path / "finetune.py").write_text(WHISPER_SET_UP + code + SAVE_SCORES, encoding="utf-8")
    run_on_two_processes("finetune.py", french, "dev", cwd=tmp_path)

    first, second = (pickle.loads((tmp_path / f"scores-{process}-of-2").read_bytes()) for process in range(2))
    references = [file.read_text(encoding="utf-8").strip() for file in sorted(tmp_path.glob("dev/*.txt"))]
    assert (first.texts.references, first.words) == (references, second.words)
    state = json.loads((tmp_path / "out/checkpoint-2/trainer_state.json").read_text())
    assert state["best_metric"] == first.wer < 0.7
