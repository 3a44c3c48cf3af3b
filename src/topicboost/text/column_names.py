"""What people call the columns of their files and data frames."""

import re
import unicodedata
from collections.abc import Sequence

Role = tuple[frozenset[str], ...]
"""The usual names for one kind of column. An earlier group is stronger evidence than a later one."""


def _role(*groups: str) -> Role:
    return tuple(frozenset(group.split("|")) for group in groups)


TEXT = _role(
    "text|texts|文本|正文|texte|texto|testo|tekst|текст|テキスト|本文|텍스트",
    "body|content|contents|message|review|comment|comments|description|document|doc|sentence|tweet|story"
    "|article|narrative|complaint|feedback|utterance|transcript|post|sms|question|query|news|passage"
    "|内容|內容|评论|評論|描述|句子|文章|inhalt|nachricht|beschreibung|kommentar|contenu|contenido|mensaje",
)
TITLE = _role(
    "title|headline|标题|標題|题目|titel|titre|título|titulo|titolo|タイトル|заголовок|제목",
    "subject|short description|betreff|objet|asunto|assunto|oggetto|件名|主题",
    "summary",
)
ABSTRACT = _role("abstract|摘要", "summary")
KEYWORDS = _role("keywords|key words|author keywords|关键词|关键字|關鍵詞")
LABEL = _role(
    "label|labels|标签|標籤|ラベル",
    "class|classes|category|categories|target|classification|类别|類別|分类|分類|kategorie|catégorie|categoría"
    "|categoria|klasse|classe|etiqueta|категория|カテゴリ",
    "topic|topics|tag|tags|sentiment|intent|section|genre|polarity|cat|cats|y|类型|情感",
)
ID = _role("id|uuid|guid|index|key|no|nr|number|#|url|编号|序号")

SIDES = {"title": TITLE, "abstract": ABSTRACT, "keywords": KEYWORDS}
"""The fields that a document can have beside its body."""


def folded(name: object) -> str:
    """A name without its letter case and padding."""
    return " ".join(unicodedata.normalize("NFKC", str(name)).replace("\ufeff", "").casefold().split())


def as_words(name: object) -> str:
    """A name as plain words: `reviewText` and `review_text` are both "review text"."""
    return folded(re.sub(r"[_.-]|(?<=[a-z]{2})(?=[A-Z][a-z]|ID)", " ", str(name)))


def exact_rank(name: object, role: Role) -> int | None:
    """The number of the role's group that holds the name, or None."""
    words = as_words(name)
    return next((place for place, group in enumerate(role) if words in group), None)


def rank(name: object, role: Role) -> int | None:
    """How well a name fits a role, 0 being best. Names that end in a fitting word, or hold one, come last."""
    if (exact := exact_rank(name, role)) is not None:
        return exact
    words = as_words(name)
    parts = words.split() if words.isascii() else [*words.split(), words[-2:]]
    for looseness, candidates in enumerate((parts[-1:], parts)):
        if any(not group.isdisjoint(candidates) for group in role):
            return len(role) + looseness
    return None


def sides_of(names: Sequence[object]) -> dict[int, str]:
    """The places of the names that stand for a title, an abstract or keywords, each with that word.

    Each field goes to the name that fits it best, so a summary is the title only where there is no other.
    """
    sides: dict[int, str] = {}
    for side, role in SIDES.items():
        ranks = [(exact_rank(name, role), place) for place, name in enumerate(names) if place not in sides]
        if fitting := [(found, place) for found, place in ranks if found is not None]:
            sides[min(fitting)[1]] = side
    return sides


def is_label_name(name: object) -> bool:
    """Whether the name is one that nearly always stands over labels, such as "label" or "category"."""
    return exact_rank(name, LABEL[:2]) is not None
