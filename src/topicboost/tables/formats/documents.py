"""Files that are one document each: PDF, DOCX, HTML, e-mail and plain text."""

import io
import re
import zipfile
from typing import Any, NamedTuple

from topicboost import limits
from topicboost.tables.decoding import detect

SUFFIXES = (".pdf", ".docx", ".html", ".htm", ".xhtml", ".eml", ".mht", ".mhtml")
_HTML = re.compile(rb"(\xef\xbb\xbf)?\s*(<\?xml[^>]*>\s*)?<(!doctype html|html)\b", re.IGNORECASE)
_MAIL_HEADERS = re.compile(rb"(From .*\n)?([\w-]+:.*\n([ \t].*\n)*){3,}\r?\n")
_MAIL_MARKS = (re.compile(rb"(?im)^from:"), re.compile(rb"(?im)^(mime-version|message-id|content-type):"))
_INLINE_TAGS = {"a", "abbr", "b", "code", "em", "font", "i", "mark", "s", "span", "strong", "sub", "sup", "u"}


class Extract(NamedTuple):
    """The text of a file."""

    title: str
    text: str
    form: str  # the format, or the encoding of plain text


class UnreadableError(Exception):
    """A file that gives no text. The message says why, after "Files left out because they"."""


def kind_of(start: bytes, suffix: str) -> str | None:
    """The format of a document that begins with `start`, or None for any other file."""
    if start.startswith(b"%PDF-"):
        return "PDF"
    if start.startswith(b"PK\x03\x04"):
        return "DOCX" if suffix == ".docx" or b"word/document.xml" in start else None
    headers = _MAIL_HEADERS.match(start[:100_000])
    if suffix in (".eml", ".mht", ".mhtml") or (
        headers and all(mark.search(headers[0]) for mark in _MAIL_MARKS)
    ):
        return "e-mail"
    return "HTML" if suffix in (".html", ".htm", ".xhtml") or _HTML.match(start) else None


def extract(data: bytes, kind: str | None, encoding: str | None) -> Extract:
    """The title and text of a file whose format is `kind`."""
    if kind in ("PDF", "DOCX", "e-mail"):
        try:
            title, text = {"PDF": _pdf, "DOCX": _docx, "e-mail": _mail}[kind](data)
        except (UnreadableError, MemoryError, ImportError):
            raise
        except Exception as error:  # Each library fails on damaged files in many ways of its own.
            raise UnreadableError("are damaged or encrypted") from error
        return Extract(title.strip(), text.strip(), kind)
    found = detect(data)
    if found is None or data.startswith(b"{\\rtf"):
        raise UnreadableError("are not text, PDF, DOCX, HTML or e-mail")
    text = data.decode(encoding or found, "replace").removeprefix("\ufeff")
    return Extract(*_html(text), kind) if kind else Extract("", text, encoding or found)


def _pdf(data: bytes) -> tuple[str, str]:
    import pypdfium2

    pages, length = [], 0
    with pypdfium2.PdfDocument(data) as pdf:
        title = pdf.get_metadata_value("Title")
        for page in pdf:
            pages.append(page.get_textpage().get_text_bounded())
            page.close()
            if (length := length + len(pages[-1])) > limits.DOCUMENT_CHARACTERS:
                raise UnreadableError(f"are over the limit of {limits.DOCUMENT_CHARACTERS:,} characters")
    if not any(map(str.strip, pages)):
        raise UnreadableError("are PDFs with no text, such as scans, which need OCR first")
    # PDFium marks the hyphen of a word that is broken over two lines.
    return title, re.sub("[\x02\ufffe]", "", "\n\n".join(pages)).replace("\r\n", "\n")


def _docx(data: bytes) -> tuple[str, str]:
    import docx
    from docx.oxml.ns import qn

    parts = zipfile.ZipFile(io.BytesIO(data)).infolist()
    markup = sum(part.file_size for part in parts if part.filename.endswith((".xml", ".rels")))
    if markup > limits.DOCUMENT_BYTES / 4 or sum(part.file_size for part in parts) > limits.DOCUMENT_BYTES:
        raise UnreadableError(f"unpack to over {limits.DOCUMENT_BYTES:,} bytes, or a quarter of that in XML")
    document = docx.Document(io.BytesIO(data))
    # Going through the XML takes in tables, text boxes and tracked insertions, which `paragraphs` skips.
    elements = document.element.body.iter(qn("w:p"), qn("w:r"))
    text = "".join("\n" if element.tag == qn("w:p") else element.text for element in elements)
    # python-docx gives this title to a file that has no properties.
    return document.core_properties.title.replace("Word Document", ""), text


def _mail(data: bytes) -> tuple[str, str]:
    import email
    import email.policy

    message = email.message_from_bytes(data, policy=email.policy.default)
    body: Any = message.get_body(("plain", "html"))
    if body is None:
        return str(message["subject"] or ""), ""
    try:
        text = body.get_payload(decode=True).decode(body.get_content_charset() or "utf-8", "replace")
    except LookupError:
        raise UnreadableError("are mail in an unknown character set") from None
    return str(message["subject"] or ""), _html(text)[1] if body.get_content_subtype() == "html" else text


def _html(markup: str) -> tuple[str, str]:
    from lxml import etree

    parser = etree.HTMLParser(encoding="utf-8", remove_comments=True, huge_tree=True)
    page = etree.fromstring(markup.encode(errors="replace") or b" ", parser)
    if page is None:
        return "", ""
    title = " ".join(page.findtext(".//title", "").split())
    etree.strip_elements(page, "title", "script", "style", "template", "noscript", "nav", with_tail=False)
    for element in page.iter(etree.Element):
        edge = "" if element.tag in _INLINE_TAGS else "\n"
        element.text = edge + re.sub(r"\s+", " ", element.text or "")
        element.tail = edge + re.sub(r"\s+", " ", element.tail or "")
    return title, re.sub(r" *\n\s*", "\n", "".join(page.itertext())).strip()
