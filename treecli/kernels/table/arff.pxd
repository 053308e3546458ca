cimport cython
from libc.math cimport NAN

from treecli.kernels.arrays cimport Bits, Bytes, Flag, FloatGrid, Floats, Index, IntGrid, Ints, Long, Longs, Text
from treecli.kernels.table.constants cimport (
    BAD_BRACE, BAD_INDEX, NOMINAL, NUMBER, OPEN_QUOTE, SKIP, TOO_FEW_VALUES, TOO_MANY_VALUES, UNDECLARED_VALUE, WORD
)
from treecli.kernels.table.decimals cimport DecimalScanner


cdef Bytes ENDS_WORD, ESCAPES


@cython.final
cdef class Tokens:
    cdef Text text
    cdef readonly Index position, start, end
    cdef readonly Flag quoted, after_comma
    cdef DecimalScanner number
    cdef char padding[64]  # Without it, two threads' objects can share a cache line and slow each other down.

    cpdef Index advance(self) noexcept nogil
    cdef Index _read_quoted(self, Index position) noexcept nogil
    cdef Flag read_number(self) noexcept nogil


@cython.final
cdef class NominalValues:
    cdef Text pool
    cdef Longs starts, firsts
    cdef Ints table
    cdef inline Index place_of(self, Index column, Text text, Index start, Index end) noexcept nogil


@cython.final
cdef class Rows:
    cdef Tokens tokens
    cdef NominalValues nominal
    cdef Ints kinds, slots, lines
    cdef FloatGrid numbers
    cdef IntGrid codes, spans, places
    cdef Floats weights, listed
    cdef readonly Index count, line, column, noted, fault, cells

    cdef Index _dense(self) noexcept nogil
    cdef Index _sparse(self) noexcept nogil
    cdef inline Index _cell(self) noexcept nogil
    cdef inline void _put(self, Index slot, double number) noexcept nogil
    cdef Index _rest(self) noexcept nogil
    cdef void _note(self) noexcept nogil


cdef Index _fault_at(Index token, Index at_line_end) noexcept nogil
