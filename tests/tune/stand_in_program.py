"""stand_in_program.py CUBIN CODE: a CUDA program on cupti_stand_in.c, whose work is that Python code."""
import ctypes
import sys
from ctypes import c_size_t, c_uint, c_uint64
from pathlib import Path

cuda = ctypes.CDLL("libcuda.so.1")
libc = ctypes.CDLL(None)
kept = []


def set_next(**values):
    for name, value in values.items():
        c_uint.in_dll(cuda, name).value = value


def start():
    cubin = Path(sys.argv[1]).read_bytes()
    cuda.start(cubin, c_size_t(len(cubin)))


def allocate(*words, size=800, **kind):
    """Memory that begins with those 64-bit words."""
    kept.append((c_uint64 * (size // 8))(*words))
    set_next(**kind)
    cuda.allocate(c_uint64(ctypes.addressof(kept[-1])), c_size_t(size))
    return ctypes.addressof(kept[-1])


def release(address):
    cuda.release(c_uint64(address))


def launch(symbol="k", blocks=1, microseconds=100, pointer=0, **kind):
    set_next(**kind)
    cuda.launch(symbol.encode(), blocks, microseconds, c_uint64(pointer))


def pair(first, second):
    c_uint64.in_dll(cuda, "second_pointer").value = second
    launch("pair", pointer=first)


exec(sys.argv[2])
