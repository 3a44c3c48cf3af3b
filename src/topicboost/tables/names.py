"""What people call their columns."""

import re
import unicodedata
from collections.abc import Sequence


def _names(*groups: str) -> tuple[frozenset[str], ...]:
    return tuple(frozenset(group.split("|")) for group in groups)


# Within a role, an earlier group is stronger evidence than a later one.
TEXT = _names(
    "text|texts|文本|正文|texte|texto|testo|tekst|текст|テキスト|本文|텍스트",
    "body|content|contents|message|review|comment|comments|description|document|doc|sentence|tweet|story"
    "|article|narrative|complaint|feedback|utterance|transcript|post|sms|question|query|news|passage"
    "|内容|內容|评论|評論|描述|句子|文章|inhalt|nachricht|beschreibung|kommentar|contenu|contenido|mensaje",
)
TITLE = _names(
    "title|headline|标题|標題|题目|titel|titre|título|titulo|タイトル", "subject|summary|betreff|主题"
)
ABSTRACT = _names("abstract|摘要")
KEYWORDS = _names("keywords|key words|author keywords|关键词|关键字|關鍵詞")
LABEL = _names(
    "label|labels|标签|標籤|ラベル",
    "class|classes|category|categories|target|classification|类别|類別|分类|分類|kategorie|catégorie|categoría"
    "|categoria|klasse|classe|etiqueta|категория|カテゴリ",
    "topic|topics|tag|tags|sentiment|intent|section|genre|polarity|cat|y|类型|情感",
)
PLURAL_LABELS = frozenset({"labels", "tags", "categories", "classes", "topics", "genres"})
ID = _names("id|uuid|guid|index|key|no|nr|number|#|url|编号|序号")

_KNOWN = frozenset().union(*TEXT, *TITLE, *ABSTRACT, *KEYWORDS, *LABEL, {"id"})
_NEVER_LABELS = frozenset().union(TEXT[0], TITLE[0], *LABEL[:2], {"id"})
_ADDED = re.compile(r"(previous )?((predicted|confidence)( \d+)?|prediction note)")
_UNNAMED = re.compile(r"(unnamed: \d+|column ?\d+)?")


def folded(name: str) -> str:
    """A name without its letter case and padding."""
    return " ".join(unicodedata.normalize("NFKC", name).replace("\ufeff", "").casefold().split())


def spoken(name: str) -> str:
    """A name as plain words: `reviewText` and `review_text` are both "review text"."""
    return folded(re.sub(r"[_.-]|(?<=[a-z]{2})(?=[A-Z][a-z]|ID)", " ", name))


def rank(name: str, role: Sequence[frozenset[str]]) -> int | None:
    """How well a name fits a role, 0 being best; names that end in a fitting word, or hold one, come last."""
    words = spoken(name)
    for place, group in enumerate(role):
        if words in group:
            return place
    parts = words.split() if words.isascii() else [*words.split(), words[-2:]]
    for looseness, candidates in enumerate((parts[-1:], parts)):
        if any(not group.isdisjoint(candidates) for group in role):
            return len(role) + looseness
    return None


def is_known(name: str) -> bool:
    return spoken(name) in _KNOWN


def is_sure(name: str) -> bool:
    """Whether the name is known and, unlike "complaint" or "cat", unlikely to be a label's."""
    return spoken(name) in _NEVER_LABELS


def is_added(name: str) -> bool:
    """Whether this is one of the columns that topicboost adds to its output."""
    return bool(_ADDED.fullmatch(spoken(name)))


def is_unnamed(name: str) -> bool:
    return bool(_UNNAMED.fullmatch(folded(name)))


def numbered(count: int) -> list[str]:
    """Names for the columns of a file that has no header."""
    return [f"column{number}" for number in range(1, count + 1)]


def distinct(header: Sequence[str]) -> list[str]:
    """The header, with each empty or repeated name replaced by one that says where the column is."""
    names: dict[str, str] = {}
    for name, by_place in zip(header, numbered(len(header)), strict=True):
        unique = name if name.strip() else by_place
        while folded(unique) in names:
            unique = f"{unique}_{by_place}"
        names[folded(unique)] = unique
    return list(names.values())


def with_added(header: Sequence[str], names: Sequence[str]) -> list[str]:
    """`header` and then `names`. An input column with one of those names becomes `previous_NAME`.

    The old column is the one that yields, so that whoever reads `predicted` never gets a stale answer.
    """
    added = set(map(folded, names))
    taken = added | set(map(folded, header))
    kept = []
    for name in header:
        new, copies = name, 0
        while folded(name) in added and folded(new) in taken:
            copies += 1
            new = f"previous_{name.strip()}" + (f"_{copies}" if copies > 1 else "")
        taken.add(folded(new))
        kept.append(new)
    return [*kept, *names]
