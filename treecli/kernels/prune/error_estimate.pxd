cimport cython
from libc.math cimport pow, sqrt

from treecli.kernels.arrays cimport Floats
from treecli.kernels.constants cimport EPSILON
from treecli.kernels.tree.nodes cimport Nodes


@cython.final
cdef class ErrorEstimate:
    cdef double confidence, z, alpha
    cpdef double of(self, double weight, double errors) noexcept nogil
    cdef double _errors(self, double weight, double errors) noexcept nogil
    cdef double _bound(self, double weight, double errors) noexcept nogil
