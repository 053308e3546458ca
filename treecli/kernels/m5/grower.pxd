cimport cython
from libc.math cimport floor, pow

from treecli.kernels.arrays cimport Bytes, Flag, FloatGrid, Floats, Index, Ints, Long, Longs
from treecli.kernels.constants cimport CLASS_AND_ROW, LOWER, NOWHERE, RANK_SHIFT, ROW_MASK, UPPER
from treecli.kernels.rows.workspace cimport Workspace

cdef double ROUNDING


@cython.final
cdef class M5Grower:
    cdef readonly Workspace workspace
    cdef readonly Index size, searched
    cdef readonly Ints left, parent, start, end, attribute
    cdef readonly Floats below, above, weight, mean, variance
    cdef double min_split, best_cost
    cdef Index best_place
    cdef Floats min_distance
    cdef FloatGrid right_sums
    cdef Bytes sides

    cdef void _describe(self, Index node) noexcept nogil
    cdef Flag _search(self, Index node) noexcept nogil
    cdef void _scan(self, Index node, Index index) noexcept nogil
    cdef void _offer(self, Index node, Index index, Index place, double cost) noexcept nogil
    cdef int _split(self, Index node) except -1 nogil


cdef double _cost(double weight, double spread, double node_variance) noexcept nogil
cdef double _least_cost(double weight, double spread, double node_variance) noexcept nogil
