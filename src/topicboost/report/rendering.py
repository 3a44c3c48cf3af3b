"""Self-contained HTML pages: a template with its style and script inline, under a policy that allows no more.

Templates are in `templates/`, and extend `base.html`. Style sheets and scripts are in `static/`.
"""

import base64
import hashlib
import re
from collections.abc import Iterable, Sequence
from functools import cache
from importlib.resources import files
from typing import Any

from jinja2 import Environment, PackageLoader, StrictUndefined
from markupsafe import Markup

from topicboost import __version__
from topicboost.atomic import StrPath, atomic_write

STATIC = files(__package__) / "static"
"""The folder of style sheets and scripts. Its `base.css` has the colours and type of every page."""


def render_page(template: str, assets: Sequence[str], *, title: str, **context: Any) -> bytes:
    """The page as UTF-8. `assets` names the `.css` and `.js` files that it needs besides `base.css`.

    The scripts are joined into one module, so their top-level names must differ.
    """
    style = _joined(name for name in ["base.css", *assets] if name.endswith(".css"))
    script = _joined(name for name in assets if name.endswith(".js"))
    html = (
        _environment()
        .get_template(template)
        .render(context, title=title, style=style, script=script, policy=_policy(style, script))
    )
    return html.encode("utf-8", "replace")  # Lone surrogates have no UTF-8.


def write_page(path: StrPath, template: str, assets: Sequence[str], *, title: str, **context: Any) -> None:
    """Write what `render_page` gives, whole or not at all."""
    page = render_page(template, assets, title=title, **context)
    with atomic_write(path) as temporary:
        temporary.write_bytes(page)


def _joined(names: Iterable[str]) -> str:
    return "\n".join((STATIC / name).read_text("utf-8") for name in names)


def _policy(style: str, script: str) -> str:
    """A Content-Security-Policy that allows this style and this script, and no request of any kind."""
    rules = ["default-src 'none'", "base-uri 'none'", "form-action 'none'", f"style-src {_hashed(style)}"]
    if script:
        rules.append(f"script-src {_hashed(script)}")
    return "; ".join(rules)


def _hashed(source: str) -> str:
    digest = hashlib.sha256(source.encode()).digest()
    return f"'sha256-{base64.b64encode(digest).decode()}'"


def _percent(share: float, places: int = 1) -> str:
    return f"{share:.{places}%}"


def _fixed(value: float, places: int = 3) -> str:
    return f"{value:.{places}f}"


def _counted(count: int, noun: str) -> str:
    return f"{count:,} {noun}" if count == 1 else f"{count:,} {noun}s"


def _breakable(name: object) -> Markup:
    """A name such as comp.sys.mac or card_declined, which a narrow column may wrap between its words."""
    return Markup("<wbr>").join(re.split(r"(?<=[._/])(?=\w)", str(name)))


@cache
def _environment() -> Environment:
    environment = Environment(
        loader=PackageLoader(__package__),
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    environment.globals["version"] = __version__
    environment.filters |= {
        "number": "{:,}".format,
        "percent": _percent,
        "fixed": _fixed,
        "counted": _counted,
        "breakable": _breakable,
    }
    return environment
