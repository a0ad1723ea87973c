"""A decoder-only model is scored on what it generated. The models are real ones with a few random weights."""

import numpy as np
import pytest

import asrscore
from asrscore import InputError
from support import documented_code

torch = pytest.importorskip("torch")
transformers = pytest.importorskip("transformers")
toy = pytest.importorskip("toy_training")

pytestmark = pytest.mark.filterwarnings("ignore:.*seem cut at the length limit")

REFERENCES = ["la porte est ouverte", "il pleut", "le moulin tourne la nuit", "il pleut"]
PROMPT = "user {} transcribe this </s> assistant"
AUDIO_TOKENS = [9, 14, 11, 12]
NEW_TOKENS = 5


@pytest.fixture(scope="module")
def tokenizer():
    made = toy.word_tokenizer(*REFERENCES, "user transcribe this assistant", special=["<audio>"])
    made.padding_side = "left"
    return made


@pytest.fixture(scope="module")
def model(tokenizer):
    torch.manual_seed(0)
    tokens = {"pad_token_id": 0, "bos_token_id": 2, "eos_token_id": 2}
    sizes = {"n_embd": 16, "n_layer": 1, "n_head": 1, "initializer_range": 1.0}
    made = transformers.GPT2LMHeadModel(transformers.GPT2Config(vocab_size=len(tokenizer), **tokens, **sizes))
    made.generation_config = transformers.GenerationConfig(max_new_tokens=NEW_TOKENS, **tokens)
    return made.eval()


def rows():
    return [
        {"prompt": PROMPT.format("<audio> " * n), "text": text}
        for n, text in zip(AUDIO_TOKENS, REFERENCES, strict=True)
    ]


def batch_of(tokenizer, rows, with_answer):
    """The labels are as wide as the input, which Seq2SeqTrainer needs for its loss."""
    texts = [f"{row['prompt']} {row['text']} </s>" if with_answer else row["prompt"] for row in rows]
    batch = tokenizer(texts, padding=True, return_token_type_ids=False, return_tensors="pt")
    batch["labels"] = torch.full_like(batch["input_ids"], -100)
    for labels, row in zip(batch["labels"], rows, strict=True):
        ids = tokenizer(f"{row['text']} </s>").input_ids
        labels[-len(ids) :] = torch.tensor(ids)
    return batch


def trainer_of(model, tokenizer, folder, collate, kind=transformers.Seq2SeqTrainer, **arguments):
    arguments |= {"predict_with_generate": True, "remove_unused_columns": False, "use_cpu": True, "report_to": []}
    return kind(
        model,
        transformers.Seq2SeqTrainingArguments(str(folder), per_device_eval_batch_size=3, **arguments),
        data_collator=collate,
        eval_dataset=rows(),
        compute_metrics=asrscore.compute_metrics(tokenizer),
    )


@pytest.fixture(scope="module")
def generated(model, tokenizer):
    texts = []
    for row in rows():
        prompt = tokenizer(row["prompt"], return_token_type_ids=False, return_tensors="pt")
        new = model.generate(**prompt)[0, prompt.input_ids.shape[1] :]
        texts.append(tokenizer.decode(new, skip_special_tokens=True))
    assert any(texts)
    return texts


@pytest.mark.parametrize("arguments", [{}, {"batch_eval_metrics": True}, {"eval_accumulation_steps": 1}], ids=str)
def test_the_prompt_is_not_scored(model, tokenizer, generated, tmp_path, arguments):
    trainer = trainer_of(model, tokenizer, tmp_path, lambda rows: batch_of(tokenizer, rows, False), **arguments)
    trainer.evaluate()
    texts = trainer.compute_metrics.scores.texts
    assert (texts.references, texts.predictions) == (REFERENCES, generated)


@pytest.mark.parametrize("masks_prompt", [True, False])
def test_input_that_holds_the_answer_is_refused(model, tokenizer, tmp_path, masks_prompt):
    def collate(rows):
        batch = batch_of(tokenizer, rows, with_answer=True)
        if not masks_prompt:
            batch["labels"] = batch["input_ids"].masked_fill(batch["attention_mask"] == 0, -100)
        return batch

    with pytest.raises(InputError, match="input holds the transcript"):
        trainer_of(model, tokenizer, tmp_path, collate).evaluate()


def test_output_that_the_user_has_cut_is_scored_as_it_is(model, tokenizer, generated, tmp_path):
    class Cutting(transformers.Seq2SeqTrainer):
        def prediction_step(self, model, inputs, *arguments, **options):
            loss, ids, labels = super().prediction_step(model, inputs, *arguments, **options)
            return loss, ids[:, inputs["input_ids"].shape[1] :], labels

    trainer = trainer_of(model, tokenizer, tmp_path, lambda rows: batch_of(tokenizer, rows, False), Cutting)
    trainer.evaluate()
    assert trainer.compute_metrics.scores.texts.predictions == generated


def test_a_prompt_that_changes_each_time_is_refused(model, tokenizer, tmp_path):
    endings = iter(range(1, 100))

    def collate(rows):
        return batch_of(tokenizer, [{**row, "prompt": row["prompt"] + " this" * next(endings)} for row in rows], False)

    with pytest.raises(InputError, match="no telling where the transcript starts"):
        trainer_of(model, tokenizer, tmp_path, collate).evaluate()


def test_an_instruction_that_differs_from_its_first_word_is_refused(model, tokenizer, tmp_path):
    calls = iter(range(100))

    def collate(rows):
        opening = "transcribe " * (next(calls) % 2)
        return batch_of(tokenizer, [{**row, "prompt": opening + row["prompt"]} for row in rows], False)

    with pytest.raises(InputError, match="no telling where the transcript starts"):
        trainer_of(model, tokenizer, tmp_path, collate).evaluate()


def test_an_answer_within_the_prompt_is_refused(model, tokenizer, tmp_path):
    def collate(rows):
        return batch_of(tokenizer, [{**r, "prompt": f"{r['prompt']} {r['text']} </s> assistant"} for r in rows], False)

    with pytest.raises(InputError, match="input holds the transcript"):
        trainer_of(model, tokenizer, tmp_path, collate).evaluate()


def test_a_users_own_argmax_is_refused(model, tokenizer, tmp_path):
    trainer = trainer_of(model, tokenizer, tmp_path, lambda rows: batch_of(tokenizer, rows, with_answer=True))
    trainer.args.predict_with_generate = False
    trainer.preprocess_logits_for_metrics = lambda logits, _: torch.full(logits.shape[:2], len(tokenizer) - 1)
    with pytest.raises(InputError, match="teacher-forced"):
        trainer.evaluate()


def test_a_stream_that_gives_its_rows_once_is_refused(model, tokenizer, tmp_path):
    class Once(torch.utils.data.IterableDataset):
        remaining = iter(rows())

        def __iter__(self):
            return self.remaining

    with pytest.raises(InputError, match="only once"):
        trainer_of(model, tokenizer, tmp_path, lambda rows: batch_of(tokenizer, rows, False)).evaluate(Once())


def test_a_call_without_a_trainer_goes_by_the_inputs_or_the_labels(model, tokenizer, generated):
    def evaluation(with_answer, with_inputs):
        batch = batch_of(tokenizer, rows(), with_answer)
        labels = batch.pop("labels").numpy()
        inputs = batch["input_ids"].numpy() if with_inputs else None
        return transformers.EvalPrediction(model.generate(**batch).numpy(), labels, inputs)

    compute = asrscore.compute_metrics(tokenizer)
    compute(evaluation(with_answer=False, with_inputs=True))
    assert compute.scores.texts.predictions == generated
    for with_inputs in (True, False):
        with pytest.raises(InputError, match="input holds the transcript"):
            compute(evaluation(with_answer=True, with_inputs=with_inputs))


QWEN_TEMPLATE = (
    "{% for message in messages %}{{ message.role }} {% for part in message.content %}"
    "{{ '<audio>' if part.type == 'audio' else part.text }}{% endfor %} </s> {% endfor %}"
)


@pytest.mark.skipif(not hasattr(transformers, "Qwen3ASRConfig"), reason="needs a transformers with Qwen3-ASR")
def test_the_documented_set_up_trains_and_scores_qwen3_asr(tmp_path, monkeypatch):
    tokenizer = toy.word_tokenizer(*REFERENCES, "user assistant language French", special=["<audio>", "<asr_text>"])
    tokenizer.audio_token = tokenizer.audio_bos_token = tokenizer.audio_eos_token = "<audio>"
    processor = transformers.Qwen3ASRProcessor(transformers.Qwen3ASRFeatureExtractor(), tokenizer, QWEN_TEMPLATE)
    torch.manual_seed(0)
    audio = {"encoder_layers": 1, "encoder_attention_heads": 1, "encoder_ffn_dim": 8, "downsample_hidden_size": 4}
    text = {"num_hidden_layers": 1, "num_attention_heads": 1, "num_key_value_heads": 1, "intermediate_size": 8}
    config = transformers.Qwen3ASRConfig(
        audio_config={"d_model": 8, "output_dim": 16, **audio},
        text_config={"vocab_size": len(tokenizer), "hidden_size": 16, "initializer_range": 1.0, **text},
        audio_token_id=processor.audio_token_id,
        pad_token_id=0,
        eos_token_id=2,
        tie_word_embeddings=False,
    )
    model = transformers.Qwen3ASRForConditionalGeneration(config)
    model.generation_config.suppress_tokens = tokenizer.all_special_ids
    noise = np.random.default_rng(0)
    clips = [{"audio": noise.normal(size=8000 * n).astype("float32"), "text": t} for n, t in enumerate(REFERENCES, 2)]

    def training_batch(rows):
        texts = [f"user <audio> </s> assistant language French<asr_text> {row['text']} </s>" for row in rows]
        return processor(text=texts, audio=[row["audio"] for row in rows], output_labels=True)

    monkeypatch.chdir(tmp_path)
    names = {name: getattr(transformers, name) for name in ("Seq2SeqTrainer", "Seq2SeqTrainingArguments")}
    names |= {"asrscore": asrscore, "model": model, "processor": processor, "training_batch": training_batch}
    names |= {"train": clips, "dev": clips}
    exec(documented_code("trainer.md", "Decoder-only models"), names)
    trainer = names["trainer"]
    trainer.train()
    model.generation_config.max_new_tokens = NEW_TOKENS
    trainer.evaluate()

    prompts = processor.apply_transcription_request([clip["audio"] for clip in clips], language="fr")
    new = model.generate(**prompts)[:, prompts["input_ids"].shape[1] :]
    predictions = tokenizer.batch_decode(new, skip_special_tokens=True)
    texts = trainer.compute_metrics.scores.texts
    assert any(predictions)
    assert (texts.references, texts.predictions) == (REFERENCES, predictions)

    stock = transformers.Seq2SeqTrainer(
        model, trainer.args, data_collator=training_batch, compute_metrics=trainer.compute_metrics
    )
    with pytest.raises(InputError, match="input holds the transcript"):
        stock.evaluate(clips)


def test_the_language_that_qwen3_asr_names_first_is_not_scored():
    tokenizer = toy.word_tokenizer("language French il pleut", special=["<asr_text>"])
    output, label = (tokenizer([text]).input_ids for text in ("language French <asr_text> il pleut </s>", "il pleut"))
    assert asrscore.compute_metrics(tokenizer)((output, label))["wer"] == 0


def test_chat_replies_count_as_errors_and_are_warned_of():
    tokenizer = toy.word_tokenizer("the audio says il pleut")
    outputs, labels = (
        tokenizer(["the audio says il pleut", "il pleut"]).input_ids,
        tokenizer(["il pleut"] * 2).input_ids,
    )
    with pytest.warns(asrscore.AsrscoreWarning, match="In 1 of 2 rows the prediction looks like a chat model's"):
        assert asrscore.compute_metrics(tokenizer)((outputs, labels))["wer"] == 3 / 4
