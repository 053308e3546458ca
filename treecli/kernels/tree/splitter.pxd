cimport cython

from treecli.kernels.arrays cimport Bytes, Flag, Floats, Index, Ints, Long
from treecli.kernels.constants cimport (
    CLASS_AND_ROW, CLASS_MASK, CLASS_SHIFT, EPSILON, EVERY_BRANCH, MULTIWAY, RANK_SHIFT, ROW_MASK, SUBSET, THRESHOLD
)
from treecli.kernels.rows.workspace cimport Workspace
from treecli.kernels.split.candidates cimport Candidates, SplitConfig
from treecli.kernels.split.search cimport SplitSearch
from treecli.kernels.tree.nodes cimport Nodes


cdef class Splitter:
    cdef readonly Workspace workspace
    cdef readonly SplitConfig config
    cdef readonly Candidates candidates
    cdef readonly SplitSearch search
    cdef readonly Nodes nodes
    cdef Ints branch_of
    cdef Bytes sides
    cdef Floats unknown

    cdef Index add_root(self) except -1 nogil
    cdef Flag can_split(self, Index node) noexcept nogil
    cdef int split(self, Index node, Index attribute) except -1 nogil
    cdef int _set_threshold(self, Index node, Index attribute) except -1 nogil
    cdef int _set_values(self, Index node, Index attribute) except -1 nogil
    cdef void _sum_targets(self, Index first_child, Flag by_branch) noexcept nogil
    cdef void _route_missing(self, Index first) noexcept nogil
    cdef double _added_loss(self, Index child, double weight) noexcept nogil
    cdef void _share_missing(self, Index node) noexcept nogil
