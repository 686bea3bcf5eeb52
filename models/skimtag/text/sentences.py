"""Lazy sentence splitting.

Invariants:
- A sentence ends with the white space that proves its end, and nothing after that is looked at. Unread
  text can therefore never move a boundary, and a text split in pieces gives the same sentences.
- One line break is a space, so hard wrapping changes nothing. A blank line ends a sentence.
- The work for one sentence is bounded, whatever follows it.
"""

import re
from collections.abc import Iterator
from itertools import groupby

MAX_WORDS = 80
MAX_CHARS = 4000

_ABBREVIATIONS = (
    "Mr Mrs Ms Dr Prof St Sen Rep Gov Gen Lt Col Sgt Capt Rev Jr Sr Mt vs Inc Corp Co Ltd Dept "
    "Jan Feb Aug Sept Oct Nov Dec MM Mme Mlle Me Mgr Pr cf av janv févr juil déc"
)
# A look-behind has a fixed width, hence one for each length.
_NOT_AFTER_ABBREVIATION = r"(?<!^[A-Za-z]\.)(?<![\s.(\-][A-Za-z]\.)" + "".join(
    rf"(?<!\b(?:{'|'.join(words)})\.)" for _, words in groupby(sorted(_ABBREVIATIONS.split(), key=len), len)
)
_CLOSER = r"""["'”’»)\]]"""
_END = rf"(?:[!?…]|\.(?={_CLOSER}|\s){_NOT_AFTER_ABBREVIATION}){_CLOSER}{{0,3}}\s|(?:\r\n?+|\n)[^\S\r\n]*+[\r\n]"
_SENTENCE = re.compile(rf"\W*+((?:[^.!?…\r\n]++|(?!{_END}).)*+)(?:{_END})?", re.DOTALL)
_WORD_LIMIT = re.compile(rf"(?:\s*+\S++){{{MAX_WORDS}}}\s")


def sentence_spans(text: str) -> Iterator[tuple[int, int]]:
    """Yield the start and end of each sentence that has a word in it.

    >>> text = "Dr. Roy left\\nat noon. Why?\\n\\nNobody knows"
    >>> [text[start:end].strip() for start, end in sentence_spans(text)]
    ['Dr. Roy left\\nat noon.', 'Why?', 'Nobody knows']
    """
    start, length = 0, len(text)
    while start < length:
        sentence = _SENTENCE.match(text, start, start + MAX_CHARS)
        assert sentence is not None
        first_word, body_end = sentence.span(1)
        end = sentence.end()
        if end - first_word > 2 * MAX_WORDS and (limit := _WORD_LIMIT.match(text, first_word, end)):
            end = limit.end()
        if body_end > first_word:
            yield start, end
        start = end


def sentences(text: str) -> Iterator[str]:
    """Yield each sentence, with the white space around it."""
    return (text[start:end] for start, end in sentence_spans(text))


class SentenceBuffer:
    """Splits a text that arrives in pieces.

    A piece that ends on a full stop ends its sentence at once, unless the stop follows a digit or an
    abbreviation: a live source should not have to send the next word first.

    >>> buffer = SentenceBuffer()
    >>> list(buffer.add("It rains. It po")), list(buffer.add("urs."))
    ([(0, 'It rains. ')], [(10, 'It pours.')])
    """

    def __init__(self) -> None:
        self._held = ""
        self._offset = 0

    def add(self, piece: str) -> Iterator[tuple[int, str]]:
        """Yield the start and text of each sentence that this piece completes."""
        text, offset = self._held + piece, self._offset
        self._held = text
        ends_a_sentence = text.endswith((".", "!", "?")) and not text[-2:-1].isdigit()
        # The added word is the last sentence, or the end of it, so all those before are complete.
        for start, end in sentence_spans(text + " x" if ends_a_sentence else text + "x"):
            if end > len(text) + ends_a_sentence:
                return
            end = min(end, len(text))
            self._held, self._offset = text[end:], offset + end
            yield offset + start, text[start:end]
