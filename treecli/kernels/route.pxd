cimport cython

from treecli.kernels.arrays cimport Flag, Floats, Index, IntGrid, Ints, Longs
from treecli.kernels.constants cimport EPSILON, MULTIWAY, THRESHOLD
from treecli.kernels.nodes cimport Nodes


@cython.final
cdef class Router:
    cdef Nodes nodes
    cdef IntGrid codes
    cdef Ints rows, branches, spare_rows, branch_of, branch_label
    cdef Floats weights, spare_weights, branch_weight
    cdef Longs node, start, end, ceiling, base, count, taken, branch_start
    cdef Index level

    cdef int reserve(self, Index size) except -1 nogil
    cdef void begin(self, Index node, Index size) noexcept nogil
    cdef void fork(self) noexcept nogil
    cdef void _fork_numbers(self, Index node) noexcept nogil
    cdef void _fork_labels(self, Index node) noexcept nogil
    cdef void _gather_two(self) noexcept nogil
    cdef void _gather(self) noexcept nogil
    cdef double share(self, Index branch) noexcept nogil
    cdef Index unknown_rows(self) noexcept nogil
    cdef Index branch_rows(self, Index branch) noexcept nogil
    cdef int descend(self, Index branch, Index child) except -1 nogil
