"""Small, awkward problems: whole-number points, so that duplicates and ties are common."""

import random

from hypothesis import strategies as st

from refml import GaussianKernel, LinearKernel, PolynomialKernel

RATIONAL = [LinearKernel(), PolynomialKernel(2, 0.5, 1.0)]
kernels = st.sampled_from([*RATIONAL, GaussianKernel(1.0)])
rational_kernels = st.sampled_from(RATIONAL)
costs = st.sampled_from([0.01, 0.3, 1.0, 100.0])
points = st.tuples(*[st.integers(-3, 3).map(float)] * 2)


@st.composite
def labelled(draw):
    X = draw(st.lists(points, min_size=2, max_size=12))
    return X, [1.0, -1.0] + [draw(st.sampled_from([1.0, -1.0])) for _ in X[2:]]


@st.composite
def measured(draw):
    X = draw(st.lists(points, min_size=1, max_size=10))
    return X, [float(draw(st.integers(-5, 5))) for _ in X]


def blobs(n, d, seed=0, apart=1.0):
    """Two overlapping Gaussian clouds."""
    rng, y = random.Random(seed), [1.0, -1.0] * (n // 2)
    return [tuple(rng.gauss(y_i * apart / 2, 1) for _ in range(d)) for y_i in y], y
