"""One spelling for each label: typed by hand, "Sport", "sport" and "sport." are the same."""

import logging
import unicodedata
from collections.abc import Iterable

log = logging.getLogger(__name__)


def _key(label: str) -> str:
    return unicodedata.normalize("NFKC", label).casefold().rstrip(".")


class Spellings:
    """
    >>> Spellings(["sport", "Santé"]).of(["SPORT", "sport.", "santé", "other"])
    ['sport', 'Santé', 'other']
    """

    def __init__(self, preferred_first: Iterable[str]) -> None:
        self._chosen: dict[str, str] = {}
        self._told: set[str] = set()
        for label in preferred_first:
            self._chosen.setdefault(_key(label), unicodedata.normalize("NFC", label))

    def of(self, labels: Iterable[str]) -> list[str]:
        return list(dict.fromkeys(map(self._spell, labels)))

    def _spell(self, label: str) -> str:
        label = unicodedata.normalize("NFC", label)
        chosen = self._chosen.setdefault(_key(label), label)
        if chosen != label and label not in self._told:
            self._told.add(label)
            log.warning("the label %r is taken to be %r", label, chosen)
        return chosen
