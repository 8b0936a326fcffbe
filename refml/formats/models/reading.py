"""A fitted estimator from JSON, with each part checked, and then the parts against each other."""

from dataclasses import fields, replace
from typing import Any, cast

from refml import forms
from refml.errors import InputError
from refml.estimators.base import Estimator, Fitted
from refml.estimators.catalogue import ESTIMATORS, WRAPPERS, estimator_class
from refml.estimators.models import Model
from refml.estimators.models.kernels import KERNEL
from refml.estimators.models.rules import Rules
from refml.formats.tables.limits import MAX_COLUMNS
from refml.forms import NULL, OBJECT, TEXT, WHOLE, Form, fail, record, within
from refml.parameters import shown

OUTER: Form[dict[str, Any]] = record(
    dict,
    estimator=forms.one_of(*ESTIMATORS),
    params=OBJECT,
    columns=forms.tuple_of(TEXT).or_none(),
    width=WHOLE | NULL,
    target=TEXT.or_none(),
    model=OBJECT,
)


def _estimator(value: object, place: str) -> Estimator:
    parts = OUTER.read(value, place)
    kind = estimator_class(parts["estimator"])
    at_model, at_params = within(place, "model"), within(place, "params")
    inner = {"estimator": ESTIMATOR} if parts["estimator"] in WRAPPERS else {}
    form = record(kind.model_type, **inner, **kind.model_type.schema)
    model = cast("Model", form.read(parts["model"], at_model))
    known = {field.name: PARAM.optional() for field in fields(kind) if field.name not in inner}
    params = record(dict, **known).read(parts["params"], at_params)
    if model.kind == "standardized" or model.kind == "one-hot":
        params["estimator"] = model.estimator.clone()
    elif model.kind == "tree":
        zeros = (0.0,) * len(model.classes)
        nodes = tuple(n if n.weights else replace(n, weights=zeros) for n in model.nodes)
        model = replace(model, nodes=nodes)

    estimator = kind(**params)
    try:
        estimator.check_params()
    except InputError as error:
        fail(at_params, f"is unusable: {error}")
    inputs = parts.get("columns"), parts["width"], parts.get("target")
    estimator.fitted_ = Fitted(model, estimator.get_params(deep=False), *inputs)
    for holds, rule in _rules(estimator):
        if not holds:
            fail(at_model, f"is inconsistent: {rule}")
    return estimator


def _param(value: object, place: str) -> Any:
    if isinstance(value, list):
        return forms.list_of(PARAM).read(value, place)
    if not isinstance(value, dict):
        return value
    if list(value) == ["number"]:
        return forms.REAL.read(value["number"], place)
    if list(value) != ["pairs"]:
        return KERNEL.read(value, place)
    try:
        return dict(_param(value["pairs"], place))
    except (TypeError, ValueError):
        fail(place, f"must list pairs of a key and a value, not {shown(value['pairs'])}")


def _rules(estimator: Estimator) -> Rules:
    """What holds of any model that came from a fit, and so can predict."""
    width, columns = estimator.fitted.width, estimator.fitted.columns
    yield width is None or 1 <= width <= MAX_COLUMNS, f"width must be from 1 to {MAX_COLUMNS}"
    yield columns is None or len(columns) == (width or 1), "there must be a name for each column"
    yield from estimator.fitted.model.rules(width, estimator.is_classifier)


ESTIMATOR = Form(OBJECT.wanted, OBJECT.fits, _estimator)
PARAM = Form("anything", lambda _: True, _param)
