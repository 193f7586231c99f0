// Operations on scalars and vectors: recorded, or performed at once on the host.
#include "eval/arithmetic.hpp"
#include "record/recorder.hpp"
#include "shale/builtins/numbers.hpp"
#include "support/diagnostics.hpp"

namespace shale::detail {

using ir::Constant;
using ir::Operand;
using ir::Swizzle;

namespace {

/// The lanes that make `from` lanes into `to`: a scalar is repeated, a longer vector is cut.
Swizzle fitting(unsigned from, unsigned to) {
  return from == 1 ? Swizzle::splat(0, to) : Swizzle::identity(to);
}

Constant swizzled(const Constant& value, Swizzle lanes, bool negated = false) {
  return Constant::read(value.type, value.bits, {ir::ValueId::none, lanes, negated});
}

Constant converted(const Constant& value, ScalarType to) {
  if (value.type.scalar == to) return value;
  Constant result;
  eval::evaluate({Op::convert, ir::vector_type(to, value.type.rows)}, &value, 1, result);
  return result;
}

/// Sums, products and bit operations give the same low bits however a number is cut, and C++ too
/// compares 32 bits of either sign for equality.
void warn_if_changed(Op op, const Argument& number) {
  const bool is_modular = op == Op::add || op == Op::mul || op == Op::bit_and || op == Op::bit_or ||
                          op == Op::bit_xor || op == Op::shl;
  const bool takes_either_sign = op == Op::eq || op == Op::ne || op == Op::select || op == Op::shr;
  if (is_modular || (takes_either_sign && number.fit == Argument::Fit::other_sign)) return;
  const Recorder* recorder = thread_state.recorder;
  warn(recorder != nullptr ? recorder->site() : thread_state.host_site,
       concat("a C++ integer here does not fit ",
              number.scalar == ScalarType::i32 ? "an Int" : "a UInt", ", and becomes ",
              static_cast<long long>(ir::to_number(number.scalar, number.bits)),
              ". If that is meant, convert it yourself."));
}

/// The operands of a shift are made one type, since only the count's low bits matter.
template <std::size_t N>
[[gnu::always_inline]] inline Handle perform(Op op, ValueType type,
                                             const std::array<const Argument*, N>& arguments,
                                             bool negate_last = false) {
  const bool is_lanewise = ir::info(op).lanewise;
  const bool is_shift = op == Op::shl || op == Op::shr;
  Recorder* const recorder = recorder_at(arguments[N - 1]->site);
  for (const Argument* operand : arguments) {
    if (operand->fit != Argument::Fit::exact) [[unlikely]]
      warn_if_changed(op, *operand);
  }
  if (recorder != nullptr) {
    ++recorder->operations;
    Operand operands[N];
    for (std::size_t i = 0; i < N; ++i) {
      operands[i] = recorder->read(*arguments[i]);
      if (is_shift) operands[i] = recorder->builder.convert(type.scalar, operands[i]);
      if (is_lanewise) operands[i] = operands[i].spread(type.rows);
    }
    if (negate_last) operands[N - 1] = recorder->function.canonical(-operands[N - 1]);
    return recorder->adopt(recorder->builder.emit_inline({op, type}, operands), type);
  }
  Constant operands[N];
  for (std::size_t i = 0; i < N; ++i) {
    operands[i] = host_read(*arguments[i]);
    if (is_shift) operands[i].type.scalar = type.scalar;
    if (is_lanewise) {
      operands[i] = swizzled(operands[i], fitting(operands[i].type.rows, type.rows),
                             negate_last && i == N - 1);
    }
  }
  if (ir::is_derivative(op)) return host_handle({type, {}});  // there are no neighbours
  Constant result;
  eval::evaluate({op, type}, operands, N, result);
  return host_handle(result);
}

/// Lane n is whether `index` is n.
Operand matches_lane(Recorder& recorder, Operand index, unsigned lanes) {
  const Constant positions{ir::vector_type(ScalarType::i32, lanes), {0, 1, 2, 3}};
  return recorder.builder.lanewise(Op::eq, {index, recorder.function.constant(positions)});
}

}  // namespace

Origin Value::shale_origin_through(Selection selection, CallSite site) {
  if (shale_origin == nullptr) return {&shale_handle, selection, site};
  return {shale_origin->source,
          Swizzle(shale_origin->selection).then(Swizzle(selection)).selection(), site};
}

std::uint32_t truncated(double number, ScalarType integer) {
  return ir::from_number(integer, number);
}

Handle zero(ValueType type, CallSite site) {
  return construct(type, {nullptr, 0, type.scalar, {}, site});
}

Handle construct(ValueType type, const Argument& source) {
  if (Recorder* recorder = recorder_at(source.site)) {
    Operand value = recorder->read(source);
    if (value.size() != type.rows) value = value.swizzled(fitting(value.size(), type.rows));
    return recorder->adopt(
        recorder->builder.emit_inline({source.scalar == type.scalar ? Op::copy : Op::convert, type},
                                      {&value, 1}),
        type);
  }
  const Constant value = host_read(source);
  return host_handle(converted(swizzled(value, fitting(value.type.rows, type.rows)), type.scalar));
}

Handle concatenate(ValueType type, std::initializer_list<Argument> parts) {
  if (Recorder* recorder = recorder_at(parts.begin()->site)) {
    ir::Parts joined(recorder->function);
    for (const Argument& part : parts)
      joined.add(recorder->builder.convert(type.scalar, recorder->read(part)));
    return recorder->adopt(recorder->builder.emit({joined.op(), type}, joined.list()));
  }
  Handle result = host_handle({type, {}});
  std::uint32_t* next = result.bits;
  for (const Argument& part : parts) {
    const Constant value = converted(host_read(part), type.scalar);
    next = std::copy_n(value.bits, value.type.rows, next);
  }
  return result;
}

Handle negate(const Argument& source) {
  return perform<1>(Op::copy, source.handle->type, {&source}, true);
}

Handle subtract(ValueType type, const Argument& a, const Argument& b) {
  return perform<2>(Op::add, type, {&a, &b}, true);
}

Handle operate(Op op, ValueType type, const Argument& a) { return perform<1>(op, type, {&a}); }

Handle operate(Op op, ValueType type, const Argument& a, const Argument& b) {
  return perform<2>(op, type, {&a, &b});
}

Handle operate(Op op, ValueType type, const Argument& a, const Argument& b, const Argument& c) {
  return perform<3>(op, type, {&a, &b, &c});
}

Handle operate_on(Op op, ValueType type, std::initializer_list<Argument> arguments,
                  std::uint32_t variant) {
  if (Recorder* recorder = recorder_at(arguments.begin()->site)) {
    ++recorder->operations;
    Operand operands[4];
    std::ranges::transform(arguments, operands,
                           [&](const Argument& given) { return recorder->read(given); });
    return recorder->adopt(
        recorder->builder.emit({op, type, variant}, ir::Operands(operands, arguments.size())));
  }
  Constant operands[4];
  std::ranges::transform(arguments, operands,
                         [](const Argument& given) { return host_read(given); });
  Constant result;
  eval::evaluate({op, type, variant}, operands, ir::size_of(arguments), result);
  return host_handle(result);
}

Handle read_lanes(const Handle& source, Selection selection, CallSite site) {
  if (Recorder* recorder = recorder_at(site)) {
    return recorder->declare(recorder->read(source).swizzled(Swizzle(selection)));
  }
  return host_handle(swizzled(host_read(source), Swizzle(selection)));
}

Handle read_lane(const Handle& source, const Argument& index) {
  const ValueType type = ir::vector_type(source.type.scalar);
  if (Recorder* recorder = recorder_at(index.site)) {
    const Operand vector = recorder->read(source);
    const Operand matches = matches_lane(*recorder, recorder->read_index(index), vector.size());
    Operand chosen = recorder->function.constant(type, 0);
    for (unsigned lane = vector.size(); lane-- > 0;) {
      chosen =
          recorder->builder.lanewise(Op::select, {matches.lane(lane), vector.lane(lane), chosen});
    }
    return recorder->adopt(chosen);
  }
  const std::uint32_t lane = host_read(index).bits[0];
  return host_handle({type, {lane < source.type.rows ? host_read(source).bits[lane] : 0}});
}

Handle read_builtin(Builtin which, CallSite site) {
  Recorder& recorder = require_recorder(site, ir::info(which).name);
  return recorder.declare(recorder.function.builtin(which));
}

void write_builtin(Builtin which, const Argument& value) {
  Recorder& recorder = require_recorder(value.site, ir::info(which).name);
  recorder.builder.emit({Op::set_builtin, ir::no_type, ir::raw(which)}, {recorder.read(value)});
}

void store_temporary(Handle& target, const Handle& temporary) {
  const Swizzle all = Swizzle::identity(target.type.rows);
  Recorder* recorder = thread_state.recorder;
  if (recorder == nullptr) return host_write(target, all, host_read(temporary));
  Operand value = recorder->read(temporary);
  ir::Function& function = recorder->function;
  if (function.op_of(value) == Op::copy &&
      function[recorder->builder.block()].last == value.value) {
    function.remove(value.value);
    value = function.operand(value.value, 0);
  }
  recorder->write(target, all, value);
}

void store_lanes(Handle& target, Selection selection, const Handle& value, CallSite site) {
  if (Recorder* recorder = recorder_at(site))
    return recorder->write(target, Swizzle(selection), recorder->read(value));
  host_write(target, Swizzle(selection), host_read(value));
}

void store_lane(Handle& target, Selection selection, const Handle& index, const Handle& value,
                CallSite site) {
  const Swizzle lanes(selection);
  if (Recorder* recorder = recorder_at(site)) {
    const Operand matches = matches_lane(*recorder, recorder->read(index), lanes.size());
    const Operand old = recorder->read(target).swizzled(lanes);
    return recorder->write(
        target, lanes,
        recorder->builder.lanewise(Op::select, {matches, recorder->read(value), old}));
  }
  const std::uint32_t position = host_read(index).bits[0];
  if (position < lanes.size())
    host_write(target, Swizzle::splat(lanes[position]), host_read(value));
}

void update(Handle& target, Op op, const Argument& operand) {
  store_temporary(target, operate(op, target.type, argument(target, operand.site), operand));
}

void fail_at(CallSite site, const char* message) { fail(site, message); }

void check_index(long long index, long long size, const char* what, CallSite site) {
  if (index >= 0 && index < size) return;
  recorder_at(site);
  fail_here(concat("index ", index, " is outside this ", what, ", whose indices are 0 to ",
                   size - 1, '.'));
}

}  // namespace shale::detail
