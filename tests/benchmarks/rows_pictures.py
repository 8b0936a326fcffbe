"""A 200-point picture, against the predictions alone that a grid of 2-pixel blocks would need."""

from functools import partial

import refml
from tests.benchmarks.harness import Row


def drawing(model):
    X, y = refml.load_example("overlap")
    model.fit(X, y)
    grid = [(i / 35 - 4, j / 23 - 4) for i in range(282) for j in range(186)]
    return lambda: refml.plot(model, X, y, kind="regions"), lambda: model.predict(grid)


ROWS = [
    Row(f"Draw the regions of {name}, 200 rows, against a grid", partial(drawing, model))
    for name, model in [
        ("SVC", refml.SVC()),
        ("5 neighbours", refml.KNeighborsClassifier()),
        ("ID3", refml.ID3Classifier()),
    ]
]
