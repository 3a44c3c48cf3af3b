"""HTML in a cell, overwritten so that only its text is read and every character keeps its place.

A text is HTML if it closes a known element, breaks a line with `<br>`, or has a tag with a style, class or
address. Only then, and only for known elements, are tags markup. So `List<T>`, `a<b` and a question about
`<div>` stay text. Entities such as `&amp;` are read in any text.
"""

import html.entities
import re
from functools import cache

_INLINE = "a abbr b big cite code em font i ins del kbd mark s small span strike strong sub sup tt u wbr"
_PARAGRAPHS = "blockquote h1 h2 h3 h4 h5 h6 hr ol p pre table ul"
_OTHERS = (
    "address area article aside base body br button caption center col colgroup dd div dl dt figcaption "
    "figure footer form head header html iframe img input label li link main map meta nav noscript option "
    "path picture section select source svg tbody td textarea tfoot th thead title tr video"
)
_GAPS = {
    **dict.fromkeys(_INLINE.split(), ""),
    **dict.fromkeys(_OTHERS.split(), " "),
    **dict.fromkeys(_PARAGRAPHS.split(), "\n\n"),
}
"""What stands in for each element's tags."""

# Two format characters, which the tokenizer ignores. A token's span takes in the second.
_TAG_FILLER, ENTITY_FILLER = "\u2060", "\u2063"

_FLAGS = re.ASCII | re.IGNORECASE | re.DOTALL
_NAME = "|".join([*_GAPS, "script", "style"])
_SIGN_OF_HTML = (
    r"<(?=/|[a-z0-9]++[\s/>])"  # which spares a mail address in angle brackets the trial of every name
    rf"(?:/(?:{_NAME})>|br ?/?>|(?:{_NAME})\s[^<>]{{0,200}}?\b(?:style|class|href|src)=)"
)
_MARKUP = (
    r"<(?:!--.*?(?:-->|\Z)"  # a comment
    r"|(?P<hidden>script|style)\b[^<>]*+>.*?(?:</(?P=hidden)>|\Z)"
    r"|(?:!doctype|\?xml|!\[|/?[a-z]:[a-z])[^<>]*+>"  # declarations, and Word's own tags such as <o:p>
    r"|/?(?P<name>[a-z][a-z0-9]*+)(?:\s*+/?|\s[^<>=]*+=[^<>]*+)>)"
)
_ENTITY = r"&(?:amp;)?([a-z][a-z0-9]{1,30}|#[0-9]{1,7}|#x[0-9a-f]{1,6});"  # Exports often escape twice.


@cache
def _compiled(pattern: str) -> re.Pattern[str]:
    """Compiled at first use, as most runs meet no markup."""
    return re.compile(pattern, _FLAGS)


def blank_markup(text: str) -> str:
    """`text` at the same length, with its tags and entities overwritten by what they show."""
    # `find` is many times faster than a pattern, so it narrows what the pattern must search.
    first, last = text.find("<"), text.rfind(">")
    if 0 <= first < last and _compiled(_SIGN_OF_HTML).search(text, first, last + 1):
        text = _compiled(_MARKUP).sub(_blank_tag, text)
    if (first := text.find("&")) >= 0 and _compiled(_ENTITY).search(text, first, text.rfind(";") + 1):
        text = _compiled(_ENTITY).sub(_blank_entity, text)
    return text


def markup_as_spaces(text: str) -> str:
    """`blank_markup` for readers other than the tokenizer, which might not ignore its fillers."""
    return blank_markup(text).replace(_TAG_FILLER, " ").replace(ENTITY_FILLER, " ")


def _blank_tag(tag: re.Match[str]) -> str:
    gap = _GAPS.get(tag["name"].lower()) if tag["name"] else " "
    return tag[0] if gap is None else gap.ljust(len(tag[0]), _TAG_FILLER)


def _blank_entity(entity: re.Match[str]) -> str:
    name = entity[1]
    shown = html.unescape(f"&{name};") if name[0] == "#" else html.entities.html5.get(f"{name};")
    return entity[0] if shown is None else shown.ljust(len(entity[0]), ENTITY_FILLER)
