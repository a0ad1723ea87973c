"""Matching a language to the names that corpora and models have for it."""

import pytest

from asrscore import InputError
from asrscore.scripts.benchmark.language_names import name_for


def test_a_language_by_any_of_its_names():
    assert name_for("zh", ["yue_hant_hk", "cmn_hans_cn"], "config", "--config") == "cmn_hans_cn"
    assert name_for("de", ["dutch", "german"], "config", "--config") == "german"
    assert name_for("fil_ph", ["fi", "tl"], "language", "--language") == "tl"
    assert name_for("en", ["en_accented", "en"], "config", "--config") == "en"
    with pytest.raises(InputError, match="srp-script_latin"):
        name_for("sr", ["srp-script_cyrillic", "srp-script_latin"], "adapter", "--language")
