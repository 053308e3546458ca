cimport cython

from treecli.kernels.arrays cimport FloatGrid, Floats, Index, IntGrid, Ints
from treecli.kernels.constants cimport LEAF
from treecli.kernels.tree.nodes cimport Nodes
from treecli.kernels.tree.predictor cimport TreePredictor


@cython.final
cdef class MemberScorer:
    cdef TreePredictor predictor
    cdef Nodes nodes
    cdef FloatGrid votes
    cdef Ints parent

    cdef inline Index _child(self, Index node, Index row) noexcept nogil
    cdef double _loss(self, Index node, FloatGrid wanted, Index row) noexcept nogil
