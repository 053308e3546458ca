cimport cython

from treecli.kernels.arrays cimport Index, Ints
from treecli.kernels.split.candidates cimport Candidates
from treecli.kernels.split.search cimport SplitSearch
from treecli.kernels.table.shuffle cimport JavaRandom


@cython.final
cdef class RandomSubspace:
    cdef SplitSearch search
    cdef Candidates candidates
    cdef JavaRandom random
    cdef Ints attributes

    cdef Index choose(self) noexcept nogil
