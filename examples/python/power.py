"""Compiles x ** N into memory through the C API, and calls it.

Usage: power.py [LIBRARY]
"""

import sys
from ctypes import (CDLL, CFUNCTYPE, POINTER, Structure, byref, c_char_p, c_double, c_int, c_size_t,
                    c_uint32, c_uint64, c_void_p)

F64 = 6  # MINICC_F64


class Signature(Structure):
    _fields_ = [("parameters", POINTER(c_uint32)), ("count", c_size_t), ("result", c_uint32),
                ("second_result", c_uint32), ("is_variadic", c_int)]


class Pointer(c_void_p):
    """Unlike c_void_p itself, it stays a pointer when a function returns it."""


library = CDLL(sys.argv[1] if len(sys.argv) > 1 else "libminicc.so.0")
for name in ("module_new", "define_function", "jit_new", "jit_find"):
    getattr(library, f"minicc_{name}").restype = Pointer
library.minicc_jit_add.restype = c_uint64
library.minicc_error.restype = c_char_p


def compile_power(jit: Pointer, exponent: int) -> Pointer:
    module = library.minicc_module_new(b"power")
    signature = Signature((c_uint32 * 1)(F64), 1, F64)
    code = library.minicc_define_function(module, b"power", byref(signature))
    square = library.minicc_parameter(code, c_size_t(0))
    product = library.minicc_floating(module, F64, c_double(1))
    while exponent:
        if exponent % 2:
            product = library.minicc_binary(code, b"fmul", product, square)
        square = library.minicc_binary(code, b"fmul", square, square)
        exponent //= 2
    library.minicc_return(code, byref(c_uint32(product)), c_size_t(1))
    if not library.minicc_jit_add(jit, module):
        sys.exit(library.minicc_error(module).decode())
    library.minicc_module_free(module)
    address: Pointer = library.minicc_jit_find(jit, b"power")
    return address


jit = library.minicc_jit_new()
tenth_power = CFUNCTYPE(c_double, c_double)(compile_power(jit, 10).value or 0)
print(tenth_power(2.0))
library.minicc_jit_free(jit)
