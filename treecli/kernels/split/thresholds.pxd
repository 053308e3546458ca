cimport cython
from libc.math cimport floor, log

from treecli.kernels.arrays cimport Bits, Flag, Floats, Index, Ints, Long
from treecli.kernels.constants cimport (
    CLASS_AND_ROW, CLASS_MASK, CLASS_SHIFT, CLEAR_LEAD, ENTROPY, EPSILON, GINI, LIGHT_SIDE, LN2, MIN_DISTANCE,
    RANK_SHIFT, ROW_MASK, SQUARED_ERROR
)
from treecli.kernels.rows.workspace cimport Workspace
from treecli.kernels.split.blocks cimport Blocks
from treecli.kernels.split.criterion cimport Criterion
from treecli.kernels.split.histogram cimport Histogram


@cython.final
cdef class ThresholdSearch:
    cdef Workspace workspace
    cdef Criterion criterion
    cdef Blocks blocks
    cdef Floats steps
    cdef Ints on_left, in_all
    cdef Index attribute, index, close_ranks, known_end, first, last, boundaries, below, above
    cdef double margin, floor, gain, left_weight

    cdef void begin(self, Index attribute, Index index) noexcept nogil
    cdef void sum_known(self) noexcept nogil
    cdef void scan_histogram(self, Histogram histogram, double minimum, double margin) noexcept nogil
    cdef void scan_index(self, double minimum, double margin, double least, Flag penalized) noexcept nogil
    cdef void count_boundaries(self) noexcept nogil
    cdef void keep_middle(self) noexcept nogil
    cdef void _find_range(self, double minimum) noexcept nogil
    cdef void _scan(self, double least) noexcept nogil
    cdef double _cut_blocks(self) noexcept nogil
    cdef void _scan_blocks(self, double to_beat) noexcept nogil
    cdef inline double _scan_block(self, Index block, Index end, double to_beat) noexcept nogil
    cdef double _scan_counts(self, Index block, Index last, double to_beat) noexcept nogil
    cdef double _scan_weights(self, Index block, Index end, double to_beat) noexcept nogil
    cdef void _scan_gini(self, double to_beat) noexcept nogil
    cdef void _scan_errors(self, double to_beat) noexcept nogil
    cdef void _scan_deviations(self, double to_beat) noexcept nogil
    cdef Index _first_place(self, Index rank) noexcept nogil
    cdef inline double _weight(self, Index place) noexcept nogil
    cdef inline Long _rank(self, Index place) noexcept nogil
    cdef inline Flag _may_follow(self, Index place) noexcept nogil
    cdef inline double _offer(self, Index place, double gain, double left_weight) noexcept nogil
    cdef inline Flag _is_boundary(self, Long below, Long above) noexcept nogil
    cdef void _keep(self, double gain, double left_weight, Index below, Index above) noexcept nogil


cdef double _rise(double weight, double left, double right, double left_weight, double right_weight) noexcept nogil
