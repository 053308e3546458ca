cimport cython

from treecli.kernels.arrays cimport Bytes, Flag, Floats, Index, Ints, Long, LongGrid, Longs
from treecli.kernels.constants cimport (
    CLASS_MASK, CLASS_SHIFT, EPSILON, EVERY_BRANCH, LEAF, MULTIWAY, OPEN, RANK_SHIFT, ROW_MASK, SUBSET, THRESHOLD
)
from treecli.kernels.nodes cimport Nodes
from treecli.kernels.search cimport Candidates, SplitRules, SplitSearch
from treecli.kernels.workspace cimport Workspace


cdef class Splitter:
    cdef readonly Workspace workspace
    cdef readonly SplitRules rules
    cdef readonly Candidates candidates
    cdef readonly SplitSearch search
    cdef readonly Nodes nodes
    cdef Ints branch_of
    cdef Bytes sides
    cdef Floats unknown

    cdef Index plant(self) except -1 nogil
    cdef Flag can_split(self, Index node) noexcept nogil
    cdef int divide(self, Index node, Index column) except -1 nogil
    cdef int _test_numbers(self, Index node, Index column) except -1 nogil
    cdef int _test_labels(self, Index node, Index column) except -1 nogil
    cdef void _share_out(self, Index node) noexcept nogil


@cython.final
cdef class Grower(Splitter):
    cdef readonly Index pending
    cdef Index peeled_start, peeled_end
    cdef Ints first, low, high, depth
    cdef Longs start, end

    cdef int _push(self, Index first, Index low, Index high, Index depth, Index start, Index end) except -1 nogil
    cdef Index _focus(self) noexcept nogil
    cdef int _settle(self, Index column) except -1 nogil
    cdef int _peel_items(self) except -1 nogil
