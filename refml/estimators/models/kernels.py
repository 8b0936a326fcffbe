"""The kernels that a model file can hold, each under its `type`."""

from refml.forms import FLOAT, OBJECT, REAL, WHOLE, Form, Schema, one_of, record
from refml.numerics.kernels import kernel, subsequence, vectors


def _kernel(value: dict[str, object], place: str) -> kernel.Kernel:
    kind, schema = KERNELS[one_of(*KERNELS).read(value.get("type"), f"{place}'s type")]
    return record(kind, **schema).read({k: v for k, v in value.items() if k != "type"}, place)


KERNEL = Form("a kernel", OBJECT.fits, _kernel)
KERNELS: dict[str, tuple[type[kernel.Kernel], Schema]] = {
    "linear": (vectors.LinearKernel, {}),
    "polynomial": (vectors.PolynomialKernel, {"degree": WHOLE, "gamma": REAL, "coef0": REAL}),
    "gaussian": (vectors.GaussianKernel, {"gamma": FLOAT}),
    "subsequence": (subsequence.SubsequenceKernel, {"n": WHOLE, "decay": REAL}),
    "precomputed": (kernel.PrecomputedKernel, {}),
    "sum": (kernel.SumKernel, {"first": KERNEL, "second": KERNEL}),
    "product": (kernel.ProductKernel, {"first": KERNEL, "second": KERNEL}),
    "normalized": (kernel.NormalizedKernel, {"kernel": KERNEL}),
}
