"""The parts of a mail that are worth showing: its subject and its body, without the other headers."""

import re

_HEADERS = re.compile(r"\s*(?:From \S.*\n)?(?:[\w-]{1,40} ?[:：].*\n(?:[ \t]+\S.*\n)*){2,}")
# As mail programs write them, in the languages that they are most often set to.
_SENDER = re.compile(r"^(?:from|von|de|da|van|от|发件人|差出人) ?[:：]", re.IGNORECASE | re.MULTILINE)
_SUBJECT = re.compile(
    r"^(?:subject|betreff|objet|asunto|assunto|oggetto|onderwerp|тема|主题|件名) ?[:：] *([^\r\n]*)",
    re.IGNORECASE | re.MULTILINE,
)


def body_start(text: str) -> int:
    """Where the body starts, after a mail's headers. It is 0 for other text, and for a mail with no body."""
    headers = _HEADERS.match(text)
    if headers is None or not _SENDER.search(headers.group()):
        return 0
    body = text[headers.end() :].lstrip()
    return len(text) - len(body) if body else 0


def subject_span(text: str) -> tuple[int, int]:
    """The start and end of a mail's subject, which are equal if it has none."""
    subject = _SUBJECT.search(text, 0, body_start(text))
    return subject.span(1) if subject else (0, 0)


def one_line(text: str) -> str:
    """The text on one line; of a mail, the subject and the body."""
    start, end = subject_span(text)
    parts = [text[start:end], text[body_start(text) :]]
    return " — ".join(" ".join(part.split()) for part in parts if part)
