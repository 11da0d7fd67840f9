"""Random surveys with numbers and any kind of decision, the specs that hold them, and their twins' searches."""

from fractions import Fraction
from random import Random
from typing import NamedTuple

import number_twins
import search_twins
from twins import UNKNOWN, Row

_SETTINGS = {"counted": "count by times", "weighted": "weight by w", "clustered": "cluster by person"}


def _written(cell):
    if isinstance(cell, Fraction):
        return number_twins.text(cell)
    return "" if cell is None else cell if cell == UNKNOWN else ";".join(sorted(cell)) or "{}"


class Survey(NamedTuple):
    kinds: dict
    """Of each feature: single, ordered, set or number. The decision is d, and site is no condition."""
    cells: dict
    rows: list
    design: str

    @property
    def everyone(self):
        return frozenset(range(len(self.rows)))

    def part(self, some):
        return self._replace(cells={name: cells[some] for name, cells in self.cells.items()}, rows=self.rows[some])

    def source(self, name):
        lines = [["id", *self.cells, "times", "w", "person"]]
        for x, row in enumerate(self.rows):
            answers = (_written(cells[x]) for cells in self.cells.values())
            lines.append([x, *answers, row.times, float(row.weight), row.person])
        return f"source {name} = rows {{\n" + "".join(f"| {' | '.join(map(str, line))} |\n" for line in lines) + "}\n"

    def profile(self):
        settings = ["key id", *(_SETTINGS[word] for word in self.design.split() if word != "plain")]
        settings += [f"optional {name} {kind.replace('single', '')}" for name, kind in self.kinds.items()]
        return f"{self.source('s')}profile P from s {{ {'; '.join(settings)} }}\n"

    def spec(self, statements):
        return f"{self.profile()}table T from P {{ conditions * except site; decision d }}\n{statements}"

    def segments(self):
        """The objects of each, after everyone."""
        sites = search_twins.each_value("site", self.cells["site"], "single", self.everyone)
        return {None: self.everyone} | {site.operand: site.rows for site in sites}

    def answers(self, name, among=None):
        return number_twins.answers(self.cells[name], self.rows, among)

    def conclusions(self, among, kept):
        if self.kinds["d"] != "number":
            return search_twins.each_value("d", self.cells["d"], self.kinds["d"], kept)
        return [search_twins.bound("d", self.cells["d"], *end) for end in number_twins.ends(self.answers("d", among))]

    def search(self, longest, cuts=19, kept=None, segment=None, conclusions=None, **settings):
        """`kept` are the objects that are not held out."""
        kept = self.everyone if kept is None else kept
        among, offered = kept & self.segments()[segment], []
        for name, kind in self.kinds.items():
            if name in ("d", "site"):
                continue
            if kind == "number":
                offered += search_twins.offered_bounds(name, self.cells[name], self.rows, among, cuts)
            else:
                offered += search_twins.offered_conditions(name, self.cells[name], kind, kept)
        conclusions = conclusions or self.conclusions(among, kept)
        return search_twins.Search(offered, conclusions, self.rows, longest, among=among, **settings)


def _column(random, kind, places):
    """Cells that rise with their places, which are between 0 and 1."""
    steps = {"number": random.choice([7, 12, 500]), "coarse": random.randint(2, 5)}.get(kind, random.randint(3, 4))
    unit, zero = Fraction(random.choice(["1", "0.25", "37", "0.003"])), random.choice([0, steps // 2])
    gap = random.choice([0, 0, 0.12])

    def cell(place):
        step = int(place * steps)
        if random.random() < gap:
            return random.choice([None, None, UNKNOWN, frozenset() if kind == "set" else None])
        if kind in ("number", "coarse"):
            return (step - zero) * unit
        return frozenset(map(str, [step, *random.sample(range(steps), random.randint(0, kind == "set"))]))

    return [cell(place) for place in places]


def _decision(random, kind, group):
    group = group if random.random() < 0.92 else random.randrange(3)
    if kind == "number":
        return Fraction(random.randrange(-20, 21) + [0, 45, -45][group], 2)
    if kind == "set":
        return frozenset(value for value in ["z", "xy", "yz"][group] if random.random() < 0.9)
    return frozenset("zxy"[group])


def survey(seed, size, kinds, decision="single", design="plain"):
    """A coarse number has at most four cuts. The decision goes with a few overlapping boxes of the answers."""
    random = Random(seed)
    places = [[random.random() for _ in range(size)] for _ in kinds]
    cells = {f"f{at}": _column(random, kind, places[at]) for at, kind in enumerate(kinds)}

    def box():
        sides = [(0, 0.5), (0.5, 1), (0.3, 0.75), (0, 0.67), (0.33, 1)]
        limits = {at: random.choice(sides) for at in random.sample(range(len(kinds)), random.randint(1, len(kinds)))}
        return {x for x in range(size) if all(low <= places[at][x] < high for at, (low, high) in limits.items())}

    first, second = box() | box(), box()
    groups = [1 if x in first else 2 if x in second else 0 for x in range(size)]
    cells["d"] = [_decision(random, decision, group) for group in groups]
    cells["site"] = [random.choice([frozenset("a"), frozenset("b")] * 6 + [None]) for _ in groups]
    rows = [
        Row(
            None,
            random.choice([1, 2, 9, 30]) if "counted" in design else 1,
            Fraction(random.choice(["0.1", "0.5", "1", "1", "2.25"])) * (1 + group) if "weighted" in design else 1,
            random.randrange(3 * size) if "clustered" in design else None,
        )
        for group in groups
    ]
    named = {f"f{at}": kind.replace("coarse", "number") for at, kind in enumerate(kinds)}
    return Survey(named | {"d": decision, "site": "single"}, cells, rows, design)
