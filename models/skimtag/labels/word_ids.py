"""Look up every word of many texts in a vocabulary, without making a string of each.

A word of up to 16 bytes is its own key, as two integers, in a table with open addressing. Longer ones are rare,
and go through a dictionary.

>>> WordIds(["it", "été", "internationalisation"]).of_each(["Un été", "...", "It's internationalisation"])
(array([-1,  1,  0, -1,  2]), array([2, 0, 3]))
"""

from collections.abc import Sequence

import numpy as np

from skimtag.storage import Array
from skimtag.text.words import ASCII_FOLD, words

_KEY_BYTES = 16
_MASKS = np.array([(1 << 8 * size) - 1 for size in range(9)], np.uint64)
_MIXER = np.uint64(0x9E3779B97F4A7C15)


class _Words:
    def __init__(self, spaced: list[bytes]) -> None:
        self.buffer = b" ".join([b"", *spaced, b" " * _KEY_BYTES]).translate(ASCII_FOLD)
        is_space = np.frombuffer(self.buffer, np.uint8) == ord(" ")
        edges = np.flatnonzero(is_space[:-1] != is_space[1:]) + 1
        self.starts, self.ends = edges[::2], edges[1::2]
        sizes = self.ends - self.starts
        from_any_byte: Array = np.ndarray(len(self.buffer) - 7, "<u8", self.buffer, strides=(1,))
        self.heads = from_any_byte[self.starts] & _MASKS.take(sizes, mode="clip")
        self.tails = from_any_byte[self.starts + 8] & _MASKS.take(sizes - 8, mode="clip")
        self.long = np.flatnonzero(sizes > _KEY_BYTES)

    def slots(self, bits: int) -> Array:
        mixed: Array = (self.heads + self.tails * _MIXER) * _MIXER >> np.uint64(64 - bits)
        return mixed.view(np.int64)

    def long_words(self) -> list[bytes]:
        spans = zip(self.starts[self.long].tolist(), self.ends[self.long].tolist(), strict=True)
        return [self.buffer[start:end] for start, end in spans]


class WordIds:
    def __init__(self, vocabulary: Sequence[str]) -> None:
        known = _Words([word.encode() for word in vocabulary])
        self._long_ids = dict(zip(known.long_words(), known.long.tolist(), strict=True))
        # The id of an empty slot is -1, which is the last key: that of no word.
        self._heads, self._tails = (np.append(keys, np.uint64(0)) for keys in (known.heads, known.tails))
        self._bits = (4 * len(vocabulary)).bit_length()
        self._ids = np.full((1 << self._bits) + len(vocabulary), -1, np.int32)
        waiting = np.delete(np.arange(len(vocabulary)), known.long)
        slots = known.slots(self._bits)[waiting]
        while len(waiting):
            free = self._ids[slots] < 0
            self._ids[slots[free]] = waiting[free]
            lost = self._ids[slots] != waiting
            waiting, slots = waiting[lost], slots[lost] + 1

    def of_each(self, texts: Sequence[str]) -> tuple[Array, Array]:
        """The id of each word, -1 if it is unknown, and how many words each text has."""
        spaced = [(text if text.isascii() else " ".join(words(text))).encode() for text in texts]
        found = _Words(spaced)
        ids, waiting, slots = (
            np.empty(len(found.starts), np.int64),
            np.arange(len(found.starts)),
            found.slots(self._bits),
        )
        heads, tails = found.heads, found.tails
        while len(waiting):
            ids[waiting] = met = self._ids.take(slots)
            others = np.flatnonzero(((self._heads.take(met) != heads) | (self._tails.take(met) != tails)) & (met >= 0))
            waiting, slots, heads, tails = waiting[others], slots[others] + 1, heads[others], tails[others]
        ids[found.long] = [self._long_ids.get(word, -1) for word in found.long_words()]
        text_ends = np.cumsum([-1, *map(len, spaced)]) + np.arange(1, len(spaced) + 2)
        return ids, np.diff(np.searchsorted(found.starts, text_ends))
