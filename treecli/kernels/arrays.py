"""The types that kernels take, as Python sees them. `arrays.pxd` gives the compiler the same names.

All arrays are C-contiguous.
"""

from typing import Any, TypeAlias, TypeVar

import numpy as np

Scalar = TypeVar("Scalar", bound=np.generic)
NDArray: TypeAlias = np.ndarray[Any, np.dtype[Scalar]]  # `numpy.typing` takes milliseconds to import

Index: TypeAlias = int
Long: TypeAlias = int
Bits: TypeAlias = int
Flag: TypeAlias = bool

Floats: TypeAlias = NDArray[np.float64]
Ints: TypeAlias = NDArray[np.int32]
Longs: TypeAlias = NDArray[np.int64]
Bytes: TypeAlias = NDArray[np.uint8]
Text: TypeAlias = memoryview  # of a bytearray, whose items are plain integers

FloatGrid: TypeAlias = NDArray[np.float64]
IntGrid: TypeAlias = NDArray[np.int32]
LongGrid: TypeAlias = NDArray[np.int64]
ByteGrid: TypeAlias = NDArray[np.uint8]
