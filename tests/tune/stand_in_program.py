"""stand_in_program.py CUBIN CODE: a CUDA program on cupti_stand_in.c, whose work is that Python code."""
import ctypes
import os
import subprocess
import sys
import tempfile
from ctypes import CFUNCTYPE, byref, c_int, c_size_t, c_uint, c_uint64, c_void_p
from pathlib import Path

cuda = ctypes.CDLL("libcuda.so.1")
libc = ctypes.CDLL(None)
kept = []


def set_next(**values):
    for name, value in values.items():
        c_uint.in_dll(cuda, name).value = value


def look_up(ask, symbol):
    """As CUDA's runtime does."""
    address = c_void_p()
    ask(symbol, byref(address), 12000, c_uint64(0), byref(c_int()))
    return CFUNCTYPE(c_int)(address.value)


def start(cubin=None):
    cubin = cubin or Path(sys.argv[1]).read_bytes()
    cuda.start(cubin, c_size_t(len(cubin)))


def allocate(*words, size=800, **kind):
    """Memory that begins with those 64-bit words."""
    kept.append((c_uint64 * (size // 8))(*words))
    set_next(**kind)
    cuda.cuMemAlloc_v2(byref(c_uint64(ctypes.addressof(kept[-1]))), c_size_t(size))
    return ctypes.addressof(kept[-1])


def release(address):
    cuda.cuMemFree_v2(c_uint64(address))


def launch(symbol="k", blocks=1, microseconds=100, pointer=0, second=0, **kind):
    set_next(microseconds=microseconds, **kind)
    values = c_uint64(pointer), c_uint64(second)
    function = cuda.run if kind.get("in_graph") else look_up(look_up(cuda.cuGetProcAddress_v2, b"cuGetProcAddress"),
                                                             b"cuLaunchKernel")
    function(symbol.encode(), blocks, 1, 1, 32, 2, 1, 64, None, (c_void_p * 2)(*map(ctypes.addressof, values)), None)


def pair(first, second):
    launch("pair", pointer=first, second=second)


def by_nvrtc(text, *options):
    """The cubin, as CuPy makes it."""
    nvrtc, program, size = ctypes.CDLL(os.environ["NVRTC"]), c_void_p(), c_size_t()
    words = [word.encode() for word in ("-arch=sm_90", "--device-as-default-execution-space", "-I/absent", *options)]
    nvrtc.nvrtcCreateProgram(byref(program), text.encode(), b"/gone/1.cubin.cu", 0, None, None)
    assert nvrtc.nvrtcCompileProgram(program, len(words), (ctypes.c_char_p * len(words))(*words)) == 0
    nvrtc.nvrtcGetCUBINSize(program, byref(size))
    cubin = ctypes.create_string_buffer(size.value)
    nvrtc.nvrtcGetCUBIN(program, cubin)
    nvrtc.nvrtcDestroyProgram(byref(program))
    return cubin.raw


def by_nvcc(text, *options):
    """The cubin, as PyCUDA makes it."""
    with tempfile.TemporaryDirectory() as folder:
        Path(folder, "kernel.cu").write_text('extern "C" {\n' + text + "\n}\n")
        subprocess.run([os.environ["NVCC"], "--cubin", "-arch", "sm_90", *options, "kernel.cu"], cwd=folder, check=True)
        return Path(folder, "kernel.cubin").read_bytes()


if __name__ == "__main__":
    exec(sys.argv[2])
