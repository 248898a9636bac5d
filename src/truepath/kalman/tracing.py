"""Small matrix formulas, written in numpy's notation and compiled to straight-line vector code.

A function marked `@traced` runs once, when a kernel that calls it is compiled. Its numbers are then
`Symbol`s, and each operation on them emits one instruction. Loops unroll and products with a literal zero
vanish, so `F @ P @ F.T` costs only what the non-zero entries of F need.

Every symbol is `WIDTH` numbers, one for each of as many separate problems. A kernel passes

- a matrix of shape (n, WIDTH), which holds n symbols;
- a vector, or a plain number, which is the same for every problem;
- a vector of `WIDTH` int8 choices, which holds one symbol;
- a tuple, which the formula gets as its length. That is part of its type, so each length has its own code.

A traced function returns nothing. It reads and writes its arguments by index or slice.
"""

import ctypes
import inspect
import math
from collections.abc import Callable
from functools import partialmethod
from itertools import count
from typing import Any

import numpy as np
from llvmlite import ir
from llvmlite.binding import get_host_cpu_features
from numba import types
from numba.core import cgutils
from numba.extending import intrinsic

from truepath.arrays import Floats
from truepath.kalman.lanes import WIDTH, broadcast, call_intrinsic

# A symbol, a literal number, or an object array of them.
type Traced = Any

# Where a register holds fewer than `WIDTH` numbers, a formula runs on that many problems at a time. Run on
# all at once, it would have too few registers to work in.
_PIECE = WIDTH if get_host_cpu_features().get("avx512f") else WIDTH // 2
_NUMBERS, _INTEGERS, _CHOICES = (
    ir.VectorType(each, _PIECE) for each in (ir.DoubleType(), ir.IntType(64), ir.IntType(8))
)


class Symbol:
    def __init__(self, builder: Any, value: Any) -> None:
        self.builder, self.value = builder, value

    def operand(self, other: Traced) -> Any:
        return other.value if isinstance(other, Symbol) else _NUMBERS([float(other)] * _PIECE)

    def _emit(self, name: str, other: Traced, swapped: bool = False) -> Traced:
        if isinstance(other, np.ndarray):
            return NotImplemented
        if not isinstance(other, Symbol):
            if other == 0 and name == "fmul":
                return 0.0
            if other == (name in ("fmul", "fdiv")) and not swapped:
                return self
        pair = (self.value, self.operand(other))[:: -1 if swapped else 1]
        return Symbol(self.builder, getattr(self.builder, name)(*pair, flags=("contract", "nsz")))

    __add__ = __radd__ = partialmethod(_emit, "fadd")
    __mul__ = __rmul__ = partialmethod(_emit, "fmul")
    __sub__, __rsub__ = partialmethod(_emit, "fsub"), partialmethod(_emit, "fsub", swapped=True)
    __truediv__, __rtruediv__ = partialmethod(_emit, "fdiv"), partialmethod(_emit, "fdiv", swapped=True)

    def __neg__(self) -> Symbol:
        return Symbol(self.builder, self.builder.fneg(self.value))

    def __lt__(self, other: Traced) -> Symbol:
        return Symbol(self.builder, self.builder.fcmp_ordered("<", self.value, self.operand(other)))

    def __gt__(self, other: Traced) -> Symbol:
        return Symbol(self.builder, self.builder.fcmp_ordered(">", self.value, self.operand(other)))


def where(condition: Symbol, then: Traced, otherwise: Traced) -> Traced:
    if isinstance(then, np.ndarray):
        return np.array([where(condition, *pair) for pair in zip(then, otherwise, strict=True)])
    choices = condition.operand(then), condition.operand(otherwise)
    return Symbol(condition.builder, condition.builder.select(condition.value, *choices))


def select(choice: Symbol, options: Traced) -> Traced:
    """Each problem's own row of the options."""
    found = options[0]
    for number in range(1, len(options)):
        found = where(choice > number - 0.5, options[number], found)
    return found


def pick(weights: Traced, uniform: Symbol) -> Traced:
    """An index, with chances in proportion to the weights."""
    *partial_sums, total = np.cumsum(weights)
    return sum(where(each < uniform * total, 1.0, 0.0) for each in partial_sums)


def maximum(a: Traced, b: Traced) -> Traced:
    """A NaN in `a` gives `b`."""
    return where(a > b, a, b)


def minimum(a: Traced, b: Traced) -> Traced:
    return where(a < b, a, b)


def sqrt(x: Symbol) -> Traced:
    return Symbol(x.builder, call_intrinsic("sqrt", x.builder, x.value))


def exp(x: Symbol) -> Traced:
    """To 1 part in 10⁸, for x within ±260: a power of two times a Taylor series for the rest."""
    x, builder = minimum(maximum(x, -260.0), 260.0), x.builder
    power = Symbol(builder, call_intrinsic("floor", builder, (x * (1 / math.log(2)) + 0.5).value))
    rest, series = x - power * math.log(2), 0.0
    for order in range(7, -1, -1):
        series = series * rest + 1 / math.factorial(order)
    # Adding 2⁵² leaves the biased exponent in the lowest bits.
    bits = builder.bitcast((power + (2.0**52 + 1023)).value, _INTEGERS)
    return series * Symbol(builder, builder.bitcast(builder.shl(bits, _INTEGERS([52] * _PIECE)), _NUMBERS))


class _Memory:
    """An array argument, as a row of symbols."""

    def __init__(self, builder: Any, data: Any, kind: Any, piece: Any) -> None:
        self.builder, self.choices = builder, kind.dtype == types.int8
        assert kind.layout == "C"
        assert self.choices or kind.dtype == types.float64
        self.shared = kind.ndim == 1 and not self.choices
        lanes = _CHOICES if self.choices else _NUMBERS
        self.data = data if self.shared else builder.gep(builder.bitcast(data, lanes.as_pointer()), [piece])

    def __getitem__(self, index: int | slice) -> Traced:
        if isinstance(index, slice):
            return np.array([self[i] for i in range(*index.indices(index.stop))])
        value = self.builder.load(self._address(index), align=1)
        value = self.builder.sitofp(value, _NUMBERS) if self.choices else value
        return Symbol(self.builder, broadcast(self.builder, value, _NUMBERS) if self.shared else value)

    def __setitem__(self, index: int | slice, values: Traced) -> None:
        assert not self.shared
        if isinstance(index, slice):
            for i, value in zip(count(index.start or 0, index.step or 1), values):
                self[i] = value
        else:
            value = Symbol(self.builder, None).operand(values)
            value = self.builder.fptosi(value, _CHOICES) if self.choices else value
            self.builder.store(value, self._address(index), align=1)

    def _address(self, index: int) -> Any:
        return self.builder.gep(
            self.data, [cgutils.intp_t(index if self.shared else index * WIDTH // _PIECE)]
        )


def traced(formula: Callable[..., None]) -> Callable[..., None]:
    """Make a formula callable from a compiled kernel."""

    def lower(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        def argument(kind: Any, value: Any, piece: Any) -> Any:
            if isinstance(kind, types.Array):
                return _Memory(builder, context.make_array(kind)(context, builder, value).data, kind, piece)
            if isinstance(kind, types.BaseTuple):
                return len(kind)
            number = context.cast(builder, value, kind, types.float64)
            return Symbol(builder, broadcast(builder, number, _NUMBERS))

        with cgutils.for_range(builder, cgutils.intp_t(WIDTH // _PIECE)) as pieces:
            formula(*(argument(*each, pieces.index) for each in zip(signature.args, values, strict=True)))
        return context.get_dummy_value()

    def typer(_: Any, *kinds: Any) -> Any:
        return types.none(*kinds), lower

    # numba reads the names of the arguments from the signature, where the typing context comes first.
    context = inspect.Parameter("context", inspect.Parameter.POSITIONAL_OR_KEYWORD)
    own = inspect.signature(formula).parameters.values()
    typer.__signature__ = inspect.Signature([context, *own])  # type: ignore[attr-defined]
    typer.__name__ = formula.__name__
    found: Callable[..., None] = intrinsic(typer)
    return found


def table_of(numbers: Traced, rows: int, columns: int) -> Traced:
    return numbers[: rows * columns].reshape(rows, columns)


def lane_array(*shape: int, make: Callable[[int], Floats] = np.zeros) -> Floats:
    """Of shape (*shape, WIDTH). Aligned to the cache line, or every load would touch two."""
    size = math.prod(shape) * WIDTH
    spare = make(size + WIDTH)
    first = -ctypes.addressof(ctypes.c_double.from_buffer(spare)) % (8 * WIDTH) // 8
    return spare[first : first + size].reshape(*shape, WIDTH)


def in_lanes(rows: Floats) -> Floats:
    """An array with a row for each of `WIDTH` problems, with that axis moved last."""
    found = lane_array(*rows.shape[1:], make=np.empty)
    found[...] = rows.transpose(*range(1, rows.ndim), 0)
    return found
