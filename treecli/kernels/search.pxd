cimport cython
from libc.math cimport log2, pow

from treecli.kernels.arrays cimport Bytes, Flag, Floats, Index, Ints
from treecli.kernels.constants cimport EPSILON
from treecli.kernels.impurity cimport Impurity
from treecli.kernels.sorting cimport Sorter
from treecli.kernels.subsets cimport SubsetSearch
from treecli.kernels.tally cimport Tally
from treecli.kernels.thresholds cimport ThresholdSearch
from treecli.kernels.workspace cimport Workspace


@cython.final
cdef class SplitRules:
    cdef public Flag gini, by_ratio, one_label, subsets, scaled_minimum, charge_numbers, charge_labels, observed
    cdef public Flag priced, until_pure
    cdef public double min_leaf, min_gain, min_errors, tolerance
    cdef public Index max_depth
    cdef public Bytes many_valued
    cdef public Floats prices, steps


@cython.final
cdef class Candidates:
    cdef readonly Bytes valid, fallback
    cdef readonly Floats gain, charge, information, minimum, merit
    cdef readonly Ints below, above
    cdef readonly double mean_gain
    cdef Index choose(self, SplitRules rules) noexcept nogil
    cdef Index _fall_back(self, SplitRules rules) noexcept nogil
    cdef double _worth(self, SplitRules rules, Index column) noexcept nogil


@cython.final
cdef class SplitSearch:
    cdef Workspace workspace
    cdef SplitRules rules
    cdef Candidates candidates
    cdef Impurity impurity
    cdef public Flag thorough
    cdef Index part, parts
    cdef Sorter sorter
    cdef Tally tally
    cdef ThresholdSearch thresholds
    cdef SubsetSearch subsets

    cdef void examine_all(self) noexcept nogil
    cdef void examine(self, Index column) noexcept nogil
    cdef void _examine_tallied(self, Index column) noexcept nogil
    cdef void _examine_numbers(self, Index column, Index lane) noexcept nogil
    cdef void _examine_branches(self, Index column) noexcept nogil
    cdef void _examine_subsets(self, Index column) noexcept nogil
    cdef void _offer(self, Index column, Flag allowed) noexcept nogil
    cdef void _record(self, Index column, double raw_gain, double branch_terms, double bits) noexcept nogil
    cdef double _two_terms(self, double left_weight) noexcept nogil
