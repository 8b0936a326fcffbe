"""Everyday jobs at ten times a usual size, against themselves at the usual size."""

from functools import partial
from pathlib import Path

import refml
from tests.benchmarks.data import as_file, classes, measurements
from tests.benchmarks.harness import SCRATCH, Process, Row


def tenfold(name, job, size):
    return Row(f"{name}: {10 * size:,} against {size:,}", lambda: (job(10 * size), job(size)))


def command(line, make_data, fit=None):
    """The job of a command line on a table of a given size, after `refml fit` if it needs one."""

    def job(size):
        names = {"data": as_file(size, *make_data(size)), "model": f"{size}.json"}
        if fit:
            Process(
                "-m", "refml", *f"fit {fit} {{data}} -o {{model}}".format(**names).split()
            ).seconds()
        return Process("-m", "refml", *line.format(**names).split())

    return job


def reading(n):
    path = as_file(n, *classes(n))
    return lambda: refml.read_table(path).split()


def saving_and_loading(n):
    model, path = refml.KNeighborsClassifier().fit(*classes(n)), Path(SCRATCH.name, "saved.json")
    return lambda: (refml.save(model, path), refml.load(path))


def predicting(n):
    model = refml.SVC().fit(*classes(500))
    return partial(model.predict, classes(n)[0].tolist())


def with_classes(k):
    return classes(20 * k, 20, k)


def narrow(n):
    return classes(n, 4)


ROWS = [
    tenfold("read_table, rows of 20", reading, 5000),
    tenfold("save and load kNN, rows of 20", saving_and_loading, 2000),
    tenfold("SVC.predict, rows", predicting, 1000),
    tenfold("predict, c45, rows", command("predict {model} {data}", classes, "c45"), 2000),
    tenfold("fit logistic --cv 5, rows", command("fit logistic {data} --cv 5", classes), 1000),
    tenfold("fit svc, classes of 20 rows", command("fit svc {data}", with_classes), 5),
    tenfold(
        "fit logistic, classes of 20 rows",
        command("fit logistic {data} --alpha 1", with_classes),
        3,
    ),
    tenfold(
        "fit svc, linear, columns of 200 rows",
        command("fit svc {data} --kernel linear", partial(classes, 200)),
        100,
    ),
    tenfold(
        "fit ridge, columns of 100 rows",
        command("fit ridge {data}", partial(measurements, 100)),
        100,
    ),
    tenfold("fit svc, linear, rows", command("fit svc {data} --kernel linear", classes), 2000),
    tenfold(
        "fit svc --exact, rows of 4", command("fit svc {data} --kernel linear --exact", narrow), 200
    ),
    tenfold("fit linear --exact, rows", command("fit linear {data} --exact", measurements), 1000),
    tenfold("audit, svc, rows", command("audit {model} {data}", classes, "svc"), 200),
    tenfold("explain svc, rows", command("explain svc {data}", classes), 200),
    tenfold("explain c45, rows", command("explain c45 {data}", classes), 1000),
    tenfold(
        "plot, svc, rows",
        command(
            "plot {model} {data} -o out.svg", lambda n: (narrow(n)[0][:, :2], narrow(n)[1]), "svc"
        ),
        200,
    ),
]
