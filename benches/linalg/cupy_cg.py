"""For each line of input, times CuPy's conjugate gradients and prints the seconds and residual.

It has no preconditioner to apply: on this matrix the diagonal one changes no iterate.
"""

import sys
import time

import cupy  # type: ignore[import-not-found]
from cupyx.scipy import sparse  # type: ignore[import-not-found]
from cupyx.scipy.sparse.linalg import cg  # type: ignore[import-not-found]


def main(side: int, iterations: int) -> None:
    steps = [cupy.full(side - 1, -1.0), cupy.full(side, 2.0), cupy.full(side - 1, -1.0)]
    line, same = sparse.diags(steps, [-1, 0, 1]), sparse.identity(side)
    a = (sparse.kron(line, same, "csr") + sparse.kron(same, line, "csr")).tocsr()
    b = a @ cupy.ones(side * side)
    for _ in sys.stdin:
        cupy.cuda.Device().synchronize()
        start = time.perf_counter()
        x, _ = cg(a, b, rtol=1e-10, maxiter=iterations)
        cupy.cuda.Device().synchronize()
        print(
            time.perf_counter() - start, float(cupy.linalg.norm(b - a @ x)), flush=True
        )


main(int(sys.argv[1]), int(sys.argv[2]))
