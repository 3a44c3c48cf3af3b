"""`topicboost test`."""

import json as json_format

from topicboost import load, progress
from topicboost.cli.console import say, show, table, working
from topicboost.cli.options import Data, ModelPath, Reading, Threads, batches
from topicboost.evaluation.metrics import Evaluation
from topicboost.evaluation.tester import Tester
from topicboost.text.documents import as_documents


def test(
    model: ModelPath,
    data: Data,
    /,
    *,
    json: bool = False,
    threads: Threads = None,
    reading: Reading = Reading(),
) -> None:
    """Score a model on labelled documents.

    Parameters
    ----------
    data
        A table, a folder with a subfolder for each label, or - for standard input.
    json
        Print the scores as JSON.
    """
    loaded = load(model)
    tester, rows = Tester(loaded.labels), 0
    source = reading.open_for(loaded, data, "required")
    with working(threads), progress.step("Testing") as advance:
        for batch in batches(source):
            tester.add(
                loaded.predict_proba(as_documents(batch.fields)), [row or None for row in batch.labels or ()]
            )
            rows += len(batch)
            advance(len(batch))
    evaluation = tester.result()
    if rows > evaluation.documents:
        say(f"Rows with no label, left out of the scores: {rows - evaluation.documents:,}.")
    if unseen := evaluation.names[len(loaded.labels.names) :]:
        say(f"Labels that the model lacks, and so always gets wrong: {', '.join(map(str, unseen[:10]))}.")
    if json:
        print(json_format.dumps(evaluation.to_json(), indent=2))
    else:
        _show(evaluation)


def _show(evaluation: Evaluation) -> None:
    by_label = [
        (label, f"{precision:.3f}", f"{recall:.3f}", f"{f1:.3f}", f"{support:,}")
        for label, (precision, recall, f1, support) in evaluation.by_label().items()
    ]
    by_threshold = [
        (f"{threshold:.2f}", f"{documents:,}", f"{share:.1%}", f"{accuracy:.1%}" if documents else "")
        for threshold, documents, share, accuracy in evaluation.coverage()
    ]
    show(
        table(("label", "precision", "recall", "F1", "support"), by_label),
        "",
        table(("threshold", "documents", "share", "accuracy"), by_threshold),
        "",
        f"{evaluation.documents:,} documents: accuracy {evaluation.accuracy:.4f}, "
        f"macro-F1 {evaluation.macro_f1:.4f}, micro-F1 {evaluation.micro_f1:.4f}",
    )
