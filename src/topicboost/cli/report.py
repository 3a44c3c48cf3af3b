"""`topicboost report`."""

from pathlib import Path
from typing import Annotated

from cyclopts import Parameter

from topicboost import load, progress
from topicboost.cli.console import say, working
from topicboost.cli.options import Data, ModelPath, Reading, Threads, batches
from topicboost.report.page import write_page
from topicboost.report.survey import Survey
from topicboost.tables import check_output
from topicboost.text.documents import as_documents


def report(
    model: ModelPath,
    data: Data,
    /,
    *,
    output: Annotated[Path, Parameter(name=["--output", "-o"])],
    threads: Threads = None,
    reading: Reading = Reading(),
) -> None:
    """Write a self-contained HTML page about a model and some documents.

    Parameters
    ----------
    data
        A table, a folder, or - for standard input. Rows with a label are scored; the others are predicted.
    output
        The HTML file to write. It holds excerpts of the documents.
    """
    check_output(output, [model, data])
    survey = Survey(load(model))
    source = reading.open_for(survey.model, data, "optional")
    with working(threads), progress.step("Reading") as advance:
        for batch in batches(source):
            labels = [row or None for row in batch.labels or [()] * len(batch)]
            survey.add(as_documents(batch.fields), labels)
            advance(len(batch))
        # Names only: the page is sent to others, who need not see the user's folders.
        write_page(survey, output, f"{model.stem} on {'standard input' if data == '-' else Path(data).name}")
    say(f"Wrote {output}.")
