cimport cython

from treecli.kernels.arrays cimport Flag, Floats, Index, Ints
from treecli.kernels.constants cimport CLASS_MASK, CLASS_SHIFT, LIGHT_SIDE, ROW_MASK
from treecli.kernels.rows.workspace cimport Workspace
from treecli.kernels.split.histogram cimport Histogram


@cython.final
cdef class SparseCounter:
    cdef Workspace workspace
    cdef Histogram histogram
    cdef Ints ranks, counts, heads, links, places

    cdef void link_cells(self) noexcept nogil
    cdef Flag read(self, Index attribute, Floats known) noexcept nogil
    cdef inline void _move(self, Index statistic, Index start, double amount) noexcept nogil
