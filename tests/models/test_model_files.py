import contextlib
import copy
import json
import pickle
import random
from dataclasses import dataclass
from pathlib import Path

import pytest

from refml import SVC, ID3Classifier, InputError, RefmlError, Standardized, load, save
from refml.estimators.catalogue import MODELS, WRAPPERS, layers
from refml.formats.models import VERSION, from_text
from refml.tracing.formulas import SPEC
from tests.models.zoo import ZOO, answers, fitted

# Files that a release wrote. They are never rewritten: every later release must open them.
STORED = Path(__file__).with_name("stored")


@pytest.fixture
def path(tmp_path):
    return tmp_path / "model.json"


def test_the_zoo_has_every_estimator():
    kinds = {type(layer).__name__ for name in ZOO for layer in layers(fitted(name)[0])}
    assert kinds == {*MODELS.values(), *WRAPPERS}


@pytest.mark.parametrize("name", ZOO)
def test_round_trip(name, path):
    model, X = fitted(name)
    save(model, path)
    text, loaded = path.read_text(encoding="utf-8"), load(path)
    assert repr(answers(loaded, X)) == repr(answers(model, X))
    assert layers(loaded)[-1].fitted == layers(model)[-1].fitted
    assert answers(pickle.loads(pickle.dumps(loaded)), X) == answers(model, X)
    save(loaded, path)
    strictly = json.loads(text, parse_constant=pytest.fail)  # NaN and Infinity are not JSON
    assert json.loads(path.read_text(encoding="utf-8")) == strictly


def test_every_estimator_has_a_stored_file_of_the_present_version():
    assert {path.stem for path in (STORED / f"version-{VERSION}").iterdir()} == set(ZOO)


def test_no_stored_file_of_the_first_release_is_lost():
    assert len(list((STORED / "version-1").glob("*.json"))) == 16


@pytest.mark.parametrize("file", sorted(STORED.glob("*/*.json")), ids=lambda p: str(p.parts[-2:]))
def test_stored_files_open(file):
    model, X = fitted(file.stem)
    stored = load(file)
    assert layers(stored)[-1].get_params().items() <= layers(model)[-1].get_params().items()
    for old, new in zip(answers(stored, X), answers(model, X), strict=True):
        assert all(a == b or a == pytest.approx(b, abs=1e-7) for a, b in zip(old, new, strict=True))


def test_parameters_changed_after_the_fit_are_not_saved(path):
    save(SVC(C=2).fit([[0], [1]], [0, 1]).set_params(C=7), path)
    assert load(path).C == 2


def test_a_deep_tree(path):
    X, y = [[i] for i in range(1500)], [0, 1] * 750
    save(ID3Classifier().fit(X, y), path)
    assert load(path).get_depth() == 1499
    assert load(path).predict(X[-4:]) == y[-4:]


def test_a_tree_that_a_port_numbered_level_by_level_prints_in_reading_order():
    nodes = [
        {"weights": [3, 1], "column": 0, "threshold": 5, "children": [1, 2]},
        {"weights": [1, 1], "column": 0, "threshold": 2, "children": [3, 4]},
        *({"weights": weights} for weights in ([2, 0], [1, 0], [0, 1])),
    ]
    model = {"nodes": nodes, "classes": ["a", "b"], "categories": [None], "tolerance": 0}
    outer = {"format": "refml", "version": 2, "estimator": "ID3Classifier", "params": {}}
    tree, _ = from_text(json.dumps(outer | {"width": 1, "model": model}))
    assert tree.to_text() == "x1 <= 5\n|   x1 <= 2: a (1)\n|   x1 > 2: b (1)\nx1 > 5: a (2)"
    assert tree.to_rules().splitlines() == [
        "if x1 <= 2 then class = a (1)",
        "if x1 <= 5 and x1 > 2 then class = b (1)",
        "if x1 > 5 then class = a (2)",
    ]


@pytest.mark.parametrize(
    ("name", "field"),
    [
        *(("svc", field) for field in ("vectors", "beta", "b")),
        *((name, field) for name in ("linear", "primal-hinge") for field in ("w", "b")),
        *(("knn-regressor", field) for field in ("points", "targets")),
        *(("softmax", field) for field in ("coefficients", "centre", "scale", "shares")),
    ],
)
def test_what_a_prediction_reads_must_be_finite(name, field):
    document = json.loads((STORED / "version-2" / f"{name}.json").read_text(encoding="utf-8"))
    container, key = next(place for place in places(document) if place[1] == field)
    while isinstance(container[key], list):
        container, key = container[key], 0
    container[key] = "inf"
    with pytest.raises(InputError, match=rf"\.{field}(\[0\])* must be a finite number, not 'inf'"):
        from_text(json.dumps(document))


def test_a_parameter_of_any_type_of_number_is_saved_as_a_number(path):
    @dataclass
    class Half:
        def __float__(self):
            return 0.5

    save(SVC(C=Half()).fit([[0], [1]], [0, 1]), path)
    assert load(path).C == 0.5


def test_code_is_not_saved(path):
    with pytest.raises(InputError, match="holds no code"):
        save(SVC(kernel=lambda x, z: x[0] * z[0]).fit([[0], [1]], [0, 1]), path)
    assert not path.exists()


def test_an_interrupted_write_leaves_the_old_file(path, monkeypatch):
    path.write_text("old")

    def interrupt(_):
        raise KeyboardInterrupt

    monkeypatch.setattr("os.fsync", interrupt)
    with pytest.raises(KeyboardInterrupt):
        save(fitted("svc")[0], path)
    assert [(each, each.read_text()) for each in path.parent.iterdir()] == [(path, "old")]


@pytest.mark.parametrize(
    ("edit", "message"),
    [
        (lambda text: text[:200], "cut short"),
        (lambda text: text.replace('"version": 2', '"version": 3'), "version 3.*upgrade refml"),
        (lambda text: "[]", "not a refml model"),
        (lambda text: "[" * 100_000, "nested too deeply"),
        (lambda text: text.replace('"SVC"', '"os.system"'), "estimator must be one of"),
        (lambda text: text.replace('"rows"', '"raws"'), "model lacks 'rows'"),
        (lambda text: text.replace('"width": 2', '"width": 3'), "a vector must be 3 numbers"),
        (lambda text: text.replace("[0.5, 3.0]", "[0.5, NaN]"), r"model.vectors\[0\]\[1\] must be"),
        (lambda text: text.replace('"support": [', '"support": [99, '), "support must be below"),
        (lambda text: text.replace('"b", "c"]', '"b"]'), "there must be 1 machine"),
    ],
)
def test_damage_is_named(path, edit, message):
    save(fitted("svc")[0], path)
    path.write_text(edit(path.read_text()))
    with pytest.raises(InputError, match=message):
        load(path)


@pytest.mark.parametrize("name", ["primal-hinge", "primal-smooth", "linear", "logistic"])
def test_damage_is_named_in_whichever_certificate_the_file_has(name, path):
    save(fitted(name)[0], path)
    document = json.loads(path.read_text(encoding="utf-8"))
    certificate = next(each for each, key in places(document) if key == "violation")
    certificate["violation"] = "small"
    with pytest.raises(InputError, match="violation must be a number, not 'small'"):
        from_text(json.dumps(document))


def test_a_pickle_is_refused(path):
    path.write_bytes(pickle.dumps(fitted("svc")[0]))
    with pytest.raises(InputError, match="pickle is never loaded"):
        load(path)


JUNK = [None, True, 0, -1, 1, 2, 10**400, 0.0, 1e308, -1e308, 5e-324, "", "x", "inf", "1/0", "1/3"]
JUNK += [[], [[]], [1], ["a"], {}, {"type": "linear"}, {"number": "inf"}, {"pairs": [[[], 1]]}]


def places(value):
    """Every container in a JSON value, with each of its keys."""
    for key in value if isinstance(value, dict) else range(len(value)):
        yield value, key
        if isinstance(value[key], dict | list):
            yield from places(value[key])


@pytest.mark.parametrize("name", ZOO)
def test_fuzzed_files_raise_only_refml_errors(name, path, rounds=150):
    (model, X), rng, refused = fitted(name), random.Random(name), 0
    save(model, path)
    for _ in range(rounds):
        document = json.loads(path.read_text(encoding="utf-8"))
        container, key = rng.choice(list(places(document)))
        if rng.random() < 0.2:
            del container[key]
        else:
            container[key] = copy.deepcopy(rng.choice(JUNK))
        try:
            loaded, _ = from_text(json.dumps(document))
        except InputError:
            refused += 1
            continue
        with contextlib.suppress(RefmlError):
            assert len(answers(loaded, X)[0]) == len(X)
    assert refused > rounds / 3


def test_the_example_in_the_spec_is_a_model():
    chapter = (SPEC / "14-model-files.md").read_text(encoding="utf-8")
    model, _ = from_text(chapter.split("```json")[1].split("```")[0])
    assert model.decision_function([[4, 3]]) == [1.5]


def names_in(value):
    for container, key in places(value):
        if isinstance(container, dict):
            yield key


@pytest.mark.parametrize("name", ZOO)
def test_the_spec_names_every_field(name, path):
    save(fitted(name)[0], path)
    document = json.loads(path.read_text(encoding="utf-8"))
    for container, key in list(places(document)):
        if key in ("params", "certificate"):
            container[key] = None
    chapter = (SPEC / "14-model-files.md").read_text(encoding="utf-8")
    assert not [key for key in names_in(document) if f"`{key}`" not in chapter]


@pytest.mark.parametrize(
    ("estimator", "model", "expected"),
    [
        ("Ridge", {"w": [2], "b": 1}, 7.0),
        ("LogisticRegression", {"classes": ["a", "b"], "coefficients": [[1, -2]]}, "b"),
        ("PrimalSVC", {"classes": ["a", "b"], "planes": [{"w": [1], "b": -4}]}, "a"),
    ],
)
def test_a_port_may_leave_out_the_statistics(estimator, model, expected):
    outer = {"format": "refml", "version": 1, "estimator": estimator, "params": {}, "width": 1}
    loaded, _ = from_text(json.dumps(outer | {"model": model}))
    assert repr(loaded.predict([[3]])) == repr([expected])
    assert loaded.certificate_ is None


@pytest.mark.parametrize(
    ("name", "params", "message"),
    [
        ("svc", {"C": "1"}, "C must be a number > 0"),
        ("svc", {"kernel": "rfb"}, "kernel must be one of"),
        ("svc", {"gamma": -1}, "gamma must be"),
        ("svc", {"class_weight": [2]}, "class_weight must be a dict"),
        ("svr", {"C": {"number": "inf"}}, "C must be a finite number"),
        ("svr", {"degree": 1.5}, "degree must be a whole number"),
        ("primal-hinge", {"loss": None}, "loss must be one of"),
        ("ridge", {"alpha": -1}, "alpha must be"),
        ("linear", {"fit_intercept": "false"}, "fit_intercept must be True or False"),
        ("logistic", {"tol": 5}, "tol must be"),
        ("softmax", {"drop_first": 1}, "drop_first must be True or False"),
        ("knn", {"n_neighbors": 0}, "n_neighbors must be"),
        ("id3", {"categories": {"pairs": [[1, 5]]}}, "categories for column 1 must be a sequence"),
        ("c45", {"classes": [0, 0]}, "classes lists a value twice"),
    ],
)
def test_parameters_that_no_fit_would_take_are_refused(name, params, message, path):
    save(fitted(name)[0], path)
    document = json.loads(path.read_text(encoding="utf-8"))
    document["params"] |= params
    with pytest.raises(InputError, match=f"^params is unusable: {message}"):
        from_text(json.dumps(document))


def test_a_parameter_that_the_fit_never_read_does_not_stop_the_file_opening(path):
    save(SVC(kernel="linear", degree=0, gamma=-1).fit([[0], [1]], [0, 1]), path)
    assert load(path).degree == 0


@pytest.mark.parametrize(("version", "selection"), [(1, "auto"), (2, "second-order")])
def test_the_default_selection_of_version_1_still_leaves_the_solver_open(version, selection, path):
    save(Standardized(SVC(selection="second-order")).fit([[0], [1]], [0, 1]), path)
    loaded, _ = from_text(json.dumps(json.loads(path.read_text()) | {"version": version}))
    assert loaded.estimator.selection == loaded.estimator_.selection == selection
