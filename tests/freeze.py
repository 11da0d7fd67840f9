"""Keeps a results file of the installed release, which every later one must open whole.

`python tests/freeze.py format-2` writes tests/format-2.duckdb.xz, and prints its line for `RELEASED` in
tests/results/test_released_formats.py. A name that ends in `no-rows` runs under --no-rows.
"""

import lzma
import sys
import zlib
from pathlib import Path
from random import Random
from tempfile import TemporaryDirectory

import ruleql

AWKWARD = ["a and b = c", 'say "hi"', "back\\slash", "{x}, y", "it's", "Hà Nội", "any", "-2.50"]
STATEMENTS = r"""
profile Plain from s {
    key id
    optional "and" from town
    optional "tools, \"mine\"" from tools set
    optional level ordered
    mandatory "the result" from result
}
profile Weighed from s { key id; weight by w; optional town; optional level ordered; mandatory result }
evaluate Plain { by level }
evaluate Weighed
table T from Plain { conditions *; decision "the result" }
table W from Weighed { conditions *; decision result }
rules groups from T { best 5 }
rules brief from T { method shortest }
rules found from T { method search; holdout 20%; by level }
rules hunches from T {
    if "and" in {"a and b = c", "{x}, y"} and level >= 2 then "the result" = "didn't pass"
    if "and" != "it's" and "tools, \"mine\"" lacks pen then "the result" = pass
    if "tools, \"mine\"" has all {pen, "any"} and level is answered then "the result" = pass
    if "tools, \"mine\"" is empty and level < 3 then "the result" = pass
}
rules weighed from W { method cover; holdout 20% }
apply groups to s
apply weighed to s
reduce T
reduce W
implications T { threshold 0.8 }
implications Weighed
source later = sql "select * from s where level <> '1'"
profile Years from s, later {
    key id
    optional tools set; optional town; optional level ordered graded; optional w number; optional again from w number
    mandatory result
}
evaluate Years { alike 0.5 }
crosstab Years { by source, level }
table Y from Years { conditions tools, level, w; decision result }
rules kinds from Y { method search; holdout where source = later }
scorecard card from Y { by level; holdout where source = later }
apply card to later { top 10 }
implications Y { describe by level }
"""


def spec():
    """Synthetic: every statement, with and without survey weights, on texts that need quotes."""
    random, lines = Random(0), ["| id | town | tools | level | result | w |"]
    for number in range(120):
        town = random.choice([*AWKWARD, "", "*"])
        tools = ";".join(random.sample(["pen", "any", "a, b"], random.randrange(3))) or "{}"
        fails = random.random() < (0.9 if "pen" in tools else 0.2)
        cells = [number, town, tools, random.randint(1, 3), "didn't pass" if fails else "pass", random.choice([0.5, 2])]
        lines.append(f"| {' | '.join(map(str, cells))} |")
    return "source s = rows {\n" + "\n".join(lines) + "\n}" + STATEMENTS


def freeze(name):
    with TemporaryDirectory() as folder:
        results = Path(folder, "results.duckdb")
        ruleql.run(spec(), out=results, rows=not name.endswith("no-rows")).close()
        packed = lzma.compress(results.read_bytes())
    with Path(__file__).with_name(f"{name}.duckdb.xz").open("xb") as file:
        file.write(packed)
    print(f'    "{name}": {zlib.crc32(packed)},')


if __name__ == "__main__":
    freeze(sys.argv[1])
