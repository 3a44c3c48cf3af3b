"""The `topicboost` command. Each subcommand is a module, imported only when it is run."""

import gc
import os
import sys

from cyclopts import App, Parameter

from topicboost import __version__
from topicboost.errors import TopicBoostError

_COMMANDS = {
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


def build_app() -> App:
    app = App(
        name="topicboost",
        help="Sort documents into categories by their words and topics.",
        version=__version__,
        default_parameter=Parameter(negative=()),
        result_action="return_value",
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
    except KeyboardInterrupt:
        say("Interrupted.")
        return 130
    return 0


def main() -> None:
    # BLAS does little here, and starting its threads would take longer than a short prediction.
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    gc.set_threshold(100_000)  # Imports and rows make many objects and few cycles.
    status = run(sys.argv[1:])
    # Every output is closed by now. A normal exit would wait for kernels that an interrupt left running,
    # and spend a tenth of a second taking Numba apart.
    sys.stderr.flush()
    os._exit(status)
