"""The types that kernels take, as Python sees them. `arrays.pxd` gives the compiler the same names.

All arrays are C-contiguous.
"""

from typing import Any

import numpy as np

type NDArray[Scalar: np.generic] = np.ndarray[Any, np.dtype[Scalar]]  # `numpy.typing` takes milliseconds to import

# Uncompiled, `cython.cast` calls these, which it could not do with those of a `type` statement.
Index = int
Long = int
Bits = int
Flag = bool

type Floats = NDArray[np.float64]
type Ints = NDArray[np.int32]
type Longs = NDArray[np.int64]
type Bytes = NDArray[np.uint8]
type Text = memoryview  # of a bytearray, whose items are plain integers

type FloatGrid = NDArray[np.float64]
type IntGrid = NDArray[np.int32]
type LongGrid = NDArray[np.int64]
type ByteGrid = NDArray[np.uint8]
