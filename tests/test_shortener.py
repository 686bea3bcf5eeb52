import math
from itertools import product

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from skimtag.titles.shortener.inputs import MOVE_TRAITS, move_ids
from skimtag.titles.shortener.network import starter_shortener
from skimtag.titles.shortener.search import Lead
from skimtag.titles.surface import write
from skimtag.titles.titler import read_lead

pytestmark = pytest.mark.usefixtures("pipelines")


def lead_of(text, lang):
    return Lead(starter_shortener(), read_lead(text, lang, "article").parse)


@given(st.data())
def test_a_move_s_traits_are_those_found_by_walking_the_gap(data):
    size = data.draw(st.integers(1, 7))
    heads = data.draw(st.lists(st.integers(0, size - 1), min_size=size, max_size=size))
    deps = data.draw(st.lists(st.sampled_from(["obj", "det", "advmod"]), min_size=size, max_size=size))
    ids = move_ids(np.array(heads), deps)
    for start, stop in product(range(-1, size), range(size + 1)):
        if start < stop:
            gap = range(start + 1, stop)
            complement, _, opener, *_, stop_s_head, _ = np.unravel_index(ids[start, stop], MOVE_TRAITS)
            lost = [heads[one] for one in gap if deps[one] == "obj" and heads[one] <= start]
            assert complement == (2 if start in lost else bool(lost))
            assert opener == any(deps[one] == "det" and heads[one] == stop for one in gap)
            assert stop_s_head == (stop < size and heads[stop] in gap)


def test_the_chances_of_a_sentence_s_shortenings_add_up_to_one():
    paths = lead_of("Two climbers were rescued in the Alps on Monday.", "en").shorten(12, [0] * 10, 2000)
    assert sum(math.exp(path.likelihood) for path in paths if path.is_headline) == pytest.approx(1, abs=0.02)


def test_steering_and_neighbours_change_no_path_s_figures():
    sentence = "La ville de Brest fermera sa piscine au printemps."
    alone, second = lead_of(sentence, "fr"), lead_of(f"Le conseil a voté hier un budget très serré. {sentence}", "fr")
    size, shift = len(alone.parse.tokens), second.parse.sentences[1].start
    expected = {path[:2]: path[2:] for path in alone.shorten(12, [0] * size, 50)}
    steered = second.shorten(12, [-np.inf] * shift + [0.5] * size, 50)
    found = {(tuple(one - shift for one in path.tokens), path.is_headline): path[2:] for path in steered}
    shared = expected.keys() & found.keys()
    assert len(shared) > 10 and all(found[key] == pytest.approx(expected[key], abs=0.02) for key in shared)


@pytest.mark.parametrize("most", [2, 6, 12])
def test_the_search_counts_words_as_they_are_written(most):
    lead = lead_of("L'ancien maire d'Albi, Paul Roy, juge « très grave » l'état de l'école (12 % d'élèves).", "fr")
    paths = lead.shorten(most, [2] * len(lead.parse.tokens), 200)
    assert max(len(title.split()) for path in paths if (title := write(lead.parse, path.tokens))) == most
