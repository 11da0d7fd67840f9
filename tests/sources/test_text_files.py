"""CSV files as people save them, both small and large enough for the fast reader."""

import gzip
import unicodedata

import pytest
from conftest import POSIX_ONLY, counts, notes, rows

import ruleql
from ruleql.sources import delimited

HEADER = "id,skills (a; b),Thành phố\n"
BODY = "#1,a;b,Huế\n2,a,'Đà Nẵng'\n3,b;c,Huế\n4,,\"Hà\nNội\"\n"
NAMED = 'profile P from s { optional skills from "skills (a; b)" set; optional city from "Thành phố" }\nevaluate P'
EXPECTED = {"skills": {"a": 2, "b": 2, "c": 1}, "city": {"'Đà Nẵng'": 1, "Huế": 2, "Hà Nội": 1}}


@pytest.fixture(autouse=True)
def streamed(monkeypatch):
    """The larger files here stand for those that are too large to keep as text."""
    monkeypatch.setattr(delimited, "_MOST_KEPT_BYTES", 0)


def semicolons(text):
    return (
        text.replace("skills (a; b)", '"skills (a; b)"')
        .replace("a;b", '"a;b"')
        .replace("b;c", '"b;c"')
        .replace(",", ";")
    )


SAVED = {
    "clean": lambda text: text,
    "semicolons": semicolons,
    "tabs": lambda text: text.replace(",", "\t"),
    "sep line": lambda text: "sep=;\n" + semicolons(text),
    "byte-order mark": lambda text: "\ufeff" + text,
    "excel's utf-16": lambda text: text.replace(",", "\t").replace("\n", "\r\n").encode("utf-16"),
    "crlf": lambda text: text.replace("\n", "\r\n"),
    "cr": lambda text: text.replace("\n", "\r"),
    "mixed ends": lambda text: text[:-40] + text[-40:].replace("\n", "\r\n"),
    "no last line end": lambda text: text[:-1],
    "titles": lambda text: "Survey 2026,,\nExported,today,\n,,\n" + text,
    "quoted title": lambda text: '"Survey,\n2026"\n' + text,
    "empty rows": lambda text: "\n" + text + ",,\n \n\n",
    "trailing separators": lambda text: text.replace("\n", ",,\n").replace("Hà,,", "Hà"),
    "spaces": lambda text: text.replace(",", "  ,   ").replace('"\n', '" \n'),
    "header case": lambda text: text.replace(HEADER, HEADER.upper()),
    "repeated header": lambda text: text[: -len(BODY)] + HEADER + BODY,
    "nul padding": lambda text: text.replace("Huế", "Huế\0"),
    "decomposed": lambda text: unicodedata.normalize("NFD", text),
    "margin": lambda text: "," + text.replace("\n", "\n,").replace("Hà\n,", "Hà\n")[:-1],
}


@pytest.mark.long_after(8)
@pytest.mark.parametrize("copies", [1, pytest.param(3000, marks=pytest.mark.long)])
@pytest.mark.parametrize("saved", SAVED)
def test_a_saved_file_reads_as_the_clean_one(run, write, saved, copies):
    write("d.csv", SAVED[saved](HEADER + BODY * copies))
    expected = {
        feature: {value: number * copies for value, number in values.items()} for feature, values in EXPECTED.items()
    }
    assert counts(run(f'source s = "d.csv"\n{NAMED}')) == expected
    # A table makes the source be read again, and `optional *` gives no names to find the header by.
    unnamed = run('source s = "d.csv"\nprofile P from s { optional * }\nevaluate P\ntable T from P { conditions * }')
    assert list(counts(unnamed).values())[2] == expected["city"]
    assert rows(unnamed, "select rows from sources") == [(4 * copies,)]


@pytest.mark.long_after(4)
@pytest.mark.parametrize("flaw", ["", ",,,\n", "id,f,g,x\n"], ids=["clean", "empty row", "header again"])
@pytest.mark.parametrize("naming", ["ignore id", "key id", "cluster by id", "optional id"])
def test_a_file_that_is_read_twice_keeps_each_cell_with_its_object(run, write, naming, flaw):
    """Large enough for several threads. As a feature, the id has too many values for an expression."""
    table = [(f"{'k' * 80}{n}", f"f{n % 7}", f"g{n % 1009}", n % 13) for n in range(1, 25_001)]
    lines = [",".join(map(str, row)) + "\n" for row in table]
    write("d.csv", "".join(["id,f,g,x\n", *lines[:-90], flaw, *lines[-90:]]))
    profile = f"profile P from s {{ {naming}; optional x number; optional * }}"
    results = run(f'source s = "d.csv"\n{profile}\ntable T from P {{ conditions f, g, x }}')
    expected = [(key if naming == "key id" else str(n), *cells) for n, (key, *cells) in enumerate(table, 1)]
    assert rows(results, "select object, f, g, x from data.T") == expected


def test_a_file_that_changes_between_its_two_readings(run, write):
    path = write("d.csv", "f,g\n" + "a,x\nb,y\n" * 20_000)

    def change(step):
        if step.startswith("Building"):
            path.write_text("f,g\n" + "new,x\nb,z\n" * 20_000)

    with pytest.raises(ruleql.DataError, match="changed while it was being read"):
        run(
            'source s = "d.csv"\ntable T from s { conditions f; decision g }\nrules r from T { method search }',
            progress=change,
        )


@POSIX_ONLY
def test_odd_paths_and_gzip(run, write):
    write("year=2020/d1.csv", "f\nwrong\n")
    write("year=2020/d[1] 'ế'*.csv", HEADER + BODY * 3000)
    write("d.csv.gz", gzip.compress((HEADER + BODY).encode()))
    assert list(
        counts(run("""source s = "year=2020/d[1] 'ế'*.csv"\nprofile P from s { optional * }\nevaluate P"""))
    ) == HEADER.strip().split(",")
    assert counts(run(f'source s = "d.csv.gz"\n{NAMED}')) == EXPECTED


@pytest.mark.parametrize("filler", [0, 20_000])
@pytest.mark.parametrize(
    ("ending", "message", "setting"),
    [
        (b"3,c,stray\n4,d\n", "no header stands over", None),
        (b'3,"c\n4,d\n', "never closed", None),
        (b'3,"c" d\n4,d\n', "after its closing quote", None),
        (b"3,caf\xe9\n", "encoding", 'encoding "cp1252"'),
        (b"Total,7\n", "row of totals", "footer 1"),
        (b"3", "cut short", "footer 1"),
    ],
)
def test_what_is_ambiguous_is_refused_with_its_line(run, write, ending, message, setting, filler):
    write("d.csv", b"id,f\n1,a\n2,b\n" + b"9,aaaa\n" * filler + ending)
    spec = 'source s = "d.csv" {{ {} }}\nprofile P from s {{ optional f }}\nevaluate P'
    with pytest.raises(ruleql.DataError, match=f"(?s)d.csv:{4 + filler}: .*{message}"):
        run(spec.format(""))
    if setting:
        assert counts(run(spec.format(setting)))["f"]["b"] == 1


def test_a_fault_in_a_cell_is_placed_by_its_line(run, write):
    write("d.csv", 'Title\nf,g\n"two\nlines",a\n' + "x,a\n" * 40_000 + "x,Aa\nx,aa\n")
    with pytest.raises(
        ruleql.DataError, match=r'(?s)d.csv:40005: g: "Aa" \(2×\) is not in its domain.*did you mean a\?'
    ):
        run('source s = "d.csv"\nprofile P from s { optional g in {a} }')


def test_the_receipt_accounts_for_every_row(run, write):
    write("d.csv", "My survey\nid,f,g\n1,a,x\n,,\n2,A\n3,b,x\n4,zz,x\n5,a,y\nSum,5,\n")
    results = run(
        'source s = "d.csv" { footer 1 }\nprofile P from s { where id <= 4; optional f in {a, b} otherwise other }'
    )
    assert notes(results) == {
        "title_rows": 1,
        "empty_rows": 1,
        "footer_rows": 1,
        "short_rows": 1,
        "where": 1,
        "spellings": 1,
        "sent_to_other": 1,
    }
    assert rows(results, "select rows, objects from sources, profiles") == [(5, 4)]


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("tools\na;b\nb;c\na;b;c\n", ["tools"]),
        ('a;"b\t";c\n' + "1;2;3\n" * 500, ["a", "b", "c"]),
        ("id;score\n1;4,5\n2;7,25\n", ["id", "score"]),
        (",f\n0,a\n1,b\n", ["column_1", "f"]),
        ("f,F,,g\n1,2,3,4\n", ["f", "F_2", "column_3", "g"]),
    ],
)
def test_columns_are_found_without_names(run, write, text, expected):
    write("d.csv", text)
    assert list(counts(run('source s = "d.csv"\nprofile P from s { optional * }\nevaluate P'))) == expected


def test_two_possible_delimiters_are_not_guessed_between(run, write):
    write("d.csv", "a;b,c\n1;2,3\n")
    with pytest.raises(ruleql.DataError, match='delimiter ","'):
        run('source s = "d.csv"\nprofile P from s { optional * }')


def test_header_rows_skip_and_names(run, write):
    write("two.csv", "id,Seen?,,Age\n,A,B,Response\n1,A,,20\n2,A,B,30\n")
    spec = 'source s = "two.csv" { header 2 }\nprofile P from s { key id; optional seen from columns "Seen? - *"; optional age from "Age*" }\nevaluate P'
    assert counts(run(spec)) == {"seen": {"A": 2, "B": 1}, "age": {"20": 1, "30": 1}}
    write("none.data", "junk,1,2,3\nx,?\ny,b\n")
    spec = 'source s = "none.data" { skip 1; header 0; names f, g; unknown {"?"} }\nprofile P from s { optional * }\nevaluate P'
    assert counts(run(spec)) == {"f": {"x": 1, "y": 1}, "g": {"b": 1}}


@pytest.mark.parametrize(
    ("text", "settings", "expected"),
    [
        ("id,Fruit,\n,Apple,Pear\n1,Apple,Pear\n2,Apple,\n3,Apple,Pear\n", "header 2", 3),
        (
            "Fruit,,Nuts\nApple,Pear,Nut\nApple,Pear,Nut\n,Pear,\nFruit,,Nuts\nApple,Pear,Nut\nApple,Pear,Nut\n",
            "header 2",
            3,
        ),
        ("Apple,Pear\nApple,Pear\nApple,\n,Pear\n", "", 3),
        ('\ufeff"id",f\n1,a\n2,b\n\ufeff"id",f\n3,a\n', "", 3),
        ("id,f\n" + "1,a\n" * 30_000 + "\ufeffid,f\n3,a\n", "", 30_001),
        ("id,a,\n1,x,\n2,y,\n3,x,\n\n4,y,late\n5,x,\n6,x,\n", "", 6),
        ("f\nyes\n\nno\n\n", "", 3),
    ],
    ids=range(7),
)
def test_people_are_never_taken_for_headers_titles_or_gaps(run, write, text, settings, expected):
    write("d.csv", text)
    assert rows(
        run(f'source s = "d.csv" {{ {settings} }}\nprofile P from s {{ optional * }}'), "select objects from profiles"
    ) == [(expected,)]


def test_a_mistyped_name_does_not_make_an_answer_the_header(run, write):
    write("d.csv", "id,Q1\n1,car\n2,train\n3,car\n")
    with pytest.raises(ruleql.SpecError, match="no column tr"):
        run('source s = "d.csv"\nprofile P from s { optional t from "tr*" }')


@pytest.mark.parametrize("filler", [2, 30_000])
def test_totals_above_a_note_and_quotes_inside_a_cell(run, write, filler):
    write("d.csv", "id,f\n" + "1,a\n" * filler + '2,"say ""hi"" , ok"\nTotal,99\nSource: office,\n')
    with pytest.raises(ruleql.DataError, match="footer 2"):
        run('source s = "d.csv"\nprofile P from s { optional f }')
    assert list(counts(run('source s = "d.csv" { footer 2 }\nprofile P from s { optional f }\nevaluate P'))["f"]) == [
        "a",
        'say "hi" , ok',
    ]


def test_a_padded_file_whose_first_quote_comes_late(run, write):
    write("d.csv", "id,  f\n" + "1,   x\n" * 30_000 + '2,   "x"\n')
    assert counts(run('source s = "d.csv"\nprofile P from s { optional f }\nevaluate P')) == {"f": {"x": 30_001}}


@pytest.mark.parametrize("filler", [0, 30_000])
@pytest.mark.parametrize("cells", [['"fast and free', "price", 'my screen is 27"'], ['"Native" charts', "price"]])
def test_quotes_as_typed_in_a_tab_separated_file(run, write, cells, filler):
    write("d.tsv", "id\tf\ty\n" + "".join(f"1\t{cell}\tno\n" for cell in ["price"] * filler + cells))
    found = counts(run('source s = "d.tsv"\nprofile P from s { optional f }\nevaluate P'))
    assert found == {"f": dict.fromkeys(cells, 1) | {"price": filler + 1}}


def test_quotes_that_fit_both_readings(run, write):
    write("d.tsv", 'id\tf\n1\t"a"\n2\t"b\n3\tc"\n')
    spec = 'source s = "d.tsv" {{ {} }}\nprofile P from s {{ optional f }}\nevaluate P'
    with pytest.raises(ruleql.DataError, match="quotes no"):
        run(spec.format(""))
    assert [len(counts(run(spec.format(f"quotes {word}")))["f"]) for word in ("yes", "no")] == [2, 3]


@pytest.mark.parametrize("filler", [0, 30_000])
def test_stray_quotes_swallow_no_rows_where_some_rows_are_short(run, write, filler):
    write("d.tsv", "id\tf\ty\n" + "1\tprice\tno\n" * filler + '2\t"fast\tno\n3\tprice\n4\t27"\tyes\n')
    spec = 'source s = "d.tsv" {{ {} }}\nprofile P from s {{ optional f }}\nevaluate P'
    with pytest.raises(ruleql.DataError, match=rf"(?s)d.tsv.*\b{filler + 2}\b.*quotes no"):
        run(spec.format(""))
    assert counts(run(spec.format("quotes no"))) == {"f": {'"fast': 1, '27"': 1, "price": filler + 1}}


def test_a_line_break_in_a_quoted_cell_of_a_tab_separated_file(run, write):
    write("d.tsv", 'id\tf\ty\n1\t"one\ntwo\n"\tno\n2\tprice\tno\n')
    found = counts(run('source s = "d.tsv"\nprofile P from s { optional f }\nevaluate P'))
    assert found == {"f": {"one two": 1, "price": 1}}


def test_a_quote_is_no_delimiter(run, write):
    write("d.csv", 'sep="\nid,f\n1,a\n')
    with pytest.raises(ruleql.DataError, match="no usable delimiter"):
        run('source s = "d.csv"\nprofile P from s { optional f }')
