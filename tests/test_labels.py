import json
import pickle
import random

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from sklearn.model_selection import GridSearchCV, cross_val_score

from skimtag import ModelError, SequentialClassifier, TrainingError
from skimtag.labels.examples import Examples
from skimtag.labels.lanes import Lanes
from skimtag.labels.prefix_corpus import PrefixCorpus
from skimtag.labels.stc_training import Process
from skimtag.labels.stopping import Rollouts
from skimtag.text.sentences import sentences

TOPICS = {name: [f"{name}{letter}word" for letter in "abcdefghijkl"] for name in ("sport", "money", "storm")}
FILLER = [f"plain{letter}word" for letter in "abcdefghijklmnopqrst"]
METHODS = pytest.mark.parametrize("method", ["best", "stc"])


def corpus(count, seed, labels_each=(1,)):
    """Documents whose topic shows after one or two neutral sentences, and then throughout."""
    generator, texts, labels = random.Random(seed), [], []
    for _ in range(count):
        labels.append(sorted(generator.sample(list(TOPICS), generator.choice(labels_each))))
        neutral = generator.randint(1, 2)
        telling = [[word for name in labels[-1] for word in generator.sample(TOPICS[name], 2)] for _ in range(14)]
        texts.append(" ".join(" ".join(generator.sample(FILLER, 4) + one) + "." for one in [[]] * neutral + telling))
    return texts, labels


@pytest.fixture(scope="module")
def trained():
    return {method: SequentialClassifier(method, price=0.05).fit(*corpus(200, 1)) for method in ("best", "stc")}


@METHODS
def test_it_reads_past_neutral_sentences_and_stops_early(trained, method):
    texts, labels = corpus(100, 2)
    results = [trained[method].read(text) for text in texts]
    assert np.mean([result.labels == wanted for result, wanted in zip(results, labels, strict=True)]) >= 0.97
    assert 2 <= np.mean([result.sentences_read for result in results]) < 8  # of 15 or 16
    start, end = results[0].evidence[labels[0][0]]
    assert labels[0][0] in texts[0][start:end] and end <= results[0].chars_read


@METHODS
def test_several_labels_or_none(method):
    classifier = SequentialClassifier(method).fit(*corpus(300, 1, (0, 1, 2)))
    texts, labels = corpus(100, 2, (0, 1, 2))
    assert classifier.score(texts, labels) > {"best": 0.95, "stc": 0.85}[method]
    assert {len(given) for given in classifier.predict(texts)} >= {0, 1, 2}


@METHODS
def test_nothing_after_chars_read_sways_the_result(trained, method):
    for text in corpus(30, 3)[0]:
        result = trained[method].read(text, "en")
        if result.chars_read < len(text):
            assert trained[method].read(text[: result.chars_read] + "stormaword moneybword. " * 50, "en") == result


@pytest.mark.parametrize("labels_each", [(1,), (0, 1), (0, 1, 2)])
def test_a_batch_gets_the_same_results_as_each_document_alone(labels_each):
    generator = random.Random(1)
    odd = ["été", "ÉTÉ", "sixteenletterword", "sixteenletterwor", "sixteenletterwords", "a_b", "\0", "ß", "😀", "…\n\n"]
    texts, labels = corpus(200, 1, labels_each)
    model = SequentialClassifier().fit([f"{generator.choice(odd)} {text}" for text in texts], labels).model_
    pieces = [*odd, *FILLER, *TOPICS["sport"][:3], *TOPICS["money"][:3], "unknown", ".", "!"]
    texts = [" ".join(generator.choices(pieces, k=generator.randrange(40))) for _ in range(600)]
    texts += [*corpus(100, 2, labels_each)[0], "", "...", "Nothing known. " * 100]
    assert model.read_many(texts, ["en"] * len(texts), threshold=0.6) == [
        model.read(text, "en", threshold=0.6) for text in texts
    ]


@METHODS
def test_an_iterator_is_pulled_only_as_far_as_it_is_read(trained, method):
    (text,), _ = corpus(1, 4)
    remaining = sentences(text)
    result = trained[method].read(remaining, "en")
    assert result == trained[method].read(text, "en")
    assert "".join(remaining) == text[result.chars_read :] != ""


@METHODS
def test_saving_pickling_and_retraining_give_the_same_model(trained, method, tmp_path):
    trained[method].save(tmp_path / "model")
    again = SequentialClassifier(method, price=0.05).fit(*corpus(200, 1))
    for other in SequentialClassifier.load(tmp_path / "model"), pickle.loads(pickle.dumps(trained[method])), again:
        assert all(other.read(text) == trained[method].read(text) for text in corpus(10, 5)[0])


def test_the_reader_stops_where_the_rollouts_of_training_say(trained):
    texts, labels = corpus(60, 6)
    policy = trained["best"].model_.policy
    weights = policy.weights
    prefixes = PrefixCorpus.of(texts, weights.vocabulary, fixed=True)
    scores = prefixes.scores(weights.idf.astype(float), weights.words.astype(float), weights.bias)
    rollout = Rollouts(prefixes, Examples.of(texts, labels), scores).play(policy.stopping.bar, policy.stopping.slope)
    read = [trained["best"].read(text).sentences_read for text in texts]
    assert np.mean(rollout.stops - prefixes.first[:-1] + 1 == read) > 0.95  # rounding may tip a near tie


@given(st.integers(0, 10_000), st.booleans())
def test_rollouts_in_bulk_match_playing_one_step_at_a_time(seed, multi_label):
    generator = np.random.default_rng(seed)
    examples = Examples(["", ""], ["a", "b"], np.array([[True, multi_label], [False, True]]), multi_label)
    process, table = Process(examples, np.array([0, 3, 5]), price=0.1), generator.random((5, 4, 4))

    def play(row, given):
        document, given, action = int(row >= 3), list(given), 0
        while True:
            if action < 2:
                given[action] = True
            row += action == 2
            if action == 3 or (action < 2 and not multi_label):
                truth = examples.truth[document]
                share = (row + 1) / 3 if document == 0 else (row - 2) / 2
                return 2 * (truth & given).sum() / (truth.sum() + sum(given)) - 0.1 * share
            allowed = [not given[0], not given[1], row not in (2, 4), multi_label]
            action = max((one for one in range(4) if allowed[one]), key=table[row, given[0] + 2 * given[1]].__getitem__)

    rows, given = process.sample(8, generator)
    rewards = process.roll_out(rows, given, 0, lambda rows, given: table[rows, given[:, 0] + 2 * given[:, 1]])
    assert rewards == pytest.approx(list(map(play, rows, given)))


@given(st.lists(st.lists(st.integers(-(2**50), 2**50), min_size=3, max_size=3), min_size=1, max_size=20))
def test_packed_sums_are_exact(vectors):
    lanes = Lanes(3)
    total = sum(lanes.pack(np.array(vectors)))
    assert (
        lanes.unpack(total)
        == tuple(map(sum, zip(*vectors, strict=True)))
        == tuple(lanes.lane(total, n) for n in range(3))
    )


def test_it_composes_with_scikit_learn():
    texts, labels = corpus(90, 7)
    numbers = [list(TOPICS).index(name) for (name,) in labels]
    assert cross_val_score(SequentialClassifier(), texts, numbers, cv=3).min() > 0.9
    search = GridSearchCV(SequentialClassifier(), {"read_share": [0.01, 0.4]}, cv=3).fit(texts, numbers)
    assert search.best_params_ == {"read_share": 0.4}
    matrix = np.eye(3, dtype=int)[numbers]
    assert (SequentialClassifier().fit(texts, matrix).predict(texts) == matrix).mean() > 0.95


def test_a_single_label_model_always_answers_unless_given_a_threshold(trained):
    assert trained["best"].read("Entirely unknown words.").labels
    cautious = pickle.loads(pickle.dumps(trained["best"])).set_params(threshold=0.6)
    assert cautious.read("Entirely unknown words.").labels == []


def test_tiny_corpora_train_and_impossible_ones_say_why():
    assert SequentialClassifier().fit(["Goal scored.", "Rates cut."], ["a", "b"]).predict(["A goal."]).tolist() == ["a"]
    assert SequentialClassifier().fit(["Goal scored.", "Rates cut."] * 3, [["a"], []] * 3).read("Rates.").labels == []
    with pytest.raises(TrainingError, match="same labels"):
        SequentialClassifier().fit(["One.", "Two."], ["a", "a"])
    with pytest.raises(TrainingError, match="no words"):
        SequentialClassifier().fit(["...", "!"], ["a", "b"])


def test_a_damaged_or_newer_model_and_a_foreign_folder_are_refused(trained, tmp_path):
    trained["best"].save(tmp_path / "model")
    manifest = tmp_path / "model/model.json"
    saved = json.loads(manifest.read_text())
    for change, message in (
        ({"format": 2}, "upgrade"),
        ({"fingerprint": "0"}, "damaged"),
        ({"kind": "titles"}, "titles"),
    ):
        manifest.write_text(json.dumps(saved | change))
        with pytest.raises(ModelError, match=message):
            SequentialClassifier.load(tmp_path / "model")
    with pytest.raises(ModelError, match="other than a model"):
        trained["best"].save(tmp_path)


@pytest.mark.parametrize(
    ("text", "kind", "labels"),
    [
        ("The goalkeeper saved two penalties in the semi-final.", "article", ["sport"]),
        ("Un médicament contre le diabète réduit le risque d'infarctus.", "article", ["health"]),
        ("Le cambrioleur a été condamné à deux ans de prison.", "article", ["crime"]),
        ("Can you call me back tomorrow?", "email", []),
        ("Xqzt vvbn.", "article", []),
        ("Die Regierung hat am Montag ein neues Gesetz beschlossen.", "article", []),
    ],
)
def test_the_starter_model(text, kind, labels):
    assert SequentialClassifier.load().read(text, kind=kind).labels == labels
