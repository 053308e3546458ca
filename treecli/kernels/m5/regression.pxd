cimport cython
from libc.math cimport sqrt

from treecli.kernels.arrays cimport FloatGrid, Floats, Index, Ints
from treecli.kernels.m5.grower cimport ROUNDING


@cython.final
cdef class Regression:
    cdef FloatGrid matrix
    cdef Floats solution, coefficient
    cdef Ints active
    cdef Index count
    cdef double ridge, residual, error

    cdef void fit(self, Index columns, double weight) noexcept nogil
    cdef void _factor(self) noexcept nogil
    cdef double _solve(self) noexcept nogil
    cdef Index _extreme(self, double sign) noexcept nogil
    cdef void _remove(self, Index position) noexcept nogil
    cdef void _adopt(self, Index columns, double error) noexcept nogil
