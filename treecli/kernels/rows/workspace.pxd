cimport cython

from treecli.kernels.arrays cimport ByteGrid, Bytes, Flag, Floats, Index, Ints, Long, LongGrid, Longs
from treecli.kernels.constants cimport CLASS_AND_ROW, CLASS_MASK, CLASS_SHIFT, EVERY_BRANCH, RANK_SHIFT, ROW_MASK
from treecli.kernels.rows.columns cimport Columns


@cython.final
cdef class Workspace:
    cdef readonly Columns columns
    cdef readonly Index rows, start, end, class_count, width, indexes
    cdef readonly double total, squared_weights, variance
    cdef readonly LongGrid entries
    cdef readonly Floats weights
    cdef readonly Flag presorted
    cdef ByteGrid codes
    cdef Flag unit_weights
    cdef Floats targets, row_weight, deviation, statistics, spare_weights, shares
    cdef Ints present, local, by_row, table_rows
    cdef Bytes side
    cdef Longs spare

    cdef void set_current(self, Index start, Index end, double share) noexcept nogil
    cdef void _centre_targets(self) noexcept nogil
    cdef Flag has_known_rows(self, Index attribute, double enough) noexcept nogil
    cdef void read_ranks(self, Index attribute) noexcept nogil
    cdef Index partition_rows(self, Index start, Index end, Bytes sides) except -1 nogil
    cdef void partition_indexes(self, Index start, Index end, Index part, Index parts, Longs spare) noexcept nogil
    cdef void copy_index(self, Index index, Index start, Index end) noexcept nogil
    cdef Index copy_branch(self, Index start, Index end, Index branch, Flag with_missing) except -1 nogil
    cdef int _enlarge(self, Index capacity) except -1 nogil


cdef void _copy_index(LongGrid entries, Index index, Index start, Index end, Bytes taken) noexcept nogil
cdef void _partition_index(LongGrid entries, Index index, Index start, Index end, Bytes side, Longs spare) noexcept nogil
