cimport cython
from libc.math cimport isnan

from treecli.kernels.arrays cimport Flag, FloatGrid, Floats, Index, IntGrid, Ints
from treecli.kernels.constants cimport LEAF, MULTIWAY, THRESHOLD
from treecli.kernels.nodes cimport Nodes


@cython.final
cdef class Walker:
    cdef Nodes nodes
    cdef FloatGrid numbers
    cdef IntGrid codes
    cdef Ints slots, reached, moving, waiting, stops
    cdef Floats waiting_share, stop_share

    cdef void _advance(self, Ints rows, Index first) noexcept nogil
    cdef Index _walk(self, Ints rows, Index i) noexcept nogil
    cdef Index branch(self, Index node, Index row) noexcept nogil
