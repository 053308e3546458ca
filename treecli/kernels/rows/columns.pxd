cimport cython

from treecli.kernels.arrays cimport Bytes, Flag, Floats, Index, IntGrid, Ints, Longs
from treecli.kernels.constants cimport FEW_VALUES, MIN_DISTANCE, ROW_MASK


@cython.final
cdef class Columns:
    cdef readonly Index class_count, most_values
    cdef readonly Flag numeric_target, sparse
    cdef public double missing_share
    cdef readonly Ints inputs, size, close_ranks, slot, index, counted, ordered, classes
    cdef readonly Bytes nominal, present
    cdef readonly Floats targets
    cdef public Floats row_counts
    cdef IntGrid codes
    cdef Floats numbers
    cdef Longs starts, cell_starts
    cdef Ints cell_attributes, cell_codes

    cdef Index _close_ranks(self, Index attribute) noexcept nogil
    cdef inline Index rank(self, Index attribute, Index row) noexcept nogil
    cdef double midpoint(self, Index attribute, Index below, Index above) noexcept nogil
    cdef Index cut(self, Index attribute, Index below, Index above) noexcept nogil
    cdef double training_value(self, Index attribute, Index cut) noexcept nogil


cdef void _mark(Ints codes, Ints rows, Bytes present) noexcept nogil
