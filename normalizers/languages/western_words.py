"""Rules for words that the languages of western Europe have in common."""

from asrscore.normalizers.cleaning import remove_diacritics
from asrscore.normalizers.rules import END, START, Rule

# Capitals are often typed without their accent. A short word would become another: Spanish "Él".
ACCENTED_CAPITAL = Rule(
    rf"{START}[ÁÉÍÓÚÂ]\p{{Ll}}{{3,20}}{END}",
    lambda match: [match[0], remove_diacritics(match[0][0]) + match[0][1:]],
    "[ÁÉÍÓÚÂ]",
    example="África",
)
