cimport cython
from libc.math cimport pow, sqrt

from treecli.kernels.arrays cimport Floats
from treecli.kernels.constants cimport EPSILON
from treecli.kernels.nodes cimport Nodes


@cython.final
cdef class Estimator:
    cdef double confidence, z, price
    cpdef double of(self, double weight, double errors) noexcept nogil
    cdef double _errors(self, double weight, double errors) noexcept nogil
    cdef double _bound(self, double weight, double errors) noexcept nogil
