"""Every way of saving one table gives that table, and what is unclear is refused by name."""

import io
import pickle
import sys
from decimal import Decimal

import pytest

from refml import InputError, read_table

CLEAN = "size,colour,weight,kind\n1.5,red,1200,a\n2.25,blue,-3,b\n0.125,red,40,a\n4,blue,5,b\n"
NAMES = ("size", "colour", "weight")
ROWS = [(1.5, "red", 1200), (2.25, "blue", -3), (0.125, "red", 40), (4, "blue", 5)]
LABELS = ["a", "b", "a", "b"]
HEADER, *BODY = CLEAN.splitlines()


def read(text, **options):
    return read_table(io.BytesIO(text.encode()), **options)


def each_cell(form):
    return "\n".join(",".join(map(form.format, line.split(","))) for line in [HEADER, *BODY])


def indexed(header, names):
    return "\n".join([header, *(f"{name},{line}" for name, line in zip(names, BODY))])


EUROPEAN = CLEAN.replace(",", ";").replace(".", ",")
FORMS = {
    "clean": CLEAN,
    "no last newline": CLEAN.rstrip(),
    "semicolons": CLEAN.replace(",", ";"),
    "semicolons and decimal commas": EUROPEAN,
    "decimal commas and thousands points": EUROPEAN.replace("1200", "1.200"),
    "thousands commas": CLEAN.replace("1200", '"1,200"'),
    "thousands spaces": CLEAN.replace("1200", "1\u202f200"),
    "tabs": CLEAN.replace(",", "\t"),
    "tabs and decimal commas": EUROPEAN.replace(";", "\t"),
    "bars": CLEAN.replace(",", "|"),
    "aligned with spaces": " " + CLEAN.replace(",", "   ").replace("\n", " \n "),
    "byte-order mark": "\ufeff" + CLEAN,
    "CRLF": CLEAN.replace("\n", "\r\n"),
    "CR": CLEAN.replace("\n", "\r"),
    "quoted": each_cell('"{}"'),
    "spaces around cells": each_cell(" {} "),
    "spaces around quotes": each_cell(' "{}" '),
    "blank rows": "\n" + CLEAN.replace("\n", "\n \n"),
    "empty rows": ",,,\n" + CLEAN.replace("\n", "\n,,,\n"),
    "title": "Results, by size\n\n" + CLEAN,
    "padded title": "Results,,,\nDate,2020-01-01,,\n" + CLEAN,
    "Excel's sep line": "sep=;\n" + EUROPEAN,
    "comments": "# made, by, hand\n" + CLEAN.replace("4,blue", "# checked\n4,blue"),
    "NumPy's header": "# " + CLEAN,
    "trailing delimiter": CLEAN.replace("\n", ",\n"),
    "trailing delimiter on the data": HEADER + "\n" + ",\n".join(BODY) + ",\n",
    "trailing delimiter on the header": CLEAN.replace("kind", "kind,"),
    "empty first column": "," + CLEAN.replace("\n", "\n,"),
    "pandas' index": indexed("," + HEADER, [7, 0, 2, 2]),
    "pandas' index saved twice": indexed("Unnamed: 0," + HEADER, range(4)),
    "R's write.csv": indexed('"",' + HEADER, ['"Ann"', '"Bo"', '"Cy"', '"Di"']),
    "R's write.table": indexed(HEADER, ['"1"', '"2"', '"3"', '"4"']),
    "a title over R's write.table": "Title\n" + indexed(HEADER, range(4)),
    "exponents and signs": CLEAN.replace("1200", "+1.2E3").replace("-3", "−3"),
    "full-width digits": CLEAN.replace("2.25", "２．２５"),
    "total": CLEAN + "Total,,1242,\n",
}


@pytest.mark.parametrize("text", FORMS.values(), ids=FORMS)
@pytest.mark.parametrize("exact", [False, True])
def test_every_form_gives_the_clean_table(text, exact):
    X, y = read(text).split(exact=exact)
    assert (X.columns, list(X), y.name, list(y)) == (NAMES, ROWS, "kind", LABELS)
    assert type(X[0][0]) is (Decimal if exact else float)


@pytest.mark.parametrize("text", [CLEAN, EUROPEAN, CLEAN.replace("\n", ",\n")])
def test_no_header(text):
    X, y = read(text.partition("\n")[2]).split()
    assert (X.columns, list(X), list(y)) == (("x1", "x2", "x3"), ROWS, LABELS)


def test_notes_say_what_was_left_out():
    assert read("Title\n" + FORMS["pandas' index"] + "\nSum,7.875,,,").notes == (
        "skipped the title above line 2",
        "skipped the total on line 7",
        "left out the unnamed index column",
    )


def test_a_row_that_is_only_called_total_stays():
    assert len(read("word,n\npart,1\nall,2\ntotal,7\n")) == 3


def test_an_unnamed_column_of_measurements_stays():
    assert read(",b,c\n1.5,2,x\n2.5,3,y\n").names == ("x1", "b", "c")


def test_rows_are_named_by_their_lines():
    X, _ = read('Title\n\na,b\n"two\nlines",x\n\nthird,y\n', header=True).split()
    assert [X.row_name(0), X.row_name(1), X[0]] == ["line 4", "line 7", ("two\nlines",)]


def test_delimiters_inside_quotes_do_not_count():
    assert list(read('1,"a;b",x\n2,"c;d",y\n').split()[0]) == [(1, "a;b"), (2, "c;d")]


def test_sources(tmp_path, monkeypatch):
    path = tmp_path / "table.dat"
    path.write_text(CLEAN)
    monkeypatch.setattr(sys, "stdin", io.TextIOWrapper(io.BytesIO(CLEAN.encode())))
    for source in (path, str(path), "-", io.StringIO(CLEAN)):
        assert list(read_table(source).split()[0]) == ROWS
    for source in (tmp_path / "absent.csv", tmp_path, None, 3, "a\0b"):
        with pytest.raises(InputError, match="cannot read"):
            read_table(source)


@pytest.mark.parametrize("encoding", ["gb18030", "utf-16", "utf-16-le"])
def test_chinese_in_another_encoding(encoding):
    text = "色泽,密度,好瓜\n青绿,0.697,是\n乌黑,0.774,否\n"
    with pytest.raises(InputError, match="--encoding"):
        read_table(io.BytesIO(text.encode(encoding)))
    for table in (read(text), read_table(io.BytesIO(text.encode(encoding)), encoding=encoding)):
        X, y = table.split()
        assert (X.columns, X[0], list(y)) == (("色泽", "密度"), ("青绿", 0.697), ["是", "否"])


def test_an_accent_is_the_same_however_it_is_encoded():
    _, y = read("ne\u0301,a\ncafe\u0301,1\ncaf\xe9,2\n").split("ne\u0301")
    assert (y.name, list(y)) == ("n\xe9", ["caf\xe9"] * 2)


HEADERS = {
    "a,b\n1,2\n": True,
    "1,2\n3,4\n": False,
    "sky,play\nsun,no\nsun,yes\nrain,yes\n": True,
    "sun,yes\nsun,no\nrain,yes\n": False,
    "x,y\n1,y\n2,n\n": True,  # a name may also be a value
    "text,label\nthe cat,a\nthe car,b\n": True,
    "the cat,a\nthe car,b\nthe bat,a\n": False,
    "?,2,a\n1,3,b\n": False,
    "0,1,2\n0.5,1,7\n": True,  # as pandas names the columns of an array
    ",0,1,2\n0,5,1,7\n": True,
}


@pytest.mark.parametrize(("text", "has_header"), HEADERS.items())
def test_header_or_data(text, has_header):
    assert len(read(text)) == text.count("\n") - has_header


@pytest.mark.parametrize(
    "text",
    [
        "1,oops,a\n2,3,b\n4,5,a\n",
        "2019,2020,kind\n" + "1,2,a\n3,4,b\n" * 5,
        "sky,y\nsun,n\nsun,y\nrain,y\n",
        "0,1,2\n3,1,0\n",
    ],
)
def test_an_unclear_first_row_needs_an_option(text):
    with pytest.raises(InputError, match=r"line 1 .* --header or --no-header"):
        read(text)
    assert len(read(text, header=False)) == len(read(text, header=True)) + 1 == text.count("\n")


@pytest.mark.parametrize(
    ("text", "point", "comma"),
    [('a,b\n"1,250",x\n7,y\n', 1250, 1.25), ("a;b\n1.250;x\n7;y\n", 1.25, 1250)],
)
def test_an_ambiguous_number_needs_an_option(text, point, comma):
    with pytest.raises(InputError, match=r"line 2, column 'a'.*--decimal"):
        read(text).split()
    assert [read(text, decimal=mark).split()[0][0][0] for mark in ".,"] == [point, comma]


REFUSALS = [
    (CLEAN.replace("-3", "few"), r"line 3, column 'weight': 'few' is not a number.*--text"),
    (CLEAN.replace("1200", "many"), r"line 2, column 'weight': 'many'"),
    (CLEAN.replace("-3", "inf"), r"line 3, column 'weight': 'inf'"),
    (CLEAN.replace("-3", "1_000"), r"line 3, column 'weight': '1_000'"),
    (CLEAN.replace("-3", "1e999"), r"line 3, column 'weight'.*beyond the range"),
    (CLEAN.replace("-3", '"3,5"'), r"line 3, column 'weight'.*--decimal"),
    (CLEAN.replace("-3", "3,5"), r"line 1 has 4 cells, but line 3 has 5"),
    (CLEAN.replace("-3,", ""), r"line 1 has 4 cells, but line 3 has 3"),
    (CLEAN.replace("-3,b", '-3,"b'), r"line 3: a quote is not closed"),
    (CLEAN.replace("2.25,blue", "2.25,Red"), r"line 3, column 'colour'.*--text colour"),
    (CLEAN.replace("5,b\n", "5,B\n"), r"line 5, column 'kind'.*--text kind"),
    (CLEAN.replace("weight", "size"), r"two columns are named 'size'"),
    (CLEAN + CLEAN, r"line 6 repeats the header"),
    ("p,y\n$5,a\n$7,b\n", r"line 2, column 'p': '\$5' is not a number"),
    ("p,y\n5%,a\n7%,b\n", r"line 2, column 'p': '5%' is not a number"),
    ("p,y\n" + "-,a\n" * 9 + "1,b\n2,b\n", r"line 2, column 'p': '-' is not a number"),
    ("a\n1\n2\n", r"two columns or more.*--delimiter"),
    (HEADER, r"no rows"),
    ("", r"no rows"),
]


@pytest.mark.parametrize(("text", "message"), REFUSALS)
def test_refusals_name_the_place(text, message):
    with pytest.raises(InputError, match=message):
        read(text).split()


@pytest.mark.parametrize(
    "option", [{"delimiter": ";;"}, {"decimal": ";"}, {"encoding": "hex"}, {"header": "no"}]
)
def test_bad_options(option):
    with pytest.raises(InputError, match=next(iter(option))):
        read(CLEAN, **option)


def test_a_named_delimiter():
    assert list(read(CLEAN.replace(",", ":"), delimiter=":").split()[0]) == ROWS
    assert list(read(FORMS["tabs"], delimiter="tab").split()[0]) == ROWS


def test_a_table_with_an_accent_in_two_parts_survives_pickling():
    table = pickle.loads(pickle.dumps(read("a,b\n1,cafe\u0301\n2,y\n")))
    assert table.as_typed("b") == ["cafe\u0301", "y"]
