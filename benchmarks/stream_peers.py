"""The labeller's at-least-once peers: `python -m benchmarks.stream_peers faust|quix BROKER PREFIX [MODEL]`."""

import asyncio
import sys
from collections import defaultdict, deque
from typing import Any

import msgspec


async def faust_doing_nothing(broker: str, prefix: str) -> None:
    """Answers each record with a constant, waits for the receipt, and acknowledges in order of offset."""
    import faust

    app = faust.App(
        prefix + "labeller",
        broker=f"kafka://{broker}",
        key_serializer="raw",
        value_serializer="raw",
        store="memory://",
        web_enabled=False,
        topic_allow_declare=False,
        topic_disable_leader=True,
        broker_commit_interval=1.0,
        producer_linger=0.002,
    )
    results, room = app.topic(prefix + "labels"), asyncio.Semaphore(512)
    waiting: dict[Any, deque[tuple[Any, asyncio.Task[None]]]] = defaultdict(deque)

    async def answer(event: Any) -> None:
        await (await results.send(key=event.key, value=b'{"labels":[]}'))

    def acknowledge(_: object) -> None:
        room.release()
        for queue in waiting.values():
            while queue and queue[0][1].done():
                event, task = queue.popleft()
                task.result()
                event.ack()

    @app.agent(app.topic(prefix + "articles", allow_empty=True))
    async def consume(stream: Any) -> None:
        async for event in stream.noack().events():
            await room.acquire()
            task = asyncio.create_task(answer(event))
            waiting[event.message.tp].append((event, task))
            task.add_done_callback(acknowledge)

    await app.start()
    await asyncio.Event().wait()


def quix_with_fasttext(broker: str, prefix: str, model_file: str) -> None:
    import fasttext
    from quixstreams import Application

    from benchmarks.fasttext_peer import PREPARATIONS, label

    model, preparation = fasttext.load_model(model_file), next(iter(PREPARATIONS))
    app = Application(broker, consumer_group=prefix + "labeller", auto_offset_reset="earliest", commit_interval=1.0)
    articles = app.dataframe(app.topic(prefix + "articles", value_deserializer="bytes"))
    labels = articles.apply(lambda value: msgspec.json.encode(label(model, msgspec.json.decode(value), preparation)))
    labels.to_topic(app.topic(prefix + "labels", value_serializer="bytes"))
    app.run()


if __name__ == "__main__":
    if sys.argv[1] == "faust":
        asyncio.run(faust_doing_nothing(*sys.argv[2:4]))
    else:
        quix_with_fasttext(*sys.argv[2:5])
