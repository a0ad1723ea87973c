"""Under a real Trainer, each row is scored once and with its own options."""

import json

import pytest

import asrscore
from asrscore import AsrscoreWarning, InputError
from support import run_on_two_processes

transformers = pytest.importorskip("transformers")
toy = pytest.importorskip("toy_training")

pytestmark = pytest.mark.filterwarnings("error::asrscore.AsrscoreWarning", "ignore:.*seem cut at the length limit")

REFERENCES, PREDICTIONS, LANGUAGES = zip(*toy.ROWS, strict=True)


def test_two_processes_give_the_counts_of_one(tmp_path):
    run_on_two_processes(toy.__file__, tmp_path)
    expected = {set_up: toy.expected(set_up) for set_up in toy.SET_UPS}
    for process in ("0", "1"):
        counts = json.loads((tmp_path / process / "counts.json").read_text())
        assert dict(zip(toy.SET_UPS, counts, strict=True)) == expected
        assert "joins the rows" in (tmp_path / process / "refusal.txt").read_text()


def test_one_process_gives_the_counts_of_the_texts(tmp_path):
    set_ups = [set_up for set_up in toy.SET_UPS if set_up.size in (5, 9)]
    assert {each: toy.evaluated(each, tmp_path) for each in set_ups} == {each: toy.expected(each) for each in set_ups}


def test_grouping_by_length_keeps_each_language_and_keyword_with_its_row(tmp_path):
    keywords = [[text.split()[-1]] for text in REFERENCES]
    options = {"languages": LANGUAGES, "metrics": ["wer", "keyword_wer"], "keywords": keywords}
    trainer = toy.trainer_of(tmp_path, toy.ROWS, options=options, **toy.grouping_by_length())
    direct = asrscore.score(references=REFERENCES, predictions=PREDICTIONS, languages=LANGUAGES)
    for _ in range(2):
        result = trainer.evaluate()
        assert result["eval_wer"] == direct.wer
        assert result["eval_keyword_wer"] == direct.measure("keyword_wer", keywords=keywords)["keyword_wer"]
    assert trainer.compute_metrics.scores.texts.predictions == list(PREDICTIONS)


def test_reordered_rows_that_only_their_option_tells_apart_are_refused(tmp_path):
    rows = [("TAXI", "EUH TAXI", "fr"), ("TAXI", "UM TAXI", "en")]
    options = {"languages": ["fr", "en"]}
    assert toy.trainer_of(tmp_path, rows, options=options).evaluate()["eval_wer"] == 0
    with pytest.raises(InputError, match="Rows 0 and 1 have the same label but other languages"):
        toy.trainer_of(tmp_path, rows, options=options, **toy.grouping_by_length()).evaluate()


@pytest.mark.parametrize(("workers", "persistent"), [(2, False), (1, True)])
def test_workers_that_mix_the_shards_of_a_stream_keep_the_languages(tmp_path, workers, persistent):
    arguments = {"dataloader_num_workers": workers, "dataloader_persistent_workers": persistent}
    trainer = toy.trainer_of(tmp_path, toy.ROWS, batch=1, options={"languages": LANGUAGES}, **arguments)
    trainer.eval_dataset = trainer.eval_dataset.to_iterable_dataset(num_shards=3)
    for _ in range(4):
        trainer.evaluate()
        assert trainer.compute_metrics.scores.texts.predictions == list(PREDICTIONS)


def test_the_languages_of_one_set_do_not_serve_another_of_its_size(tmp_path):
    trainer = toy.trainer_of(tmp_path, toy.ROWS, options={"languages": LANGUAGES[:2]})
    dev, test = trainer.eval_dataset.select([0, 1]), trainer.eval_dataset.select([6, 7])
    first = trainer.evaluate(dev)["eval_wer"]
    with pytest.raises(InputError, match="these are 2 other rows"):
        trainer.predict(test)
    assert trainer.evaluate(dev)["eval_wer"] == first


def test_a_function_of_the_users_around_ours_changes_nothing(tmp_path):
    trainer = toy.trainer_of(tmp_path, toy.ROWS, options={"languages": LANGUAGES}, **toy.grouping_by_length())
    compute_metrics = trainer.compute_metrics
    trainer.compute_metrics = lambda evaluation: {"percent": 100 * compute_metrics(evaluation)["wer"]}
    direct = asrscore.score(references=REFERENCES, predictions=PREDICTIONS, languages=LANGUAGES)
    assert trainer.evaluate()["eval_percent"] == 100 * direct.wer


def test_rows_that_drop_last_leaves_out_are_in_the_notes(tmp_path):
    trainer = toy.trainer_of(tmp_path, toy.ROWS, batch=4, dataloader_drop_last=True)
    with pytest.warns(AsrscoreWarning, match="left out 1 of the set's 9 rows"):
        trainer.evaluate()
    assert "dataloader_drop_last" in trainer.compute_metrics.scores.notes[0]


def test_an_interrupted_evaluation_leaves_no_rows_to_the_next(tmp_path):
    class Interrupt(transformers.TrainerCallback):
        steps = 0

        def on_prediction_step(self, *_, **__):
            self.steps += 1
            if self.steps == 3:
                raise KeyboardInterrupt

    trainer = toy.trainer_of(tmp_path, toy.ROWS, batch_eval_metrics=True)
    trainer.add_callback(Interrupt())
    with pytest.raises(KeyboardInterrupt):
        trainer.evaluate()
    trainer.evaluate()
    assert len(trainer.compute_metrics.scores) == len(toy.ROWS)
