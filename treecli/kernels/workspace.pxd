cimport cython

from treecli.kernels.arrays cimport ByteGrid, Bytes, Flag, Floats, Index, Ints, Long, LongGrid, Longs
from treecli.kernels.columns cimport Columns
from treecli.kernels.constants cimport CLASS_MASK, CLASS_SHIFT, EVERY_BRANCH, RANK_SHIFT, ROW_MASK


@cython.final
cdef class Workspace:
    cdef readonly Columns columns
    cdef readonly Index rows, start, end, class_count, kept_lanes
    cdef readonly double total
    cdef readonly LongGrid entries
    cdef readonly Floats weights
    cdef readonly Flag lean
    cdef ByteGrid codes
    cdef Flag whole
    cdef Floats row_weight, class_weights, spare_weights
    cdef Ints present, local, by_row, table_rows
    cdef Bytes side
    cdef Longs spare

    cdef void focus(self, Index start, Index end, double share) noexcept nogil
    cdef void read_ranks(self, Index column) noexcept nogil
    cdef Index peel_items(self, Index start, Index end, Bytes sides, Index missing_side) except -1 nogil
    cdef void peel_lanes(self, Index start, Index end, Index part, Index parts, Longs spare) noexcept nogil
    cdef Index copy_branch(self, Index start, Index end, Index branch, Flag with_missing) except -1 nogil
    cdef int _enlarge(self, Index capacity) except -1 nogil


cdef void _copy_lane(LongGrid entries, Index lane, Index start, Index end, Bytes taken) noexcept nogil
cdef void _peel_lane(LongGrid entries, Index lane, Index start, Index end, Bytes side, Longs spare) noexcept nogil
