"""The commands and their flags. The flags of settings are made from `Settings`."""

import argparse
from typing import Any, Literal, get_args, get_origin

from skimtag_streams.settings import FIELDS, Settings, flag

FILES = "kind lang format encoding separator text_column title_column id_column"
LABELLED = "label_column label_separator"
LABELS = "label_model email_label_model threshold read_share"
TITLES = "title_model light strategy max_words exhaustive measure k max_queries taggers"
BUDGET = "budget_queries_per_day budget_queries_per_month budget_usd_per_day budget_usd_per_month redis"
SEARCH = (
    "search index search_url contact serpapi_key search_emails search_price search_rate search_concurrency "
    f"search_deadline cache_days cache_entries {BUDGET}"
)
BROKER = (
    "broker topic_prefix partitions replication broker_tls broker_ca broker_cert sasl_mechanism sasl_user sasl_password"
)
WEB = "host port token api_rate show_mail"
STREAM = "only fragment_timeout max_open_documents stall_seconds"
MAIL = (
    "service token mail_timeout headers_only label_header dkim_verified label_model threshold title_model light "
    "max_words"
)
FEEDS = "interval feed_deadline per_host allow_private_redirects atom lang"


class _Version(argparse.Action):
    def __call__(self, parser: argparse.ArgumentParser, *_: Any) -> None:
        from importlib.metadata import version

        print(f"skimtag {version('skimtag')}")
        parser.exit()


def choices_of(hint: Any) -> tuple[str, ...]:
    if get_origin(hint) is Literal:
        return get_args(hint)
    return next(filter(None, map(choices_of, get_args(hint))), ())


def _add_settings(parser: argparse.ArgumentParser, names: str, aliases: dict[str, str]) -> None:
    group, defaults = parser.add_argument_group("settings (also SKIMTAG_<NAME>, or skimtag.toml)"), Settings()
    for name in dict.fromkeys(f"{names} home log_format".split()):
        flags = [*filter(None, [aliases.get(name)]), flag(name)]
        about, default = FIELDS[name].__metadata__[-1], getattr(defaults, name)
        if isinstance(default, bool):
            group.add_argument(*flags, dest=name, action="store_true", default=None, help=about)
        else:
            choices = choices_of(FIELDS[name])
            about += "" if default is None else f" (default: {default})"
            group.add_argument(*flags, dest=name, choices=choices or None, metavar=None if choices else "X", help=about)


def build_parser() -> argparse.ArgumentParser:
    def command(
        parent: Any, name: str, run: str, about: str, names: str, files: str | None = None, **aliases: str
    ) -> Any:
        usage = "%(prog)s [options]" + {None: "", "*": " [FILE...]", "+": " FILE..."}[files]
        parser = parent.add_parser(
            name, help=about, description=about, allow_abbrev=False, usage=usage if files else None
        )
        parser.set_defaults(run=run)
        if files:
            parser.add_argument("files", nargs=files, metavar="FILE", help="a file, a folder, or - for standard input")
        _add_settings(parser, f"{FILES} {names}" if files else names, aliases)
        return parser

    def family(name: str, about: str) -> Any:
        return commands.add_parser(name, help=about, description=about).add_subparsers(required=True, metavar="WHAT")

    root = argparse.ArgumentParser(
        "skimtag", description="Labels and titles for French and English articles and emails."
    )
    root.add_argument("--version", action=_Version, nargs=0, help="print the version")
    commands = root.add_subparsers(required=True, metavar="COMMAND")
    stages = f"{LABELS} {TITLES} {SEARCH} {WEB} output"

    demo = command(commands, "demo", "serve:demo", "run the whole pipeline with no broker", f"only {stages}", "*")
    demo.add_argument("--serve", action="store_true", help="then stay up, with the live page and the API")
    command(commands, "label", "label:label", "label documents", f"{LABELS} output", "+", label_model="--model")
    title = command(
        commands, "title", "title:title", "title documents", f"{TITLES} {SEARCH} output", "+", title_model="--model"
    )
    title.add_argument("--explain", action="store_true", help="show each candidate's counts and factors")

    train = family("train", "learn from your own documents")
    labels = command(train, "labels", "label:train", "learn labels", f"{LABELLED} read_share", "+")
    labels.add_argument("--method", choices=["best", "stc"], default="best", help="stc is the paper's method")
    labels.add_argument("--price", type=float, default=0.0, help="with stc: the reward lost by reading a whole text")
    titles = command(train, "titles", "title:train", "learn a house style from titled documents", "light", "+")
    for one in labels, titles:
        one.add_argument("--out", required=True, metavar="DIR", help="folder for the model")
        one.add_argument("--seed", type=int, default=0)

    evaluate = family("evaluate", "score a model on documents that have labels or titles")
    names = f"{LABELLED} {LABELS} output"
    labels = command(evaluate, "labels", "evaluate:labels", "F1 and share read", names, "+", label_model="--model")
    names = f"{TITLES} {SEARCH} output"
    titles = command(
        evaluate, "titles", "evaluate:titles", "ROUGE-1 beside baselines", names, "+", title_model="--model"
    )
    for one in labels, titles:
        one.add_argument("--plot", metavar="FILE", help="also draw the scores, as .png, .svg or .pdf")

    command(
        family("index", "fill the search index"),
        "add",
        "search:index_add",
        "add documents",
        "index search search_url",
        "+",
    )
    command(commands, "spend", "search:spend", "show queries and dollars by day and back end", "redis output")

    command(commands, "worker", "serve:worker", "run the service", f"{BROKER} {STREAM} {stages}")
    command(commands, "send", "kafka:send", "put documents on the input topics", BROKER, "+")
    tail = command(commands, "tail", "kafka:tail", "print a topic's messages", f"{BROKER} atom output")
    tail.add_argument("topic", metavar="TOPIC", nargs="+", help="labels, titles, dead-letters...")
    tail.add_argument("--new", action="store_true", help="start at the end of the topic")
    tail.add_argument("--once", action="store_true", help="stop at the end of the topic")
    tail.add_argument("--count", type=int, metavar="N", help="stop after this many messages")
    tail.add_argument("--idle", type=float, metavar="SECONDS", help="stop after this long with no message")
    replay = command(commands, "replay", "kafka:replay", "send dead letters back", f"{BROKER} output")
    replay.add_argument("--reason", action="append", default=[], help="only these; may be repeated")
    replay.add_argument("--dry-run", action="store_true", help="list them, and send nothing")
    replay.add_argument("--again", action="store_true", help="also those already replayed")

    mail = family("mail", "give no-subject mail its subject")
    pipe = command(mail, "filter", "mail:pipe", "one mail from standard input to standard output", MAIL)
    pipe.add_argument("--undo", action="store_true", help="take out what skimtag put in")
    command(mail, "milter", "mail:milter", "serve Postfix", f"host milter_port {MAIL}", milter_port="--port")
    maildir = command(mail, "maildir", "mail:maildir", "list, set or undo subjects in a Maildir", f"{MAIL} output")
    maildir.add_argument("folder", metavar="MAILDIR")
    action = maildir.add_mutually_exclusive_group()
    action.add_argument("--apply", action="store_true", help="set the subjects; without it, only list them")
    action.add_argument("--undo", action="store_true", help="take out what skimtag put in")

    feeds = family("feeds", "label live news feeds")
    watch = command(feeds, "watch", "feeds:watch", "poll RSS, Atom and JSON feeds", f"{FEEDS} {BROKER} only {stages}")
    watch.add_argument("feeds", nargs="+", metavar="URL|OPML", help="addresses, or files that list them")
    watch.add_argument("--once", action="store_true", help="poll each feed once, then stop")
    command(feeds, "status", "feeds:status", "show how each feed last answered", "output")

    command(commands, "setup", "doctor:setup", "fetch the spaCy pipelines and the transformer", "light")
    names = f"label_model email_label_model title_model light {SEARCH} {BROKER} output"
    command(commands, "doctor", "doctor:doctor", "check models, broker, search and state", names)
    return root
