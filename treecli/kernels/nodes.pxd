cimport cython

from treecli.kernels.arrays cimport FloatGrid, Floats, Index, Ints, Longs
from treecli.kernels.constants cimport EPSILON, LEAF, MULTIWAY, SUBSET, THRESHOLD


@cython.final
cdef class Nodes:
    cdef public Index size, labels_used
    cdef public Ints kind, attribute, cut, first_child, label_start, label_count, labels
    cdef public Floats threshold, gain, share
    cdef public FloatGrid counts

    cdef Index add(self, Index count) except -1 nogil
    cdef Index add_labels(self, Index node, Index count) except -1 nogil
    cpdef Index children(self, Index node) noexcept nogil
    cdef double weight(self, Index node) noexcept nogil
    cdef double errors(self, Index node) noexcept nogil
    cdef void copy_test(self, Index node, Nodes source, Index original) noexcept nogil
    cdef void copy_node(self, Index node, Nodes source, Index original) noexcept nogil
    cdef int _copy_below(self, Index root, Nodes source, Ints originals) except -1 nogil
