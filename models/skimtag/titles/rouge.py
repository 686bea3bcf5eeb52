"""ROUGE-1, on lower-cased runs of letters and digits, unstemmed."""

from collections import Counter

from skimtag.text.words import words


def rouge_1(title: str, reference: str) -> float:
    """
    >>> rouge_1("Roof repairs", "Repairs to the school roof, again")
    0.5
    """
    given, wanted = Counter(words(title)), Counter(words(reference))
    return 2 * (given & wanted).total() / max(given.total() + wanted.total(), 1)
