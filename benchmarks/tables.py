"""Timing, Markdown tables and plots."""

import contextlib
import time
from collections.abc import Callable, Iterable, Iterator, Sequence
from pathlib import Path
from typing import Any

DOCS = Path(__file__).parents[1] / "docs"
SETTINGS = {"draw": False}


def markdown(header: Sequence[str], rows: Iterable[Sequence[object]]) -> str:
    lines = [header, ["---"] * len(header), *rows]
    return "\n".join("| " + " | ".join(map(str, line)) + " |" for line in lines)


def score(value: float) -> str:
    return f"{value:.3f}".removeprefix("0")


def timed(work: Callable[[], Any], budget: float = 1.0) -> tuple[Any, float]:
    """The result, and the least time of up to five runs; no run starts once `budget` seconds are spent."""
    seconds: list[float] = []
    while len(seconds) < 5 and sum(seconds) <= budget:
        started = time.perf_counter()
        result = work()
        seconds.append(time.perf_counter() - started)
    return result, min(seconds)


@contextlib.contextmanager
def plot(name: str, panels: int, columns: int | None = None) -> Iterator[list[Any]]:
    """Axes to draw on, saved as docs/images/NAME.png when the docs are being updated."""
    from matplotlib.figure import Figure

    columns = columns or panels
    rows = -(-panels // columns)
    figure = Figure(figsize=(max(9.0, 3.6 * columns), 3.4 * rows + 0.5), layout="constrained")
    axes = [figure.add_subplot(rows, columns, place + 1) for place in range(panels)]
    yield axes
    for panel in axes:
        panel.grid(alpha=0.25)
        panel.minorticks_off()
        if panel.get_yscale() == "log":
            panel.yaxis.set_major_formatter("{x:g}")
        panel.xaxis.set_major_formatter("{x:,g}")
        panel.spines[["top", "right"]].set_visible(False)
    figure.legend(*axes[0].get_legend_handles_labels(), loc="outside lower center", ncols=4, frameon=False)
    if SETTINGS["draw"]:
        figure.savefig(DOCS / "images" / f"{name}.png", dpi=90)
