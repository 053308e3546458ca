cimport cython

from treecli.kernels.arrays cimport Bytes, Flag, Floats, Index, IntGrid, Ints, Longs
from treecli.kernels.constants cimport FEW_VALUES, GAP, ROW_MASK


@cython.final
cdef class Columns:
    cdef readonly Index count, classes, most_labels
    cdef public double gap_share
    cdef readonly Ints attribute, size, reach, slot, lane, counted, ordered
    cdef readonly Bytes nominal, present
    cdef IntGrid codes
    cdef Floats values
    cdef Longs first

    cdef Index _reach(self, Index column) noexcept nogil
    cdef double midpoint(self, Index column, Index below, Index above) noexcept nogil
    cdef Index cut(self, Index column, Index below, Index above) noexcept nogil
    cdef double observed(self, Index column, Index cut) noexcept nogil


cdef void _mark(Ints codes, Ints rows, Bytes present) noexcept nogil
