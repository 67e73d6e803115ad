"""NumPy's matrix products, at the size of BenchmarkProduct in core/internal/linalg."""

import numpy as np
from timing import lap

rng = np.random.default_rng(1)
for kind in ("float32", "float64"):
    a, b, c = (rng.normal(size=shape).astype(kind) for shape in [(960, 1024), (1024, 960), (960, 960)])
    lap(kind, lambda: np.matmul(a, b, out=c), 60)
