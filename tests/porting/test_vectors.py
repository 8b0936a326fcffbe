"""The vectors are fresh, confirmed, well formed, and reach all that a port needs."""

import ast
import re
from collections import Counter
from pathlib import Path

import pytest

from refml import errors
from refml.porting.adapter import OPERATIONS, answer
from refml.porting.comparison import first_difference
from refml.porting.step_formulas import CHAPTER, step_formulas
from refml.porting.vectors import read_cases
from refml.tracing.formulas import read_formulas
from tests.porting import reach
from tests.porting.generate import ORACLES, oracle_for, second_opinion

CASES = read_cases()
BASIC = [case for case in CASES if case.group == "basic"]


def check_both_sources(case):
    assert first_difference(case, answer(case.operation, case.input)) is None
    assert first_difference(case, second_opinion(case.group, case.operation, case.input)) is None
    assert case.confirmed == oracle_for(case.group, case.operation)[1]


@pytest.mark.parametrize("case", BASIC, ids=lambda case: case.id)
def test_the_reference_and_the_oracle_both_pass(case):
    """If a change to the spec is meant to fail this, `make vectors` renews the expected values."""
    check_both_sources(case)


def test_the_oracles_share_no_code_with_refml():
    for path in Path(__file__).with_name("oracles").glob("*.py"):
        nodes = ast.walk(ast.parse(path.read_bytes()))
        imports = [ast.unparse(n) for n in nodes if isinstance(n, ast.Import | ast.ImportFrom)]
        assert imports and not [line for line in imports if "refml" in line]


def test_ids_are_unique_and_slugs_are_formulas_that_a_port_needs():
    assert max(Counter(case.id for case in CASES).values()) == 1
    needed = {formula.slug for formula in read_formulas() if not formula.remark}
    assert {slug for case in CASES for slug in case.slugs} - needed == set()
    assert all(case.slugs and case.catches for case in CASES)


def test_every_operation_has_vectors_and_a_definition():
    headings = re.findall(r"^### (.*)", CHAPTER.read_text(encoding="utf-8"), re.M)
    defined = set(re.findall(r"`(.*?)`", " ".join(headings)))
    assert {case.operation for case in CASES} == set(OPERATIONS) == set(ORACLES) == defined


def test_every_named_error_has_a_vector():
    names = {name for name in vars(errors) if name.endswith("Error")} - {"RefmlError"}
    assert {case.expected["error"] for case in CASES if "error" in case.expected} == names


def test_the_chapter_names_every_field_and_judge():
    def fields(value):
        if isinstance(value, dict) and "format" not in value:  # a model file has its own chapter
            return set(value).union(*map(fields, value.values()))
        return set().union(*map(fields, value)) if isinstance(value, list) else set()

    used = fields([[case.input, case.expected] for case in CASES])
    used |= {judge for case in CASES for judge in case.compare.judged.values()}
    assert used - set(re.findall(r"`([\w-]+)`", CHAPTER.read_text(encoding="utf-8"))) == set()


def test_every_field_of_a_step_has_a_formula():
    slugs = {formula.slug for formula in read_formulas()}
    for case in CASES:
        for field in {field for step in case.expected.get("steps", []) for field in step}:
            assert set() < set(step_formulas()[case.operation][field]) <= slugs


def test_every_statement_that_a_port_needs_is_executed():
    lines = reach.all_executed_lines()
    missed = [
        statement
        for statement in reach.needed_statements()
        if not reach.runs_at_import(statement) and not reach.lines_of(statement) & lines
    ]
    assert list(map(reach.place, missed)) == []


def test_every_exemption_still_names_a_statement():
    descriptions = list(map(reach.description, reach.read_statements()))
    assert [key for key in reach.EXEMPT if not any(d.startswith(key) for d in descriptions)] == []


def test_a_whole_number_is_read_as_a_double():
    """JavaScript writes a large double with no point, and with digits that it does not have."""
    a, b = -18014398516945330, -9007199255535764
    whole = answer("exact-threshold", {"column": [a, b], "a": a, "b": b})
    a, b = float(a), float(b)
    assert repr(whole) == repr(answer("exact-threshold", {"column": [a, b], "a": a, "b": b}))
