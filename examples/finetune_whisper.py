"""Fine-tune a multilingual Whisper model, and keep the checkpoint with the lowest WER."""

from clips import RATE, label_ids, parse_arguments, read_audio
from transformers import Seq2SeqTrainer, Seq2SeqTrainingArguments, WhisperForConditionalGeneration, WhisperProcessor

import asrscore

options = parse_arguments(__doc__, model="openai/whisper-tiny")
processor = WhisperProcessor.from_pretrained(options.model)
processor.tokenizer.set_prefix_tokens(language=options.language, task="transcribe")
model = WhisperForConditionalGeneration.from_pretrained(options.model)
# Assigned, since `update` passes over the keys that a checkpoint lacks. Whisper would then translate into English.
model.generation_config.language = options.language
model.generation_config.task = "transcribe"
model.generation_config.forced_decoder_ids = None


def collate(rows):
    batch = processor.feature_extractor(list(map(read_audio, rows)), sampling_rate=RATE, return_tensors="pt")
    # The model puts the start token back.
    batch["labels"] = label_ids(processor.tokenizer, [row["text"] for row in rows])[:, 1:].contiguous()
    return batch


trainer = Seq2SeqTrainer(
    model,
    Seq2SeqTrainingArguments(
        options.output,
        max_steps=options.steps,
        learning_rate=1e-5,
        per_device_train_batch_size=options.batch_size,
        per_device_eval_batch_size=options.batch_size,
        remove_unused_columns=False,
        eval_strategy="steps",
        eval_steps=options.eval_steps,
        save_steps=options.eval_steps,
        save_total_limit=1,
        predict_with_generate=True,
        generation_max_length=225,
        load_best_model_at_end=True,
        **asrscore.best_model_arguments("wer"),
    ),
    data_collator=collate,
    train_dataset=options.train,
    eval_dataset=options.dev,
    processing_class=processor,
    compute_metrics=asrscore.compute_metrics(processor, normalizer=options.language),
)
trainer.train()
trainer.save_model()
print(f"Best WER {trainer.state.best_metric:.2%}, scored as {trainer.compute_metrics.signature}")
