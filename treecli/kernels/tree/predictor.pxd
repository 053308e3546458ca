cimport cython

from treecli.kernels.arrays cimport Flag, FloatGrid, Floats, Index, IntGrid, Ints, Longs
from treecli.kernels.constants cimport EMPTY_BRANCH, LEAF, MISSING_VALUE, MULTIWAY, THRESHOLD
from treecli.kernels.tree.descent cimport Descent
from treecli.kernels.tree.nodes cimport Nodes


@cython.final
cdef class TreePredictor:
    cdef Nodes nodes
    cdef public Descent descent
    cdef Longs starts
    cdef IntGrid codes
    cdef Ints reached, moving, taken, waiting, stops
    cdef Floats numbers, waiting_share, stop_share

    cdef void _advance(self, Ints rows, Index first) noexcept nogil
    cdef Index walk(self, Ints rows, Index i) noexcept nogil
    cdef Index _walk_from(self, Index node, Index row) noexcept nogil
    cdef inline Index branch(self, Index node, Index row) noexcept nogil
