cimport cython
from libc.math cimport exp, log

from treecli.kernels.arrays cimport FloatGrid, Floats, Index, Ints


@cython.final
cdef class ClassScores:
    cdef Ints classes
    cdef Floats weights, totals, chances, own_weights
    cdef FloatGrid odds
    cdef double ridge
