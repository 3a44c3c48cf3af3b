"""The stated limits, each well above real use. Input past one is refused at once."""

from topicboost.errors import LimitError

DOCUMENT_CHARACTERS = 20_000_000
DOCUMENT_BYTES = 200_000_000  # of one PDF, DOCX, HTML, e-mail or text file
JSON_BYTES = 500_000_000  # unpacked, of a JSON file or a mailbox, which are held in memory
WORKBOOK_BYTES = 2_000_000_000  # unpacked
PACKING_RATIO = 10_000  # of a Parquet file that unpacks to more than JSON_BYTES
SHEET_CELLS = 50_000_000
COLUMNS = 5_500  # room for a 0/1 column for each label
NESTING = 64
LABELS = 5_000
TOPICS = 2_000
SUGGESTIONS = 2_000
MODEL_BYTES = 2_000_000_000


def check_limit(found: int, limit: int, what: str, advice: str = "") -> None:
    """Refuse `found` if it is over `limit`; `what` is a plural noun, such as "labels"."""
    if found > limit:
        raise LimitError(f"{found:,} {what} is over the limit of {limit:,}. {advice}".strip())


def check_columns(columns: int, name: str) -> None:
    """Refuse a table, called `name`, that is too wide."""
    check_limit(columns, COLUMNS, f"columns in {name}", "Keep only those that are needed.")


def check_document(characters: int) -> None:
    """Refuse a document that is too long."""
    check_limit(characters, DOCUMENT_CHARACTERS, "characters in one document", "Split it into shorter ones.")


def check_labels(labels: int) -> None:
    """Refuse too many different labels."""
    check_limit(labels, LABELS, "different labels", "Are they ids or free text, and not categories?")
