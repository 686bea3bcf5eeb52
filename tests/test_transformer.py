"""The transformer: its fetching, its arithmetic, and titles when it is missing or damaged."""

import hashlib
import io
import json
import math
import os
import shutil
from dataclasses import replace

import numpy as np
import pytest
from aiohttp import web
from hypothesis import given, settings
from hypothesis import strategies as st
from safetensors.numpy import save
from scipy.special import erf, softmax
from sentencepiece import SentencePieceProcessor, SentencePieceTrainer

from skimtag import Titler
from skimtag.text.pipelines import PIPELINES, find_pipeline, pipeline_folder, transformer_folder
from skimtag.text.tagging import TAGGER
from skimtag.text.transformer import GRAPH, PIECES, TRANSFORMER, VECTORS, WIDTH, Transformer, Tuning
from skimtag.titles.model import TitleModel
from skimtag.titles.shortener.network import TUNING, Shortener, starter_shortener
from skimtag.titles.shortener.search import Lead
from skimtag.titles.titler import read_lead
from skimtag.titles.training import train_titles
from skimtag_streams import transformer as fetching
from skimtag_streams.errors import ServiceError
from tests.harness.processes import jsonl, rows, skimtag
from tests.harness.web import Server
from tests.test_titles import HOUSE_STYLE, TOWN, mail

pytestmark = pytest.mark.usefixtures("pipelines")

SENTENCE, OTHER = "the old roof leaks again", "the long real tale"
LAYERS, LOUD_CHANNELS = 2, [180, 588, 720]
MATRICES = {part: f"attention.self.{part}" for part in ("query", "key", "value")}
MATRICES |= {"heard": "attention.output.dense", "wide": "intermediate.dense", "narrow": "output.dense"}


@pytest.fixture
def bare_folder(tmp_path, monkeypatch):
    """The spaCy pipelines without the transformer."""
    sources = {lang: find_pipeline(lang) for lang in PIPELINES}
    (tmp_path / "bare").mkdir()
    monkeypatch.setenv("SKIMTAG_PIPELINES", str(tmp_path / "bare"))
    monkeypatch.setattr(TRANSFORMER, "_loaded", {})
    for lang, source in sources.items():
        pipeline_folder(lang).symlink_to(source)
    return tmp_path / "bare"


@pytest.fixture(scope="module")
def published():
    """A splitter and random weights, laid out as the hub's are."""
    pieces = io.BytesIO()
    SentencePieceTrainer.train(sentence_iterator=iter([SENTENCE]), model_writer=pieces, vocab_size=18, minloglevel=2)
    shapes = {"embeddings.word_embeddings": (20, WIDTH), "embeddings.position_embeddings": (514, WIDTH)}
    shapes |= {"embeddings.token_type_embeddings": (1, WIDTH), "embeddings.LayerNorm": (WIDTH,)}
    for layer in (f"encoder.layer.{number}" for number in range(LAYERS)):
        for part in "self.query", "self.key", "self.value", "output.dense":
            shapes[f"{layer}.attention.{part}"] = WIDTH, WIDTH
        shapes |= {f"{layer}.intermediate.dense": (64, WIDTH), f"{layer}.output.dense": (WIDTH, 64)}
        shapes |= {f"{layer}.attention.output.LayerNorm": (WIDTH,), f"{layer}.output.LayerNorm": (WIDTH,)}
    random, weights = np.random.default_rng(0), {}
    for name, shape in shapes.items():
        weights[f"{name}.weight"] = random.normal(len(shape) == 1, 1 / math.sqrt(shape[-1]), shape).astype("f4")
        if shape[1:] == (WIDTH,):
            weights[f"{name}.weight"][:, LOUD_CHANNELS] /= 6  # or damping them would cost the others precision
        weights[f"{name}.bias"] = random.normal(0, 0.2, shape[0]).astype("f4")
    return pieces.getvalue(), weights


@pytest.fixture
def hub(published, bare_folder, monkeypatch):
    pieces, weights = published
    contents = {"PIECES": pieces, "WEIGHTS": save({f"roberta.{name}": one for name, one in weights.items()})}
    files = {}
    for constant, content in contents.items():
        file = fetching.File(getattr(fetching, constant).name, len(content), hashlib.sha256(content).hexdigest())
        monkeypatch.setattr(fetching, constant, file)
        files[f"/{fetching.MODEL}/resolve/{fetching.REVISION}/{file.name}"] = content

    async def handle(request):
        return web.Response(body=files.get(request.path), status=200 if request.path in files else 404)

    monkeypatch.setattr("skimtag.text.transformer_files.TRANSFORMER_LAYERS", LAYERS)
    with Server(handle) as server:
        monkeypatch.setenv("HF_ENDPOINT", server.url)
        server.files = files
        yield server


def exact_rows(weights, ids):
    def dense(rows, name):
        return rows @ weights[f"{name}.weight"].T + weights[f"{name}.bias"]

    def normalised(rows, name):
        rows = (rows - rows.mean(1, keepdims=True)) / rows.std(1, keepdims=True)
        return rows * weights[f"{name}.LayerNorm.weight"] + weights[f"{name}.LayerNorm.bias"]

    words, places, kind = (weights[f"embeddings.{one}_embeddings.weight"] for one in ("word", "position", "token_type"))
    rows = normalised(words[ids] + places[2 : 2 + len(ids)] + kind, "embeddings")
    for layer in (f"encoder.layer.{number}" for number in range(LAYERS)):
        query, key, value = (
            dense(rows, f"{layer}.attention.self.{one}").reshape(-1, 12, 64).swapaxes(0, 1)
            for one in ("query", "key", "value")
        )
        heard = np.hstack(softmax(query @ key.swapaxes(1, 2) / 8, axis=2) @ value)
        rows = normalised(rows + dense(heard, f"{layer}.attention.output.dense"), f"{layer}.attention.output")
        wide = dense(rows, f"{layer}.intermediate.dense")
        wide *= (1 + erf(wide / math.sqrt(2))) / 2
        rows = normalised(rows + dense(wide, f"{layer}.output.dense"), f"{layer}.output")
    return rows


def exact_words(pieces, weights, text):
    by_word = SentencePieceProcessor(model_proto=pieces).encode(text.split())
    exact = exact_rows(weights, [0, *(one + 1 for word in by_word for one in word), 2])[1:-1]
    words = np.split(exact, np.cumsum([len(word) for word in by_word])[:-1])
    return np.array([own[1:].mean(0) for own in words])  # the first piece is the space


def error(found, expected):
    return np.abs(found - expected).mean() / np.abs(expected).mean()


def test_the_fetched_layers_compute_what_the_published_weights_do(hub, published):
    fetching.fetch()
    fetching.fetch()
    assert len(hub.requests) == 2
    _, found = Transformer().read([TAGGER.tag([text], "en") for text in (OTHER, SENTENCE)])
    assert error(found, exact_words(*published, SENTENCE)) < 0.03


@pytest.mark.parametrize("part", MATRICES)
def test_a_tuning_changes_its_own_matrix_and_has_sentences_read_together(hub, published, part):
    fetching.fetch()
    (pieces, weights), name, random = published, f"encoder.layer.1.{MATRICES[part]}.weight", np.random.default_rng(1)
    outputs, inputs = weights[name].shape
    down, up = random.normal(0, inputs**-0.5, (inputs, 4)), random.normal(0, 0.7, (4, outputs))
    down[[channel for channel in LOUD_CHANNELS if channel < inputs]] /= 6
    sentences, transformer = [TAGGER.tag([text], "en") for text in (OTHER, SENTENCE)], Transformer()
    found = np.vstack(transformer.read(sentences, Tuning({f"1.{part}.down": down, f"1.{part}.up": up})))
    tuned, plain = (
        exact_words(pieces, own, f"{OTHER} {SENTENCE}")
        for own in (weights | {name: weights[name] + (down @ up).T}, weights)
    )
    assert error(found, tuned) < 0.05 < error(found, plain)
    assert error(transformer.read(sentences)[1], exact_words(*published, SENTENCE)) < 0.03


@pytest.mark.parametrize("damage", [lambda content: content[:-1], lambda content: content[::-1]])
def test_a_damaged_download_leaves_nothing_behind(hub, bare_folder, damage):
    path = next(path for path in hub.files if path.endswith("safetensors"))
    hub.files[path] = damage(hub.files[path])
    with pytest.raises(ServiceError, match="cut short or altered"):
        fetching.fetch()
    assert set(bare_folder.iterdir()) == set(map(pipeline_folder, PIPELINES))


def test_setup_succeeds_without_the_hub_and_light_does_not_ask_it(hub):
    hub.files.clear()
    assert skimtag("setup", "--light").returncode == 0 and not hub.requests
    done = skimtag("setup")
    assert done.returncode == 0 and "404" in done.errors and "HF_ENDPOINT" in done.errors


def test_without_it_the_starter_model_is_the_light_one_and_nothing_is_fetched(hub):
    done = skimtag("title", "-", stdin=jsonl([{"text": TOWN}]))
    light = Titler(TitleModel.load(light=True)).title(TOWN)
    assert [(one["title"], one["model"]) for one in rows(done)] == [(light.title, light.model)]
    assert "skimtag setup" in done.errors and not hub.requests


def test_light_gives_another_model_than_the_default(transformer):
    default, light = (rows(skimtag("title", "-", *flags, stdin=jsonl([{"text": TOWN}]))) for flags in ([], ["--light"]))
    assert default[0]["model"] != light[0]["model"] == TitleModel.load(light=True).name


def test_onnx_runtime_keeps_no_telemetry(transformer, tmp_path):
    """With it on, a queue of events appears in the user's cache."""
    hidden = ("ORT_", "XDG_", "CI")  # it also keeps quiet by itself in CI
    environment = {name: value for name, value in os.environ.items() if not name.startswith(hidden)}
    environment |= {"HOME": str(tmp_path), "SKIMTAG_PIPELINES": str(transformer_folder().parent)}
    (result,) = rows(skimtag("title", "-", stdin=jsonl([{"text": TOWN}]), env=environment))
    assert result["model"] == TitleModel.load().name and not list(tmp_path.rglob("*onnxruntime*"))


@pytest.mark.parametrize("name", [GRAPH, PIECES, VECTORS])
def test_a_file_cut_short_degrades_titles_and_doctor_names_the_fix(transformer, request, name):
    whole = transformer_folder()
    request.getfixturevalue("bare_folder")
    shutil.copytree(whole, transformer_folder(), copy_function=os.symlink, ignore=lambda *_: [name])
    with (whole / name).open("rb") as file:
        (transformer_folder() / name).write_bytes(file.read(100_000))
    result = Titler().title(TOWN)
    assert (result.title, result.degraded) == ("La ville modernise son éclairage public", "pipeline_missing")
    (failed,) = (row for row in rows(skimtag("doctor")) if not row["ok"])
    assert failed["check"] == "transformer" and "remove it" in failed["detail"]


def test_a_model_trained_with_it_says_so_where_it_is_missing(transformer, request, tmp_path):
    train_titles(HOUSE_STYLE, TitleModel.load()).save(tmp_path / "model")
    request.getfixturevalue("bare_folder")
    done = skimtag("title", "-", "--model", tmp_path / "model", stdin=jsonl([{"text": TOWN}]))
    assert rows(done)[0]["degraded"] == "pipeline_missing" and "needs the transformer" in done.errors


def save_as_format(version, model, folder):
    model.save(folder)
    manifest = folder / "model.json"
    manifest.write_text(json.dumps(json.loads(manifest.read_text()) | {"format": version}))


def test_a_model_of_format_2_keeps_its_name_and_never_reads_it(tmp_path, monkeypatch):
    model = train_titles(HOUSE_STYLE, TitleModel.load(light=True))
    save_as_format(2, model, tmp_path / "model")
    monkeypatch.setattr(TRANSFORMER, "read", None)
    result = Titler(tmp_path / "model").title(mail("poster", "recipe"), kind="email")
    assert (result.model, result.title) == (model.name, "Recipe")


def test_a_trained_model_is_stored_with_its_tuning(transformer, tmp_path):
    model = train_titles(HOUSE_STYLE, TitleModel.load())
    model.save(tmp_path / "model")
    before, after = (Titler(one).title(TOWN).candidates for one in (model, tmp_path / "model"))
    assert before == after and TitleModel.load(tmp_path / "model").shortener.tuning.name == model.shortener.tuning.name


def test_a_model_of_format_3_keeps_its_name_and_reads_the_published_layers(transformer, tmp_path, monkeypatch):
    starter = TitleModel.load()
    untuned = Shortener({name: one for name, one in starter.shortener.arrays.items() if not name.startswith(TUNING)})
    model = train_titles(HOUSE_STYLE, replace(starter, own_shortener=untuned))
    save_as_format(3, model, tmp_path / "model")
    monkeypatch.setattr(TRANSFORMER, "_loaded", {})
    monkeypatch.setattr("skimtag.text.transformer_files.tuned", None)
    result = Titler(tmp_path / "model").title(mail("poster", "recipe"), kind="email")
    assert (result.model, result.title) == (model.name, "Recipe")


def test_what_a_title_is_worth_depends_on_the_other_sentences(transformer):
    sentence = "La piscine de Roybon a été construite en 1974."

    def worth(other):
        parse = read_lead(f"{sentence} {other}", "fr", "article").parse
        paths = Lead(TitleModel.load().shortener, parse).shorten(12, [0] * len(parse.tokens), 50)
        return next(path.worth for path in paths if path.is_headline and path.tokens == tuple(range(9)))

    assert worth("Son toit s'est effondré mardi soir, faisant trois morts.") < worth("Elle a deux bassins.") - 0.1


@settings(max_examples=25)
@given(st.lists(st.text("aé'’ …😀中\u200b\u0301-7", min_size=1, max_size=400), max_size=4))
def test_every_token_of_any_text_gets_a_row(transformer, texts):
    sentences = [tokens for text in texts if (tokens := TAGGER.tag([text], "fr"))]
    for tuning in None, starter_shortener(deep=True).tuning:
        found = TRANSFORMER.read(sentences, tuning)
        assert [one.shape for one in found] == [(len(tokens), WIDTH) for tokens in sentences]
        assert all(np.isfinite(one).all() for one in found)
