cimport cython
from libc.math cimport pow

from treecli.kernels.arrays cimport Bytes, Flag, Floats, Index, Ints
from treecli.kernels.constants cimport AVERAGE_GAIN_SLACK, BELOW_AVERAGE, BELOW_MIN_GAIN, EPSILON, NOT_ALLOWED, ROW_MASK


@cython.final
cdef class SplitConfig:
    cdef public Flag by_ratio, one_value, subsets, scaled_minimum, penalize_thresholds, penalize_subsets
    cdef public Flag training_thresholds, until_pure, has_costs, whole_rows, exact_cuts
    cdef public double min_leaf, min_gain, min_loss, tolerance
    cdef public Index criterion, max_depth, most_free_values, drawn_attributes
    cdef public Bytes many_valued
    cdef public Floats costs, steps


@cython.final
cdef class Candidates:
    cdef SplitConfig config
    cdef readonly Bytes valid, fallback
    cdef readonly Floats gain, penalty, split_information, minimum, score
    cdef readonly Ints below, above
    cdef readonly double mean_gain

    cdef Index choose(self, double variance) noexcept nogil
    cdef Index _fall_back(self) noexcept nogil
    cpdef double worth(self, Index attribute) noexcept nogil
