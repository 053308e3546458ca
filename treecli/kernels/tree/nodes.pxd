cimport cython

from treecli.kernels.arrays cimport Flag, FloatGrid, Floats, Index, Ints, Longs
from treecli.kernels.constants cimport EPSILON, LEAF, MULTIWAY, SUBSET, THRESHOLD


@cython.final
cdef class Nodes:
    cdef readonly Index classes
    cdef readonly Flag numeric_target
    cdef public Index size, values_used
    cdef public Ints kind, attribute, cut, first_child, value_start, value_count, values
    cdef public Floats threshold, gain, share
    cdef public FloatGrid statistics

    cdef Index add(self, Index count) except -1 nogil
    cdef Index add_values(self, Index node, Index count) except -1 nogil
    cpdef Index children(self, Index node) noexcept nogil
    cdef double weight(self, Index node) noexcept nogil
    cdef double loss(self, Index node) noexcept nogil
    cdef void copy_test(self, Index node, Nodes source, Index original) noexcept nogil
    cdef void copy_node(self, Index node, Nodes source, Index original) noexcept nogil
    cdef int _copy_below(self, Index root, Nodes source, Ints originals) except -1 nogil
