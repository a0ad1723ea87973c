"""What a mark costs that both sides wrote differently. The languages' tables say which marks do."""

import pytest

import asrscore


@pytest.mark.parametrize(
    ("language", "reference", "prediction", "characters"),
    [
        ("ar", "هل كتبتَ الرسالة", "هل كتبتِ الرسالة", 1),
        ("ar", "عن العِلْم", "عن العَلَم", 2),
        ("he", "זה שָׂר", "זה שַׁר", 1),
        ("ru", "Старый за́мок.", "старый замо́к", 1),
    ],
)
def test_a_conflict_costs_its_word_and_a_character_for_each_letter(language, reference, prediction, characters):
    scores = asrscore.score(references=reference, predictions=prediction, normalizer=language)
    assert scores.row_counts("words")[:, 1:].sum() == 1
    assert scores.row_counts("characters")[:, 1:].sum() == characters


def test_the_reference_stays_without_marks():
    assert asrscore.Normalizer("ar").pair(reference="كَتَبْتَ", prediction="كَتَبْتِ") == ("كتبت", "كتبتِ")
