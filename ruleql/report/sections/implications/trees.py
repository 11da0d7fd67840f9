"""The similarity tree and the cohesion tree, and who carries the latter's significant classes."""

from collections.abc import Iterator

from ruleql.report.blocks import Block, Branch, Heading, Item, Listing, Sentence, Tree, bullets, sentences
from ruleql.report.evidence import evidence
from ruleql.report.reading import Reading, Record, grouped, ratio
from ruleql.report.sections.implications.names import Names
from ruleql.report.wording import Wording

_MOST_MEMBERS = 6
_MOST_GROUPS = 4
_CLASSES = "FROM tree_classes WHERE table_name = ? ORDER BY level"
_GROUPS = """
    FROM tree_groups WHERE table_name = ? AND level <= ?
    QUALIFY row_number() OVER (PARTITION BY level ORDER BY reliable DESC, p_value, condition) <= ?
    ORDER BY level, p_value, condition
"""


def tree_blocks(reading: Reading, names: Names, kind: str, merges: list[Record]) -> Iterator[Block]:
    say = reading.say
    # Branches are told apart by identity, since comparing them would walk whole subtrees.
    branch_of: dict[str, Branch] = {}
    by_level: dict[int, Branch] = {}
    for merge in merges:
        joined = [branch_of.get(name) or Branch(names.label(name)) for name in merge["members"]]
        children = {id(branch): branch for branch in joined}
        merged = Branch(_merge_label(say, merge), tuple(children.values()), merge["level"], bool(merge["significant"]))
        branch_of |= dict.fromkeys(merge["members"], merged)
        by_level[merge["level"]] = merged
    roots = {id(branch): branch for branch in branch_of.values()}
    title, key = say(f"tree {kind}"), say(f"tree_key {kind}")
    if any(merge["significant"] for merge in merges):
        key += f" {say('tree_key significant')}"
    yield Heading(title)
    yield Sentence(key, "quiet")
    yield Tree(title, list(roots.values()), is_directed=kind == "cohesion")
    if (levels := merges[0]["levels"]) > len(merges):
        yield Sentence(say("tree_cut", shown=len(merges), n=levels), "quiet")
    if kind == "cohesion":
        yield from _carriers(reading, merges[0]["table_name"], by_level)


def _merge_label(say: Wording, merge: Record) -> str:
    value = say.number(merge["value"], 3) if merge["value"] < 0.9995 else f"> {say.number(0.999, 3)}"
    return say("tree_level", level=merge["level"], value=value)


def _carriers(reading: Reading, table: str, by_level: dict[int, Branch]) -> Iterator[Block]:
    say, is_weighted = reading.say, reading.is_weighted(table)
    classes = reading.records(_CLASSES, table)
    if not (shown := [found for found in classes if found["level"] in by_level and found["people"]]):
        return
    groups = reading.records(_GROUPS, table, max(by_level), _MOST_GROUPS)
    names, groups_of = Names(reading, table, [group["condition"] for group in groups]), grouped(groups, "level")

    def item(found: Record) -> Item:
        share = ratio(found["size"], found["n"])
        said = say("optimal_group weighted" if is_weighted else "optimal_group", people=found["people"], share=share)
        standing_out = [
            f"{names.phrase(group['condition'])} — {evidence(say, group, is_weighted)}"
            for group in groups_of[found["level"]]
            if group["reliable"]
        ]
        if groups:
            said += f" {say('optimal_group described' if standing_out else 'optimal_group undescribed')}"
        title = say("tree_class", level=found["level"], members=_chain(say, by_level[found["level"]]))
        return Item(title, [Sentence(said), bullets(standing_out)], "strong")

    yield Heading(say("carriers"))
    yield Sentence(say("carriers_key") + ("" if groups else f" {say('carriers_hint')}"), "quiet")
    yield Listing(list(map(item, shown)))
    yield from sentences(reading.more(len(classes) - len(shown), "tree_classes"), "quiet")


def _size(branch: Branch) -> int:
    return sum(map(_size, branch.children)) or 1


def _chain(say: Wording, merged: Branch) -> str:
    """A class as a rule between rules. In a large one, the inner classes go by their levels."""
    is_large = _size(merged) > _MOST_MEMBERS

    def side(branch: Branch) -> str:
        if not branch.children:
            return branch.label
        return f"({say('inner_class', level=branch.level, n=_size(branch)) if is_large else _chain(say, branch)})"

    return " → ".join(map(side, merged.children))
