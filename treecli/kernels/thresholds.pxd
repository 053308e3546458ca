cimport cython
from libc.math cimport floor

from treecli.kernels.arrays cimport Flag, Floats, Index, Ints, Long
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
    cdef Index column, lane, reach, known_end, boundaries, below, above
    cdef double gain, left_weight

    cdef void begin(self, Index column, Index lane) noexcept nogil
    cdef void sum_known(self) noexcept nogil
    cdef void scan_tally(self, Tally tally, double minimum, double margin) noexcept nogil
    cdef void scan_whole(self, double minimum, double margin) noexcept nogil
    cdef void scan_weighted(self, double minimum, double margin) noexcept nogil
    cdef Flag _is_boundary(self, Index reach, Long below, Long above) noexcept nogil
    cdef void _hold(self, double gain, double left_weight, Index below, Index above) noexcept nogil
