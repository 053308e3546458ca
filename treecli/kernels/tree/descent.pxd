cimport cython

from treecli.kernels.arrays cimport Index, IntGrid, Ints, Long, LongGrid, Longs
from treecli.kernels.constants cimport KEYED_VALUES, LARGEST_KEY, SUBSET, THRESHOLD
from treecli.kernels.tree.nodes cimport Nodes


@cython.final
cdef class Descent:
    cdef LongGrid keys
    cdef Long fetched
    cdef Longs steps
    cdef Ints if_missing

    cdef void advance(self, Ints rows, Index first, Index count, Ints reached) noexcept nogil


cdef Long _key(Long bits) noexcept nogil
