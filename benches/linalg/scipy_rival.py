"""Makes SciPy's calls, on all cores, for each line of a name, a count, axes and a shape."""

import sys

import numpy
import scipy.fft  # type: ignore[import-untyped]
import scipy.linalg  # type: ignore[import-untyped]

last = ""
for line in sys.stdin:
    name, *numbers = line.split()
    count, axes, *shape = map(int, numbers)
    if line != last:
        last, x = line, numpy.random.default_rng(1).normal(size=shape)
        z = x + 1j * x[::-1]
    for _ in range(count):
        if name == "lu":
            scipy.linalg.lu_factor(x)
        elif name == "fft":
            scipy.fft.fftn(z, axes=range(-axes, 0), workers=-1)
        else:
            scipy.fft.rfftn(x, axes=range(-axes, 0), workers=-1)
    print(flush=True)
