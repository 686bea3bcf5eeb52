"""Train STC by approximate policy iteration with rollouts, from a random policy."""

import warnings
from collections.abc import Callable, Sequence
from dataclasses import dataclass

import numpy as np
from scipy import sparse
from sklearn.exceptions import ConvergenceWarning
from sklearn.feature_extraction.text import TfidfVectorizer
from sklearn.linear_model import Ridge
from sklearn.svm import LinearSVC

from skimtag.errors import TrainingError
from skimtag.labels.examples import Examples, Progress, f1_by_document, no_progress
from skimtag.labels.stc import NEXT, Blocks, StcPolicy, allowed_actions, stems
from skimtag.storage import Array
from skimtag.text.sentences import sentences
from skimtag.text.stop_words import stop_words

STATES = 10_000
ITERATIONS = 6

ActionScores = Callable[[Array, Array], Array]  # from the states' sentence rows and labels given


@dataclass(frozen=True)
class Process:
    """The decision process over a whole corpus. A state is a sentence's row, and the labels given."""

    examples: Examples
    first: Array  # each document's first row, then the number of rows
    price: float  # of reading a whole document; zero in the paper

    def documents(self, rows: Array) -> Array:
        return np.searchsorted(self.first, rows, side="right") - 1

    def allowed(self, rows: Array, given: Array) -> Array:
        return allowed_actions(given, rows + 1 == self.first[self.documents(rows) + 1], self.examples.multi_label)

    def sample(self, count: int, random: np.random.Generator) -> tuple[Array, Array]:
        documents = random.integers(len(self.first) - 1, size=count)
        rows = random.integers(self.first[documents], self.first[documents + 1])
        truth = self.examples.truth[documents]
        if not self.examples.multi_label:
            return rows, np.zeros_like(truth)
        # Uniform subsets would be nearly all states that no sane policy reaches.
        return rows, random.random(truth.shape) < np.where(truth, 0.5, 0.1 / truth.shape[1])

    def roll_out(self, rows: Array, given: Array, action: int, policy: ActionScores) -> Array:
        """Take the action in each state, follow the policy to the end, and return the rewards."""
        rows, given, classes = rows.copy(), given.copy(), given.shape[1]
        playing, actions = np.arange(len(rows)), np.full(len(rows), action)
        while len(playing):
            classify, go_on = actions < classes, actions == classes + 2 + NEXT
            given[playing[classify], actions[classify]] = True
            rows[playing[go_on]] += 1
            playing = playing[go_on | (classify & self.examples.multi_label)]
            state = rows[playing], given[playing]
            actions = np.where(self.allowed(*state), policy(*state), -np.inf).argmax(axis=1)
        documents = self.documents(rows)
        share = (rows + 1 - self.first[documents]) / np.diff(self.first)[documents]
        rewards: Array = f1_by_document(self.examples.truth[documents], given) - self.price * share
        return rewards


def _means(process: Process, rows: Array) -> sparse.csr_array:
    """The matrix that averages, for each state, the sentences read."""
    starts = process.first[process.documents(rows)]
    lengths = rows + 1 - starts
    ends = np.concatenate([[0], np.cumsum(lengths)])
    columns = np.arange(ends[-1]) + np.repeat(starts - ends[:-1], lengths)
    return sparse.csr_array((np.repeat(1 / lengths, lengths), columns, ends), shape=(len(rows), process.first[-1]))


def _greedy(process: Process, vectors: sparse.csr_array, blocks: Blocks) -> ActionScores:
    rows = np.arange(process.first[-1])
    starts = process.first[process.documents(rows)]
    sums = np.vstack([np.zeros(len(blocks.bias)), np.cumsum(vectors @ blocks.mean, axis=0)])
    by_row = (sums[rows + 1] - sums[starts]) / (rows + 1 - starts)[:, None] + vectors @ blocks.last + blocks.bias
    return lambda rows, given: by_row[rows] + given @ blocks.given


def _improve(process: Process, vectors: sparse.csr_array, policy: ActionScores, random: np.random.Generator) -> Blocks:
    """Learn to tell, in sampled states, the actions with the best rollout from the others."""
    rows, given = process.sample(STATES, random)
    allowed = process.allowed(rows, given)
    rewards = np.full(allowed.shape, -np.inf)
    for action, possible in enumerate(allowed.T):
        rewards[possible, action] = process.roll_out(rows[possible], given[possible], action, policy)
    best = rewards >= rewards.max(axis=1, keepdims=True) - 1e-9
    telling = (allowed & ~best).any(axis=1)

    features = sparse.hstack([_means(process, rows) @ vectors, vectors[rows], sparse.csr_array(given * 1.0)], "csr")
    features.indices, features.indptr = features.indices.astype(np.int32), features.indptr.astype(np.int32)
    weights = np.zeros((features.shape[1], allowed.shape[1]), np.float32)
    bias = np.zeros(allowed.shape[1])
    # The blocks share no weight, so one SVM over all of them is one SVM for each.
    for action in range(allowed.shape[1]):
        if process.price and allowed[:, action].any():
            # With a price, the right "classify" always beats "next" in hindsight, so "next" would never be learnt
            # as a best action. Expected rewards are learnt instead.
            states = allowed[:, action]
            ridge = Ridge(solver="lsqr").fit(features[states], rewards[states, action])
            weights[:, action], bias[action] = ridge.coef_, ridge.intercept_
            continue
        states = telling & allowed[:, action]
        good = best[states, action]
        if good.all() or not good.any():
            bias[action] = 1.0 if good.any() else -1.0
            continue
        with warnings.catch_warnings():
            warnings.simplefilter("ignore", ConvergenceWarning)
            svm = LinearSVC(dual=True, tol=0.02, random_state=0).fit(features[states], good)
        weights[:, action], bias[action] = svm.coef_[0], svm.intercept_[0]
    mean, last, by_label = np.split(weights, [vectors.shape[1], 2 * vectors.shape[1]])
    return Blocks(mean, last, by_label, bias)


def train_stc(
    examples: Examples, langs: Sequence[str], price: float = 0.0, seed: int = 0, progress: Progress = no_progress
) -> StcPolicy:
    dropped = stop_words()
    documents = [
        [stems(sentence, lang, dropped) for sentence in sentences(text)] or [[]]
        for text, lang in zip(examples.texts, langs, strict=True)
    ]
    if not any(map(any, documents)):
        raise TrainingError("the documents have no words but stop words")
    vectorizer = TfidfVectorizer(analyzer=list).fit(
        [stem for one in document for stem in one] for document in documents
    )
    vectors = sparse.csr_array(vectorizer.transform(one for document in documents for one in document))
    process = Process(examples, np.cumsum([0, *map(len, documents)]), price)

    random = np.random.default_rng(seed)
    policy: ActionScores = lambda rows, given: random.random((len(rows), given.shape[1] + 2))  # noqa: E731
    for iteration in range(ITERATIONS):
        progress(iteration, ITERATIONS)
        blocks = _improve(process, vectors, policy, random)
        policy = _greedy(process, vectors, blocks)
    progress(ITERATIONS, ITERATIONS)
    return StcPolicy(list(vectorizer.get_feature_names_out()), vectorizer.idf_, blocks, dropped, examples.multi_label)
