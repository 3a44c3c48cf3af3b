import base64
import io

import docx
import pytest

from topicboost.tables import read

PAGE = "<html><title>Late  parcel</title><style>p {}</style><p>It <b>never</b>\ncame.<p>Café &amp; co"


def pdf(content):
    """The smallest PDF that readers accept: they rebuild its missing index."""
    objects = [
        "<</Type/Catalog/Pages 2 0 R>>",
        "<</Type/Pages/Kids[3 0 R]/Count 1>>",
        "<</Type/Page/Parent 2 0 R/MediaBox[0 0 300 99]/Contents 4 0 R/Resources<</Font<</F 5 0 R>>>>>>",
        f"<</Length {len(content)}>>stream\n{content}\nendstream",
        "<</Type/Font/Subtype/Type1/BaseFont/Helvetica>>",
        "<</Title(Late parcel)>>",
    ]
    body = "".join(f"{number} 0 obj\n{item}\nendobj\n" for number, item in enumerate(objects, 1))
    return f"%PDF-1.4\n{body}trailer<</Root 1 0 R/Info 6 0 R>>".encode()


def word():
    document, saved = docx.Document(), io.BytesIO()
    document.core_properties.title = "Late parcel"
    document.add_paragraph("It never came.")
    document.add_table(1, 1).cell(0, 0).text = "Café & co"
    document.save(saved)
    return saved.getvalue()


def mail(body, kind="plain"):
    headers = "From: a@example.org\nSubject: =?utf-8?q?Late_parcel?=\nMIME-Version: 1.0\n"
    headers += f"Content-Type: text/{kind}; charset=iso-8859-1\nContent-Transfer-Encoding: base64\n\n"
    return headers.encode() + base64.encodebytes(body.encode("latin-1"))


FILES = {
    "a.pdf": pdf("BT /F 9 Tf 9 50 Td (It never came.) Tj 0 -20 Td (Caf\\351 & co) Tj ET").replace(
        b"/Helvetica", b"/Helvetica/Encoding/WinAnsiEncoding"
    ),
    "b.docx": word(),
    "c.html": PAGE.encode(),
    "d.eml": mail("It never came.\nCafé & co"),
    "e.eml": mail(PAGE, "html"),
    "mail with no extension": mail("It never came.\nCafé & co"),
}


@pytest.mark.parametrize("name", FILES)
def test_a_document_alone(save, name):
    assert read(save(FILES[name], name)).texts == {
        "title": ["Late parcel"],
        "text": ["It never came.\nCafé & co"],
    }


def test_a_mailbox(save):
    box = b"".join(b"From a@example.org Mon Mar  3 10:00:00 2025\n" + mail(body) for body in ("one", "two"))
    assert read(save(box, "all.mbox")).texts["text"] == ["one", "two"]


def test_documents_in_folders(tmp_path, save):
    for name, content in FILES.items():
        save(content, f"late/{name}")
    save("Just text", "other/a.txt")
    save(pdf("0 0 9 9 re f"), "other/scan.pdf")
    save(FILES["a.pdf"][:40], "other/cut.pdf")
    data = read(tmp_path)
    assert data.texts["title"] == ["Late parcel"] * len(FILES) + [""]
    assert data.labels == ["late"] * len(FILES) + ["other"]
    notes = " ".join(data.notes)
    assert "need OCR first: 1 (other/scan.pdf)" in notes
    assert "damaged or encrypted: 1 (other/cut.pdf)" in notes


def test_each_real_folder_is_read_once(tmp_path, save):
    for folder in ("root/a", "root/b", "outside"):
        save(f"words in {folder}", f"{folder}/1.txt")
    for link, target in [
        ("a/to_b", "root/b"),
        ("b/to_a", "root/a"),
        ("a/up", "."),
        ("c", "outside"),
        ("d", "outside"),
    ]:
        (tmp_path / "root" / link).symlink_to(tmp_path / target)
    data = read(tmp_path / "root")
    assert data.texts == ["words in root/a", "words in root/b", "words in outside"]
    assert data.labels == ["a", "b", "c"]
