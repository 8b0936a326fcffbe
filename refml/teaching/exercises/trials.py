"""The seeded inputs of each exercise. Between them they reach every formula and each of its cases.

The numbers are halves, so that ties and boundaries occur and no rounding blurs them. The early
trials are the smallest, since a report shows the first that goes wrong.
"""

from collections.abc import Callable, Iterator
from contextlib import suppress
from math import inf
from random import Random

from refml.errors import RefmlError
from refml.textbook import (
    c45,
    cross_validation,
    entropy,
    gauss_jordan,
    id3,
    kd_tree,
    kernels,
    knn,
    least_squares,
    logistic,
    losses,
    margins,
    matrix,
    pruning,
    rkhs,
    smo,
    splits,
    string_kernel,
    svm,
    svr,
    tree,
)
from refml.tracing.recording import Textbook

SEEDS = 24


class Dice:
    """Random data of n rows and d columns."""

    def __init__(self, seed: int) -> None:
        self.random, self.n, self.d = Random(seed), 3 + seed // 8, 2 + seed // 12
        self.seed = seed

    def number(self) -> float:
        return self.random.randint(-6, 6) / 2

    def positive(self) -> float:
        return self.random.choice([0.5, 1.5, 2.0, 3.0])

    def vector(self, size: int = 0) -> list[float]:
        return [self.number() for _ in range(size or self.d)]

    def rows(self, n: int = 0, d: int = 0) -> list[list[float]]:
        return [self.vector(d) for _ in range(n or self.n)]

    def signs(self) -> list[int]:
        """Labels of ±1, with both among them."""
        return self.random.sample([1, -1, *self.random.choices([1, -1], k=self.n - 2)], self.n)

    def multipliers(self, C: float) -> list[float]:
        return [C * self.random.choice([0, 0.25, 0.5, 0.75, 1]) for _ in range(self.n)]

    def word(self, size: int) -> str:
        return "".join(self.random.choices("abc", k=size))

    def counts(self, size: int) -> list[float]:
        return self.random.choices([0, 0, 0.5, 1, 2, 3, 5, 9], k=size)

    def cases(self, n: int) -> list[splits.Case]:
        """Columns of text and of numbers, which tell something about the class, with some gaps."""
        x: list[list[str | float | None]] = []
        y = self.word(n)
        for y_i in y:
            x.append(
                [
                    self.random.choice(2 * y_i + "abc"),
                    self.number() // 2 + (y_i == "a"),
                    self.random.choice("uv"),
                ]
            )
            if self.random.random() < 0.2:
                x[-1][self.random.randrange(3)] = None
        return splits.cases(x, y)


def outcomes(name: str, book: Textbook) -> Iterator[object]:
    """What the book's copy of a module gives in each trial. An error of refml's is an outcome."""
    for seed in range(SEEDS):
        try:
            yield from TRIALS[name](book, Dice(seed))
        except RefmlError as error:
            yield type(error).__name__


def _matrix(book: Textbook, dice: Dice) -> Iterator[object]:
    A, B = (book[matrix.Matrix](dice.rows()) for _ in range(2))
    yield book[matrix.norm](dice.vector()), book[matrix.diag](dice.vector())
    yield (
        A + B,
        dice.number() * A,
        A @ dice.vector(),
        A.T @ B,
        A @ book[matrix.Matrix](dice.rows(dice.d, 4)),
    )


def _gauss_jordan(book: Textbook, dice: Dice) -> Iterator[object]:
    A = dice.rows(dice.n - 1, dice.n - 1)
    if dice.seed % 3 == 2:  # a column that depends on those before it
        A = [[*row[:-1], 2 * row[0]] for row in A]
    if dice.seed % 4 == 3:
        A = [[int(2 * a) for a in row] for row in A]
    yield book[gauss_jordan.determinant](A)
    wide = [[0, *row, 3] for row in A]
    yield book[gauss_jordan.null_space](book[gauss_jordan.eliminate](wide))
    yield book[gauss_jordan.solve](A, dice.vector(len(A)))


def _least_squares(book: Textbook, dice: Dice) -> Iterator[object]:
    x, y, w = dice.rows(d=dice.d - 1), dice.vector(dice.n), dice.vector()
    yield book[least_squares.squared_error](x, y, w), book[least_squares.gradient](x, y, w)
    yield book[least_squares.ridge](x, y, dice.positive())
    yield book[least_squares.least_squares](x, y)


def _logistic(book: Textbook, dice: Dice) -> Iterator[object]:
    for z in (dice.number(), 0):
        yield book[logistic.unit_step](z), book[logistic.probability](dice.seed % 2, z)
    yield book[logistic.log_odds](dice.positive() / 5)
    X = least_squares.design_matrix(dice.rows(d=dice.d - 1))
    y = [int(sign > 0) for sign in dice.signs()]
    yield book[logistic.log_likelihood](X, y, dice.vector())
    yield book[logistic.gradient_ascent](X, y, dice.positive() / 10, 2)
    if dice.seed % 4 == 0:  # each row has both labels, so that there is a maximum
        yield book[logistic.newton](matrix.Matrix([*X, *X, *X]), [*y, *y, *(1 - y_i for y_i in y)])


def _margins(book: Textbook, dice: Dice) -> Iterator[object]:
    x = dice.rows()
    y = dice.signs()
    w = [dice.positive(), *dice.vector(dice.d - 1)]
    b = dice.number()
    yield book[margins.distance](x[0], w, b), book[margins.geometric_margin](x, y, w, b)
    yield book[margins.primal_objective](x, y, w, b, dice.positive())
    for f in (
        -2,
        -0.5,
        0,
        0.5,
        1,
        1.5,
    ):  # row 0 at this value of w·x + b, the others on their sides
        b = f - float(matrix.dot(w, x[0]))
        y = [margins.classify(x_i, w, b) for x_i in x]
        yield book[margins.classify](x[0], w, b), book[margins.meets_hard_margin](x, y, w, b)
        if margins.functional_margin(x, y, w, b) > 0:
            yield book[margins.rescaled](x, y, w, b)


def _losses(book: Textbook, dice: Dice) -> Iterator[object]:
    for z in (dice.number(), 0, 0.5, -709.5, -709.78, 710):
        yield book[losses.exponential](z)
        for loss in (losses.zero_one, losses.hinge, losses.squared_hinge, losses.logistic):
            yield book[loss](z if abs(z) < 700 else z / 100)
    x, y, w, b = dice.rows(), dice.signs(), dice.vector(), dice.number()
    for loss in (losses.hinge, losses.squared_hinge):
        yield book[losses.penalised_loss](x, y, w, b, dice.positive(), loss)


def _kernels(book: Textbook, dice: Dice) -> Iterator[object]:
    x, z, cubic = dice.vector(), dice.vector(), kernels.polynomial(3)
    yield book[kernels.quadratic_features](x[:2]), book[kernels.linear](x, z)
    yield book[kernels.from_features](kernels.quadratic_features)(x[:2], z[:2])
    yield (
        book[kernels.polynomial](1 + dice.seed % 4)(x, z),
        book[kernels.gaussian](dice.positive())(x, z),
    )
    yield book[kernels.normalised](cubic)(x, z), book[kernels.gram](cubic, dice.rows())
    yield book[kernels.quadratic_form](
        kernels.gram(kernels.linear, dice.rows()), dice.vector(dice.n)
    )


def _string_kernel(book: Textbook, dice: Dice) -> Iterator[object]:
    s, t, n, lam = dice.word(dice.n + 1), dice.word(dice.n), 1 + dice.seed % 3, dice.positive() / 4
    yield book[string_kernel.by_listing](s, t, n, lam), book[string_kernel.by_tables](s, t, n, lam)


def _rkhs(book: Textbook, dice: Dice) -> Iterator[object]:
    K, make = kernels.polynomial(2), book[rkhs.KernelExpansion]
    f, g = (make(K, dice.rows(n), dice.vector(n)) for n in (dice.n - 1, 2))
    yield (
        f(dice.vector()),
        f.inner(g),
        f.norm(),
        (dice.number() * f).coefficients,
        (0.01 * g).norm(),
    )


def _svm(book: Textbook, dice: Dice) -> Iterator[object]:
    x, y, C, b, z = dice.rows(), dice.signs(), dice.positive(), dice.number(), dice.vector()
    K, alpha = kernels.gram(kernels.linear, x), dice.multipliers(C)
    yield book[svm.lagrangian](x, y, dice.vector(), b, alpha), book[svm.weights](x, y, alpha)
    yield (
        book[svm.dual_objective](K, y, alpha),
        book[svm.intercept](K, y, alpha, dice.seed % dice.n),
    )
    yield book[svm.kkt_violations](K, y, alpha, b, C)
    for a in (alpha, [0] * dice.n, [-0.5, *alpha[1:]], [*alpha[1:], C + 0.5]):
        yield book[svm.is_feasible](y, a, C, dice.seed % 3 / 2)
    for a, b in ((alpha, dice.number()), ([0.0] * dice.n, dice.seed % 3 / 2)):
        yield book[svm.classify](kernels.linear, x, y, a, b, z)


def _smo(book: Textbook, dice: Dice) -> Iterator[object]:
    x, y, C = dice.rows(), dice.signs(), dice.positive()
    K, alpha = kernels.gram(kernels.linear, x), dice.multipliers(C)
    E, (i, j) = dice.vector(dice.n), dice.random.sample(range(dice.n), 2)
    yield book[smo.subproblem](K, y, alpha, i, j, dice.positive(), dice.positive())
    for C_1, C_2 in ((C, C), (C + 0.5, C), (C, C + 0.5)):
        yield book[smo.pair_step](K, y, alpha, E, i, j, C_1, C_2)
    for _ in range(4):
        E = dice.random.sample([-2, -1.25, -0.5, 0, 0.25, 1, 1.5], dice.n)
        up, down = (sorted(dice.random.sample(range(dice.n), 2)) for _ in range(2))
        with suppress(ValueError):  # no row violates its condition
            yield book[smo.first_variable](E, up, down, 0.25)
    if dice.seed % 4 == 1:  # a Gaussian kernel, so that the optimum is unique
        yield book[smo.smo](kernels.gram(kernels.gaussian(2), x), y, C, 1e-7)
    elif dice.seed % 2 == 0:
        yield book[smo.smo](K, y, C / 16, 1e-7)
    if dice.seed == SEEDS - 1:  # rounding takes α₁ just above this C
        x = [[2.5, -0.5], [2.5, 3.0], [-2.5, -3.0], [-1.5, -2.5]]
        yield book[smo.smo](kernels.gram(kernels.linear, x), [-1, -1, -1, 1], 0.3)
    twins = [[2.0, 2.0], [2.0, 2.0]]  # η = 0
    for E in ([1, -0.5], [-1, 0.5], [0.5, 1], [-0.5, -1]):
        for i, j in ((0, 1), (1, 0)):
            yield book[smo.pair_step](twins, y[:2], alpha[:2], E, i, j, C, C)
    yield book[smo.smo](twins, [1, -1], inf)


def _svr(book: Textbook, dice: Dice) -> Iterator[object]:
    x, y, beta, epsilon = dice.rows(), dice.vector(dice.n), dice.vector(dice.n), dice.positive() / 4
    K = kernels.gram(kernels.linear, x)
    yield (
        book[svr.tube_loss](dice.number() / 2, epsilon),
        book[svr.dual_objective](K, y, beta, epsilon),
    )
    yield book[svr.predict](kernels.linear, x, beta, dice.number(), dice.vector())
    yield book[svr.svr](kernels.gram(kernels.gaussian(1), x), y, dice.positive(), epsilon)


def _knn(book: Textbook, dice: Dice) -> Iterator[object]:
    q, z, x, k = dice.vector(), dice.vector(), dice.rows(dice.n + 1), 2 + dice.seed % 3
    for distance in (knn.manhattan, knn.euclidean, knn.chebyshev):
        yield book[distance](q, z)
    yield book[knn.lp_distance](1 + dice.positive())(q, z)
    yield book[knn.classify](x, dice.word(len(x)), q, k, knn.manhattan)
    yield book[knn.regress](x, dice.vector(len(x)), q, k)


def _kd_tree(book: Textbook, dice: Dice) -> Iterator[object]:
    x = dice.rows(2 * dice.n + dice.seed % 2)
    yield (root := book[kd_tree.build](x, range(len(x))))
    yield book[kd_tree.search](root, dice.vector(), 1 + dice.seed % 3)


def _cross_validation(book: Textbook, dice: Dice) -> Iterator[object]:
    x, y = dice.rows(2 * dice.n, 1), dice.word(2 * dice.n)
    folds = cross_validation.deal(dice.random.sample(range(len(x)), len(x)), 3)
    yield book[cross_validation.choose_k](x, y, folds, [1, 2, 3])


def _entropy(book: Textbook, dice: Dice) -> Iterator[object]:
    n, missing = [dice.counts(dice.d) for _ in range(dice.n - 1)], dice.seed % 4 / 2
    yield book[entropy.entropy](n[0]), (g := book[entropy.gain](n, missing))
    for N in (dice.counts(dice.n), [4]):
        yield book[entropy.gain_ratio](g, book[entropy.split_information](N, missing))


def _splits(book: Textbook, dice: Dice) -> Iterator[object]:
    D = [case._replace(w=dice.positive()) for case in dice.cases(dice.n + 1)]
    yield book[splits.class_weights](D)
    for j in (0, 1):
        for A in book[splits.splits_on](D, j):
            yield book[splits.divide](D, A)


def _tree(book: Textbook, dice: Dice) -> Iterator[object]:
    grown = id3.id3(dice.cases(dice.n + 2))
    odd: list[splits.Row] = [[None, None, None], ["z", None, "u"]]
    for row in odd + [case.x for case in dice.cases(2)]:
        yield book[tree.probabilities](grown, row)
    yield book[tree.best](dict(zip("abcde", [dice.number() + k * 3e-11 for k in range(5)])))
    yield book[tree.best]({"a": 1 - 1.5e-10, "b": 1 - 1e-10, "c": 1})


def _c45(book: Textbook, dice: Dice) -> Iterator[object]:
    yield book[c45.c45](dice.cases(3 * dice.n))
    # The columns differ only in one light case, so their gains fall on both sides of the allowance.
    D = splits.cases(["aa", "aa", "aa", "bb", "bb", "bb"], "ppqqqq")
    yield book[c45.c45]([*D, splits.Case("ab", "p", dice.seed / 2000)])


def _pruning(book: Textbook, dice: Dice) -> Iterator[object]:
    CF = dice.random.choice([0.1, 0.25, 0.4])
    for n in ([dice.positive(), *dice.counts(2)], [dice.positive(), 0.25]):
        yield book[pruning.leaf_cost](n, CF)
    yield book[pruning.X_normal](N := dice.positive(), N - dice.seed % 4 / 8, CF)
    if dice.seed < 4:
        yield book[pruning.prune](id3.id3(D := dice.cases(6)), D, CF)


TRIALS: dict[str, Callable[[Textbook, Dice], Iterator[object]]] = {
    trial.__name__.removeprefix("_"): trial
    for trial in (
        *(_matrix, _gauss_jordan, _least_squares, _logistic, _knn, _kd_tree, _cross_validation),
        *(_entropy, _splits, _tree, _c45, _pruning),
        *(_margins, _losses, _kernels, _string_kernel, _rkhs, _svm, _smo, _svr),
    )
}
