"""A kernel's machine code: taking it from numba, and calling it through ctypes.

numba's calling convention has a place for the result, one for an exception, and then the arguments. An array is spread
out as two owners, its size, the size of an item, its address, its shape and its strides.
"""

import ctypes
import re
from collections.abc import Callable, Sequence
from functools import cache
from typing import Any

import llvmlite
import llvmlite.binding as llvm
import numpy as np

_ENTRY = "kernel"
_IN_EVERY_C_LIBRARY = re.compile(r"llvm\..*|exp|lgamma|log|sqrt")
_IN_LLVM = {ctypes.c_void_p: "ptr", ctypes.c_int64: "i64", ctypes.c_double: "double", ctypes.c_bool: "i8"}


@cache
def machine() -> tuple[str, str, str, str]:
    """All that machine code depends on, beside its source."""
    return llvmlite.__version__, llvm.get_process_triple(), llvm.get_host_cpu_name(), _features()


def _features() -> str:
    return str(llvm.get_host_cpu_features().flatten())


def _target() -> Any:
    llvm.initialize_native_target()
    llvm.initialize_native_asmprinter()
    _, triple, processor, features = machine()
    return llvm.Target.from_triple(triple).create_target_machine(processor, features, opt=3, jit=True)


def _parameters(arguments: Sequence[Any]) -> list[Any]:
    pointer, whole = ctypes.c_void_p, ctypes.c_int64
    types: list[Any] = [pointer, pointer]
    for argument in arguments:
        if isinstance(argument, np.ndarray):
            types += [pointer, pointer, whole, whole, pointer, *[whole] * (2 * argument.ndim)]
        else:
            types.append({"b": ctypes.c_bool, "f": ctypes.c_double, "i": whole}[np.asarray(argument).dtype.kind])
    return types


def machine_code(dispatcher: Any, arguments: Sequence[Any]) -> bytes | None:
    """None if this numba made code that needs numba, or that is called in another way."""
    [(signature, result)] = dispatcher.overloads.items()
    module = llvm.parse_assembly(dispatcher.inspect_llvm(signature))
    entry = module.get_function(result.fndesc.mangled_name)
    for defined in (*module.functions, *module.global_variables):
        if not defined.is_declaration:
            defined.linkage = "internal"
    entry.name, entry.linkage = _ENTRY, "external"
    # This drops the wrappers through which numba would call it.
    passes = llvm.create_new_module_pass_manager()
    passes.add_global_dead_code_eliminate_pass()
    passes.run(module, llvm.create_pass_builder(_target(), llvm.create_pipeline_tuning_options()))
    needed = [value.name for value in (*module.functions, *module.global_variables) if value.is_declaration]
    taken = [str(parameter.type) for parameter in module.get_function(_ENTRY).arguments]
    is_usual = taken == [_IN_LLVM[kind] for kind in _parameters(arguments)]
    return (
        bytes(_target().emit_object(module)) if is_usual and all(map(_IN_EVERY_C_LIBRARY.fullmatch, needed)) else None
    )


def linked(code: bytes, arguments: Sequence[Any]) -> Callable[..., int]:
    """A function of arguments like these. Other threads run meanwhile."""
    engine = llvm.create_mcjit_compiler(llvm.parse_assembly(""), _target())
    engine.add_object_file(llvm.ObjectFileRef.from_data(code))
    engine.finalize_object()
    function = ctypes.CFUNCTYPE(ctypes.c_int32, *_parameters(arguments))(engine.get_function_address(_ENTRY))

    def call(*given: Any, _owner: Any = engine) -> int:
        result, exception = ctypes.c_int64(), ctypes.c_void_p()
        spread: list[Any] = [ctypes.byref(result), ctypes.byref(exception)]
        for one in given:
            if isinstance(one, np.ndarray):
                spread += None, None, one.size, one.itemsize, one.ctypes.data, *one.shape, *one.strides
            else:
                spread.append(one)
        # Other statuses than 0 and -2, for a kernel that gives nothing, stand for an exception.
        if function(*spread) not in (0, -2):
            raise RuntimeError("a kernel failed")
        return result.value

    return call
