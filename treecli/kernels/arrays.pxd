from libc.stdint cimport int32_t, int64_t, uint8_t, uint64_t

ctypedef Py_ssize_t Index
ctypedef int64_t Long
ctypedef uint64_t Bits
ctypedef bint Flag

ctypedef double[::1] Floats
ctypedef int32_t[::1] Ints
ctypedef int64_t[::1] Longs
ctypedef uint8_t[::1] Bytes
ctypedef uint8_t[::1] Text

ctypedef double[:, ::1] FloatGrid
ctypedef int32_t[:, ::1] IntGrid
ctypedef int64_t[:, ::1] LongGrid
ctypedef uint8_t[:, ::1] ByteGrid
