import asyncio
import json

import pytest
from hypothesis import given
from hypothesis import strategies as st

from skimtag_streams.agents.delivery import Delivery
from skimtag_streams.agents.labeller import Labeller
from skimtag_streams.agents.ledger import Ledger
from skimtag_streams.agents.records import Record
from skimtag_streams.decoding import decode_message
from skimtag_streams.errors import RecordError
from skimtag_streams.messages import Origin, encode
from skimtag_streams.metrics import Metrics
from skimtag_streams.settings import Settings

LABELLER = Labeller(Settings(), Metrics())
GOAL = "The striker scored twice and the football team won the cup final. "


class Bench:
    """A delivery whose stage is the labeller, slowed or broken by the document's `meta`."""

    def __init__(self, **settings):
        self.now, self.sent, self.fatal, self.records, self.broker_works = 0.0, [], [], [], True
        self.name, self.topic, self.window, self.follow, self.observe = "test", "labels", 4, LABELLER.follow, id
        self.delivery = Delivery(self, self, Settings(**settings), Metrics(), self.fatal.append, lambda: self.now)

    async def process(self, document):
        await asyncio.sleep(json.loads(bytes(document.meta) or "0"))
        return LABELLER.label(document)

    async def publish(self, topic, key, value):
        if not self.broker_works:
            raise ConnectionError
        self.sent.append(json.loads(value))

    async def put(self, topic, *messages):
        for message in messages:
            self.records.append(Record(topic, Origin(topic, 0, len(self.records)), None, encode(message), 0.0))
            await self.delivery.accept(self.records[-1])

    async def settled(self):
        while self.delivery.in_progress:
            await asyncio.sleep(0.001)
        return [one.get("reason") or one.get("degraded") or one["id"] for one in self.sent]


def piece(seq, text="So. ", last=False, id="a"):
    return {"id": id, "seq": seq, "text": text, "last": last, "lang": "en"}


@given(st.lists(st.integers(1, 3), max_size=12), st.randoms())
def test_only_the_finished_prefix_is_committed_whatever_the_gaps(gaps, generator):
    ledger, offsets = Ledger(), [sum(gaps[: n + 1]) for n in range(len(gaps))]
    records = [Record("t", Origin("t", 0, offset), None, b"", 0.0) for offset in offsets]
    for record in records:
        ledger.enter("p", record)
    for record in generator.sample(records, len(records)):
        record.finish()
        prefix = next((n for n, one in enumerate(records) if not one.finished), len(records))
        assert ledger.offsets() == ({"p": offsets[prefix - 1] + 1} if prefix else {})


async def test_a_slow_result_never_overtakes_its_correction_nor_holds_up_another_key():
    bench = Bench()
    await bench.put(
        "articles", {"id": "a", "text": "Old.", "meta": 0.05}, {"id": "a", "text": "Newer."}, {"id": "b", "text": "B."}
    )
    assert await bench.settled() == ["b", "a", "a"]
    assert bench.sent[-1]["chars_total"] == len("Newer.")


async def test_work_in_progress_is_bounded():
    bench = Bench()
    for number in range(12):
        await bench.put("articles", {"id": number, "text": "A.", "meta": 0.01})
        assert bench.delivery.in_progress <= bench.window
    assert len(await bench.settled()) == 12


async def test_a_record_that_always_fails_gets_a_letter_that_does_not_quote_it():
    bench = Bench()
    await bench.put("articles", {"text": "A.", "meta": "secret"}, {"id": "b", "text": "B."})
    assert sorted(await bench.settled()) == ["b", "internal_error"]
    assert all(record.finished for record in bench.records)
    assert "secret" not in json.dumps(bench.sent)


async def test_an_undelivered_record_stays_unfinished_and_stops_the_worker():
    bench = Bench()
    bench.broker_works = False
    await bench.put("articles", {"text": "A."})
    await bench.settled()
    assert bench.fatal and not bench.records[0].finished


@given(st.permutations([0, 1, 1, 2, 3, 3]))
def test_pieces_in_any_order_and_repeated_give_one_result(order):
    async def run():
        bench = Bench()
        await bench.put("fragments", *(piece(seq, "Zz" * (seq + 1), last=seq == 3) for seq in order))
        assert await bench.settled() == ["a"]
        assert bench.sent[0]["chars_total"] == 20 and all(record.finished for record in bench.records)

    asyncio.run(run())


async def test_the_label_comes_before_the_end_and_only_once():
    bench = Bench()
    await bench.put("fragments", piece(0, GOAL[:20]), piece(1, GOAL[20:].strip()))
    assert await bench.settled() == ["a"]
    assert not any(record.finished for record in bench.records)
    await bench.put("fragments", piece(2, " Rates rose.", last=True))
    assert await bench.settled() == ["a"]
    assert all(record.finished for record in bench.records)


async def test_missing_late_and_conflicting_pieces():
    bench = Bench(fragment_timeout=10)
    await bench.put("fragments", piece(0), piece(0, "Other."), piece(2), piece(5, id="headless"))
    bench.now = 9
    bench.delivery.expire_fragments()
    assert await bench.settled() == ["conflicting_fragment"]
    bench.now = 10
    bench.delivery.expire_fragments()
    await bench.put("fragments", piece(1))
    assert sorted((await bench.settled())[1:]) == [
        "incomplete",
        "late_fragment",
        "missing_fragment",
        "missing_fragment",
    ]
    assert all(record.finished for record in bench.records)


async def test_the_longest_silent_document_makes_room():
    bench = Bench(max_open_documents=2)
    await bench.put("fragments", piece(0, id="a"), piece(0, id="b"), piece(1, id="a"), piece(0, id="c"))
    assert await bench.settled() == ["incomplete"]
    assert bench.sent[0]["id"] == "b"


@given(
    st.binary(max_size=60)
    | st.from_regex(rb'\{"(text|id|meta|lang|kind)": ?[-\[\]{}"0-9a-z\\, ]{0,12}, "text": "a"\}', fullmatch=True)
)
def test_any_bytes_give_a_document_or_a_refusal(value):
    try:
        document = decode_message(value, "email")
    except RecordError as error:
        assert error.detail
    else:
        assert decode_message(encode(document), "email") == document


@pytest.mark.parametrize("depth", [65, 100_000])
def test_deep_nesting_is_refused(depth):
    with pytest.raises(RecordError, match="nested"):
        decode_message(b'{"text": "a", "meta": %s}' % (b"[" * depth + b"]" * depth), None)


def test_meta_is_untouched_and_what_scripts_write_is_read():
    assert bytes(
        decode_message(b'{"text": "a", "meta": {"n": 1.10,\n "big": 123456789012345678901234}}', None).meta
    ) == (b'{"n":1.10,"big":123456789012345678901234}')
    document = decode_message(b'{"id": 7.0, "title": NaN, "text": "cut \\ud83d", "lang": "FR-fr"}', None)
    assert (document.id, document.title, document.text, document.lang) == ("7", "", "cut ?", "fr")
