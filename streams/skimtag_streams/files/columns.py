"""Which column or field holds what, from its name in English or French."""

import re
import unicodedata
from collections.abc import Sequence

from skimtag_streams.errors import RecordError
from skimtag_streams.settings import Settings

# For each field, names that are sure, then names used only when no sure one is there.
_NAMES = {
    "text": (
        "text texte body corps content contenu fulltext texteintegral bodytext articletext articlebody contenttext",
        "article message document story description summary resume abstract chapo chapeau sentence phrase",
    ),
    "title": ("title titre headline", "subject objet sujet heading intitule"),
    "id": ("id identifiant identifier", "uuid guid docid articleid messageid ref reference numero no n num"),
    "labels": (
        "labels label etiquettes etiquette",
        "category categories categorie topic topics theme themes rubrique rubriques section class classe tags tag",
    ),
    "lang": ("lang language langue", ""),
    "kind": ("kind", ""),
    "meta": ("meta", ""),
}
_FLAGS = {"text": "text_column", "title": "title_column", "id": "id_column", "labels": "label_column"}


def _key(name: str) -> str:
    return re.sub(r"[\W_]", "", unicodedata.normalize("NFD", name.casefold()))


def chosen_names(settings: Settings) -> dict[str, str]:
    return {field: name for field, setting in _FLAGS.items() if (name := getattr(settings, setting))}


def find_columns(header: Sequence[str], settings: Settings, *, wants_labels: bool) -> dict[str, int]:
    """The position of each field that the header has."""
    keys, chosen = list(map(_key, header)), chosen_names(settings)
    taken = set(map(_key, chosen.values()))
    found = {}
    for field, tiers in _NAMES.items():
        if field == "labels" and not wants_labels:
            continue
        for names in [{_key(chosen[field])}] if field in chosen else [set(tier.split()) - taken for tier in tiers]:
            matches = [position for position, key in enumerate(keys) if key in names]
            if len(matches) > 1 and field in ("text", "labels"):
                listed = " and ".join(repr(header[position]) for position in matches)
                flag = "--" + _FLAGS[field].replace("_", "-")
                raise RecordError("bad_format", f"{listed} could each hold the {field}: choose with {flag}")
            if matches:
                found[field] = matches[0]
                break
    return found
