"""A model that follows its folder: a new one is picked up, and a broken one is refused."""

import asyncio
import logging
from collections.abc import Callable
from pathlib import Path
from typing import Generic, TypeVar

from skimtag import ModelError
from skimtag_streams.metrics import Metrics

T = TypeVar("T")
log = logging.getLogger(__name__)


class WatchedModel(Generic[T]):
    def __init__(self, folder: str | None, load: Callable[[str | None], T], metrics: Metrics) -> None:
        self._folder, self._load, self._metrics = folder, load, metrics
        self._seen = self._state()
        self.current = load(folder)

    async def refresh(self) -> None:
        state = self._state()
        if state == self._seen:
            return
        self._seen = state
        try:
            self.current = await asyncio.to_thread(self._load, self._folder)
        except ModelError as error:
            log.error("keeping the current model: %s", error)
            self._metrics.model_reloads.labels("refused").inc()
        else:
            log.info("loaded the new model in %s", self._folder)
            self._metrics.model_reloads.labels("loaded").inc()

    def _state(self) -> list[tuple[int, int, int]]:
        try:
            stats = [file.stat() for file in sorted(Path(self._folder).iterdir())] if self._folder else []
        except OSError:
            return []
        return [(stat.st_ino, stat.st_mtime_ns, stat.st_size) for stat in stats]
