"""`topicboost test`."""

import json as json_format

from topicboost import load, progress
from topicboost.cli.console import say, show, table, working
from topicboost.cli.options import Data, ModelEncoder, ModelPath, ReadingOptions, Threads, batches
from topicboost.evaluation.metrics import Evaluation
from topicboost.evaluation.tester import Tester, describe_overlap, probabilities_and_keys
from topicboost.text.documents import as_documents

_LISTED_LABELS = 10


def test(
    model: ModelPath,
    data: Data,
    /,
    *,
    json: bool = False,
    pretrained: ModelEncoder = None,
    threads: Threads = None,
    reading: ReadingOptions = ReadingOptions(),
) -> None:
    """Score a model on labelled documents, leaving out any that it was trained on.

    Parameters
    ----------
    data
        A table, a folder with a subfolder for each label, or - for standard input.
    json
        Print the scores as JSON.
    """
    loaded = load(model, pretrained)
    tester, n_unlabelled = Tester(loaded.labels, loaded.seen), 0
    source = reading.open_for(loaded, data, "required")
    with working(threads), progress.step("Testing") as advance:
        for batch in batches(source):
            probabilities, keys = probabilities_and_keys(loaded, as_documents(batch.fields))
            tester.add(probabilities, batch.label_rows, keys)
            n_unlabelled += batch.label_rows.count(None)
            advance(len(batch))
    evaluation = tester.result()
    if n_unlabelled:
        say(f"Rows with no label, left out of the scores: {n_unlabelled:,}.")
    if unknown := evaluation.names[len(loaded.labels.names) :]:
        listed = ", ".join(map(str, unknown[:_LISTED_LABELS]))
        say(f"Labels that the model lacks, and so always gets wrong: {listed}.")
    if json:
        print(json_format.dumps(evaluation.to_json(), indent=2))
    else:
        _show(evaluation)
    say(*describe_overlap(evaluation))


def _show(evaluation: Evaluation) -> None:
    by_label = [
        (label, f"{precision:.3f}", f"{recall:.3f}", f"{f1:.3f}", f"{support:,}")
        for label, (precision, recall, f1, support) in evaluation.by_label().items()
    ]
    by_threshold = [
        (f"{threshold:.2f}", f"{documents:,}", f"{share:.1%}", f"{accuracy:.1%}" if documents else "")
        for threshold, documents, share, accuracy in evaluation.coverage()
    ]
    low, high = evaluation.interval
    documents, interval = "documents", f" (95% interval {low:.4f} to {high:.4f})"
    if evaluation.on_training_data:
        documents, interval = "training documents", ""
    show(
        table(("label", "precision", "recall", "F1", "support"), by_label),
        "",
        table(("threshold", "documents", "share", "accuracy"), by_threshold),
        "",
        f"{evaluation.documents:,} {documents}: accuracy {evaluation.accuracy:.4f}{interval}, "
        f"macro-F1 {evaluation.macro_f1:.4f}, micro-F1 {evaluation.micro_f1:.4f}",
    )
