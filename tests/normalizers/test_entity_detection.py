import random
from itertools import pairwise

import pytest

from asrscore.normalizers.entities.detection import find_entities
from asrscore.normalizers.loading.lookup import find_language

# Each entity stands in brackets, with its kind.
CASES = [
    ("en", "One day we paid [5 million dollars|money] for [twenty|number] ships, and a real one."),
    ("en", "On [May 3, 2020|date] at [5:30 pm|time] it rose [5%|percent] over [3 km|quantity]."),
    (
        "en",
        "In [1815|date] and the [1980s|date], [1500|number] men ran [2000 miles|quantity] for the [22nd|number] time.",
    ),
    ("en", "IN [EIGHTEEN FORTY EIGHT|date] HE PAID [FIVE DOLLARS AND TEN CENTS|money] AT [THREE O'CLOCK|time]"),
    (
        "en",
        "on the [third of april|date] [a hundred and two|number] men ran [two and a half miles|quantity] a second time",
    ),
    ("en", "you may one day have [one point one per cent|percent] or [one dollar|money]"),
    ("en", "Thanks, I'm with Dr. [Lee|name] in [New York|name] on Monday. J. [Smith|name]'s [US|name] arm is OK."),
    ("en", "[Acme|name] grew. Then [AT&T|name] bought [Acme|name], an [iPhone|name] and [COVID-19|name] tests."),
    ("en", 'He said, "Stop it." Well, Um, it is what it is: Nothing.'),
    ("en", "A Title In Which Every Word Has Capitals"),
    ("fr", "Un chat a [vingt et un|number] ans, d'après [Jean-Pierre|name]. C'est M. [Roux|name]. L'eau monte."),
    ("fr", "[un million de dollars|money], [dix pour cent|percent] le [14 juillet 1789|date] à [14 h 30|time]"),
    ("de", "Ein Mann sah [Angela Merkel|name] und [zweihundertdreiundzwanzig|number] Hunde bei der [EU|name]."),
    ("de", "Herr [Meier|name] zahlt um [drei Uhr|time] [5 Euro|money] Strafe."),
    ("nl", "Op [14 maart 2024|date] om [10.30 uur|time] kost een hond [tweeëntwintig euro|money]."),
    ("tr", "bir adam, [yüzde beş|percent] ve [%5|percent]"),
    ("hi", "[१५ अगस्त १९४७|date] को एक आदमी को [पाँच रुपये|money]"),
    ("zh", "他花了[三百元|money]，增长[百分之五|percent]，[2020年3月5日|date]有一点冷"),
    ("ko", "이 사람은 [5000원을|money] 냈다"),
    ("th", "เขาสามารถซื้อ[สามร้อยบาท|money]"),
    (None, "We paid [$5|money] or [3%|percent] to twenty of [Bob Smith|name]'s [12|number] in [2020|date]."),
]


def plain(marked):
    return "".join(part.split("|")[0] for part in marked.replace("[", "").split("]"))


def language_of(code):
    return code and find_language(code)


@pytest.mark.parametrize(("code", "marked"), CASES)
def test_finds(code, marked):
    text = plain(marked)
    for start, end, kind in reversed(find_entities(text, language_of(code))):
        text = f"{text[:start]}[{text[start:end]}|{kind}]{text[end:]}"
    assert text == marked


@pytest.mark.parametrize("code", ["en", "fr", "de", "zh", None])
def test_entities_are_in_order_and_apart(code):
    words = [word for _, marked in CASES for word in plain(marked).split()]
    chance = random.Random(0)
    for _ in range(200):
        text = "".join(word + chance.choice([" ", " ", "", "-"]) for word in chance.choices(words, k=12))
        entities = find_entities(text, language_of(code))
        assert all(0 <= start < end <= len(text) for start, end, _ in entities), text
        assert all(one.end <= other.start for one, other in pairwise(entities)), text
