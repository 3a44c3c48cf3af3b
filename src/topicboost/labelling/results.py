"""What a `LabellingProject` gives back."""

from typing import NamedTuple

from topicboost.evaluation.estimate import Estimate

Piece = tuple[str, float]


class ListedRow(NamedTuple):
    """A row in a list, with its label as it stands.

    Attributes
    ----------
    row : int
        Its place among the rows of all files, from 0.
    text : str
        Its opening, on one line.
    labels : list of str
        Its categories. There is one, unless the project is multi-label.
    source : {"user", "file", "model", ""}
        Who gave them. It is empty for a row that has no label yet.
    confidence : float or None
        The model's confidence, if the label is the model's.

    Examples
    --------
    >>> ListedRow(7, "Where is my parcel?", ["delivery"], "model", 0.97).labels
    ['delivery']
    """

    row: int
    text: str
    labels: list[str]
    source: str
    confidence: float | None


class Question(NamedTuple):
    """A row to label.

    Attributes
    ----------
    row : int
        Its place among the rows of all files, from 0.
    random : bool
        Whether it was drawn at random for the estimate. If so, it comes with no suggestion.
    title, headers, body : list of (str, float)
        Its text in pieces, each with its weight for the likeliest label, from -1 to 1. Only mail has headers.
    cut_short : bool
        Whether the text is longer than these pieces.
    suggested : list of str
        The model's answer.
    likely : list of (str, float, list of str)
        The likeliest categories, each with its probability and the words that are evidence for it.
    similar : list of ListedRow
        Unlabelled rows that resemble it, which may take the same answer.
    copies : int
        How many rows have this very text. An answer labels them all.

    Examples
    --------
    >>> from topicboost import LabellingProject
    >>> with LabellingProject("examples/tickets.csv", "tickets.sqlite") as project:
    ...     question = project.next_question()
    >>> question.suggested == [question.likely[0][0]]
    True
    """

    row: int
    random: bool
    title: list[Piece]
    headers: list[Piece]
    body: list[Piece]
    cut_short: bool
    suggested: list[str]
    likely: list[tuple[str, float, list[str]]]
    similar: list[ListedRow]
    copies: int


class RowGroup(NamedTuple):
    """Rows on one topic, which may make a category.

    Attributes
    ----------
    name : str
        Its first words or phrases.
    words : list of str
        The words that set it apart.
    size : int
        About how many rows it holds.
    examples : list of ListedRow
        The most typical of them.

    Examples
    --------
    >>> RowGroup("parcel, courier", ["parcel", "courier", "late"], 40, []).size
    40
    """

    name: str
    words: list[str]
    size: int
    examples: list[ListedRow]


class Doubt(NamedTuple):
    """A label that a model disputes, when it is trained without that label.

    Attributes
    ----------
    row : int
    text : str
        The row's opening.
    labels, predicted : list of str
        The label as it stands, and the likelier one.
    confidence : float
        The model's confidence in `predicted`.

    Examples
    --------
    >>> Doubt(3, "Charged twice", ["delivery"], ["billing"], 0.9).predicted
    ['billing']
    """

    row: int
    text: str
    labels: list[str]
    predicted: list[str]
    confidence: float


class ProjectStatus(NamedTuple):
    """How far a project has come.

    Attributes
    ----------
    rows : int
        The rows of all files.
    by_user, from_files, skipped, unlabelled : int
        Of the rows that have text: those that the user labelled, those with a label in their file, those that
        were skipped, and all that have no label, skipped ones included.
    answers : int
        How many of the project's questions the user has answered.
    counts : dict
        The labelled rows of each category.
    estimate : Estimate or None
        The model's accuracy on the unlabelled rows. None until there are enough random checks.
    history : list of (int, float, float, float)
        The number of answers, with the estimate and its interval at that time.
    gain : float or None
        About how much accuracy the last 100 answers added. None until there have been as many.
    stopped_paying : bool
        Whether that gain is under one point, or the estimate is 98% or more.
    learning : bool
        Whether the model has yet to learn from the latest changes.

    Examples
    --------
    >>> from topicboost import LabellingProject
    >>> with LabellingProject("examples/tickets.csv", "tickets.sqlite") as project:
    ...     project.status().from_files
    120
    """

    rows: int
    by_user: int
    from_files: int
    skipped: int
    unlabelled: int
    answers: int
    counts: dict[str, int]
    estimate: Estimate | None
    history: list[tuple[int, float, float, float]]
    gain: float | None
    stopped_paying: bool
    learning: bool
