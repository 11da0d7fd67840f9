"""Every engine gives the embedded one's results."""

import os
import signal
import sqlite3
import time
from contextlib import closing
from random import Random
from threading import Timer

import polars as pl
import pytest
import servers
from conftest import rows

import ruleql

SPEC = """
profile P from s {
    key id, site
    where age >= 18
    weight by w
    optional site
    optional tools set
    optional age    bins {young < 30, middle < 50, old} graded
    optional "it's" unknown {"?"}
    optional boxes  from columns "box *" empty {""} when site != c
    mandatory d
}
evaluate P { by site; alike 0.1 }
crosstab P { by site, tools }
table T from P { conditions tools, age, "it's", boxes; decision d }
rules found from T { method search; holdout 25%; best 15 }
rules written from T { if tools has a and age >= middle then d = x; if "it's" is missing then d = y; by site }
rules classes from T { min support 8 }
reduce T
implications T { describe by site }

profile G from s { group by person; optional tools set; optional sites from site set; optional score bins {low < 500, high} set }
evaluate G
table U from s { conditions site, "box 1"; decision d }
rules plain from U { method search }
rules greedy from U { method cover }

profile N from s {
    key id; cluster by person; weight by w
    optional age number; optional score number missing {999}; optional fee number reads {free = 0}
    optional tools set; optional site; mandatory d
}
evaluate N { by site; alike 0.1 }
crosstab N { rows age, fee, tools; by d }
table Numbers from N { conditions * except site; decision d }
rules bounds from Numbers { method search; max conditions 2; conclude {x}; findings 2; best 8; holdout 25% }
table Fees from N { conditions age, tools; decision fee }
rules ends from Fees { method search; max conditions 2; cuts 4; findings 1; best 4 }
rules dear from Fees { if age > 40.5 then fee >= 1000 }

profile C from s { key id; count by times; optional age number; optional tools set; optional d }
table Kits from C { conditions age, d; decision tools }
rules kits from Kits { method search; max conditions 1; conclude {a, b}; findings 1; holdout 30% }
"""
COMPARED = [
    "profiles",
    "features",
    "feature_values",
    "feature_numbers",
    "feature_histograms",
    "feature_pairs",
    "crosstabs",
    "crosstab_totals",
    "crosstab_groups",
    "rules",
    "findings",
    "classes",
    "reducts",
    "approximations",
    "condition_roles",
    "implications",
    "trees",
    "tree_classes",
    "tree_groups",
]


@pytest.fixture(scope="module")
def people():
    random, made = Random(3), []
    for number in range(1500):
        tools, age = random.sample("abcd", random.randint(0, 2)), random.randint(15, 70)
        made.append(
            {
                "id": number,
                "person": f"p{number // 3}",
                "site": random.choice(["a", "b", "c", " A"]),
                "tools": ";".join(tools) or random.choice(["{}", None]),
                "age": float(age),
                "score": random.randrange(1000),
                "fee": random.choice([f"${age * 20 + number % 400:,}.50"] * 8 + ["free", None]),
                "times": 1 + number % 4,
                "it's": random.choice(["x'); --", "back\\slash", "${java.version}", "Huế 100%", "?", None]),
                "box 1": random.choice(["1", "0"]),
                "box 2": random.choice(["yes", None]),
                "w": round(random.uniform(0.5, 2), 3),
                "d": "x"
                if "a" in tools and age > 30 and random.random() < 0.8
                else random.choice(["x", "y", "y", None]),
            }
        )
    return pl.DataFrame(made)


@pytest.fixture(scope="module")
def embedded(people):
    return ruleql.run(f'source s = "unused"\n{SPEC}', sources={"s": people})


def assert_same(found, expected, tables=COMPARED):
    for table in tables:
        query = (
            f"select columns(lambda name: name not like '%predicate' and name <> 'class_id') from {table} order by all"
        )
        wanted = [
            tuple(pytest.approx(cell, rel=1e-7) if isinstance(cell, float) else cell for cell in row)
            for row in rows(expected, query)
        ]
        assert rows(found, query) == wanted != [], table


def assert_two_tables_stack(people, table, url):
    spec = """profile Y from s, later { key id; optional tools set; optional age number; optional site; mandatory d }
    evaluate Y { by source }
    table T from Y { conditions *; decision d }
    rules r from T { if tools has a and age > 30 then d = x; holdout where source = later and site = b }"""
    sources = f'source s = table "{table}" at "{url}"\nsource later = table "{table}" at "{url}" {{ missing {{c}} }}\n'
    expected = ruleql.run(sources + spec, sources={"s": people, "later": people})
    assert_same(ruleql.run(sources + spec), expected, ["features", "feature_values", "rules"])


def test_sqlite(people, embedded, run, tmp_path):
    with closing(sqlite3.connect(tmp_path / "d.db")) as connection:
        people.to_pandas().to_sql("people", connection, index=False)
    assert_same(run(f'source s = table "people" at "sqlite:///d.db"\n{SPEC}'), embedded)
    assert_two_tables_stack(people, "people", f"sqlite:///{(tmp_path / 'd.db').as_posix()}")


@pytest.mark.servers
def test_postgres(people, embedded, cli, write, tmp_path):
    import psycopg

    with servers.postgres() as (url, log):
        with psycopg.connect(url) as connection:
            kinds = {pl.Int64: "bigint", pl.Float64: "float8", pl.String: "text"}
            columns = ", ".join(f'"{name}" {kinds[kind]}' for name, kind in people.schema.items())
            connection.execute(f'create schema crm; create table crm."People" ({columns})')
            connection.execute(
                "create table lists as values ('{a,b}'::text[], 2.50, true), ('{}', 2.0, false), (null, null, null)"
            )
            with connection.cursor().copy('copy crm."People" from stdin') as copy:
                for row in people.iter_rows():
                    copy.write_row(row)
        source = f'source s = table "crm.People" at "{url}"\n'
        printed = (
            cli("run", write("job.rql", source + SPEC), "--html", "r.html").stdout + cli("explain", "job.rql").stdout
        )
        assert_same(ruleql.open(tmp_path / "job.rql"), embedded)
        assert servers.PASSWORD not in printed + "".join(
            path.read_text("latin-1") for path in tmp_path.iterdir() if path.name != "job.rql"
        )

        assert_two_tables_stack(people, "crm.People", url)

        before = len(log.read_text())
        lists = ruleql.run(f'source s = table "lists" at "{url}"\nprofile P from s {{ optional * }}\nevaluate P')
        assert rows(lists, "select list(value), list(distinct count) from feature_values") == [
            (["a", "b", "2", "2.50", "false", "true"], [1])
        ]
        assert "READ ONLY" in log.read_text()[before:] and "GROUPING SETS" in log.read_text()[before:]
        for wrong, message in (
            (source.replace("crm.", ""), "does not exist"),
            (source.replace(servers.PASSWORD, "guess"), "authentication"),
        ):
            with pytest.raises(ruleql.DataError, match=message):
                ruleql.run(wrong + SPEC)


@pytest.fixture(scope="module")
def cluster(people, tmp_path_factory):
    folder = tmp_path_factory.mktemp("people")
    for number, part in enumerate(people.iter_slices(400)):
        part.write_parquet(folder / f"{number}.parquet")
    with servers.spark() as cluster:
        cluster.publish("people", folder)
        yield cluster


@pytest.mark.servers
def test_spark(cluster, embedded):
    from pyspark.sql.connect.session import SparkSession

    results = ruleql.run(f'source s = table "people" at "{cluster.url}"\n{SPEC}')
    assert_same(results, embedded)
    assert (
        "stay on the cluster" in results.text()
        and "data.T" not in results.tables()
        and not results.class_members.fetchall()
    )
    [(query,)] = rows(results, "select cluster_query from decision_tables where table_name = 'T'")
    predicates, sizes = zip(
        *rows(
            results, "select predicate, n_a from rules where rule_set in ('found', 'written', 'classes') and rank <= 4"
        ),
        strict=True,
    )
    sums = ", ".join(f"sum(if({predicate}, object_weight, 0))" for predicate in predicates)
    session = SparkSession(cluster.url)
    assert tuple(session.sql(f"SELECT {sums} FROM ({query})").first()) == pytest.approx(sizes)
    session.stop()


@pytest.mark.servers
def test_two_spark_tables_stack(cluster, people):
    assert_two_tables_stack(people, "people", cluster.url)


@pytest.mark.servers
def test_spark_when_a_worker_is_killed_in_mid_run(cluster, embedded):
    def kill_during_the_search(step):
        if step.startswith("Finding found"):
            Timer(0.7, os.killpg, (cluster.workers[0].pid, signal.SIGKILL)).start()

    results = ruleql.run(f'source s = table "people" at "{cluster.url}"\n{SPEC}', progress=kill_during_the_search)
    assert cluster.workers[0].poll() == -signal.SIGKILL
    assert_same(results, embedded)


@pytest.mark.servers
def test_an_unreachable_spark_server_is_a_quick_error():
    began = time.time()
    with pytest.raises(ruleql.DataError, match="no Spark Connect server answers") as caught:
        ruleql.run(f'source s = table "t" at "sc://127.0.0.1:{servers.free_port()}/;token=s3cr3t"\n{SPEC}')
    assert time.time() - began < 60 and "s3cr3t" not in str(caught.value)
