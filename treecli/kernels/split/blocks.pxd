cimport cython
from libc.math cimport sqrt

from treecli.kernels.arrays cimport Flag, Floats, Index, Longs
from treecli.kernels.constants cimport CLASS_MASK, CLASS_SHIFT, EPSILON, ROW_MASK
from treecli.kernels.rows.workspace cimport Workspace
from treecli.kernels.split.criterion cimport Criterion

cdef enum:
    ROWS_PER_CLASS = 8
    FEWEST_BLOCKS = 8
    MANY_ROWS = 1000


@cython.final
cdef class Blocks:
    cdef Workspace workspace
    cdef Criterion criterion
    cdef Index index, count
    cdef Longs places
    cdef Floats gains, weights, lefts, terms, slopes, sums, running

    cdef Index length(self) noexcept nogil
    cdef Flag are_worthwhile(self) noexcept nogil
    cdef void begin(self, Index index) noexcept nogil
    cdef double add(self, Index end) noexcept nogil
    cdef Flag may_beat(self, Index block, double to_beat) noexcept nogil
    cdef void rewind(self, Index block) noexcept nogil
    cdef void sum_rows(self, Index index, Index start, Index end) noexcept nogil
