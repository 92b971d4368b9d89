"""Writes the PTX of two Triton kernels, their inputs, and NumPy's results. It needs no GPU."""

from pathlib import Path

import numpy as np
import triton
import triton.language as tl
from triton.backends.compiler import GPUTarget
from triton.compiler import ASTSource


@triton.jit
def add(x, y, out, n):
    at = tl.program_id(0) * 1024 + tl.arange(0, 1024)
    tl.store(
        out + at,
        tl.load(x + at, mask=at < n) + tl.load(y + at, mask=at < n),
        mask=at < n,
    )


@triton.jit
def softmax(x, y, out, n):
    columns = tl.arange(0, 1024)
    at = tl.program_id(0) * n + columns
    row = tl.load(x + at, mask=columns < n, other=-float("inf"))
    powers = tl.exp(row - tl.max(row, axis=0))
    tl.store(out + at, powers / tl.sum(powers, axis=0), mask=columns < n)


for kernel in add, softmax:
    source = ASTSource(kernel, {"x": "*fp32", "y": "*fp32", "out": "*fp32", "n": "i32"})
    compiled = triton.compile(
        source, target=GPUTarget("cuda", 90, 32), options={"num_warps": 4}
    )
    Path(f"{kernel.__name__}.ptx").write_text(compiled.asm["ptx"])

x, y = np.random.default_rng(1).normal(size=(2, 37, 1000)).astype(np.float32)
powers = np.exp(x.astype(np.float64))
results = {
    "x": x,
    "y": y,
    "add": x + y,
    "softmax": powers / powers.sum(axis=1, keepdims=True),
}
for name, array in results.items():
    array.astype(np.float32).tofile(name)
