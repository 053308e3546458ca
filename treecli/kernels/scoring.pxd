cimport cython
from libc.math cimport exp, log

from treecli.kernels.arrays cimport Bytes, FloatGrid, Floats, Index, Ints, Long, LongGrid
from treecli.kernels.matching cimport lowest_bit
from treecli.kernels.estimator cimport Estimator


@cython.final
cdef class Scorecard:
    cdef Ints classes
    cdef Floats weights, totals, chances, own_weights
    cdef FloatGrid odds
    cdef double ridge
