cimport cython
from libc.math cimport isnan

from treecli.kernels.arrays cimport Bytes, Flag, FloatGrid, Floats, Index, Ints, Long, LongGrid, Longs
from treecli.kernels.constants cimport FEW_VALUES, GAP, RANK_SHIFT, ROW_MASK


@cython.final
cdef class Columns:
    cdef readonly Index count, classes
    cdef readonly Ints attribute, size, reach, slot, counted, ordered
    cdef readonly Bytes nominal
    cdef readonly FloatGrid values
    cdef Index _keep_present(self, Index column, Floats values, Ints counts, Ints renumbered) noexcept nogil
    cdef Index _reach(self, Index column) noexcept nogil
    cpdef double midpoint(self, Index column, Index below, Index above) noexcept nogil
    cdef double observed(self, Index column, Index below, Index above) noexcept nogil
