"""HTML in which text is escaped unless it was made here."""

from collections.abc import Iterable
from html import escape
from typing import TypeAlias

from ruleql.text import printable

_VOID = frozenset(["input", "meta", "br"])


class Markup(str):
    """HTML that is safe to write as it is."""


Content: TypeAlias = "str | Iterable[Content] | None"


def join(content: Content) -> Markup:
    if isinstance(content, Markup):
        return content
    if isinstance(content, str):
        return Markup(escape(printable(content), quote=False))
    return Markup("".join(map(join, content or ())))


def tag(name: str, /, *content: Content, **attributes: str | float | bool | None) -> Markup:
    """`name` may be followed by classes, as in "p.quiet". An underscore in an attribute is a hyphen."""
    name, *classes = name.split(".")
    written = f' class="{" ".join(classes)}"' if classes else ""
    for key, value in attributes.items():
        if value is not None and value is not False:
            text = (
                "" if value is True else f"{value:.6g}" if isinstance(value, float) else escape(printable(str(value)))
            )
            written += f' {key.rstrip("_").replace("_", "-")}="{text}"'
    return Markup(f"<{name}{written}>" if name in _VOID else f"<{name}{written}>{join(content)}</{name}>")
