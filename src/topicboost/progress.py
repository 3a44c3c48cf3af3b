"""Long steps say how far they are; whoever runs them chooses how that is shown."""

import contextlib
from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager
from contextvars import ContextVar

Advance = Callable[[float], None]
Display = Callable[[str, float | None], AbstractContextManager[Advance]]


def _silent(description: str, total: float | None) -> AbstractContextManager[Advance]:
    return contextlib.nullcontext(lambda amount: None)


_display: ContextVar[Display] = ContextVar("display", default=_silent)


def step(description: str, total: float | None = None) -> AbstractContextManager[Advance]:
    """Announce a step: `with step("Sampling", 200) as advance: ...; advance(1)`."""
    return _display.get()(description, total)


@contextlib.contextmanager
def shown(wanted: bool = True) -> Iterator[None]:
    """Draw a bar on standard error for each step inside the block."""
    if not wanted or _display.get() is not _silent:
        yield
        return
    from rich import progress as bars
    from rich.console import Console

    console = Console(stderr=True)
    columns = (
        bars.TextColumn("{task.description}", markup=False),
        bars.BarColumn(),
        bars.TimeElapsedColumn(),
    )
    live = bars.Progress(
        *columns, console=console, transient=True, redirect_stdout=False, disable=not console.is_terminal
    )

    @contextlib.contextmanager
    def bar(description: str, total: float | None) -> Iterator[Advance]:
        task = live.add_task(description, total=total)
        try:
            yield lambda amount: live.advance(task, amount)
        finally:
            live.remove_task(task)

    token = _display.set(bar)
    try:
        with live:
            yield
    finally:
        _display.reset(token)
