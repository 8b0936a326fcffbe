"""Pictures of models, as SVG. docs/pictures.md shows each kind."""

from collections.abc import Callable
from inspect import signature

from refml.errors import InputError
from refml.estimators.base import Estimator
from refml.estimators.classifier import ProbabilityClassifier
from refml.estimators.inputs import Column, Inputs
from refml.estimators.kd_tree import KDTree
from refml.estimators.neighbors import KNeighbors
from refml.estimators.trees import TreeClassifier
from refml.estimators.wrapper import require_estimator
from refml.parameters import choice
from refml.teaching.pictures.convergence import convergence
from refml.teaching.pictures.curves import losses, sigmoid
from refml.teaching.pictures.feature_map import feature_map
from refml.teaching.pictures.kd_cells import kd_cells
from refml.teaching.pictures.line import line
from refml.teaching.pictures.margin import has_margin, margin
from refml.teaching.pictures.regions import regions, surface
from refml.teaching.pictures.smo_box import smo_box
from refml.teaching.pictures.subject import has_coordinates
from refml.teaching.pictures.svg import Picture
from refml.teaching.pictures.tree_diagram import tree_diagram
from refml.teaching.pictures.validation import USUAL, validation

__all__ = ["KINDS", "Picture", "plot"]

KINDS: dict[str, Callable[..., Picture]] = {
    "regions": regions,
    "line": line,
    "surface": surface,
    "tree": tree_diagram,
    "kd-tree": kd_cells,
    "convergence": convergence,
    "cv": validation,
    "margin": margin,
    "losses": losses,
    "sigmoid": sigmoid,
    "feature-map": feature_map,
    "smo-box": smo_box,
}
WITHOUT_A_MODEL = [kind for kind in KINDS if not signature(KINDS[kind]).parameters]
ON_AXES = ("regions", "line", "surface")


def plot(
    model: Estimator | KDTree | None = None,
    X: Inputs | None = None,
    y: Column | None = None,
    *,
    kind: str | None = None,
    **options: object,
) -> Picture:
    """Draw a model with the rows X and their targets y. The kinds, with their options:

    "regions" (features): a classifier's regions, with an SVM's margins and support vectors.
    "line" (features): a regressor's prediction and SVR's tube, or a classifier's probabilities.
    "surface" (features): a regressor's prediction over two columns.
    "tree" (leaves): a decision tree. It needs no data.
    "kd-tree" (features, query, k): the cells of a `KDTree` or a neighbours model; no data either.
    "convergence" (sample_weight): the solver's progress, in a fresh fit.
    "cv" (grid, cv, seed, sample_weight): the cross-validated score against one parameter.
    "margin": w, the margin and the slacks of a linear machine on two columns and two classes.
    "losses", "sigmoid", "feature-map", "smo-box": ideas from the spec. They need no model.

    `features` picks the columns for the axes, by name or by position from 0.

    >>> plot(kind="losses")
    Picture(title='Loss functions')
    """
    given = {name: value for name, value in options.items() if value is not None}
    if kind is None and model is None:
        kinds = ", ".join(WITHOUT_A_MODEL)
        raise InputError(f"give a model to draw, or ask for a kind that needs none: {kinds}")
    possible = kinds_for(model)
    kind = _usual_kind(possible, given) if kind is None else choice("kind", kind, KINDS)
    if kind not in [*possible, *WITHOUT_A_MODEL]:
        if model is None:
            raise InputError(f"a {kind!r} picture needs a model")
        if kind in ON_AXES and not isinstance(model, KDTree) and not has_coordinates(model):
            raise InputError("strings and kernel matrices have no coordinates to draw on axes")
        if kind == "margin":
            raise InputError(
                "a 'margin' picture needs a linear SVC or a PrimalSVC, fitted to two classes and "
                "to two columns as they stand"
            )
        name = type(model if isinstance(model, KDTree) else model.innermost).__name__
        raise InputError(f"{name} has no {kind!r} picture; it has {', '.join(possible)}")

    inputs, accepted = {"model": model, "X": X, "y": y}, signature(KINDS[kind]).parameters
    if stray := [name for name in given if name not in accepted]:
        own = ", ".join(name for name in accepted if name not in inputs) or "no options"
        raise InputError(f"a {kind!r} picture has no option {stray[0]!r}; it takes {own}")
    return KINDS[kind](**{name: inputs[name] for name in inputs if name in accepted}, **given)


def kinds_for(model: Estimator | KDTree | None) -> list[str]:
    """The kinds of picture that a model has, the usual one first."""
    if model is None:
        return []
    if isinstance(model, KDTree):
        return ["kd-tree"]
    inner = require_estimator(model).innermost
    has = {
        "tree": isinstance(inner, TreeClassifier),
        "regions": inner.is_classifier,
        "line": not inner.is_classifier or isinstance(inner, ProbabilityClassifier),
        "surface": not inner.is_classifier,
        "kd-tree": isinstance(inner, KNeighbors),
        "convergence": "tol" in inner.get_params(),
        "cv": not USUAL.keys().isdisjoint(inner.get_params()),
        "margin": has_margin(model),
    }
    if not has_coordinates(model):
        has |= dict.fromkeys(ON_AXES, False)
    return [kind for kind in has if has[kind]]


def _usual_kind(possible: list[str], options: dict[str, object]) -> str:
    """The first kind that takes the options; for a regressor given two features, the surface."""
    features = options.get("features")
    if "surface" in possible and isinstance(features, list | tuple) and len(features) == 2:
        possible = [kind for kind in possible if kind != "line"]
    takers = (k for k in possible if options.keys() <= signature(KINDS[k]).parameters.keys())
    return next(takers, possible[0])
