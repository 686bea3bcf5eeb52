"""From settings to a back end and a store. Each is imported only when chosen."""

from pathlib import Path

from skimtag_streams.errors import UsageError
from skimtag_streams.search.backend import Backend, Rate
from skimtag_streams.search.store import Store
from skimtag_streams.settings import Settings


def index_path(settings: Settings) -> Path:
    path = Path(settings.index).expanduser() if settings.index else settings.home_folder
    return path / "index.db" if path.is_dir() or not settings.index else path


def open_store(settings: Settings) -> Store:
    if settings.redis:
        from skimtag_streams.search.redis_store import RedisStore

        return RedisStore(settings.redis)
    from skimtag_streams.search.sqlite_store import SqliteStore

    return SqliteStore(settings.home_folder)


def open_backend(settings: Settings, *, read_only: bool) -> Backend:
    backend = _backend(settings, read_only)
    if settings.search_price is not None:
        backend.price_usd = settings.search_price
    if settings.search_rate is not None:
        backend.rate = Rate(settings.search_rate, 60) if settings.search_rate else None
    backend.concurrency = settings.search_concurrency or backend.concurrency
    return backend


def _backend(settings: Settings, read_only: bool) -> Backend:
    if settings.search == "local":
        from skimtag_streams.search.local import LocalBackend

        if read_only and not index_path(settings).exists():
            raise UsageError(f"there is no index at {index_path(settings)}: fill one with `skimtag index add`")
        return LocalBackend(index_path(settings), read_only=read_only)

    from skimtag_streams.search import opensearch, serpapi, wikipedia

    timeout = settings.search_deadline
    if settings.search == "wikipedia":
        if not settings.contact or not settings.contact.isprintable():
            raise UsageError("Wikipedia asks who is calling: give your email address or page with --contact")
        return wikipedia.WikipediaBackend(settings.search_url or wikipedia.ADDRESS, timeout, settings.contact)
    if settings.search == "serpapi":
        if not settings.serpapi_key:
            raise UsageError("SerpApi needs a key: set SKIMTAG_SERPAPI_KEY")
        return serpapi.SerpApiBackend(settings.search_url or serpapi.ADDRESS, timeout, settings.serpapi_key)
    if not settings.search_url:
        raise UsageError("give OpenSearch's address with --search-url")
    return opensearch.OpenSearchBackend(settings.search_url, timeout, settings.index or "skimtag", read_only=read_only)
