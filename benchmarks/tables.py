"""Synthetic surveys with latent groups, written once to benchmarks/data."""

import zlib
from pathlib import Path

import numpy as np
import polars as pl

DATA = Path(__file__).with_name("data")
GROUPS = 5


def _single(random, group, values):
    chances = random.dirichlet(np.full(values, 2.0), GROUPS).cumsum(axis=1)
    return np.minimum((random.random(len(group))[:, None] > chances[group]).sum(axis=1), values - 1)


def _labelled(codes, prefix):
    return pl.Series([f"{prefix}{code}" for code in range(codes.max() + 1)]).gather(codes)


def _multi(random, group, options, picks=3):
    """About `picks` draws from the options, with each group's own favourites."""
    favourites = random.dirichlet(np.full(options, 1.0), GROUPS).cumsum(axis=1)
    counts = 1 + random.binomial(2 * picks - 2, 0.5, len(group))
    owners = np.repeat(np.arange(len(group)), counts)
    drawn = np.searchsorted(
        (favourites + np.arange(GROUPS)[:, None]).ravel(), random.random(len(owners)) + group[owners]
    )
    pairs = np.unique(owners * options + np.clip(drawn - group[owners] * options, 0, options - 1))
    items = pl.DataFrame({"row": pairs // options, "option": _labelled(pairs % options, "option")})
    return items.group_by("row", maintain_order=True).agg(pl.col("option").str.join(";"))["option"]


def survey(rows, singles, multis, options=12, picks=3, unknown=0.0, outcomes=3, extras=False, seed=0):
    # The same questions at every size.
    random = np.random.default_rng(seed)
    group = np.random.default_rng(seed + 1).integers(0, GROUPS, rows)
    columns = {f"q{n}": _labelled(_single(random.spawn(1)[0], group, 3 + n % 4), "answer") for n in range(singles)}
    columns |= {f"m{n}": _multi(random.spawn(1)[0], group, options, picks) for n in range(multis)}
    for name in columns if unknown else ():
        columns[name] = columns[name].clone().scatter(np.flatnonzero(random.random(rows) < unknown), "*")
    columns["outcome"] = _labelled(_single(random.spawn(1)[0], group, outcomes), "result")
    if extras:
        columns["weight"] = random.lognormal(0, 0.4, rows).round(4)
        columns["site"] = _labelled(random.integers(0, 100, rows), "site")
        columns["code"] = _labelled(random.integers(0, rows, rows), "code")
    return pl.DataFrame(columns)


def binary(rows, columns):
    random = np.random.default_rng(1)
    skill = random.normal(size=(rows, 4)) @ random.normal(size=(4, columns))
    marks = (skill + random.normal(size=(rows, columns)) * 2 > 1).astype(np.int8)
    return pl.DataFrame({"id": np.arange(rows), **{f"v{n}": marks[:, n] for n in range(columns)}})


def with_gaps(frame, share=0.1):
    random = np.random.default_rng(3)
    marks = frame.drop("id").get_columns()
    return frame.with_columns(mark.scatter(np.flatnonzero(random.random(len(frame)) < share), None) for mark in marks)


def dense(rows=8124):
    """In the shape of the UCI mushroom data: 22 skewed, strongly dependent conditions from 23 species."""
    random = np.random.default_rng(2)
    species = random.integers(0, 23, rows)
    columns = {}
    for n, size in enumerate([6, 4, 10, 2, 9, 2, 2, 2, 12, 2, 5, 4, 4, 9, 9, 1, 4, 3, 5, 9, 6, 7]):
        usual = np.minimum(random.geometric(0.5, (23, 2)) - 1, size - 1)
        columns[f"q{n}"] = _labelled(usual[species, random.integers(0, 2, rows) * (n % 2 == 0)], "v")
    return pl.DataFrame(columns | {"outcome": _labelled(species % 2, "result")})


def amounts(rows, numbers, categories=0, seed=11):
    """Numbers of several shapes that go together a little, and an outcome that leans on a few of them."""
    random = np.random.default_rng(seed)
    mixing = np.random.default_rng(seed + 1).normal(size=(3, numbers)) / 2
    latent = random.normal(size=(rows, 3)) @ mixing + random.normal(size=(rows, numbers))
    shapes = (lambda x: x.round(3), lambda x: np.exp(x + 8).round(2), lambda x: (x * 9 + 40).round(), np.expm1)
    columns = {f"n{n}": shapes[n % 4](latent[:, n]) for n in range(numbers)}
    columns |= {name: np.maximum(columns[name], 0).round(1) for name in list(columns)[3::4]}
    group = np.digitize(latent[:, 0] + random.normal(size=rows), [-1.5, -0.5, 0.5, 1.5])
    columns |= {f"c{n}": _labelled(_single(random, group, 3 + n % 6), "answer") for n in range(categories)}
    lean = latent[:, 0] / 2 + (np.abs(latent[:, 1]) < 0.5) + 1.5 * ((latent[:, 2] > 0.5) & (latent[:, 3] < 0)) - 2
    return pl.DataFrame(columns | {"outcome": np.where(random.logistic(size=rows) < lean, "yes", "no")})


SHAPES = {
    "wide": lambda rows, **variant: survey(rows, 24, 6, **variant),
    "poll": lambda rows: survey(rows, 24, 6, extras=True).drop("site", "code"),
    "questionnaire": lambda rows: survey(rows, 199, 0),
    "narrow": lambda rows, **variant: survey(rows, 4, 3, **variant),
    "dozen": lambda rows: survey(rows, 0, 12),
    "sparse": lambda rows, picks=3, seed=0, **_: survey(rows, 0, 1, options=1000, picks=7 * picks - 1, seed=seed),
    "singles": lambda rows, **variant: survey(rows, 18, 0, **variant),
    "export": lambda rows: survey(rows, 1999, 0),
    "mixed": lambda rows: survey(rows, 6, 2, options=8, picks=2, unknown=0.02, outcomes=12, extras=True, seed=7),
    "binary": lambda rows: binary(rows, 200),
    "gappy": lambda rows: with_gaps(binary(rows, 200)),
    "dense": dense,
    "numbers": lambda rows: amounts(rows, 20),
    "blend": lambda rows: amounts(rows, 8, 12, seed=23),
    "thirty": lambda rows: amounts(rows, 18, 12, seed=5),
}


VARIANTS = {}, {"seed": 31, "picks": 2}, {"seed": 47, "picks": 3, "options": 16}


def table(shape, rows, ending="csv", variant=0):
    """The path of a table, which is made if it is not there."""
    version = zlib.crc32(Path(__file__).read_bytes()) % 10_000
    path = DATA / f"{shape}-{rows}-{variant}-v{version}.{ending}"
    if not path.exists():
        DATA.mkdir(exist_ok=True)
        # Past two million rows, a table is copies of its first million.
        if rows <= 2_000_000:
            frame = SHAPES[shape](rows, **VARIANTS[variant])
        else:
            frame = pl.read_parquet(table(shape, 1_000_000, "parquet", variant))
        copies, partial = max(rows // len(frame), 1), path.with_name(f"partial.{ending}")
        if ending == "xlsx":
            frame.write_excel(partial)
        else:
            lazy = pl.concat([frame.lazy()] * copies)
            {"csv": lazy.sink_csv, "parquet": lazy.sink_parquet, "jsonl": lazy.sink_ndjson}[ending](partial)
        partial.rename(path)
    return path
