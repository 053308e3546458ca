cimport cython

from treecli.kernels.arrays cimport Bits, Floats, Index, Ints, Long


@cython.final
cdef class JavaRandom:
    cdef Bits state
    cdef Long _top_bits(self, Index count) noexcept nogil
    cpdef Long below(self, Long limit) noexcept nogil
