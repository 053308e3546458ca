cimport cython

from treecli.kernels.arrays cimport Flag, Floats, Index, IntGrid, Ints, Longs
from treecli.kernels.constants cimport EPSILON, MULTIWAY, ROW_MASK, THRESHOLD
from treecli.kernels.tree.nodes cimport Nodes


@cython.final
cdef class RowPartitioner:
    cdef Nodes nodes
    cdef IntGrid codes
    cdef Ints rows, branches, spare_rows, branch_of, branch_value
    cdef Floats weights, spare_weights, branch_weight
    cdef Longs node, start, end, free, base, count, taken, branch_start
    cdef Index level

    cdef int reserve(self, Index size) except -1 nogil
    cdef void begin(self, Index node, Index size) noexcept nogil
    cdef void partition(self) noexcept nogil
    cdef void _branch_by_threshold(self, Index node) noexcept nogil
    cdef void _branch_by_value(self, Index node) noexcept nogil
    cdef void _gather_two(self) noexcept nogil
    cdef void _gather(self) noexcept nogil
    cdef double share(self, Index branch) noexcept nogil
    cdef Index missing_rows(self) noexcept nogil
    cdef Index branch_rows(self, Index branch) noexcept nogil
    cdef int descend(self, Index branch, Index child) except -1 nogil
