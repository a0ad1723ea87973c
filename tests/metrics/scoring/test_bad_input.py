"""What `asrscore.score` refuses, and how it names the cause and the row."""

import pickle

import pytest

import asrscore
from asrscore import InputError

pytestmark = pytest.mark.filterwarnings("ignore::asrscore.AsrscoreWarning")


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ({"predictions": ["a", None]}, "predictions, row 1: expected text, got None"),
        ({"predictions": ["a", float("nan")]}, "predictions, row 1: expected text, got NaN"),
        ({"predictions": ["a", ["b"]]}, "predictions, row 1: expected text, got list"),
        ({"references": ["a", 7]}, "references, row 1: expected text, got int 7"),
        ({"references": ["a", b"b"]}, "references, row 1: expected text, got bytes"),
        ({"references": ["a", []]}, "references, row 1: the list of alternative references is empty"),
        ({"references": ["a"]}, "1 references and 2 predictions"),
        ({"references": {"a", "b"}}, "in order, not a set"),
        ({"references": [], "predictions": []}, "no rows"),
        ({"ids": ["x"]}, "ids has 1 values for 2 rows"),
        ({"normaliser": "en"}, "Did you mean 'normalizer'"),
        ({"normalizer": "frnch"}, "Did you mean 'french'"),
        ({"align": "sclit"}, "Did you mean 'sclite'"),
        ({"graphemes": "no"}, "graphemes must be True or False"),
        ({"predictions": ["a", "b" * 1_000_001]}, "predictions, row 1: .* raise max_length"),
    ],
)
def test_bad_input_names_the_cause(arguments, message):
    with pytest.raises(InputError, match=message):
        asrscore.score(**{"references": ["a", "b"], "predictions": ["a", "b"], **arguments})


@pytest.mark.parametrize(
    "options",
    [
        {"predictions": ["a", "a", None]},
        {"max_length": 1},
        {"max_length": 1, "languages": ["fr", "en", "fr"]},
        {"languages": ["fr", "en", "?"]},
        {"alternations": True},
        {"normalizer": {"a": "a"}.get},
        {"normalizer": {"a": "a"}.get, "references": ["a", ["a", "a"], ["a", "a"]]},
    ],
)
def test_an_error_carries_its_row(options):
    with pytest.raises(InputError, match=r"[Rr]ow 2: ") as raised:
        asrscore.score(**{"references": ["a"] * 3, "predictions": ["a", "a", "{ row 7"], **options})
    assert raised.value.row == pickle.loads(pickle.dumps(raised.value)).row == 2
