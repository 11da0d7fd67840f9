"""The translator's files: in a language's folder, each line of TOML is "English template" = "translation".

{1}, {2}    the fields of the English f-string, in order. They come through unchanged, and may change places
{1:number}  a count, whose thousands are marked as the language does
{1:words}   more of ruleql's own English: an entry of the table `words`, or another message
{1:place}   a place in the data, from the table `places`
{0}         all that comes before, where the template is only the end of a message. {0:words} if that is a message too

`report/messages/__init__.py` has the glossary.
"""

import tomllib
from functools import cache
from importlib.resources import files


@cache
def _files(language: str) -> list[dict[str, dict[str, str]]]:
    paths = sorted((files("ruleql.translation") / language).iterdir(), key=str)
    return [tomllib.loads(path.read_text("utf-8")) for path in paths if path.name.endswith(".toml")]


def entries(language: str, table: str) -> dict[str, str]:
    return {english: text for file in _files(language) for english, text in file.get(table, {}).items()}
