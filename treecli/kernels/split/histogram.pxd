cimport cython

from treecli.kernels.arrays cimport Flag, Floats, Index, Ints, Longs
from treecli.kernels.constants cimport CLASS_MASK, CLASS_SHIFT, FEW_VALUES, RANK_SHIFT, ROW_MASK
from treecli.kernels.rows.workspace cimport Workspace


@cython.final
cdef class Histogram:
    cdef Workspace workspace
    cdef Index batch, first_slot, size
    cdef Floats cells, weights
    cdef Longs offsets, starts
    cdef Ints ranks

    cdef void count_batch(self, Index first_slot, Index last_slot) noexcept nogil
    cdef void _count_one(self, Index slot) noexcept nogil
    cdef void _count_column(self, Index attribute, Index offset) noexcept nogil
    cdef void read_counted(self, Index attribute, Floats known) noexcept nogil
    cdef void read_ordered(self, Index attribute, Index index, Floats known) noexcept nogil
    cdef void list_values(self, Index start, Index count, Floats known, Flag ranked) noexcept nogil
