"""`topicboost report`."""

from pathlib import Path
from typing import Annotated

from cyclopts import Parameter

from topicboost import load, progress
from topicboost.cli.console import say, working
from topicboost.cli.options import (
    Data,
    ModelEncoder,
    ModelPath,
    Overwrite,
    ReadingOptions,
    Threads,
    batches,
    check_output,
)
from topicboost.errors import SettingError
from topicboost.report.breakdown import Breakdown, DateOrder, Period
from topicboost.report.page import write_page
from topicboost.report.survey import Survey
from topicboost.text.documents import as_documents


def report(
    model: ModelPath,
    data: Data,
    /,
    *,
    output: Annotated[Path, Parameter(name=["--output", "-o"])],
    by: str | None = None,
    period: Period | None = None,
    date_order: DateOrder | None = None,
    pretrained: ModelEncoder = None,
    overwrite: Overwrite = False,
    threads: Threads = None,
    reading: ReadingOptions = ReadingOptions(),
) -> None:
    """Write a self-contained HTML page about a model and some documents.

    Parameters
    ----------
    data
        A table, a folder, or - for standard input. Rows with a label are scored; the others are predicted.
    output
        The HTML file to write. It holds excerpts of the documents.
    by
        A column to break the labels down by: over time if it holds dates, and by value otherwise.
    period
        What to count the dates by. The default suits their span.
    date_order
        The order of day, month and year, if the dates themselves do not tell.
    """
    if by is None and (date_order or period):
        raise SettingError("--date-order and --period describe the dates in a column. Name it with --by.")
    check_output(output, [model, data], overwrite)
    loaded = load(model, pretrained)
    source = reading.open_for(loaded, data, "optional", extra=[] if by is None else [by])
    breakdown = None if by is None else Breakdown(_column_name(by, source.header), date_order, period)
    survey = Survey(loaded, breakdown)
    with working(threads), progress.step("Reading") as advance:
        for batch in batches(source):
            survey.add(as_documents(batch.fields), batch.label_rows, () if by is None else batch.extra[by])
            advance(len(batch))
        # Names only: the page is sent to others, who need not see the user's folders.
        data_name = "standard input" if data == "-" else Path(data).name
        write_page(survey, output, f"{model.stem} on {data_name}")
    if survey.unfamiliar.tally.changed:
        say(survey.unfamiliar.tally.describe())
    say(f"Wrote {output}.")


def _column_name(column: str, header: list[str]) -> str:
    """The name of a column that may have been given by its number."""
    by_number = {str(number): name for number, name in enumerate(header, 1)}
    return column if column in header else by_number.get(column, column)
