cimport cython
from libc.math cimport INFINITY, log

from treecli.kernels.arrays cimport Floats, Index, IntGrid, Ints
from treecli.kernels.constants cimport LN2


@cython.final
cdef class EntropyCutter:
    cdef Ints ranks, classes
    cdef Floats weights, scores, terms, left, right
    cdef double _term(self, double weight) noexcept nogil
    cdef double _score_roughly(self, Index start, Index end, Floats totals) noexcept nogil
    cdef double _entropy(self) noexcept nogil
