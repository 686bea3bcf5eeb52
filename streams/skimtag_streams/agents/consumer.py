"""Faust's Kafka consumer, made to commit only what delivery has finished.

As it comes, it acknowledges the messages that it skips during a rebalance, counts the first record after a gap
in the offsets as done, and stops the app when a commit fails. Here the ledger alone decides what is committed,
and after each rebalance fetching starts again from the committed offsets.
"""

import asyncio
import logging
from typing import Any

from aiokafka import AIOKafkaConsumer, TopicPartition
from aiokafka.coordinator.assignors.roundrobin import RoundRobinPartitionAssignor
from aiokafka.errors import KafkaError
from faust.transport.drivers import aiokafka as driver

from skimtag_streams.agents.app import FAUST_LOG, RecordMessage
from skimtag_streams.agents.delivery import Delivery
from skimtag_streams.agents.ledger import Ledger
from skimtag_streams.agents.records import Record
from skimtag_streams.logs import Throttled
from skimtag_streams.messages import Origin

_HANDOVER_SECONDS = 5.0
_REQUEST_SECONDS = 3.0

warn = Throttled(logging.getLogger(__name__))


class _Thread(driver.AIOKafkaConsumerThread):
    logger = FAUST_LOG

    def _create_worker_consumer(self, transport: Any) -> AIOKafkaConsumer:
        conf = self.app.conf
        return AIOKafkaConsumer(
            bootstrap_servers=driver.server_list(transport.url, transport.default_port),
            client_id=conf.id,
            group_id=conf.id,
            partition_assignment_strategy=[RoundRobinPartitionAssignor],
            enable_auto_commit=False,
            auto_offset_reset="earliest",
            isolation_level="read_committed",
            max_poll_records=256,
            max_partition_fetch_bytes=2**19,
            fetch_max_bytes=4 * 2**20,
            # A partition that was just emptied waits for the others' long poll, which Faust fixes at 1.5 s.
            fetch_max_wait_ms=100,
            session_timeout_ms=10_000,
            heartbeat_interval_ms=1000,
            rebalance_timeout_ms=20_000,
            request_timeout_ms=25_000,
            metadata_max_age_ms=30_000,
            **driver.credentials_to_aiokafka_auth(conf.broker_credentials, conf.ssl_context),
        )


class Consumer(driver.Consumer):
    logger = FAUST_LOG
    delivery: Delivery
    topic_prefix: str

    def __init__(self, *args: Any, **options: Any) -> None:
        super().__init__(*args, **options)
        self.commits = 0
        self.is_assigned = False
        self._ledger: Ledger[TopicPartition] = Ledger()
        self._committed: dict[TopicPartition, int] = {}
        self._epoch = 0  # changes whenever fetched records may have been dropped
        self._releasing = asyncio.Lock()

    def _new_consumer_thread(self) -> _Thread:
        return _Thread(self, loop=self.loop, beacon=self.beacon)

    async def on_partitions_revoked(self, revoked: Any) -> None:
        await self.release(_HANDOVER_SECONDS)
        await super().on_partitions_revoked(revoked)

    async def on_partitions_assigned(self, assigned: Any, generation_id: int = 0) -> None:
        await super().on_partitions_assigned(assigned, generation_id)
        self.is_assigned = True

    def resume_flow(self) -> None:
        self._epoch += 1  # Faust has just emptied the channel
        super().resume_flow()

    async def perform_seek(self) -> None:
        """Left to the fetching task, so that no fetch runs beside a seek."""

    def verify_event_path(self, now: float, tp: Any) -> None:
        """Stalls are found from commits, and reported on /healthz."""

    async def release(self, seconds: float) -> None:
        """Stop fetching, let work in progress end, and commit it."""
        self.is_assigned = False
        self._epoch += 1
        await self._settle(seconds)

    async def commit(self, topics: Any = None, start_new_transaction: bool = True) -> bool:
        offsets = self.uncommitted()
        if not offsets:
            return False
        try:
            await self._in_thread(self._client.commit, offsets)
        except (KafkaError, TimeoutError) as error:
            warn("could not commit offsets (%s): trying again", type(error).__name__)
            return False
        self._committed.update(offsets)
        self.commits += 1
        return True

    def uncommitted(self) -> dict[TopicPartition, int]:
        return {one: offset for one, offset in self._ledger.offsets().items() if offset != self._committed.get(one)}

    async def lags(self) -> dict[TopicPartition, int]:
        async def unfetched() -> dict[TopicPartition, int]:
            ends = await self._client.end_offsets(list(self._client.assignment()))
            return {one: max(end - await self._client.position(one), 0) for one, end in ends.items()}

        return {one: count + self._ledger.unfinished(one) for one, count in (await self._in_thread(unfetched)).items()}

    @property
    def _client(self) -> AIOKafkaConsumer:
        return self._thread._ensure_consumer()

    async def _in_thread(self, call: Any, *arguments: Any) -> Any:
        work = asyncio.run_coroutine_threadsafe(call(*arguments), self._thread.thread_loop)
        return await asyncio.wait_for(asyncio.wrap_future(work), _REQUEST_SECONDS)

    async def _settle(self, seconds: float) -> None:
        async with self._releasing:
            await self.delivery.drain(seconds)
            await self.commit()
            self._ledger.clear()
            self._committed.clear()

    async def _rewind(self) -> None:
        async def seek() -> None:
            committed = await self._client.seek_to_committed()
            if fresh := [one for one, offset in committed.items() if not offset or offset < 0]:
                await self._client.seek_to_beginning(*fresh)

        await self._settle(_HANDOVER_SECONDS)
        await self._in_thread(seek)

    async def _drain_messages(self, fetcher: Any) -> None:
        positioned = None
        while not (self.should_stop or fetcher.should_stop):
            epoch = self._epoch
            try:
                if not (self.is_assigned and self.flow_active):
                    await asyncio.sleep(0.05)
                elif positioned != epoch:
                    await self._rewind()
                    if epoch == self._epoch:
                        positioned = epoch
                        self.delivery.resume()
                else:
                    fetched = await self._getmany(set(), timeout=0.5)
                    if epoch == self._epoch:
                        await self._feed(fetched)
            except (KafkaError, TimeoutError) as error:
                warn("could not fetch from the broker (%s): trying again", type(error).__name__)
                positioned = None
                await asyncio.sleep(1)

    async def _feed(self, fetched: Any) -> None:
        records = []
        for partition, batch in fetched.items():
            topic = partition.topic.removeprefix(self.topic_prefix)
            for one in batch:
                origin = Origin(one.topic, one.partition, one.offset)
                records.append(Record(topic, origin, one.key, one.value, one.timestamp / 1000, one.headers))
                self._ledger.enter(partition, records[-1])
        generation = self.app.consumer_generation_id
        for record in records:
            if record.abandoned:
                return
            await self.callback(RecordMessage(record, generation))


class Transport(driver.Transport):
    Consumer = Consumer
