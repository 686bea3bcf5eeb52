import csv
import gzip
import io
import json

import pytest
from hypothesis import given
from hypothesis import strategies as st

from skimtag_streams.decoding import MAX_RECORD_BYTES
from skimtag_streams.files.reader import Reader
from skimtag_streams.settings import Settings

RECORDS = [
    {"id": "1", "title": "Été à Sète", "text": 'L’eau ; "chaude", hélas.\n\nFin du récit.', "labels": ["météo", "sud"]},
    {"id": "2", "title": "Œuvre", "text": "Un théâtre rouvre.", "labels": ["culture"]},
]
LINES = "".join(json.dumps(record, ensure_ascii=False) + "\n" for record in RECORDS)


def table(separator=",", header=("id", "title", "text", "labels"), labels="|".join):
    out = io.StringIO()
    rows = [[*list(record.values())[:3], labels(record["labels"])] for record in RECORDS]
    csv.writer(out, delimiter=separator, lineterminator="\n").writerows([header, *rows])
    return out.getvalue()


def read(path, content=None, **settings):
    if content is not None:
        path.write_bytes(content.encode() if isinstance(content, str) else content)
    errors = []
    reader = Reader(
        [str(path)], Settings(**settings), lambda place, error: errors.append(f"{place}: {error}"), wants_labels=True
    )
    return [{"id": one.id, "title": one.title, "text": one.text, "labels": one.labels} for _, _, one in reader], errors


SAVINGS = {
    "plain": str.encode,
    "bom": lambda text: text.encode("utf-8-sig"),
    "utf-16": lambda text: text.encode("utf-16"),
    "utf-16 with no bom": lambda text: text.encode("utf-16-be"),
    "windows": lambda text: text.replace("\n", "\r\n").encode("cp1252"),
    "old mac": lambda text: text.replace("\n", "\r").encode("mac_roman"),
    "gzip": lambda text: gzip.compress(text.encode()),
    "blank lines": lambda text: f"\n{text}\n \n".encode(),
}
FORMS = {
    "a.jsonl": LINES,
    "array.json": json.dumps(RECORDS, ensure_ascii=False, indent=2),
    "one-line.json": json.dumps(RECORDS),
    "envelope.json": json.dumps({"status": "ok", "articles": RECORDS, "next": None}, indent=1),
    "renamed.jsonl": LINES.replace('"text"', '"Contenu"').replace('"title"', '"Titre"').replace('"labels"', '"tags"'),
    "a.csv": table(),
    "french.csv": "Export du 3 mars;;;\n;;;\n" + table(";", ("Identifiant", " TITRE", "Texte", "Catégorie")),
    "pandas.csv": table(labels=repr),
    "a.tsv": table("\t"),
    "no-suffix": table(),
}


@pytest.mark.parametrize("saving", SAVINGS)
@pytest.mark.parametrize("name", FORMS)
def test_every_form_and_saving_gives_the_same_records(tmp_path, name, saving):
    assert read(tmp_path / name, SAVINGS[saving](FORMS[name])) == (RECORDS, [])


def test_rows_that_end_in_a_carriage_return_may_hold_line_feeds(tmp_path):
    content = 'id,text\r1,"Un ""début"".\n\nUne fin."\r2,Une ligne.\r'
    records, errors = read(tmp_path / "a.csv", content)
    assert ([record["text"] for record in records], errors) == (['Un "début".\n\nUne fin.', "Une ligne."], [])


def test_a_stray_carriage_return_does_not_end_a_line(tmp_path):
    records, errors = read(tmp_path / "a.txt", 'One\rline.\nA "second" line.\n', format="lines")
    assert (len(records), errors) == (2, [])


@given(
    st.lists(st.text(st.sampled_from('ab é,;"\t\n|'), min_size=1).filter(str.strip), min_size=1, max_size=4),
    st.sampled_from(",;\t"),
)
def test_any_text_survives_a_table(tmp_path_factory, texts, separator):
    out = io.StringIO()
    csv.writer(out, delimiter=separator).writerows([("id", "text"), *enumerate(texts)])
    records, errors = read(tmp_path_factory.mktemp("table") / "a.csv", out.getvalue())
    assert ([record["text"] for record in records], errors) == ([text.strip() for text in texts], [])


def test_bad_records_are_named_by_line_and_the_rest_go_on(tmp_path):
    lines = [
        b'{"text": ',
        b'{"text": 5}',
        b"{}",
        b'{"text": "%s"}' % (b"a" * MAX_RECORD_BYTES),
        b"[1]",
        b'{"text": "\xff\xfe"}',
        b'{"text": "ok"}',
    ]
    records, errors = read(tmp_path / "a.jsonl", b"\n".join(lines))
    assert [record["text"] for record in records] == ["ok"]
    for number, cause in enumerate(["broken JSON", "`text`", "empty", "limit", "wrong type", "--encoding"], 1):
        assert f"a.jsonl, line {number}:" in errors[number - 1] and cause in errors[number - 1]


@pytest.mark.parametrize(
    ("content", "cause", "settings"),
    [
        ("id,a,b\n1,x,y\n", "--text-column", {"text_column": "b"}),
        ("body,content\nx,y\n", "--text-column", {"text_column": "body"}),
        ('text,label\nx,"crime, law"\n', "--label-separator", {"label_separator": "none"}),
        ("text\nПривет, мир\n".replace(",", "").encode("cp1251"), "--encoding", {"encoding": "cp1251"}),
    ],
)
def test_an_ambiguous_file_names_the_flag_that_settles_it(tmp_path, content, cause, settings):
    records, (error,) = read(tmp_path / "a.csv", content)
    assert not records and cause in error
    records, errors = read(tmp_path / "a.csv", content, **settings)
    assert len(records) == 1 and not errors


@pytest.mark.parametrize(
    ("name", "content", "kept", "cause"),
    [
        ("a.csv", "id,text\n1,a,b\n2,c\n", 1, "line 2: the row has 3 cells"),
        ("a.csv", 'id,text\n1,c\n2,"open\n3,d\n', 1, "line 3: the row is badly quoted"),
        ("a.json", '[{"text": "a"},\n{"text": ', 1, "line 2"),
        ("a.jsonl.gz", gzip.compress(LINES.encode())[:-12], 1, "cannot be read to its end"),
        ("a.xlsx", b"PK\x03\x04", 0, "save it as CSV"),
    ],
)
def test_a_damaged_file_is_never_read_silently(tmp_path, name, content, kept, cause):
    records, (error,) = read(tmp_path / name, content)
    assert len(records) == kept and cause in error


def test_a_tsv_that_quotes_nothing_keeps_its_quotations(tmp_path):
    records, _ = read(tmp_path / "a.tsv", 'id\ttext\n1\t"No," she said.\n2\tYes.\n')
    assert [record["text"] for record in records] == ['"No," she said.', "Yes."]


def test_a_folder_with_a_subfolder_per_label(tmp_path):
    files = {
        "sport/a.txt": "A goal.\nThen another.",
        "sport/.DS_Store": "litter",
        "news/b.html": "<title>Site</title><nav>Menu</nav><article><h1>Vote</h1><p>It <b>passed</b>.</p></article>",
        "news/c.xml": "<rss><channel><item><title>T</title><description>D</description></item></channel></rss>",
        "fast.txt": "__label__x __label__y Some text\n",
        "work.mbox": "From a Mon 09:00\nSubject: S\n\n>From here\n\nFrom a Mon 09:00\nSubject: U\n\nB\n",
    }
    for name, content in files.items():
        (tmp_path / name).parent.mkdir(exist_ok=True)
        (tmp_path / name).write_text(content)
    records, errors = read(tmp_path)
    assert not errors
    assert [(record["title"], record["text"], record["labels"]) for record in records] == [
        ("", "Some text", ["x", "y"]),
        ("Vote", "It passed.", ["news"]),
        ("T", "D", ["news"]),
        ("", "A goal.\nThen another.", ["sport"]),
        ("S", "From here", ["work"]),
        ("U", "B", ["work"]),
    ]
