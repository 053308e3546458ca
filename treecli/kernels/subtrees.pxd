from libc.math cimport INFINITY

from treecli.kernels.arrays cimport Bytes, FloatGrid, Floats, Index, Ints
from treecli.kernels.constants cimport LEAF
from treecli.kernels.nodes cimport Nodes


cdef Index _merge_heaps(Index one, Index other, Floats keys, Ints left, Ints right) noexcept nogil
