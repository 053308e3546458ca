cimport cython
from libc.math cimport floor, log

from treecli.kernels.arrays cimport Bits, Flag, Floats, Index, Ints, Long
from treecli.kernels.constants cimport (
    CLASS_AND_ROW, CLASS_MASK, CLASS_SHIFT, ENTROPY, EPSILON, GINI, MIN_DISTANCE, RANK_SHIFT, ROW_MASK, SQUARED_ERROR
)
from treecli.kernels.rows.workspace cimport Workspace
from treecli.kernels.split.criterion cimport Criterion
from treecli.kernels.split.histogram cimport Histogram


@cython.final
cdef class ThresholdSearch:
    cdef Workspace workspace
    cdef Criterion criterion
    cdef Floats steps
    cdef Ints on_left, in_all
    cdef Index attribute, index, close_ranks, known_end, first, last, boundaries, below, above
    cdef double floor, gain, left_weight

    cdef void begin(self, Index attribute, Index index) noexcept nogil
    cdef void sum_known(self) noexcept nogil
    cdef void scan_histogram(self, Histogram histogram, double minimum, double margin) noexcept nogil
    cdef void scan_index(self, double minimum, double margin, Flag penalized) noexcept nogil
    cdef void keep_middle(self) noexcept nogil
    cdef void _find_range(self, double minimum) noexcept nogil
    cdef Flag _scan(self, double least, double margin) noexcept nogil
    cdef Flag _scan_counts(self, double to_beat, double margin) noexcept nogil
    cdef Flag _scan_weights(self, double to_beat, double margin) noexcept nogil
    cdef Flag _scan_deviations(self, double to_beat, double margin) noexcept nogil
    cdef inline double _weight(self, Index place) noexcept nogil
    cdef inline Long _rank(self, Index place) noexcept nogil
    cdef inline Flag _may_follow(self, Index place) noexcept nogil
    cdef inline Flag _keep_place(self, Index place, double gain, double left_weight, double margin) noexcept nogil
    cdef inline Flag _is_boundary(self, Long below, Long above) noexcept nogil
    cdef void _keep(self, double gain, double left_weight, Index below, Index above) noexcept nogil


cdef double _rise(double weight, double left, double right, double left_weight, double right_weight) noexcept nogil
