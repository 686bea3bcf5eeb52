"""Set phrases, which the parser takes apart and a reader does not."""

from collections import defaultdict
from collections.abc import Sequence

from skimtag.titles.parse import Parse

# A title that keeps the word marked with a star keeps the whole phrase. A space follows each token.
_IDIOMS = (
    "république* en marche, france* insoumise, front* national, rassemblement* national, union* européenne, "
    "état* civil, état* d' urgence, mot* de passe, pieds* nus, temps* et en heure, garde* à vue, mise en examen*, "
    "mis en examen*, mise* en examen, mis* en examen, mises* en examen, mettre fin* à, mis fin* à, met fin* à, "
    "aux enchères*, mis en place*, mise en place*, en garde* contre, à tel point*, à tabac*, ordre* du jour, "
    "fiche* de paie, note* de frais, chiffre* d' affaires, pouvoir* d' achat, appel* d' offres, "
    "au profit* de, au profit* d', au lieu* de, quand même*, quelqu' un*, 100 %* électrique, "
    "arc* de triomphe, garde* des sceaux, prélèvement* à la source, an* dernier, an* prochain, manif* pour tous, "
    "ciel* ouvert, sans suite*, classement* sans suite, projet* de loi, choses* au point, forces* de l' ordre, "
    "bureau* de vote, bout* portant, rendu* visite, le souhait* de, le souhait* d', un œil* sur, un oeil* sur, "
    "into the loop*, in the loop*, all sorts*, a lot*, in the process*, heads* up, much time*, the only one*, "
    "every* other, quick and dirty*, his own*, her own*, their own*, my own*, our own*, your own*, a number* of"
)


def _by_starred_word(listed: str) -> dict[str, list[tuple[int, list[str]]]]:
    found = defaultdict(list)
    for idiom in listed.split(", "):
        words, star = idiom.replace("*", "").split(), idiom[: idiom.index("*")].count(" ")
        found[words[star]].append((star, words))
    return dict(found)


_BY_WORD = _by_starred_word(_IDIOMS)


def cuts_an_idiom(parse: Parse, kept: Sequence[int]) -> bool:
    """As in "la numérisation de l'état [civil]", or "[vendu aux] enchères"."""
    for index in kept:
        for star, words in _BY_WORD.get(parse.lower(index), ()):
            span = range(index - star, index - star + len(words))
            if [*map(parse.lower, span)] == words and not set(span).issubset(kept):
                return True
    return False
