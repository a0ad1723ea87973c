"""Portuguese spellings from before and after the agreement of 1990, in Europe and in Brazil."""

from asrscore.normalizers.respelling import pairs, respeller
from asrscore.normalizers.rules import variants

# Stems are listed, since the consonant tells "pacto" from "pato", "facto" from "fato" and "apto" from "ato".
_BEFORE_MUTE_C = """^a ^rea ^intera ^ina ^transa ^desa ^retroa ^radioa ^hipera ^exa ^inexa ^reda atra abstra extra
    contra(?=cç) ^fra ^infra ^refra ^subtra ^distra ^tra didá ^tá sintá ^olfa ^cara ^espe ^expe ^aspe ^respe perspe
    ^inspe ^prospe retrospe ^afe ^efe ^infe ^desinfe ^confe ^perfe ^defe obje proje traje subje adje ^inje ^eje ^reje
    ^dire ^indire corre ^re ^ere cole sele ^ele ^elé ^le diale ^dialé prote dete arquite ^te ^se ^inse ^ve ^no ^ecle
    ^eclé ^ár ^antár"""
_BEFORE_MUTE_P = "^ado ^ba ^ó ^exce ^rece ^conce ^dece ^perce ^interce ^susce ^contrace ^anticonce ^egi ^perem ^assun"
_RULES = {
    f"({'|'.join(_BEFORE_MUTE_C.split())})c(?=[tç]|cion)": r"\1",
    f"({'|'.join(_BEFORE_MUTE_P.split())})p(?=[tç]|cion)": r"\1",
    **pairs(r"""
        ^fac(?=tor|tur):fa (?<=manufa)c(?=t): (?<=satisfa)c(?=[tç]): ^op(?=tim):o (?<=[gq])ü(?=[eéêií]):u
        éi(?!s?$):ei ói(?!s?$):oi ôo(?=s?$):oo êem$:eem (?<=[ae]i)ú(?=[cr]a):u
        ó(?=[mn][aeiou]):ô é(?=[mn][aeiou]):ê ^húmid:úmid ^humid(?=ade|if):umid
    """),
}
"""Mute consonants, the accents that were dropped, and the vowels that Brazil closes before m and n.

>>> respeller(_RULES, {})("actualizar recepção idéia vôo género pacto papéis")
'atualizar receção ideia voo gênero pacto papéis'
"""
_WORDS = pairs("""
    pára:para pêlo:pelo pêlos:pelos pólo:polo pólos:polos pêra:pera bebé:bebê bebés:bebês bidé:bidê caraté:caratê
    croché:crochê guiché:guichê matiné:matinê puré:purê cocó:cocô judo:judô
""")
unify_spelling = respeller(_RULES, _WORDS)

VARIANTS = {"porcento": "por cento", **variants("ok|okay", "catorze|quatorze", "connosco|conosco")}
