"""scikit-learn's nearest-neighbour models."""

from dataclasses import replace
from math import inf

from refml.auditing.claim import Reading
from refml.auditing.readers.asking import StoredRows, neighbors
from refml.auditing.readers.data import Data, Options, refuse
from refml.auditing.readers.foreign import Foreign
from refml.auditing.readers.scikit_learn import common
from refml.numerics.optimality.printed import in_single_precision
from refml.numerics.optimality.tolerances import DOUBLE, SINGLE

METRICS = {"euclidean": 2, "l2": 2, "manhattan": 1, "cityblock": 1, "l1": 1, "chebyshev": inf}


def read(model: Foreign, data: Data, options: Options) -> Reading:
    options.allow_only("queries")
    metric, settings = model["effective_metric_"].value, model["effective_metric_params_"].value
    p = settings.get("p", model["p"].value) if metric == "minkowski" else METRICS.get(metric, 0)
    points, targets = model["_fit_X"].rows, model["_y"].numbers
    named = f"metric={model['metric'].value!r} with p={model['p'].value}"
    refuse(
        {
            f"{named}; use an Lp distance": p < 1,
            "a weighted metric; scale the columns instead": settings.get("w") is not None,
            "a callable for weights": callable(model["weights"].value),
            "a second target; fit and audit each alone": len(targets) > len(points),
        }
    )
    if is_single := model["_fit_X"].is_single:
        rows = list(map(in_single_precision, data.X.floats()))
        data = replace(data, X=replace(data.X, rows=rows))
    stored = StoredRows(points, targets, common.classes_of(model))
    rule = int(model["n_neighbors"].number), float(p), model["weights"].is_one_of("distance")
    reading = neighbors(model, stored, data, options.queries, rule, SINGLE if is_single else DOUBLE)
    return replace(reading, parameters=common.settings(model, "n_neighbors", "weights", "metric"))
