import json

import pytest

import asrscore
from support import shared_pairs

sacrebleu = pytest.importorskip("sacrebleu")


def expected(predictions, streams, **options):
    return {
        "bleu": sacrebleu.corpus_bleu(predictions, streams, **options).score,
        "chrf": sacrebleu.corpus_chrf(predictions, streams).score,
    }


def test_equals_sacrebleu_over_several_chunks():
    texts = {side: rows[:1100] for side, rows in shared_pairs("librispeech-test-clean/pairs-rnnt-nnlm.jsonl").items()}
    assert asrscore.load("bleu").compute(**texts) == expected(texts["predictions"], [texts["references"]])


def test_uses_every_reference_of_a_row():
    predictions = ["the cat sat on a rug today", "it rains a lot in June", ""]
    references = [["the cat sat on the mat", "one cat lay on a rug today"], "it rains a lot in May", ""]
    streams = [[references[0][0], *references[1:]], [references[0][1], None, None]]
    result = asrscore.load("bleu").compute(predictions=predictions, references=references, report=True)
    assert {name: result[name] for name in ("bleu", "chrf")} == expected(predictions, streams)
    assert "nrefs:var" in result["signature"]


def test_the_normalizer_runs_first_and_its_language_picks_the_tokenizer():
    french = {"references": ["Le Dr Roux a 21 ans."], "predictions": ["le docteur roux a vingt-et-un ans"]}
    assert asrscore.load("bleu", "fr").compute(**french) == pytest.approx({"bleu": 100, "chrf": 100})
    references, predictions = ["今天天气很好我们去公园"], ["今天天气不好我们去公园"]
    chinese = asrscore.load("bleu", "zh")
    assert chinese.compute(references=references, predictions=predictions) == expected(
        predictions, [references], tokenize="zh"
    )
    assert f"tok:zh,smooth:exp,version:{sacrebleu.__version__}" in chinese.signature
    with pytest.warns(asrscore.AsrscoreWarning, match="no spaces"):
        asrscore.load("bleu").compute(references=references, predictions=predictions)


def test_an_unknown_tokenizer_is_refused():
    with pytest.raises(asrscore.InputError, match="Did you mean 'intl'"):
        asrscore.load("bleu", tokenize="intll")


def test_the_command_uses_every_reference_too(cli, tmp_path):
    references, prediction = ["The cat sat on the mat", "one cat lay on a rug today"], "the cat sat on a rug today"
    (tmp_path / "pairs.jsonl").write_text(json.dumps({"reference": references, "prediction": prediction}))
    run = cli("score", tmp_path / "pairs.jsonl", "--metrics", "BLEU", "--normalizer", "lowercase", "--json")
    result = json.loads(run.out)
    assert {name: result[name] for name in ("bleu", "chrf")} == expected(
        [prediction], [[text.lower()] for text in references]
    )
    assert "nrefs:2" in result["measures"]["bleu"]["signature"]
