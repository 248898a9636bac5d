"""Eight numbers in one vector register: one for each row of parameters, or for each level of activity.

numba is taught the arithmetic of this type, so the core's own `predict` and `update` take it in
place of a float, and work through all the lanes at the cost of one. Left to itself, the compiler finds
that parallelism in some loops and loses it in others.
"""

import math
import operator
from collections.abc import Callable
from functools import partial
from typing import Any, NamedTuple

from llvmlite import ir
from numba import types
from numba.core import cgutils
from numba.extending import intrinsic, lower_builtin, models, overload, register_model, type_callable

from truepath.kalman.compiling import inlined
from truepath.kalman.matrices import scale
from truepath.kalman.state import State

WIDTH = 8
type Lanes = Any

VECTOR = ir.VectorType(ir.DoubleType(), WIDTH)


class _LanesType(types.Type):
    pass


_LANES = _LanesType("Lanes")
register_model(_LanesType)(lambda manager, kind: models.PrimitiveModel(manager, kind, VECTOR))


def broadcast(builder: Any, number: Any, vector: Any = VECTOR) -> Any:
    first = builder.insert_element(vector(None), number, ir.IntType(32)(0))
    return builder.shuffle_vector(first, first, ir.VectorType(ir.IntType(32), vector.count)(None))


def _widened(context: Any, builder: Any, kind: Any, value: Any) -> Any:
    return value if kind == _LANES else broadcast(builder, context.cast(builder, value, kind, types.float64))


def _teach(function: Any, count: int, emit: Callable[..., Any]) -> None:
    """Define a function of Lanes, or of Lanes and plain numbers, by the instruction that it emits."""

    def typer(a: Any, b: Any = _LANES) -> Any:
        all_real = all(k == _LANES or k in types.real_domain for k in (a, b))
        return _LANES if _LANES in (a, b)[:count] and all_real else None

    def lower(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        return emit(
            builder, *(_widened(context, builder, *pair) for pair in zip(signature.args, values, strict=True))
        )

    type_callable(function)(lambda _: typer)
    pairs = [(_LANES, _LANES), (_LANES, types.Float), (types.Float, _LANES)]
    for kinds in [(_LANES,)] if count == 1 else pairs:
        lower_builtin(function, *kinds)(lower)


def call_intrinsic(name: str, builder: Any, a: Any) -> Any:
    kind = ir.FunctionType(a.type, [a.type])
    return builder.call(
        cgutils.get_or_insert_function(builder.module, kind, f"llvm.{name}.v{a.type.count}f64"), [a]
    )


_teach(operator.add, 2, ir.IRBuilder.fadd)
_teach(operator.sub, 2, ir.IRBuilder.fsub)
_teach(operator.mul, 2, ir.IRBuilder.fmul)
_teach(operator.truediv, 2, ir.IRBuilder.fdiv)
_teach(max, 2, lambda builder, a, b: builder.select(builder.fcmp_ordered(">", a, b), a, b))
_teach(operator.neg, 1, ir.IRBuilder.fneg)
_teach(math.sqrt, 1, partial(call_intrinsic, "sqrt"))
_teach(math.log, 1, partial(call_intrinsic, "log"))
_teach(abs, 1, partial(call_intrinsic, "fabs"))


@type_callable(operator.getitem)
def _type_lane(_: Any) -> Any:
    return lambda lanes, k: types.float64 if lanes == _LANES and isinstance(k, types.Integer) else None


lower_builtin(operator.getitem, _LANES, types.Integer)(
    lambda _, builder, __, values: builder.extract_element(*values)
)


class _Point(NamedTuple):
    """A complex number of Lanes."""

    real: Lanes
    imag: Lanes


_POINT = types.NamedUniTuple(_LANES, 2, _Point)


@overload(complex, strict=False)
def _complex(real: Any, imag: Any) -> Any:
    return (lambda real, imag: _Point(real, imag)) if real == imag == _LANES else None


@overload(operator.add, strict=False)
def _add(a: Any, b: Any) -> Any:
    return (lambda a, b: _Point(a.real + b.real, a.imag + b.imag)) if _POINT in (a, b) else None


@overload(operator.sub, strict=False)
def _subtract(a: Any, b: Any) -> Any:
    return (lambda a, b: _Point(a.real - b.real, a.imag - b.imag)) if _POINT in (a, b) else None


@overload(operator.mul, strict=False)
def _scale(k: Any, z: Any) -> Any:
    wanted = z == _POINT or (k == _LANES and z == types.complex128)
    return (lambda k, z: _Point(k * z.real, k * z.imag)) if wanted else None


def _address(context: Any, builder: Any, kinds: Any, values: Any) -> Any:
    """Of `array[*index, :]`, for a C-ordered array whose last axis has a place for each lane."""
    array, index = kinds[:2]
    assert (array.layout, array.ndim) == ("C", len(index) + 1)
    items = zip(index, cgutils.unpack_tuple(builder, values[1]), strict=True)
    indices = [*(context.cast(builder, value, kind, types.intp) for kind, value in items), cgutils.intp_t(0)]
    table = context.make_array(array)(context, builder, values[0])
    return builder.bitcast(
        cgutils.get_item_pointer(context, builder, array, table, indices), VECTOR.as_pointer()
    )


@intrinsic
def lanes_at(_: Any, array: Any, index: Any) -> Any:
    def lower(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        return builder.load(_address(context, builder, signature.args, values), align=8, typ=VECTOR)

    return _LANES(array, index), lower


@intrinsic
def every(_: Any, number: Any) -> Any:
    """The same number in every lane."""
    return _LANES(number), lambda context, builder, _, values: _widened(context, builder, number, values[0])


@intrinsic
def with_lane(_: Any, lanes: Any, k: Any, number: Any) -> Any:
    return _LANES(lanes, k, types.float64), lambda _, builder, __, v: builder.insert_element(v[0], v[2], v[1])


@intrinsic
def any_below(_: Any, a: Any, b: Any) -> Any:
    def lower(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        bits = builder.bitcast(builder.fcmp_ordered("<", *values), ir.IntType(WIDTH))
        return builder.icmp_unsigned("!=", bits, bits.type(0))

    return types.boolean(a, b), lower


@inlined
def on_every_lane(state: State) -> State:
    p, v, A, B, C = state
    one = every(1.0)
    return one * p, one * v, scale(one, A), scale(one, B), scale(one, C)
