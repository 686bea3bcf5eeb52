"""The formulas of CATIT (Lopez and Roche). `pair`, `noun` and `adjective` are counts of pages.

The two mutual informations are given without their logarithm: the order is the same, no zero becomes an
infinity, and "a tenth of the mean" still makes sense as a threshold.
"""

import math
from collections.abc import Callable, Mapping


def dice(pair: int, noun: int, adjective: int) -> float:
    """
    >>> dice(10, 60, 40)
    0.2
    """
    return min(2 * pair / max(noun + adjective, 1), 1.0)  # a web engine's estimates can be inconsistent


def mutual_information(pair: int, noun: int, adjective: int) -> float:
    """
    >>> math.log2(mutual_information(2, 4, 8))
    -4.0
    """
    return pair / max(noun * adjective, 1)


def cubed_mutual_information(pair: int, noun: int, adjective: int) -> float:
    """
    >>> math.log2(cubed_mutual_information(2, 4, 8))
    -2.0
    """
    return pair**3 / max(noun * adjective, 1)


def raw_count(pair: int, noun: int, adjective: int) -> float:
    """
    >>> raw_count(2, 4, 8)
    2.0
    """
    return float(pair)


MEASURES: dict[str, Callable[[int, int, int], float]] = {
    "dice": dice,
    "mi": mutual_information,
    "mi3": cubed_mutual_information,
    "count": raw_count,
}


def threshold(associations: list[float]) -> float:
    """K, a tenth of the candidates' mean.

    >>> threshold([0.0, 0.25, 0.5])
    0.025
    """
    return sum(associations) / len(associations) / 10


def idf(documents: int, frequency: int) -> float:
    """Smoothed, so that an unseen word has one and a common word keeps a little.

    >>> idf(documents=6, frequency=1)
    2.0
    """
    return math.log2((documents + 2) / (frequency + 1))


def tf_idf(occurrences: int, words_in_text: int, word_idf: float) -> float:
    """
    >>> tf_idf(5, 100, 2.0)
    0.1
    """
    return occurrences / words_in_text * word_idf


def distance_coefficient(words_between: int) -> float:
    """
    >>> distance_coefficient(0), distance_coefficient(3)
    (1.0, 0.25)
    """
    return 1 / (1 + words_between)


def cosine(text: Mapping[str, int], web: Mapping[str, int]) -> float:
    """
    >>> cosine({"marché": 3, "noir": 4}, {"noir": 2})
    0.8
    """
    lengths = math.hypot(*text.values()) * math.hypot(*web.values())
    return sum(count * text.get(word, 0) for word, count in web.items()) / lengths if lengths else 0.0


def catit(promise: float, association: float, similarity: float, k: float) -> float | None:
    """The global score. `promise` is the distance coefficient times the two words' TF-IDF.

    A pair that was never seen has no score, and ranks last.

    >>> catit(0.5, association=0.25, similarity=1.0, k=0.01)
    0.5
    >>> catit(0.5, association=0.25, similarity=1.0, k=0.3)
    -1.0
    >>> catit(0.5, association=0.0, similarity=0.0, k=0.3) is None
    True
    """
    if association > k:
        return promise * math.log2(1 + similarity)
    return promise * math.log2(association) if association > 0 else None
