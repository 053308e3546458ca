from libc.math cimport INFINITY

from treecli.kernels.arrays cimport Bytes, FloatGrid, Floats, Index, Ints
from treecli.kernels.constants cimport COLLAPSE_SLACK, LEAF
from treecli.kernels.tree.nodes cimport Nodes


cdef Index _merge_heaps(Index one, Index other, Floats keys, Ints left, Ints right) noexcept nogil
