cimport cython
from libc.math cimport sqrt

from treecli.kernels.arrays cimport FloatGrid, Floats, Index, Ints
from treecli.kernels.constants cimport ROW_MASK
from treecli.kernels.rows.workspace cimport Workspace


@cython.final
cdef class Moments:
    cdef Workspace workspace
    cdef FloatGrid values, sums
    cdef Ints attribute, first, slot, slot_attribute, slot_first, group_start, reached
    cdef Floats centre, scale, row, mean, deviation
    cdef Index numeric, groups, slots

    cdef void measure(self, Ints terms, Index start, Index end, double target_mean, FloatGrid correlations) noexcept nogil
    cdef double _sum(self, Index a, Index b) noexcept nogil
    cdef void _assign_slots(self, Ints terms) noexcept nogil
    cdef void _find_scales(self, Index start, Index end) noexcept nogil
    cdef void _add_rows(self, Index start, Index end) noexcept nogil
    cdef Index _last_indicator(self, Index group, Index row) noexcept nogil
    cdef void _nest_indicators(self) noexcept nogil
