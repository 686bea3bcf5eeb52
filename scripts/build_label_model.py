"""Build the starter label model from the open corpora: `python scripts/build_label_model.py DATA_FOLDER`.

It needs sentence-transformers the first time. Each word's weights are the sum of a part of its own and a linear
function of its teacher vector. The second part carries what is learnt to words that the labelled news lacks, in
both languages; the sum is an ordinary table, so the model is read like any other.
"""

import sys
from dataclasses import dataclass, replace
from itertools import compress
from pathlib import Path

import numpy as np
from scipy import sparse
from sklearn.linear_model import LogisticRegression
from sklearn.preprocessing import normalize

from open_data import load_open
from skimtag.labels.examples import Examples
from skimtag.labels.model import LabelModel
from skimtag.labels.prefix import Weights
from skimtag.labels.prefix_corpus import PrefixCorpus
from skimtag.labels.prefix_training import PrefixTrainer
from skimtag.labels.reader import NO_LABEL
from skimtag.labels.stopping import Rollouts
from skimtag.storage import STARTER, Array
from skimtag.text.words import words
from skimtag.titles.model import TitleModel
from teacher import DIMENSIONS, choose_vocabulary, meanings
from topic_words import TOPIC_WORDS

SECTIONS = {
    "Armed conflicts and attacks": "conflict", "Disasters and accidents": "disaster", "Law and crime": "crime",
    "Politics and elections": "politics", "International relations": "politics", "Business and economy": "economy",
    "Sports": "sport", "Health and environment": "health environment", "Arts and culture": "culture",
    "Science and technology": "science", "politics_conflicts": "politics conflict", "sports": "sport",
    "crime_law": "crime", "disasters_accidents": "disaster", "science_tech": "science", "economy": "economy",
    "culture": "culture", "environment": "environment", "health": "health",
}  # fmt: skip
OWN_WEIGHT = 2.0  # beside the teacher's vector, whose length is about 1
TOPIC_LINE_WEIGHT = 60  # in documents
NO_TOPIC_WEIGHT = 0.3  # low, since news of any topic has everyday words too
REGULARISATION = 0.03
SILENCED_SHARE = 0.3  # of the words: the least telling
READ_SHARE = 0.2
# Everyday mail is about none of the topics, so it needs more confidence than news does.
THRESHOLDS = {"article": 0.2, "email": 0.85}


def labelled(corpora: dict[str, list[dict]], vector_of: dict[str, Array]) -> Examples:
    """Where a section holds two topics, the nearer topic's words decide."""

    def direction(text: str) -> Array:
        return normalize([sum(vector_of[word] for word in sorted(set(words(text)) & vector_of.keys()))])[0]

    centres = {topic: direction(lines) for topic, lines in TOPIC_WORDS.items()}
    texts, labels = [], []
    for record in corpora["wikinews_fr"] + corpora["wikinews_en"] + corpora["current_events_en"]:
        if topics := SECTIONS.get("".join(record["labels"]), "").split():
            texts.append(f"{record['title']}\n\n{record['text']}" if record.get("title") else record["text"])
            labels.append([max(topics, key=lambda topic: centres[topic] @ direction(texts[-1][:400]))])
    mails = [record["text"] for record in corpora["emails_fr"]]
    return Examples.of(texts + mails, labels + [[]] * len(mails))


@dataclass(kw_only=True)
class TaughtTrainer(PrefixTrainer):
    vectors: Array
    idf: Array

    def fit(self, documents: Array) -> Weights:
        news, owners = self.corpus.prefixes(documents, self.idf)
        topics, lines = zip(
            *((topic, line) for topic, all_lines in TOPIC_WORDS.items() for line in all_lines.split("|")), strict=True
        )
        extra, _ = PrefixCorpus.of(lines, self.corpus.vocabulary, fixed=True).prefixes(np.arange(len(lines)), self.idf)
        rows = sparse.vstack([news, extra], "csr")
        truth = np.r_[self.examples.truth[owners].argmax(axis=1), list(map(self.examples.classes.index, topics))]
        importance = np.r_[np.bincount(owners)[owners] ** -0.5, [TOPIC_LINE_WEIGHT] * len(lines)]
        importance *= (importance.sum() / len(TOPIC_WORDS) / np.bincount(truth, importance))[truth]
        features = sparse.hstack([OWN_WEIGHT * rows, sparse.csr_array(rows @ self.vectors)], "csr")
        importance[truth == self.examples.classes.index(NO_LABEL)] *= NO_TOPIC_WEIGHT
        fitted = LogisticRegression(C=REGULARISATION, max_iter=300).fit(features, truth, importance)
        own, taught = np.split(fitted.coef_.T, [len(self.idf)])
        weights = OWN_WEIGHT * own + self.vectors @ taught
        strength = np.abs(weights).max(axis=1, keepdims=True)
        weights *= np.maximum(1 - np.quantile(strength, SILENCED_SHARE) / (strength + 1e-9), 0)
        # No biases: they would hold the open news' mix of topics, which is nobody else's.
        return Weights(self.corpus.vocabulary, self.idf, weights, np.zeros(len(TOPIC_WORDS)))


def main(folder: Path) -> None:
    corpora, lexicons = load_open(folder), TitleModel.load().lexicons
    chosen = choose_vocabulary(corpora)
    idf = np.array([min(lexicon.idf(word) for lexicon in lexicons.values()) for word in chosen])
    vectors = meanings(chosen, lexicons)
    examples = labelled(corpora, dict(zip(chosen, vectors[:, :DIMENSIONS] * idf[:, None], strict=True)))
    corpus = PrefixCorpus.of(examples.texts, chosen, fixed=True)
    trainer = TaughtTrainer(examples, corpus, vectors=vectors, idf=idf)
    scores = trainer.out_of_fold_scores()
    # Stopping is learnt on whole articles, as most of the examples are single sentences.
    is_article = np.array([len(text) > 700 for text in examples.texts])
    articles = replace(examples, texts=list(compress(examples.texts, is_article)), truth=examples.truth[is_article])
    rollouts = Rollouts(
        PrefixCorpus.of(articles.texts, chosen, fixed=True), articles, scores[is_article[corpus.document_of_row]]
    )
    policy, held_out = rollouts.policy(trainer.fit(np.arange(len(examples.texts))), READ_SHARE)
    model = LabelModel("best", examples.classes, policy, multi_label=False, thresholds=THRESHOLDS)
    model.save(STARTER / "labels")
    print(model.name, held_out)


if __name__ == "__main__":
    main(Path(sys.argv[1]))
