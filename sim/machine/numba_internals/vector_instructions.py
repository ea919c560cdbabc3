"""What `vectors` describes, in LLVM's own vectors and so for any processor."""

from typing import Any

from llvmlite import ir
from numba import types
from numba.core import cgutils
from numba.extending import intrinsic

_INT16, _INT32 = ir.IntType(16), ir.IntType(32)
_FEW_PAIRS = 32  # too few for skipping the zeros to pay


def _vector_at(builder: Any, pointer: Any, element: Any, size: int) -> Any:
    return builder.bitcast(pointer, ir.VectorType(element, size).as_pointer())


def _shuffled(builder: Any, vector: Any, order: list[int]) -> Any:
    return builder.shuffle_vector(vector, vector, ir.VectorType(_INT32, len(order))(order))


def _repeated(builder: Any, value: Any, size: int) -> Any:
    one = builder.insert_element(ir.VectorType(_INT32, 1)(None), value, _INT32(0))
    return _shuffled(builder, one, [0] * size)


def _data_of(context: Any, builder: Any, kinds: Any, arrays: Any) -> list[Any]:
    made = (context.make_array(kind) for kind in kinds)
    return [make(context, builder, array).data for make, array in zip(made, arrays, strict=False)]


def _pair_products(builder: Any, first: Any, second: Any) -> Any:
    """Multiply, and add up neighbours: most processors do that in one instruction."""
    size = first.type.count
    products = builder.mul(*(builder.sext(x, ir.VectorType(_INT32, size)) for x in (first, second)))
    return builder.add(*(_shuffled(builder, products, [*range(at, size, 2)]) for at in (0, 1)))


def _dot(_: Any, weights: Any, row: Any, values: Any) -> Any:
    def generate(context: Any, b: Any, signature: Any, args: Any) -> Any:
        rows, inputs = _data_of(context, b, (weights, values), args[::2])
        rows, inputs = (_vector_at(b, at, _INT16, values.shape[0]) for at in (rows, inputs))
        sums = _pair_products(b, b.load(b.gep(rows, [args[1]]), align=2), b.load(inputs, align=2))
        while (half := sums.type.count // 2) > 0:
            sums = b.add(*(_shuffled(b, sums, [*range(at, at + half)]) for at in (0, half)))
        return b.sext(b.extract_element(sums, _INT32(0)), cgutils.intp_t)

    return types.int64(weights, types.int64, values), generate


def _add_products(_: Any, sums: Any, starts: Any, weights: Any, values: Any) -> Any:
    pairs, units, _two = weights.shape

    def generate(context: Any, b: Any, signature: Any, args: Any) -> None:
        target, start, rows, inputs = _data_of(context, b, signature.args, args)
        total = cgutils.alloca_once_value(b, b.load(_vector_at(b, start, _INT32, units), align=4))
        inputs = b.bitcast(inputs, _INT32.as_pointer())

        def add(pair: Any) -> None:
            row = b.load(b.gep(_vector_at(b, rows, _INT16, 2 * units), [pair]), align=2)
            both = b.bitcast(_repeated(b, b.load(b.gep(inputs, [pair]), align=2), units), row.type)
            b.store(b.add(b.load(total), _pair_products(b, row, both)), total)

        if pairs <= _FEW_PAIRS:
            with cgutils.for_range(b, _INT32(pairs)) as loop:
                add(loop.index)
        else:
            for first in range(0, pairs, 64):
                size = min(64, pairs - first)
                some = b.load(_vector_at(b, b.gep(inputs, [_INT32(first)]), _INT32, size), align=2)
                mask = b.bitcast(b.icmp_signed("!=", some, some.type(None)), ir.IntType(size))
                left = cgutils.alloca_once_value(b, mask)
                with cgutils.for_range(b, b.ctpop(mask)):
                    mask = b.load(left)
                    add(b.add(b.cttz(mask, cgutils.true_bit), mask.type(first)))
                    b.store(b.and_(mask, b.sub(mask, mask.type(1))), left)
        b.store(b.load(total), _vector_at(b, target, _INT32, units), align=4)

    return types.void(sums, starts, weights, values), generate


def _store_narrowed(builder: Any, values: Any, low: Any, high: Any, target: Any) -> None:
    size = values.type.count
    for order, limit in (("<", low), (">", high)):
        limits = _repeated(builder, limit, size)
        values = builder.select(builder.icmp_signed(order, values, limits), limits, values)
    narrow = builder.trunc(values, ir.VectorType(_INT16, size))
    builder.store(narrow, _vector_at(builder, target, _INT16, size), align=2)


def _rectify(_: Any, units: Any, sums: Any, shift: Any, largest: Any) -> Any:
    def generate(context: Any, b: Any, signature: Any, args: Any) -> None:
        target, source = _data_of(context, b, signature.args[:2], args)
        values = b.load(_vector_at(b, source, _INT32, sums.shape[0]), align=4)
        values = b.ashr(values, _repeated(b, args[2], sums.shape[0]))
        _store_narrowed(b, values, _INT32(0), args[3], target)

    return types.void(units, sums, types.int32, types.int32), generate


def _narrow_fields(_: Any, target: Any, at: Any, record: Any, count: Any, largest: Any) -> Any:
    def generate(context: Any, b: Any, signature: Any, args: Any) -> None:
        (data,) = _data_of(context, b, [target], args)
        values = b.load(_vector_at(b, args[2], _INT32, record.size // 4), align=4)
        _store_narrowed(b, values, b.neg(args[4]), args[4], b.gep(data, [args[1]]))

    return types.void(target, types.int64, record, types.int64, types.int32), generate


add_products, dot = intrinsic(_add_products), intrinsic(_dot)
rectify, narrow_fields = intrinsic(_rectify), intrinsic(_narrow_fields)
