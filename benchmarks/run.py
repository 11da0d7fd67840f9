"""ruleql beside its peers, whole process: `python benchmarks/run.py [GROUP ...]` prints the table's rows."""

import multiprocessing
import os
import subprocess
import sys
from concurrent.futures import ProcessPoolExecutor
from functools import cache
from itertools import product
from pathlib import Path
from tempfile import TemporaryDirectory

import real
from measure import HERE, RULEQL, measure, peer, python, ruleql

MULTIS = {"wide": 6, "narrow": 3, "dozen": 12, "sparse": 1, "mixed": 2}


def _make(*arguments):
    import tables

    return tables.table(*arguments)


def elsewhere(work, *arguments):
    """Done in another process, since a child's peak memory starts from its parent's."""
    with ProcessPoolExecutor(1, multiprocessing.get_context("spawn")) as pool:
        return pool.submit(work, *arguments).result()


def table(*arguments):
    return elsewhere(_make, *arguments)


def profile(shape, more=""):
    sets = "".join(f"optional m{number} set; " for number in range(MULTIS.get(shape, 0)))
    return f"profile P from s {{ {more}{sets}optional * }}\n"


def decided(shape, statement, more=""):
    return f"{profile(shape, more)}table T from P {{ conditions *; decision outcome }}\n{statement}"


def row(job, ours, against, theirs):
    ratio = theirs.seconds / ours.seconds
    verdict = f"{'over ' * (theirs.status < 0)}{ratio:.1f}× faster" if ratio >= 1 else f"{1 / ratio:.1f}× the time"
    print(f"| {job} | {ours} | {against} | {theirs} | {verdict} |", flush=True)


@cache
def small_run():
    return ruleql(table("narrow", 200), decided("narrow", "evaluate P\nrules r from T"))


@cache
def mushroom():
    """The UCI mushroom data, if MUSHROOM names agaricus-lepiota.data; else a synthetic table of its shape."""
    if not (given := os.environ.get("MUSHROOM")):
        return "synthetic dense table, 8,124 × 22", table("dense", 8124)
    path = table("dense", 8124).with_name("mushroom.csv")
    lines = [f"{line[2:]},{line[0]}" for line in Path(given).read_text().split()]
    path.write_text("\n".join([",".join([*(f"q{number}" for number in range(22)), "outcome"]), *lines, ""]))
    return "mushroom", path


def startup():
    imports = python("import duckdb, numpy, lark")
    row("small run: `evaluate` and `rules`, narrow, 200 rows", small_run(), "importing duckdb, numpy, lark", imports)
    statements = decided("narrow", "evaluate P\nrules r from T")
    row("the same through the Python API", ruleql(table("narrow", 200), statements, api=True), "the same", imports)
    row(
        "the same with `--html`",
        ruleql(table("narrow", 200), statements, "--html", "{folder}/r.html"),
        "small run",
        small_run(),
    )
    row("`--help`", measure(RULEQL, "--help"), "importing duckdb, numpy, lark", imports)


def crosstabs():
    path, banners = table("poll", 1_000_000, "parquet"), ("q1", "q2", "q3")
    ours = ruleql(path, profile("wide", "weight by weight; ") + f"crosstab P {{ by {', '.join(banners)} }}")
    ways = product(("joint", "apart"), ("in-memory", "streaming"))
    fastest = min(peer("crosstab_polars", path, *way, *banners) for way in ways)
    row("weighted `crosstab` by three banners, wide, 1M rows of Parquet", ours, "polars, counts only", fastest)
    statements, path = profile("questionnaire") + "evaluate P", table("questionnaire", 20_000)
    alike, plain = ruleql(path, statements + " { alike 0.7 }"), ruleql(path, statements)
    row("`evaluate` with `alike`, 200 questions, 20k rows", alike, "without `alike`", plain)
    added = alike._replace(seconds=max(alike.seconds - plain.seconds, 0.01))
    row("the time that `alike` adds", added, "small run", small_run())


def files():
    path = table("wide", 100_000, "xlsx")
    bare = python(
        f"import fastexcel; fastexcel.read_excel({str(path)!r}).load_sheet(0, dtypes='string').__arrow_c_array__()"
    )
    row(
        "`evaluate`, wide, 100k rows of xlsx",
        ruleql(path, profile("wide") + "evaluate P"),
        "fastexcel, reading only",
        bare,
    )
    row(
        "`evaluate`, 2,000 columns, 500 rows",
        ruleql(table("export", 500), profile("export") + "evaluate P"),
        "small run",
        small_run(),
    )


def classes():
    statements, path = decided("narrow", "rules r from T"), table("narrow", 100_000)
    ours = ruleql(path, statements)
    million = ruleql(table("narrow", 1_000_000), statements)
    row("`classes`, narrow, 1M rows", million, "100k rows", ours)
    cover = "rules r from T { method cover }"
    row("`cover`, narrow, 100k rows", ruleql(path, decided("narrow", cover)), "`classes`", ours)
    row("`cover`, narrow, 1M rows", ruleql(table("narrow", 1_000_000), decided("narrow", cover)), "`classes`", million)
    path = table("dozen", 100_000)
    refused = ruleql(path, decided("dozen", "rules r from T"), expect=1)
    row(
        "`cover`, a dozen multi-selects, 100k rows",
        ruleql(path, decided("dozen", cover)),
        "`classes`, refusing",
        refused,
    )


def report():
    with TemporaryDirectory() as folder:
        spec, page = Path(folder, "job.rql"), Path(folder, "r.html")
        spec.write_text(f'source s = "{table("narrow", 1_000_000).absolute()}"\n' + decided("narrow", "rules r from T"))
        measure(RULEQL, "run", spec, budget=1)
        rules = subprocess.check_output(
            [RULEQL, "sql", spec, "select sum(rules) from rule_sets", "--format", "csv"]
        ).split()[-1]
        ours = measure(RULEQL, "report", spec, "--html", page)
        row(
            f"`report --html` of {int(rules):,} rules, a page of {page.stat().st_size / 1e6:.1f} MB",
            ours,
            "small run",
            small_run(),
        )


def _searching(conditions):
    return f"rules r from T {{ method search; max conditions {conditions}; min support 1%; min confidence 50%; findings 0 }}"


def _search(job, shape, path, conditions):
    ours = ruleql(path, decided(shape, _searching(conditions)))
    found = {}
    for algorithm in ("eclat", "fpgrowth", "apriori"):
        patience = min((run.seconds for run in found.values()), default=120)
        found[algorithm] = peer("rules_pyfim", path, algorithm, conditions, 1, patience=patience + 0.1)
    fastest = min(found, key=found.__getitem__)
    row(job, ours, f"pyfim ({fastest}) and ranking", found[fastest])


def search():
    million, tenth = (ruleql(table("wide", rows), decided("wide", _searching(3))) for rows in (1_000_000, 100_000))
    row("`search`, 3 conditions, wide, 1M rows", million, "100k rows", tenth)
    for conditions in (4, 5):
        _search(f"`search`, {conditions} conditions, wide, 10k rows", "wide", table("wide", 10_000), conditions)
    for conditions in (3, 5):
        _search(f"`search`, {conditions} conditions, {mushroom()[0]}", "dense", mushroom()[1], conditions)


def _with_peers(job, prepared):
    ours = ruleql(prepared.path, prepared.profile() + "rules r from T { method search }")
    beam = peer("subgroups_subdisc", prepared.path, prepared.positive[0])
    row(f"`search` with numbers and findings, {job}", ours, "SubDisc's beam, one outcome", beam)
    exact = peer("subgroups_pysubgroup", prepared.path, prepared.positive[0], patience=16 * ours.seconds)
    row("the same", ours, "pysubgroup, exact, one outcome", exact)
    return ours


def numbers():
    for name in ("adult", "bank-marketing", "uci-dropout") if real.is_given() else ():
        _with_peers(name, elsewhere(real.prepared, name))
    _with_peers("8 numbers and 12 categories, 20k rows", real.Prepared(table("blend", 20_000), ("yes",)))
    tenth = _with_peers("20 numbers, 100k rows", real.Prepared(table("numbers", 100_000), ("yes",)))
    large = real.Prepared(table("numbers", 1_000_000), ())
    ours = ruleql(large.path, large.profile() + "rules r from T { method search }")
    row("`search` with numbers and findings, 20 numbers, 1M rows", ours, "100k rows", tenth)
    many, few = (ruleql(large.path, f"profile P from s {{ optional {n} number }}\nevaluate P") for n in ("n1", "n2"))
    row("`evaluate`, a number with 700,000 values, 1M rows", many, "one with 100 values", few)


def scorecards():
    names = ("adult", "oulad", "uci-dropout", "student-por") if real.is_given() else ()
    jobs = {name: elsewhere(real.prepared, name) for name in names}
    jobs["8 numbers and 12 categories, 20k rows"] = real.Prepared(table("blend", 20_000), ("yes",))
    for job, prepared in jobs.items():
        for folds, model, against in ((0, "FIGS", "FIGS, 20 splits"), (5, "RuleFit", "RuleFit, one fit")):
            ours = ruleql(prepared.path, prepared.scorecard(f"folds {folds}"), budget=3)
            row(
                f"`scorecard`, `folds {folds}`, {job}",
                ours,
                against,
                peer("models", model, prepared.path, *prepared.positive),
            )
    tenth, large = (real.Prepared(table("thirty", rows), ("yes",)) for rows in (100_000, 1_000_000))
    ours, against = (ruleql(prepared.path, prepared.scorecard()) for prepared in (large, tenth))
    row("`scorecard`, `folds 5`, 30 features, 1M rows", ours, "100k rows", against)


def analysis():
    job, path = mushroom()
    theirs = peer("dependencies_desbordante", path, "HyFD")
    row(f"`reduce`, {job}", ruleql(path, decided("singles", "reduce T")), "Desbordante (HyFD)", theirs)
    row(
        "`reduce`, wide, 100k rows",
        ruleql(table("wide", 100_000), decided("wide", "reduce T")),
        "small run",
        small_run(),
    )
    statements = 'profile P from s { key id; optional v from columns "*" empty {""} }\nimplications P'
    row(
        "`implications` and both trees, 20,000 × 200",
        ruleql(table("binary", 20_000), statements),
        "small run",
        small_run(),
    )
    features = "; ".join(f"optional v{n} set empty {{0}}" for n in range(200))
    row(
        "`implications`, 20,000 × 200, a tenth of the answers missing",
        ruleql(table("gappy", 20_000), f"profile P from s {{ key id; {features} }}\nimplications P"),
        "small run",
        small_run(),
    )


def huge():
    statements = profile("narrow") + "evaluate P"
    tenth = ruleql(table("narrow", 10_000_000), statements, "--memory", "1GB")
    row(
        "`evaluate --memory 1GB`, narrow, 100M rows of CSV",
        ruleql(table("narrow", 100_000_000), statements, "--memory", "1GB"),
        "10M rows",
        tenth,
    )


GROUPS = {
    group.__name__: group
    for group in (startup, crosstabs, files, classes, report, search, numbers, scorecards, analysis, huge)
}

if __name__ == "__main__":
    os.environ.pop("PYTHONDONTWRITEBYTECODE", None)
    measure(
        RULEQL, "run", HERE.parent / "specs" / "university.rql", "--out", table("narrow", 200).with_name("warm.duckdb")
    )
    print("| Job | ruleql | Against | Its time | Ratio |\n|---|---|---|---|---|")
    for name in sys.argv[1:] or [name for name in GROUPS if name != "huge"]:
        GROUPS[name]()
