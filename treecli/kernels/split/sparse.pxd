cimport cython

from treecli.kernels.arrays cimport Flag, Floats, Index, Ints, Longs
from treecli.kernels.constants cimport CLASS_MASK, CLASS_SHIFT, ROW_MASK
from treecli.kernels.rows.workspace cimport Workspace
from treecli.kernels.split.histogram cimport Histogram


@cython.final
cdef class SparseCounter:
    cdef Workspace workspace
    cdef Histogram histogram
    cdef Flag sparse
    cdef Longs starts
    cdef Ints slots, ranks, counts, heads, links, classes

    cdef Flag link_cells(self) noexcept nogil
    cdef void read(self, Index slot, Floats known) noexcept nogil
