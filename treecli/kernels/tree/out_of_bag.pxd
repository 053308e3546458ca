cimport cython

from treecli.kernels.arrays cimport FloatGrid, Floats, Index, IntGrid, Ints
from treecli.kernels.tree.nodes cimport Nodes
from treecli.kernels.tree.predictor cimport TreePredictor


@cython.final
cdef class MemberScorer:
    cdef TreePredictor predictor
    cdef Nodes nodes
    cdef FloatGrid votes
    cdef Ints parent
    cdef Floats scores

    cdef double _loss(self, Index stops, FloatGrid wanted, Index row) noexcept nogil
