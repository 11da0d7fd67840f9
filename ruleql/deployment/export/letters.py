"""Letter case and accents, for databases that know only some of Unicode.

A query only has to recognise the texts that it names, so it is enough to put right the letters that those have.
"""

from collections.abc import Iterable, Iterator
from functools import cache
from itertools import permutations
from unicodedata import normalize

_LAST_CASED = 0x1E943


def letter_replacements(texts: Iterable[str], folds_case: bool, composes: bool) -> list[tuple[str, str]]:
    """What to replace, in order and after any `lower`, so that each way to write these texts becomes the text."""
    letters = {letter for text in texts for letter in text}
    to_compose = [] if composes else sorted(letters)
    joins = list(dict.fromkeys(join for letter in to_compose for join in _joins(letter)))
    joins.sort(key=lambda join: len(normalize("NFD", join[1])))
    if not folds_case:
        return joins
    wide = sorted(letter for letter in letters.union(*(parts for parts, _ in joins)) if not letter.isascii())
    cases = [(variant, letter) for letter in wide for variant in _other_cases().get(letter, ())]
    if any("ss" in text for text in texts):
        cases.append(("ß", "ss"))
    if "\u0307" in letters:
        cases.append(("İ", "i\u0307"))
    return cases + joins


def _joins(letter: str) -> Iterator[tuple[str, str]]:
    """Each step from a bare letter to this one, with its accents in any order."""
    bare, *accents = list(normalize("NFD", letter))
    for order in permutations(accents):
        so_far = bare
        for accent in order:
            if len(joined := normalize("NFC", so_far + accent)) > 1:
                break
            yield so_far + accent, joined
            so_far = joined


@cache
def _other_cases() -> dict[str, list[str]]:
    found: dict[str, list[str]] = {}
    for letter in map(chr, range(0x80, _LAST_CASED + 1)):
        if (folded := letter.casefold()) != letter:
            found.setdefault(folded, []).append(letter)
    return found
