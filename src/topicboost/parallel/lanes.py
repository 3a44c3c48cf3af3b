"""Sixteen float32 values as one value inside a kernel.

These are generic LLVM vectors: each CPU runs them at its own width, and all give the same bits.
"""

import operator
from collections.abc import Callable
from typing import Any

import numpy as np
from llvmlite import ir
from numba import types
from numba.extending import intrinsic, models, overload, register_model

LANES = 16
VECTOR = ir.VectorType(ir.FloatType(), LANES)
_INT32 = ir.IntType(32)


class LanesType(types.Type):
    """Numba's type for a vector of `LANES` float32 values."""

    def __init__(self) -> None:
        super().__init__(name="Lanes")


lanes = LanesType()


@register_model(LanesType)
class _LanesModel(models.PrimitiveModel):
    def __init__(self, manager: Any, numba_type: Any) -> None:
        super().__init__(manager, numba_type, VECTOR)


def padded(width: int) -> int:
    """`width` rounded up to whole lanes."""
    return -(-width // LANES) * LANES


def lane_rows(rows: int, width: int, dtype: type = np.float32) -> np.ndarray:
    """Zeros, `width` rounded up to whole lanes, placed so that no load straddles two cache lines."""
    size = rows * padded(width)
    memory: np.ndarray = np.zeros(size + LANES, dtype)
    start = -memory.ctypes.data % (LANES * memory.itemsize) // memory.itemsize
    return memory[start : start + size].reshape(rows, padded(width))


def as_lane_rows(matrix: np.ndarray, dtype: type = np.float32) -> np.ndarray:
    """A copy of `matrix` in `lane_rows`."""
    rows = lane_rows(matrix.shape[0], matrix.shape[1], dtype)
    rows[:, : matrix.shape[1]] = matrix
    return rows


def _address(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
    """Where element `arguments[1]` of the contiguous array `arguments[0]` lies, counting through all axes."""
    array = context.make_array(signature.args[0])(context, builder, arguments[0])
    return builder.gep(array.data, [context.cast(builder, arguments[1], signature.args[1], types.intp)])


@intrinsic
def load(typing: Any, array: Any, index: Any) -> Any:
    """Sixteen elements of a contiguous float32 or signed integer array, from flat position `index`."""

    def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        stored = ir.VectorType(context.get_data_type(array.dtype), LANES)
        address = builder.bitcast(_address(context, builder, signature, arguments), stored.as_pointer())
        vector = builder.load(address, align=1)
        return vector if array.dtype == types.float32 else builder.sitofp(vector, VECTOR)

    return lanes(array, index), generate


@intrinsic
def store(typing: Any, array: Any, index: Any, vector: Any) -> Any:
    """Write the lanes to a contiguous float32 array, from flat position `index`."""

    def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> None:
        address = builder.bitcast(_address(context, builder, signature, arguments), VECTOR.as_pointer())
        builder.store(arguments[2], address, align=1)

    return types.void(array, index, lanes), generate


@intrinsic
def prefetch(typing: Any, array: Any, index: Any) -> Any:
    """Ask for the cache line at flat position `index`. It never faults, wherever that is."""

    def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> None:
        address = builder.bitcast(
            _address(context, builder, signature, arguments), ir.IntType(8).as_pointer()
        )
        kind = ir.FunctionType(ir.VoidType(), [address.type, _INT32, _INT32, _INT32])
        function = builder.module.declare_intrinsic("llvm.prefetch", [address.type], kind)
        builder.call(function, [address, _INT32(0), _INT32(3), _INT32(1)])

    return types.void(array, index), generate


@intrinsic
def splat(typing: Any, value: Any) -> Any:
    """One number in every lane."""

    def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        scalar = context.cast(builder, arguments[0], value, types.float32)
        first = builder.insert_element(VECTOR(ir.Undefined), scalar, _INT32(0))
        return builder.shuffle_vector(first, first, ir.VectorType(_INT32, LANES)([0] * LANES))

    return lanes(value), generate


@intrinsic
def total(typing: Any, vector: Any) -> Any:
    """The sum of the lanes, added in a fixed tree."""

    def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        sums = arguments[0]
        for distance in (8, 4, 2, 1):
            partners = ir.VectorType(_INT32, LANES)([lane ^ distance for lane in range(LANES)])
            sums = builder.fadd(sums, builder.shuffle_vector(sums, sums, partners))
        return builder.extract_element(sums, _INT32(0))

    return types.float32(lanes), generate


@intrinsic
def pick(typing: Any, weights: Any, fraction: Any) -> Any:
    """The first lane at which the running sum of `weights` passes `fraction` of their total."""

    def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        order = ir.VectorType(_INT32, LANES)
        sums, zeros = arguments[0], VECTOR([0.0] * LANES)
        for distance in (1, 2, 4, 8):
            shifted = order([LANES + lane - distance for lane in range(LANES)])
            sums = builder.fadd(sums, builder.shuffle_vector(zeros, sums, shifted))
        share = builder.insert_element(zeros, arguments[1], _INT32(LANES - 1))
        target = builder.shuffle_vector(builder.fmul(sums, share), zeros, order([LANES - 1] * LANES))
        passed = builder.bitcast(builder.fcmp_ordered("<=", sums, target), ir.IntType(LANES))
        # Leaving out the last lane keeps the answer in range whatever the weights are.
        passed = builder.and_(passed, passed.type(2 ** (LANES - 1) - 1))
        return builder.ctpop(builder.zext(passed, context.get_value_type(types.intp)))

    return types.intp(lanes, types.float32), generate


@intrinsic
def either(typing: Any, condition: Any, if_true: Any, if_false: Any) -> Any:
    """One of two scalars, with no branch: for a condition that the processor could not predict."""

    def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        chosen = builder.select(*arguments)
        chosen.set_metadata("unpredictable", builder.module.add_metadata([]))
        return chosen

    return if_true(types.boolean, if_true, if_true), generate


def _lane_by_lane(operation: Callable[..., Any], instruction: Callable[..., Any]) -> None:
    @intrinsic
    def apply(typing: Any, left: Any, right: Any) -> Any:
        return lanes(lanes, lanes), lambda context, builder, signature, values: instruction(builder, *values)

    @overload(operation)
    def choose(left, right):  # type: ignore[no-untyped-def]  # Numba compares this signature with the lambda's.
        return (lambda left, right: apply(left, right)) if left == right == lanes else None


_lane_by_lane(operator.add, ir.IRBuilder.fadd)
_lane_by_lane(operator.sub, ir.IRBuilder.fsub)
_lane_by_lane(operator.mul, ir.IRBuilder.fmul)
_lane_by_lane(operator.truediv, ir.IRBuilder.fdiv)
_lane_by_lane(max, lambda builder, a, b: builder.select(builder.fcmp_ordered(">", a, b), a, b))
