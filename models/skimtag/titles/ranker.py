"""The learnt ranker: each word's chance to be in the title, then each candidate's expected ROUGE-1."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from itertools import islice

import numpy as np

from skimtag.storage import Array, pack_words, unpack_words
from skimtag.titles.candidates import Candidate, candidates
from skimtag.titles.features import CUES_PER_WORD, Reading, candidate_features, cues, word_features
from skimtag.titles.form import rough_form, soundness, weigh
from skimtag.titles.interest import Interest
from skimtag.titles.lexicon import Lexicon
from skimtag.titles.shortener.search import Lead, Paths

_PRIOR_WEIGHT = 4.0
_STEERING = {"article": 1.0, "email": 2.0}  # a sure title word's worth to the search, in log-probability
_SLIP_COST = 2.0  # likewise, what a misspelt one costs
_BEAM = {"article": 40, "email": 16}
_PROPOSED = {"article": 14, "email": 10}


@dataclass(frozen=True)
class Network:
    """One hidden layer of rectified units. Input scaling is folded into the weights."""

    hidden: Array
    hidden_bias: Array
    output: Array
    output_bias: Array

    def __call__(self, rows: Array) -> Array:
        """Only the first columns are read: one trained on few documents, or stored in format 1, knows fewer."""
        known = rows[:, : len(self.hidden)]
        values: Array = np.maximum(known @ self.hidden + self.hidden_bias, 0) @ self.output + self.output_bias
        return values


def cue_features(counts: Array, base_rate: float) -> Array:
    """From [times in a title, times seen] for each cue: a smoothed log-ratio to the base rate, and the support."""
    rate = (counts[:, 0] + _PRIOR_WEIGHT * base_rate) / (counts[:, 1] + _PRIOR_WEIGHT)
    return np.column_stack([np.log(rate / base_rate), np.log1p(counts[:, 1])]).reshape(-1, 2 * CUES_PER_WORD)


@dataclass(frozen=True)
class Ranker:
    cue_ids: Mapping[str, int]
    cue_counts: Array  # its last row is for an unknown cue
    base_rate: float
    title_words: float
    word_network: Network
    candidate_network: Network
    search_weights: Array  # of `best.search_features`
    form_weight: float

    def chances(self, reading: Reading, lead: Lead, lexicon: Lexicon) -> list[float]:
        counts = self.cue_counts[[self.cue_ids.get(cue, -1) for cue in cues(reading.parse)]]
        rows = np.hstack([word_features(reading, lexicon), cue_features(counts, self.base_rate), lead.features])
        chances: list[float] = (0.5 + 0.5 * np.tanh(self.word_network(rows) / 2)).tolist()
        return chances

    def propose(self, lead: Lead, chances: list[float], kind: str, max_words: int) -> list[Candidate]:
        """The few candidates that are worth weighing in full."""
        return self.propose_all([lead], [chances], kind, max_words)[0]

    def propose_all(
        self,
        leads: Sequence[Lead],
        chances: Sequence[list[float]],
        kind: str,
        max_words: int,
        slips: Sequence[Sequence[int]] = (),
    ) -> list[list[Candidate]]:
        """`slips` has each text's misspelt tokens, which the search is steered away from."""
        slips = slips or [()] * len(leads)
        steering, parses = _STEERING[kind] / self.form_weight, [lead.parse for lead in leads]
        bonuses = [
            [
                -np.inf if index in parse.noise else -_SLIP_COST if index in misspelt else steering * chance
                for index, chance in enumerate(own)
            ]
            for parse, own, misspelt in zip(parses, chances, slips, strict=True)
        ]
        paths = Lead.shorten_all(leads, max_words, bonuses, _BEAM[kind])
        texts = zip(leads, paths, chances, slips, strict=True)
        return [self._most_promising(*text, kind, max_words) for text in texts]

    def _most_promising(
        self, lead: Lead, paths: Paths, chances: list[float], slips: Sequence[int], kind: str, max_words: int
    ) -> list[Candidate]:
        shared, sizes = np.append(chances, 0.0)[paths.tokens].sum(axis=1), (paths.tokens >= 0).sum(axis=1)
        forms = rough_form(lead.parse, paths, kind, slips, tuned=lead.is_tuned)
        promise = 2 * shared / (sizes + self.title_words) + self.form_weight * forms
        best_first = paths.in_order(np.argsort(-promise, kind="stable"))
        return list(islice(candidates(lead.parse, best_first, kind, max_words), _PROPOSED[kind]))

    def rank(
        self,
        reading: Reading,
        lexicon: Lexicon,
        chances: list[float],
        found: list[Candidate],
        kind: str,
        *,
        tuned: bool = False,
    ) -> list[tuple[float, Candidate]]:
        if not found:
            return []
        rows = candidate_features(reading.parse, found, chances, self.title_words)
        interest = Interest(reading, lexicon, found)
        forms = [weigh({**soundness(reading.parse, one), **interest.of(one)}, kind, tuned=tuned) for one in found]
        scores = rows[:, 0] + self.candidate_network(rows) + self.form_weight * np.array(forms)
        return sorted(zip(scores.tolist(), found, strict=True), key=lambda scored: -scored[0])

    def arrays(self) -> dict[str, Array]:
        return {
            "cues": pack_words(list(self.cue_ids)),
            "cue_counts": self.cue_counts,
            "constants": np.array([self.base_rate, self.title_words, self.form_weight]),
            "search_weights": self.search_weights,
            **{f"word_{name}": array for name, array in vars(self.word_network).items()},
            **{f"candidate_{name}": array for name, array in vars(self.candidate_network).items()},
        }

    @classmethod
    def restore(cls, arrays: Mapping[str, Array]) -> "Ranker":
        def network(prefix: str) -> Network:
            return Network(*(arrays[f"{prefix}_{name}"] for name in Network.__dataclass_fields__))

        base_rate, title_words, form_weight = arrays["constants"].tolist()
        cue_ids = {cue: index for index, cue in enumerate(unpack_words(arrays["cues"]))}
        networks = network("word"), network("candidate")
        return cls(
            cue_ids, arrays["cue_counts"], base_rate, title_words, *networks, arrays["search_weights"], form_weight
        )
