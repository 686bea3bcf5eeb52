"""What a reader prefers and ROUGE cannot see. It is added to a candidate's expected ROUGE-1."""

from collections.abc import Mapping, Sequence
from operator import mul

import numpy as np

from skimtag.storage import Array
from skimtag.titles.candidates import Candidate
from skimtag.titles.grammar import AVOIR, DEFINITE, OF
from skimtag.titles.parse import Parse
from skimtag.titles.seams import borrows_a_complement
from skimtag.titles.shortener.inputs import COMPLEMENTS
from skimtag.titles.shortener.search import Paths
from skimtag.titles.valency import seems_to_lack_an_object

# Each trait's weight for an article, then for an email. Expected ROUGE-1, from 0 to 1, has a weight of 1.
_TABLE = {
    "fluency": (2.9, 1.8),
    "likelihood": (0.15, 0.1),
    "loose parts": (-0.13, -0.17),
    "lost complements": (-0.07, -0.06),
    "lost 'of'": (-0.05, 0),
    "cut short": (-0.25, -0.17),
    "lost relative": (-0.03, 0),
    "lost conjunct": (-0.07, -0.07),
    "lost article": (0, -0.15),
    "borrowed complement": (-0.25, -0.07),
    "late object": (-0.5, 0),
    "added source": (-0.7, -0.3),
    "opening participle": (-0.3, -0.2),
    "worth": (2.2, 1.1),
    "headline": (0.1, 0),
    "clause": (0.08, -0.12),
    "first sentence": (0.08, 0.36),
    "second sentence": (0.05, 0.14),
    "dated sentence": (0.2, 0.03),  # a teaser has no date, and the sentence with the news often has
    "central sentence": (0.45, 0),
    "follow-up sentence": (-0.2, 0),
    "turn": (0.35, 0),  # after a teaser, "mais" brings the news
    "keywords": (0.2, 0),
    "recurring": (0.75, 0),
    "consensus": (0.3, 0.4),
    "repeated": (0, 0.25),
    "rarity": (0.1, 0.05),
    "slip": (-0.7, -1.0),
    "length": (0, 0),
    "one word": (-0.2, -0.35),
    "two words": (0, -0.13),
    "short phrase": (-0.2, 0),
    "only a date or a code": (-0.4, -0.4),
    "only a person": (-0.3, -0.1),
    "a person": (0, -0.15),  # in a mail, mostly a colleague
    "pronoun": (-0.3, -0.12),
    "points back": (-0.6, 0),
    "unnamed object": (-0.4, 0),
    "shell": (-0.4, 0),
    "nameless subject": (-0.05, -0.03),
    "background": (-0.45, 0),
    "quoted": (-0.08, 0),
    "bare subject": (-0.15, 0),
    "circumstance": (-0.35, 0),
    "ownerless": (-0.5, 0),
    "indefinite": (0, -0.1),
    "heading": (0, 0.05),
    "introduced": (0, 0.25),
    "a matter": (0, 0.17),
    "small talk": (0, -0.27),
    "contact": (0, -0.3),
    "before its matter": (0, -0.4),
    "sentence's worth": (0, 0.45),
    "top words": (0.03, 0.06),
    "negated": (0, 0.13),
    "aside": (0, -0.1),
    "overturned": (-0.1, -0.18),
    "opening verb": (0, 0.25),
    "to the reader": (0, -0.1),
    "request": (0, 0.22),
    "announcement": (0, 0.13),
    "setback": (0, 0.15),
    "preamble": (0, -0.4),
}
# A shortener that reads the sentences together knows better what a title is worth, and is trusted more.
_IF_TUNED = {
    "fluency": (5.0, 3.0),
    "likelihood": (0.27, 0.17),
    "worth": (4.0, 2.0),
    "lost 'of'": (-0.18, 0),
    "lost relative": (-0.2, 0),
    "borrowed complement": (-0.42, -0.4),
    "opening participle": (-0.45, -0.2),
    "slip": (-1.2, -1.25),
    "headline": (0.2, 0),
    "clause": (0.18, -0.2),
    "first sentence": (0.52, 0.52),
    "second sentence": (0, 0.2),
    "follow-up sentence": (-0.3, 0),
    "consensus": (0.1, 0.4),
    "only a person": (-0.5, -0.1),
    "unnamed object": (-0.6, 0),
    "ownerless": (-0.8, 0),
    "keywords": (0.35, 0),
    "recurring": (1.2, 0),
    "rarity": (-0.2, 0.05),
    "length": (0.03, 0),
    "pronoun": (0, -0.12),
    "points back": (-0.8, 0),
    "background": (-0.85, 0),
    "bare subject": (0, 0),
    "sentence's worth": (0.3, 0.75),
    "negated": (0.45, 0.3),
    "announcement": (0, 0.35),
    "aside": (0, -0.2),
    "small talk": (0, -0.38),
    "a matter": (0, 0.25),
}
_EVENTS = ("ion", "ment", "annonce", "arrivée", "découverte", "mort")
_WEIGHTS = {
    (kind, tuned): {name: row[column] for name, row in (_TABLE | _IF_TUNED if tuned else _TABLE).items()}
    for column, kind in enumerate(("article", "email"))
    for tuned in (False, True)
}


def weigh(traits: Mapping[str, float], kind: str, *, tuned: bool = False) -> float:
    weights = _WEIGHTS[kind, tuned]
    return float(sum(map(mul, map(weights.__getitem__, traits), traits.values())))


def rough_form(parse: Parse, paths: Paths, kind: str, slips: Sequence[int] = (), *, tuned: bool = False) -> Array:
    """From the traits that cost nothing to find."""
    weights, opens = _WEIGHTS[kind, tuned], paths.tokens[:, 0] < len(parse.sentence(0))
    if_well_formed = weights["fluency"] + weights["worth"] * paths.worth
    of_its_own = if_well_formed * paths.fluency + weights["likelihood"] * paths.likelihood
    has_a_slip = np.isin(paths.tokens, slips).any(axis=1) if slips else 0
    return np.asarray(of_its_own + weights["first sentence"] * opens + weights["slip"] * has_a_slip)


def soundness(parse: Parse, candidate: Candidate) -> Mapping[str, float]:
    """The signs that it is well formed, or is not."""
    tokens, kept = parse.tokens, candidate.path.tokens
    lost = [child for index in kept for child in parse.children[index] if child not in kept]
    of_nouns = [child for child in lost if not parse.is_name(tokens[child].head)]
    tops = [one for one in kept if tokens[one].is_word and (tokens[one].head not in kept or tokens[one].head == one)]
    return {
        "fluency": candidate.path.fluency,
        "likelihood": candidate.path.likelihood,
        "loose parts": len(tops) - 1,
        "lost complements": sum(tokens[child].dep in COMPLEMENTS for child in lost),
        "lost 'of'": any(tokens[one].dep in ("nmod", "prep") and parse.preposition(one) in OF for one in of_nouns),
        "cut short": _is_cut_short(parse, kept),
        "lost relative": any(
            tokens[one].dep.startswith(("acl", "relcl")) and parse.lower(parse.left_edge(one) - 1) != ","
            for one in of_nouns
        ),
        "lost conjunct": any(tokens[one].dep == "conj" and tokens[one].tag != "VERB" for one in lost),
        "lost article": any(map(parse.is_finite, kept))  # fine in a phrase, and odd in a mail's sentence
        and any(tokens[one].dep in ("det", "poss") and one > kept[0] for one in lost),
        "borrowed complement": borrows_a_complement(parse, kept),
        "late object": seems_to_lack_an_object(parse, kept),
        "opening participle": tokens[kept[0]].tag == "VERB" and "VerbForm=Part" in tokens[kept[0]].morph,
        "added source": len(candidate.tokens) > len(kept),
    }


def _is_cut_short(parse: Parse, kept: Sequence[int]) -> bool:
    """Whether the sentence goes on with what the title's end seems to call for."""
    last, rest = (
        parse.tokens[kept[-1]],
        [one for one in parse.sentence(kept[-1]) if one > kept[-1] and parse.tokens[one].is_word],
    )
    if len(rest) < 2:
        return False
    follower = parse.lower(rest[0])
    if follower == "comme" or (follower in ("à", "de", "d'") and any(map(parse.is_infinitive, rest[1:3]))):
        return True  # "a appelé ses clients [à se calmer]"
    follows_a_noun = kept[-1] - 1 in kept and parse.is_a(kept[-1] - 1, "NOUN", "PROPN", "ADJ")
    if follows_a_noun and "VerbForm=Part" in last.morph and parse.is_a(kept[-1] + 1, "ADP"):
        return True  # "une voiture revêtue [de bleu]"
    if last.tag == "VERB":  # "ont fait circuler [des photos]", unlike "a été arrêté [à Lyon]"
        is_an_epithet = parse.has_tag(kept[-2:-1], "NOUN") and parse.has_tag(
            kept[:-1], "VERB"
        )  # "a reçu une plainte déposée"
        return is_an_epithet or "VerbForm=Part" not in last.morph or parse.lower(kept[-2:][0]) in AVOIR
    if last.tag != "NOUN" or kept[-1] - 1 not in kept or parse.lower(kept[-1] - 1) not in DEFINITE:
        return False
    reach = 10 if parse.lang == "fr" and last.lower.endswith(_EVENTS) else 1  # "la diffusion[, lundi, d'un film]"
    return parse.has_word(rest[:reach], OF)
