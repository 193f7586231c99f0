// Pointers, atomics and barriers. A pointer is a uvec2 of a kernel argument's number and an
// offset in 32-bit words, so ordinary variables, selects and phis carry it.
#include "record/objects.hpp"
#include "record/storage.hpp"

namespace shale {
namespace detail {
namespace {

using ir::Operand;

Recorder& pointer_recorder(CallSite site) { return require_recorder(site, "a Ptr"); }

Operand number(Recorder& recorder, double value, ValueType type = ir::uint_type) {
  return recorder.function.constant(type, value);
}

Handle moved_by(Recorder& recorder, Operand pointer, Operand words) {
  const Operand word = recorder.builder.lanewise(Op::add, {pointer.lane(1), words});
  return recorder.adopt(
      recorder.builder.emit({Op::vector, UVec2::shale_type}, {pointer.lane(0), word}));
}

/// Gives each handle of a pattern its place in the buffer.
void lay_out(Recorder& recorder, Object object, Operand pointer, std::uint32_t word) {
  if (object.shape->kind == Shape::Kind::array) {
    lay_out(recorder, ArrayAccess::held(ArrayAccess::storage(object), 0), pointer, word);
  } else if (object.shape->kind == Shape::Kind::structure) {
    for (std::uint32_t i = 0; i < object.shape->count; ++i) {
      lay_out(recorder, member_of(object, i), pointer, word);
      word += words_in(*object.shape->members[i].shape, latest_site);
    }
  } else {
    for (unsigned c = 0; c < object.shape->type.columns; ++c, word += object.shape->type.rows) {
      Handle& handle = column_of(object, c);
      handle = recorder.add_place(handle.type, {Place::Kind::buffer, 1, 0, word, {pointer}});
    }
  }
}

}  // namespace

std::uint32_t words_in(const Shape& shape, CallSite site) {
  if (shape.kind == Shape::Kind::array) return shape.count * words_in(*shape.element, site);
  if (shape.kind == Shape::Kind::structure) {
    std::uint32_t words = 0;
    for (const Member& member : std::span(shape.members, shape.count))
      words += words_in(*member.shape, site);
    return words;
  }
  if (shape.kind == Shape::Kind::pointer || shape.type.scalar == ScalarType::boolean) {
    recorder_at(site);
    fail_here("a buffer cannot hold a Bool or a Ptr, whose sizes differ on the GPU. Use a UInt.");
  }
  return shape.type.components();
}

Handle advance_pointer(const Handle& pointer, const Argument& count, bool backwards,
                       const Shape& element) {
  Recorder& recorder = pointer_recorder(count.site);
  ir::Builder& builder = recorder.builder;
  const std::uint32_t stride = words_in(element, count.site);
  Operand step = recorder.read(count);
  if (stride > 1) {
    // Otherwise a huge index could wrap around to a valid offset.
    const std::uint32_t most = ir::most_buffer_words / stride;
    const Operand limit = number(recorder, most, ir::vector_type(count.scalar));
    step = count.scalar == ScalarType::u32 ? builder.lanewise(Op::min, {step, limit})
                                           : builder.lanewise(Op::clamp, {step, -limit, limit});
  }
  step = builder.convert(ScalarType::u32, step);
  if (stride > 1) step = builder.lanewise(Op::mul, {step, number(recorder, stride)});
  return moved_by(recorder, recorder.read(pointer), backwards ? -step : step);
}

Handle pointer_difference(const Handle& a, const Handle& b, const Shape& element, CallSite site) {
  Recorder& recorder = pointer_recorder(site);
  ir::Builder& builder = recorder.builder;
  const Operand words =
      builder.lanewise(Op::add, {recorder.read(a).lane(1), -recorder.read(b).lane(1)});
  return recorder.adopt(
      builder.lanewise(Op::div, {builder.convert(ScalarType::i32, words),
                                 number(recorder, words_in(element, site), ir::int_type)}));
}

Handle elements_left(const Handle& pointer, const Shape& element, CallSite site) {
  Recorder& recorder = pointer_recorder(site);
  ir::Builder& builder = recorder.builder;
  const Operand at = recorder.read(pointer);
  const Operand total = builder.emit({Op::buffer_words, ir::uint_type}, {at.lane(0)});
  const Operand left =
      builder.lanewise(Op::add, {total, -builder.lanewise(Op::min, {at.lane(1), total})});
  return recorder.adopt(
      builder.lanewise(Op::div, {left, number(recorder, words_in(element, site))}));
}

Handle pointer_at(const Handle& address, const Shape& element, CallSite site) {
  Recorder& recorder = pointer_recorder(site);
  words_in(element, site);
  const Operand at = recorder.read(address);
  return moved_by(recorder, at, recorder.builder.lanewise(Op::bytes_to_words, {at.lane(2)}));
}

void* dereference(const Handle& pointer, const Factory& factory, CallSite site) {
  Recorder& recorder = pointer_recorder(site);
  words_in(*factory.shape, site);
  const Object element = make_pattern(factory, recorder);
  lay_out(recorder, element, recorder.builder.copy(recorder.read(pointer)), 0);
  return element.address;
}

Handle atomic(Atomic operation, const Handle& target, std::initializer_list<Argument> values) {
  if (target.kind == Handle::Kind::stored) {
    if (recorder_at(values.begin()->site) != nullptr) fail_taken_on_host(target);
    return storage_atomic_on_host(target, operation, values);
  }
  // An element outside a storage buffer reads zero and drops writes.
  if (target.kind == Handle::Kind::nowhere && recorder_at(values.begin()->site) == nullptr)
    return host_handle({target.type, {}});
  Recorder& recorder = require_recorder(values.begin()->site, "an atomic operation");
  const Place place =
      target.kind == Handle::Kind::place ? recorder.place_of(target) : Place{Place::Kind::column};
  if (place.kind == Place::Kind::storage)
    return storage_atomic(recorder, place, operation, target.type, values);
  const bool in_buffer = place.kind == Place::Kind::buffer;
  if (!in_buffer && (place.kind != Place::Kind::element ||
                     !recorder.function.arrays[ir::ArrayId{place.number}].is_shared())) {
    recorder.fail(
        "an atomic operation needs an element of a buffer or of a SharedArray, not a copy of one.");
  }
  std::vector<Operand> operands(place.operands.begin(), place.operands.begin() + place.depth);
  if (in_buffer) operands[0] = recorder.pointer_to(place);
  for (const Argument& value : values) operands.push_back(recorder.read(value));
  return recorder.adopt(
      recorder.builder.emit({in_buffer ? Op::buffer_atomic : Op::atomic, target.type,
                             in_buffer ? 0 : place.number, operation},
                            operands));
}

}  // namespace detail

void barrier(CallSite site) {
  detail::require_recorder(site, "barrier()").builder.emit({detail::Op::barrier}, {});
}

}  // namespace shale
