"""Answers each transform that comes on stdin as a line and its numbers, with NumPy's result."""

import sys

import numpy

while line := sys.stdin.buffer.readline().decode():
    name, norm, axes, last, *sizes = line.split()
    shape = [int(size) for size in sizes]
    x = numpy.frombuffer(sys.stdin.buffer.read(16 * int(numpy.prod(shape))), complex)
    x = (x.real if name == "rfftn" else x).reshape(shape)
    lens = [*shape[-int(axes) : -1], int(last)]
    y = getattr(numpy.fft, name)(x, lens, range(-int(axes), 0), norm)
    sys.stdout.buffer.write(y.astype(complex).tobytes())
    sys.stdout.buffer.flush()
