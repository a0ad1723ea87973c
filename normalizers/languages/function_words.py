"""Articles, pronouns, prepositions, conjunctions and auxiliaries. Joined to a neighbour, they make another word."""

# Not "am", which is mostly "a.m.".
ENGLISH = frozenset(
    """a about above after again all an and any are as at be been before being below between both but by can could did
    do does down each ever every few for from had has have he her here hers him his how if in into is it its may me
    might more most must my no nor not now of off on once one only onto or other our out over own per same shall she
    should so some such than that the their them then there these they this those through thus to too under until up
    upon us very was we were what when where which while who whom whose why will with within without would yet you
    your""".split()  # noqa: SIM905
)
GERMAN = frozenset(
    """ab aber alle als also am an auch auf aus bei beim bin bis da dann das dass dem den denn der deren des dich die
    dir doch dort du durch ein eine einem einen einer eines er es etwas euch für gegen hat her hier hin hinter ich ihm
    ihn ihr im immer in ins ist kann kein man mehr mein mich mir mit nach neben nicht noch nur ob oder ohne sehr sein
    seit sich sie sind so über um und uns unter vom von vor wann war was weil wenn wer wider wie wieder wir wird wo
    zu zum zur zwischen""".split()  # noqa: SIM905
)
DUTCH = frozenset(
    """aan achter al als ben bij daar dan dat de deze die dit door dus een en er haar hem het hier hij hoe hun ik in is
    je kan maar me meer men met mij mijn na naar niet nog nu of om onder ons ook op over per sinds te tegen toch toe tot
    tussen uit van veel voor waar want was wat we wel wie wij wil zal ze zich zij zijn zo zonder""".split()  # noqa: SIM905
)
AFRIKAANS = frozenset(
    """aan agter al as by daar dan dat deur die dit dus een ek en haar het hier hoe hom hul hulle hy in is jou julle jy
    kan maar meer met moet my na nie nog nou of om onder ons ook oor op per sal so sonder sy te teen toe tot tussen uit
    van vir voor waar want was wat wel wie wil word""".split()  # noqa: SIM905
)
