"""The `topicboost` command. Each subcommand is a module, imported only when it is run."""

import contextlib
import gc
import io
import os
import signal
import sys

from cyclopts import App, Parameter

from topicboost import __version__
from topicboost.errors import TopicBoostError

_COMMANDS = {
    "label": "Label documents in the browser, with a model that learns as you go.",
    "train": "Learn from labelled documents and save a model.",
    "predict": "Label documents.",
    "test": "Score a model on labelled documents.",
    "explain": "Show the words and topics behind one prediction.",
    "topics": "List the topics of a model, or find those of any documents.",
    "report": "Write a self-contained HTML page about a model and some documents.",
    "suggest": "Choose the documents most worth labelling next.",
    "audit": "Find the labels that are probably wrong.",
    "serve": "Answer predictions over HTTP.",
}
_STOP_SIGNALS = [getattr(signal, name) for name in ("SIGTERM", "SIGHUP") if hasattr(signal, name)]


class _Stopped(KeyboardInterrupt):
    """A signal to stop. It unwinds the work as Ctrl-C does, so that no half-written file is left."""

    def __init__(self, number: int) -> None:
        self.number = number


def build_app() -> App:
    """The command with all of its subcommands."""
    app = App(
        name="topicboost",
        help="Sort documents into categories by their words and topics.",
        version=__version__,
        default_parameter=Parameter(negative=()),
        result_action="return_value",
        suppress_keyboard_interrupt=False,
    )
    for order, (name, summary) in enumerate(_COMMANDS.items()):
        app.command(f"topicboost.cli.{name}:{name}", name=name, help=summary, sort_key=order)
    return app


def run(arguments: list[str]) -> int:
    """Run one command, and return its exit status."""
    from topicboost.cli.console import say

    try:
        build_app()(arguments)
        sys.stdout.flush()
    except TopicBoostError as error:
        say(f"Error: {error}")
        return 1
    except MemoryError:
        say("Error: out of memory. Try fewer --threads or --topics, or a --cluster.")
        return 1
    except BrokenPipeError:  # The reader has all that it wants, as `head` does.
        return 141
    except OSError as error:  # such as a full disk behind standard output
        say(f"Error: {error}")
        return 1
    except KeyboardInterrupt as interrupt:
        say("Interrupted.")
        return 128 + getattr(interrupt, "number", signal.SIGINT)
    return 0


def main() -> None:
    """Run the command that the process was given, and exit."""
    # BLAS does little here, and starting its threads would take longer than a short prediction.
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    gc.set_threshold(500_000)  # Imports and rows make many objects and few cycles.
    _prepare_streams()
    for number in _STOP_SIGNALS:
        if signal.getsignal(number) is signal.SIG_DFL:  # Under nohup, SIGHUP stays ignored.
            signal.signal(number, _stop)
    status = run(sys.argv[1:])
    # Every output is closed by now. A normal exit would wait for kernels that an interrupt left running,
    # and spend a tenth of a second taking Numba apart.
    with contextlib.suppress(OSError):
        sys.stderr.flush()
    os._exit(status)


def _prepare_streams() -> None:
    for name in ("stdin", "stdout", "stderr"):
        # The stream is closed. Left so, its number would go to the next file opened, and messages into that.
        if getattr(sys, name) is None:
            setattr(sys, name, open(os.devnull, "r" if name == "stdin" else "w", encoding="utf-8"))  # noqa: PTH123, SIM115
    if isinstance(sys.stdout, io.TextIOWrapper) and not sys.stdout.isatty():
        sys.stdout.reconfigure(encoding="utf-8", errors="backslashreplace")


def _stop(number: int, _frame: object) -> None:
    for other in _STOP_SIGNALS:  # A second signal must not cut the cleaning up short.
        signal.signal(other, signal.SIG_IGN)
    raise _Stopped(number)
