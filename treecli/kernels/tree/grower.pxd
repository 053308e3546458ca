cimport cython

from treecli.kernels.arrays cimport Flag, Index, Ints, Longs
from treecli.kernels.constants cimport BOTH, LEAF, LOWER, NOWHERE, OPEN, UPPER
from treecli.kernels.rows.workspace cimport Workspace
from treecli.kernels.split.candidates cimport SplitConfig
from treecli.kernels.split.search cimport SplitSearch
from treecli.kernels.split.subspace cimport RandomSubspace
from treecli.kernels.tree.splitter cimport Splitter


@cython.final
cdef class Grower(Splitter):
    cdef readonly Index pending
    cdef Index parted_start, parted_end
    cdef RandomSubspace subspace
    cdef Ints first, low, high, depth
    cdef Longs start, end

    cdef int _push(self, Index first, Index low, Index high, Index depth, Index start, Index end) except -1 nogil
    cdef Index _open_node(self) noexcept nogil
    cdef Index _search_node(self) noexcept nogil
    cdef int _close_node(self, Index attribute) except -1 nogil
    cdef int _partition_rows(self) except -1 nogil
