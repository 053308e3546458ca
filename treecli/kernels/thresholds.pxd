cimport cython
from libc.math cimport floor, log

from treecli.kernels.arrays cimport Bits, Flag, Floats, Index, Ints, Long
from treecli.kernels.constants cimport CLASS_MASK, CLASS_SHIFT, EPSILON, GAP, RANK_SHIFT, ROW_MASK
from treecli.kernels.impurity cimport Impurity
from treecli.kernels.tally cimport Tally
from treecli.kernels.workspace cimport Workspace


@cython.final
cdef class ThresholdSearch:
    cdef Workspace workspace
    cdef Impurity impurity
    cdef Floats steps
    cdef Ints on_left, in_all
    cdef Index column, lane, reach, known_end, first, last, boundaries, below, above
    cdef double bar, gain, left_weight

    cdef void begin(self, Index column, Index lane) noexcept nogil
    cdef void sum_known(self) noexcept nogil
    cdef void scan_tally(self, Tally tally, double minimum, double margin) noexcept nogil
    cdef void scan_lane(self, double minimum, double margin, Flag charged) noexcept nogil
    cdef void hold_middle(self) noexcept nogil
    cdef void _frame(self, double minimum) noexcept nogil
    cdef Flag _scan(self, double bar, double margin) noexcept nogil
    cdef Flag _scan_whole(self, double to_beat, double margin) noexcept nogil
    cdef Flag _scan_weighted(self, double to_beat, double margin) noexcept nogil
    cdef inline double _weight(self, Index place) noexcept nogil
    cdef inline Long _rank(self, Index place) noexcept nogil
    cdef inline Flag _may_follow(self, Index place) noexcept nogil
    cdef inline Flag _hold_place(self, Index place, double gain, double left_weight, double margin) noexcept nogil
    cdef inline Flag _is_boundary(self, Long below, Long above) noexcept nogil
    cdef void _hold(self, double gain, double left_weight, Index below, Index above) noexcept nogil


cdef double _rise(double weight, double left, double right, double left_weight, double right_weight) noexcept nogil
