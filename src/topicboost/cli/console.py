"""What commands print. Data goes to standard output and messages to standard error."""

import contextlib
import re
import sys
from collections.abc import Iterable, Iterator, Sequence
from typing import Any

from topicboost import progress

_CONTROLS = re.compile("[\x00-\x08\x0b-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069\ud800-\udfff]")


def harmless(text: object) -> str:
    """Text from a file, without the control characters by which it could command a terminal."""
    return _CONTROLS.sub("\ufffd", str(text).replace("\r\n", "\n"))


def say(*lines: str) -> None:
    """Print messages to standard error. If nobody is listening there any more, the work goes on."""
    with contextlib.suppress(OSError):
        for line in lines:
            print(harmless(line), file=sys.stderr, flush=True)


def show(*things: Any) -> None:
    """Print to standard output. Strings are never read as markup."""
    from rich.console import Console

    console = Console(markup=False, highlight=False, emoji=False, width=None if sys.stdout.isatty() else 200)
    with console.capture() as captured:
        for thing in things:
            console.print(
                harmless(thing) if isinstance(thing, str) else thing, soft_wrap=isinstance(thing, str)
            )
    encoding = sys.stdout.encoding or "utf-8"
    sys.stdout.write(captured.get().encode(encoding, "replace").decode(encoding))


def table(header: Sequence[str], rows: Iterable[Sequence[object]], left: Sequence[int] = (0,)) -> Any:
    """A table for `show`. The columns `left` hold text and the others numbers."""
    from rich import box
    from rich.table import Table

    made = Table(box=box.SIMPLE_HEAD, show_edge=False, pad_edge=False)
    for place, name in enumerate(header):
        made.add_column(name, justify="left" if place in left else "right", overflow="fold")
    for row in rows:
        made.add_row(*map(harmless, row))
    return made


@contextlib.contextmanager
def working(n_threads: int | None = None, bars: bool = True) -> Iterator[None]:
    """Run a command's work: on this many threads, with progress bars, and saying so if it must compile."""
    from topicboost.parallel.compile import announced
    from topicboost.parallel.threads import threads

    notice = "Compiling for this computer. That takes a few seconds, and the result is kept for later runs."
    with threads(n_threads), progress.shown(bars and sys.stderr.isatty()), announced(lambda: say(notice)):
        yield
