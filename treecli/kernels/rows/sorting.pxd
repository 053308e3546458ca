cimport cython

from treecli.kernels.arrays cimport Index, Ints, Long, Longs
from treecli.kernels.constants cimport CLASS_AND_ROW, RANK_SHIFT, ROW_MASK, WIDEST_DIGIT
from treecli.kernels.rows.workspace cimport Workspace


@cython.final
cdef class Sorter:
    cdef Workspace workspace
    cdef Longs spare
    cdef Ints counts

    cdef void sort(self, Index attribute, Index index, Index start, Index end) noexcept nogil


cdef void _give_ranks(Longs row_list, Ints table_rows, Ints codes, Index missing, Longs entries) noexcept nogil
cdef void _sort_by_digit(Longs source, Longs target, Ints counts, Index shift, Index base) noexcept nogil
cdef Index _bit_length(Index number) noexcept nogil
