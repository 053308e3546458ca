from libc.math cimport rint

from treecli.kernels.arrays cimport Flag, Floats, Longs
