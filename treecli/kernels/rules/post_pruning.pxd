cimport cython
from libc.math cimport exp, log

from treecli.kernels.arrays cimport Bytes, FloatGrid, Floats, Index, Ints, Long, LongGrid
from treecli.kernels.rules.matching cimport lowest_bit
from treecli.kernels.prune.error_estimate cimport ErrorEstimate


@cython.final
cdef class ClassScores:
    cdef Ints classes
    cdef Floats weights, totals, chances, own_weights
    cdef FloatGrid odds
    cdef double ridge
