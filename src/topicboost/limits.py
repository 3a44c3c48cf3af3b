"""The stated limits, each well above real use. Input past one is refused at once."""

from topicboost.errors import LimitError

DOCUMENT_CHARACTERS = 20_000_000
LABELS = 5_000
TOPICS = 2_000
SUGGESTIONS = 2_000
MODEL_BYTES = 2_000_000_000


def check_limit(found: int, limit: int, what: str, advice: str = "") -> None:
    """Refuse `found` if it is over `limit`; `what` is a plural noun, such as "labels"."""
    if found > limit:
        raise LimitError(f"{found:,} {what} is over the limit of {limit:,}. {advice}".strip())


def check_document(characters: int) -> None:
    check_limit(characters, DOCUMENT_CHARACTERS, "characters in one document", "Split it into shorter ones.")


def check_labels(labels: int) -> None:
    check_limit(labels, LABELS, "different labels", "Are they ids or free text, and not categories?")
