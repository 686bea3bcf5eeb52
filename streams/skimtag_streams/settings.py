"""Every setting, once. Each comes from a flag, a `SKIMTAG_*` variable or `skimtag.toml`, in that order."""

import difflib
import os
import tomllib
from collections.abc import Mapping
from pathlib import Path
from typing import Annotated, Any, Literal

import msgspec
from msgspec import Meta
from platformdirs import user_data_path

from skimtag_streams.errors import UsageError

Kind = Literal["article", "email"]
Format = Literal["jsonl", "json", "csv", "text", "lines", "html", "feed", "eml", "mbox", "fasttext"]
Count = Annotated[int, Meta(ge=1)]
Positive = Annotated[float, Meta(gt=0)]
Fraction = Annotated[float, Meta(ge=0, le=1)]
Allowance = Annotated[int, Meta(ge=0)]
Port = Annotated[int, Meta(ge=0, le=65535)]
Dollars = Annotated[float, Meta(ge=0, le=1e9)]


class Settings(msgspec.Struct, frozen=True, kw_only=True):
    home: Annotated[str | None, "folder for the index, the cache, the budget and feed state"] = None
    log_format: Annotated[Literal["text", "json"], "form of the lines on standard error"] = "text"
    output: Annotated[Literal["table", "jsonl", "csv"] | None, "default: a table on a terminal, else JSON Lines"] = None

    kind: Annotated[Kind | None, "kind of the records that do not state theirs"] = None
    lang: Annotated[str | None, "language of the records that do not state theirs; default: detected"] = None

    format: Annotated[Format | None, "format of the files; default: from their names and content"] = None
    encoding: Annotated[str | None, "encoding of the files; default: UTF-8, UTF-16 or Windows-1252"] = None
    separator: Annotated[str | None, "a table's separator; default: detected"] = None
    label_separator: Annotated[str | None, "what parts several labels in a cell, or `none`"] = None
    text_column: Annotated[str | None, "name of the column or field with the text"] = None
    title_column: Annotated[str | None, "name of the column or field with the title"] = None
    id_column: Annotated[str | None, "name of the column or field with the id"] = None
    label_column: Annotated[str | None, "name of the column or field with the labels"] = None

    label_model: Annotated[str | None, "folder from `train labels`; default: the starter model"] = None
    email_label_model: Annotated[str | None, "another label model, for emails only"] = None
    threshold: Annotated[Fraction | None, "give no label whose confidence is lower"] = None
    read_share: Annotated[Annotated[float, Meta(gt=0, le=1)] | None, "share of the text to read, on average"] = None

    title_model: Annotated[str | None, "folder from `train titles`; default: the starter model"] = None
    light: Annotated[bool, "do without the transformer: faster and smaller, with worse titles"] = False
    strategy: Annotated[Literal["best", "catit"], "the learnt ranker, or the paper's noun and adjective"] = "best"
    max_words: Annotated[Annotated[int, Meta(ge=2)] | None, "shorter titles than 12 words (8 for emails)"] = None
    exhaustive: Annotated[bool, "with catit: ask every query that the paper asks"] = False
    measure: Annotated[Literal["dice", "mi", "mi3", "count"], "with catit: the association measure"] = "dice"
    k: Annotated[Annotated[float, Meta(ge=0)] | None, "least association that confirms a title"] = None
    max_queries: Annotated[Allowance, "cap on the queries for one title"] = 60
    taggers: Annotated[Count, "tagging processes, each of about 600 MB with `--light`, else 800"] = 1

    search: Annotated[Literal["local", "wikipedia", "serpapi", "opensearch"], "the search back end"] = "local"
    index: Annotated[str | None, "the local index's file, or the OpenSearch index's name"] = None
    search_url: Annotated[str | None, "address of OpenSearch, or of a proxy for the other services"] = None
    contact: Annotated[str | None, "your email address or page, which Wikipedia requires"] = None
    serpapi_key: Annotated[str | None, "your SerpApi key"] = None
    search_emails: Annotated[bool, "let words from emails go to a back end other than the local index"] = False
    search_price: Annotated[Dollars | None, "dollars a query; default: 0.025 for SerpApi, else 0"] = None
    search_rate: Annotated[Allowance | None, "requests a minute, 0 for no limit; default: the service's"] = None
    search_concurrency: Annotated[Count | None, "requests at once from one worker; default: the service's"] = None
    search_deadline: Annotated[Positive, "seconds that a title may wait for search"] = 10.0
    budget_queries_per_day: Annotated[Allowance | None, "most queries in a UTC day"] = None
    budget_queries_per_month: Annotated[Allowance | None, "most queries in a UTC month"] = None
    budget_usd_per_day: Annotated[Dollars, "most dollars in a UTC day"] = 5.0
    budget_usd_per_month: Annotated[Dollars, "most dollars in a UTC month"] = 25.0
    cache_days: Annotated[Positive, "life of a cached answer; at most 1 for an index that skimtag fills"] = 30.0
    cache_entries: Annotated[Allowance, "most answers cached"] = 500_000
    redis: Annotated[str | None, "redis:// address, to share cache, budget and rate across hosts"] = None

    broker: Annotated[str | None, "Kafka's HOST:PORT, or several with commas"] = None
    topic_prefix: Annotated[str, "start of every topic's and consumer group's name"] = "skimtag."
    partitions: Annotated[Count, "partitions of a topic that has to be created"] = 6
    replication: Annotated[Count | None, "replicas of a topic that has to be created; default: the broker's"] = None
    broker_tls: Annotated[bool, "connect with TLS; implied by a CA or a certificate"] = False
    broker_ca: Annotated[str | None, "PEM file of the authority that signed the broker's certificate"] = None
    broker_cert: Annotated[str | None, "PEM file of the client's certificate and key"] = None
    sasl_mechanism: Annotated[Literal["PLAIN", "SCRAM-SHA-256", "SCRAM-SHA-512"], "used if there is a user"] = "PLAIN"
    sasl_user: Annotated[str | None, "user name on the broker"] = None
    sasl_password: Annotated[str | None, "password on the broker"] = None

    only: Annotated[Literal["labels", "titles"] | None, "run one stage alone"] = None
    fragment_timeout: Annotated[Positive, "seconds of silence that end a document sent in pieces"] = 60.0
    max_open_documents: Annotated[Count, "most documents in pieces that a stage keeps open"] = 1000
    stall_seconds: Annotated[Positive, "/healthz fails after this long with work but no progress"] = 60.0

    host: Annotated[str, "address to listen on"] = "127.0.0.1"
    port: Annotated[Port, "port to listen on; PORT is read too"] = 6066
    token: Annotated[str | None, "bearer token for the API; needed to use it off loopback"] = None
    api_rate: Annotated[Allowance, "API requests a second, 0 for no limit"] = 200
    show_mail: Annotated[bool, "show the ids and titles of emails on the live page"] = False

    service: Annotated[str | None, "address of a running skimtag to ask, rather than load models"] = None
    mail_timeout: Annotated[Positive, "seconds after which a mail goes on unchanged"] = 20.0
    headers_only: Annotated[bool, "leave Subject alone, and put the title in X-Skimtag-Title"] = False
    label_header: Annotated[bool, "add X-Skimtag-Label, also to mail that has a subject"] = False
    dkim_verified: Annotated[bool, "DKIM was checked earlier, so a signed blank Subject may be set"] = False
    milter_port: Annotated[Port, "port for Postfix's milter connections"] = 8894

    interval: Annotated[Positive, "seconds between two polls of a feed"] = 300.0
    feed_deadline: Annotated[Positive, "seconds that one feed may take to answer"] = 20.0
    per_host: Annotated[Count, "requests at once to one host"] = 2
    allow_private_redirects: Annotated[bool, "follow redirects to private addresses, and from HTTPS to HTTP"] = False
    atom: Annotated[str | None, "folder for an Atom feed per label"] = None

    @property
    def home_folder(self) -> Path:
        return Path(self.home).expanduser() if self.home else user_data_path("skimtag")


FIELDS: dict[str, Any] = Settings.__annotations__


def flag(name: str) -> str:
    return "--" + name.replace("_", "-")


def load_settings(flags: Mapping[str, Any], environment: Mapping[str, str] = os.environ) -> Settings:
    found = {name: (value, f"{name} in skimtag.toml") for name, value in _from_file(environment).items()}
    if environment.get("PORT"):
        found["port"] = environment["PORT"], "PORT"
    for name in FIELDS:
        variable = f"SKIMTAG_{name.upper()}"
        if flags.get(name) is not None:
            found[name] = flags[name], flag(name)
        elif environment.get(variable):
            found[name] = environment[variable], variable
    values = {}
    for name, (value, origin) in found.items():
        try:
            values[name] = msgspec.convert(value, FIELDS[name], strict=False)
        except msgspec.ValidationError as error:
            raise UsageError(f"{origin}: {error}") from error
    return Settings(**values)


def _from_file(environment: Mapping[str, str]) -> dict[str, Any]:
    named = environment.get("SKIMTAG_CONFIG")
    path = Path(named or "skimtag.toml")
    if not named and not os.path.isfile(path):  # noqa: PTH113 - unlike Path, quiet in a folder that cannot be read
        return {}
    try:
        table = tomllib.loads(path.read_text(encoding="utf-8-sig"))
    except (OSError, ValueError) as error:
        raise UsageError(f"cannot read {path}: {error}") from error
    values = {name.replace("-", "_"): value for name, value in table.items()}
    for name in values.keys() - FIELDS.keys():
        nearest = difflib.get_close_matches(name, FIELDS, n=1)
        raise UsageError(f"{path}: there is no setting {name!r}" + "".join(f"; try {one!r}" for one in nearest))
    return values
