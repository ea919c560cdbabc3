"""Machine instructions for bits and records, which numba has no name for."""

from typing import Any

from numba import types
from numba.core import cgutils
from numba.extending import intrinsic


def _count_bits(_: Any, mask: Any) -> Any:
    return types.int64(types.int64), lambda _, builder, __, args: builder.ctpop(args[0])


def _trailing_zeros(_: Any, mask: Any) -> Any:
    return types.int64(types.int64), lambda _, b, __, args: b.cttz(args[0], cgutils.false_bit)


def _copy_record(_: Any, target: Any, source: Any) -> Any:
    def generate(context: Any, builder: Any, signature: Any, args: Any) -> None:
        cgutils.raw_memcpy(builder, *args, cgutils.intp_t(1), target.size, align=4)

    return (types.void(target, source), generate) if target == source else None


def _fill_record(_: Any, target: Any, byte: Any) -> Any:
    def generate(context: Any, builder: Any, signature: Any, args: Any) -> None:
        cgutils.memset(builder, args[0], cgutils.intp_t(target.size), args[1])

    return types.void(target, types.int8), generate


def _copy_head(_: Any, target: Any, source: Any, size: Any) -> Any:
    def generate(context: Any, builder: Any, signature: Any, args: Any) -> None:
        cgutils.raw_memcpy(builder, *args, 1, align=4)

    return (types.void(target, source, types.int64), generate) if target == source else None


def _clear_head(_: Any, target: Any, size: Any) -> Any:
    def generate(context: Any, builder: Any, signature: Any, args: Any) -> None:
        cgutils.memset(builder, *args, 0)

    return types.void(target, types.int64), generate


def _field_at(_: Any, record: Any, index: Any) -> Any:
    def generate(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        fields = builder.bitcast(args[0], cgutils.int32_t.as_pointer())
        return builder.sext(builder.load(builder.gep(fields, [args[1]])), cgutils.intp_t)

    return types.int64(record, types.int64), generate


count_bits, trailing_zeros = intrinsic(_count_bits), intrinsic(_trailing_zeros)
copy_record, fill_record, field_at = map(intrinsic, (_copy_record, _fill_record, _field_at))
copy_head, clear_head = intrinsic(_copy_head), intrinsic(_clear_head)
