"""The `skimtag` command. Exit 0: all done. 1: some records were refused, or a service failed. 2: wrong use."""

import logging
import os
import sys
from importlib import import_module

from skimtag import SkimtagError
from skimtag_streams import logs
from skimtag_streams.cli.arguments import build_parser
from skimtag_streams.errors import UsageError, exit_code
from skimtag_streams.settings import load_settings

log = logging.getLogger(__name__)


def main() -> int:
    # Our matrices are small, and idle BLAS threads spin.
    for variable in "OPENBLAS_NUM_THREADS", "OMP_NUM_THREADS":
        os.environ.setdefault(variable, "1")
    logs.configure("text")
    is_filter = sys.argv[1:3] == ["mail", "filter"]
    try:
        arguments = build_parser().parse_args()
        settings = load_settings(vars(arguments))
    except (UsageError, SystemExit) as error:
        if isinstance(error, UsageError):
            log.error("%s", error)
        elif not error.code:
            raise
        if is_filter and not sys.stdin.isatty():  # a typing mistake must not cost anyone their mail
            import_module("skimtag_streams.cli.mail").pass_unchanged()
            return 0
        return 2
    logs.configure(settings.log_format)
    # Each command is imported only when it is run: the mail filter has a third of a second.
    module, _, function = arguments.run.partition(":")
    try:
        return int(getattr(import_module(f"skimtag_streams.cli.{module}"), function)(arguments, settings))
    except SkimtagError as error:
        log.error("%s", error)
        return exit_code(error)
    except BrokenPipeError:
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        return 75 if is_filter else 0
    except OSError as error:
        log.error("%s", error)
        return 75 if is_filter else 1  # EX_TEMPFAIL has a mail system keep the mail and try again
    except KeyboardInterrupt:
        return 130
