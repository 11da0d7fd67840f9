"""Guessing which columns hold several answers, joined in a cell."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping, Sequence
from itertools import pairwise
from typing import NamedTuple

from ruleql.authoring.tools import NO_TOOL, Tool
from ruleql.cells.splitting import splitter
from ruleql.model import Feature
from ruleql.text import fold, tidy

Counts = Mapping[str, int]
_MOST_CELLS = 20_000
_CODE = re.compile(r"[a-z0-9_]+")
_PROSE = frozenset(re.findall(r"\w+", "a the and or of to in at for than i it is not no very less more strongly khong"))
_FEWEST_TOGETHER = 4
_CHANCE = 0.001
_LINKING_WORDS = frozenset(re.findall(r"\S+", "and but or not such like including which with e.g. i.e. etc etc."))


class Joined(NamedTuple):
    """One column's cells, split at a separator: each combination of options with how many gave it."""

    separator: str
    answers: Mapping[tuple[str, ...], int]
    reunited: tuple[str, ...] = ()
    """The options whose parts were put together again."""

    @property
    def options(self) -> Counter[str]:
        return _options(self.answers)

    @property
    def is_ranking(self) -> bool:
        """Everybody names every option, and only the order differs."""
        return len(self.answers) > 1 and len({tuple(sorted(parts)) for parts in self.answers}) == 1


def joined_options(cells: Counts, is_list: bool, tool: Tool = NO_TOOL) -> Joined | None:
    """A cell joins options if the tool shows it, or if its parts also turn up in other cells."""
    common = dict(Counter(cells).most_common(_MOST_CELLS))
    if is_list or all(cell[0] == "{" and cell[-1] == "}" for cell in common):
        split = splitter(Feature("", (), "", is_set=True, separator=";"), grouped=False)
        return Joined(";", _tidied((split(cell), count) for cell, count in common.items()))
    for separator in tool.separator or ";|,":
        if not any(separator in cell for cell in common):
            continue
        cut = {_parts(cell, separator, tool): count for cell, count in common.items()}
        whole = _reunited(cut) if separator == "," and not tool.separator else cut
        answers = _tidied(whole.items())
        if any(re.search(tool.joined, cell) for cell in common) or _parts_recur(answers):
            reunited = _options(answers).keys() - _options(_tidied(cut.items())).keys()
            return Joined(separator, answers, tuple(sorted(reunited)))
    answers = _tidied((cell.split(" "), count) for cell, count in common.items())
    return Joined(" ", answers) if _are_spaced_codes(answers) else None


def _tidied(answers: Iterable[tuple[Sequence[str], int]]) -> Counter[tuple[str, ...]]:
    tidied: Counter[tuple[str, ...]] = Counter()
    for parts, count in answers:
        tidied[tuple(filter(None, map(tidy, parts)))] += count
    return tidied


def _parts_recur(answers: Mapping[tuple[str, ...], int]) -> bool:
    company = Counter(option for parts in answers for option in set(map(fold, parts)))
    several = [(part, count) for parts, count in answers.items() if len(parts) > 1 for part in parts]
    return 2 * sum(count for part, count in several if company[fold(part)] > 1) > sum(count for _, count in several)


def _are_spaced_codes(answers: Mapping[tuple[str, ...], int]) -> bool:
    """As forms built on ODK write them. Unlike the words of a phrase, codes stand alone or mix freely."""
    codes = _options(answers).keys()
    if not all(map(_CODE.fullmatch, codes)) or codes & _PROSE or not _parts_recur(answers):
        return False
    if any(len(set(parts)) < len(parts) for parts in answers):
        return False
    alone = sum(len(parts) == 1 for parts in answers)
    mix_freely = len(answers) > 1.5 * len(codes) and len(set(map(len, answers))) > 2
    return 4 * alone >= 3 * len(codes) or mix_freely


def _options(answers: Mapping[tuple[str, ...], int]) -> Counter[str]:
    options: Counter[str] = Counter()
    for parts, count in answers.items():
        for part in parts:
            options[part] += count
    del options["{}"]
    return options


def _parts(cell: str, separator: str, tool: Tool) -> tuple[str, ...]:
    """Never cut inside brackets, or inside a number such as 25,000."""
    parts: list[str] = []
    for part in cell.split(separator):
        in_number = separator == "," and parts and parts[-1][-1:].isdigit() and re.match(r"000\b|999\b", part)
        if parts and (
            in_number
            or re.match(tool.no_cut, part)
            or (parts[-1].count("(") > parts[-1].count(")") and ")" in cell[len(separator.join(parts)) :])
        ):
            parts[-1] += separator + part
        else:
            parts.append(part)
    return tuple(parts)


def _reunited(answers: Mapping[tuple[str, ...], int]) -> dict[tuple[str, ...], int]:
    """Rejoins parts that never occur apart. Split, they would imply each other perfectly."""
    seen = _options(_tidied(answers.items()))
    pairs: Counter[tuple[str, str]] = Counter()
    for parts, count in answers.items():
        for pair in pairwise(["", *map(tidy, parts), ""]):
            pairs[pair] += count
    before: defaultdict[str, set[str]] = defaultdict(set)
    after: defaultdict[str, set[str]] = defaultdict(set)
    typed = _typed_pairs(pairs, seen)
    for first, second in pairs.keys() - typed:
        before[second].add(first)
        after[first].add(second)

    # Among one-word options, two words that only the same few people chose are most likely two more.
    options_are_words = 2 * sum(count for part, count in seen.items() if " " not in part) > seen.total()

    people = sum(answers.values())

    def belong(first: str, second: str) -> bool:
        only_follows = before[second] == {first}
        # "Yes, always" and "Yes, sometimes": the head never stands alone, nor do its tails.
        heads = only_follows and all(other and before[other] == {first} for other in after[first])
        tails = after[first] == {second} and all(other and after[other] == {second} for other in before[second])
        reads_on = only_follows and seen[second] > 1 and second[:1].islower() and first[:1].isupper()
        # What people write in comes last, and may by chance always follow the same option.
        is_chance = after[second] == {""} and (seen[first] / people) ** seen[second] > _CHANCE
        continues = reads_on and (not is_chance or second.partition(" ")[0] in _LINKING_WORDS)
        is_lone_pair = only_follows and after[first] == {second}
        are_two_names = is_lone_pair and options_are_words and " " not in first + second
        return continues or ((heads or tails) and not are_two_names)

    whole: Counter[tuple[str, ...]] = Counter()
    for parts, count in answers.items():
        joined = [parts[0]]
        for first, second in pairwise(parts):
            pair = tidy(first), tidy(second)
            if pair not in typed and belong(*pair):
                joined[-1] += "," + second
            else:
                joined.append(second)
        whole[tuple(joined)] += count
    return whole


def _typed_pairs(pairs: Mapping[tuple[str, str], int], seen: Mapping[str, int]) -> set[tuple[str, str]]:
    """The neighbours that a word from the middle of an option only has because a few people typed it themselves."""
    usual = [
        {pair[side] for pair, count in pairs.items() if all(pair) and _is_nearly_all(count, seen[pair[side]])}
        for side in (0, 1)
    ]
    inner = usual[0] & usual[1]
    return {
        pair
        for pair, count in pairs.items()
        if any(part in inner and not _is_nearly_all(count, seen[part]) for part in pair)
    }


def _is_nearly_all(count: int, total: int) -> bool:
    return count >= _FEWEST_TOGETHER and total - count <= max(1, total // 20)
