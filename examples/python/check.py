"""Checks the extension against one library: `check.py numpy`, `torch` or `cupy`.

It exits with 77 if that library is not installed.
"""

import importlib
import sys
import unittest
import weakref
from typing import Any

import scale

expect = unittest.TestCase()


class Legacy:
    """An array of a library from before DLPack 1."""

    def __init__(self, array: Any) -> None:
        self.array = array

    def __dlpack_device__(self) -> Any:
        return self.array.__dlpack_device__()

    def __dlpack__(self, stream: int | None = None) -> Any:
        return self.array.__dlpack__(stream=stream)


def check_numpy(np: Any) -> None:
    x = np.arange(6, dtype=np.float32).reshape(2, 3)
    y = np.from_dlpack(scale.scale(x, 2))
    assert x.tolist() == [[0, 2, 4], [6, 8, 10]] and y.ctypes.data == x.ctypes.data
    y = np.from_dlpack(Legacy(scale.scale(Legacy(x[1]), 0.5)))
    assert x.tolist() == [[0, 2, 4], [3, 4, 5]] and y.ctypes.data == x[1].ctypes.data
    assert np.from_dlpack(scale.scale(np.zeros((0, 3), np.float32), 2)).shape == (0, 3)
    assert np.from_dlpack(scale.scale(np.array(4, np.float32), 2)).tolist() == 8

    broadcast = np.broadcast_to(x[0], (4, 3))
    for part in x.T, x[:, 1:], x[:, ::2], broadcast:
        same = np.from_dlpack(scale.view(part))
        assert (same.ctypes.data, same.strides) == (part.ctypes.data, part.strides)
        assert same.tolist() == part.tolist()
        # Some versions of NumPy make whatever they import read-only.
        assert same.flags.writeable == np.from_dlpack(part).flags.writeable

    for array, why in [
        (broadcast, "read-only"),
        (x.T, "not contiguous"),
        (x[::-1], "negative stride on axis 0"),
        (x.astype(np.float64), "holds f64, not f32"),
        (x.astype(np.float16), "holds f16, not f32"),
        (x.astype(np.complex64), "holds complex f32, not f32"),
        (x.astype(np.bool_), "holds bool, not f32"),
        (np.zeros(9, np.uint8)[1:].view(np.float32), "not aligned"),
    ]:
        with expect.assertRaisesRegex(BufferError, why):
            scale.scale(array, 2)

    z = np.ones(3, np.float32)
    alive, capsule = weakref.ref(z), scale.scale(z, 3).__dlpack__()
    del z
    scale.synchronize()
    assert alive() is not None
    del capsule
    scale.synchronize()
    assert alive() is None


def check_torch(torch: Any) -> None:
    x = torch.zeros(1 << 20, device="cuda")
    producer, consumer = torch.cuda.Stream(), torch.cuda.Stream()
    # The first round loads the kernels, which waits for the device.
    for cycles in 1, 2_000_000_000:
        x.zero_()
        torch.cuda.synchronize()
        with torch.cuda.stream(producer):
            torch.cuda._sleep(cycles)
            x += 3
            result = scale.scale(x, 2, stream=producer.cuda_stream)
            on_producer = x + 10
        with torch.cuda.stream(consumer):
            y = torch.from_dlpack(result)
            on_consumer = y + 1
        was_busy = not producer.query() and not consumer.query()
        torch.cuda.synchronize()
        assert y.data_ptr() == x.data_ptr()
        assert (on_producer == 16).all() and (on_consumer == 7).all()
        del on_producer, on_consumer
    assert was_busy, "the host waited for the producer"

    torch.cuda._sleep(200_000_000)
    x.fill_(4)
    scale.scale(x, 2)
    assert (x == 8).all()
    part = x.view(1024, 1024)[3:, ::2].T
    same = torch.from_dlpack(scale.view(part))
    assert (same.data_ptr(), same.stride()) == (part.data_ptr(), part.stride())
    for dtype, name in (torch.bfloat16, "bf16"), (torch.float8_e4m3fn, "f8e4m3"):
        with expect.assertRaisesRegex(BufferError, f"holds {name}, not f32"):
            scale.scale(x.to(dtype), 2)


def check_cupy(cupy: Any) -> None:
    x = cupy.arange(5, dtype=cupy.float32)
    y = cupy.from_dlpack(scale.scale(x, 3))
    assert y.data.ptr == x.data.ptr and x.tolist() == [0, 3, 6, 9, 12]


if __name__ == "__main__":
    try:
        library = importlib.import_module(sys.argv[1])
    except ModuleNotFoundError:
        sys.exit(77)
    # Before 2.1, NumPy exchanges neither read-only arrays nor booleans.
    version = tuple(map(int, library.__version__.split(".")[:2]))
    if sys.argv[1] == "numpy" and version < (2, 1):
        sys.exit(77)
    {"numpy": check_numpy, "torch": check_torch, "cupy": check_cupy}[sys.argv[1]](
        library
    )
