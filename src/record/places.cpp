// Reads and writes the handles that stand for elements of arrays, matrices and buffers.
#include "record/storage.hpp"

namespace shale::detail {

using ir::Operand;
using ir::Swizzle;

Handle Recorder::add_place(ValueType type, const Place& place) {
  places_.push_back(place);
  return stamped(Handle::Kind::place, type, ir::size_of(places_) - 1);
}

const Place& Recorder::place_of(const Handle& handle) {
  check_live(handle);
  return places_[handle.recorded.id];
}

Handle Recorder::column_place(std::span<const Handle> columns, Operand index) {
  const std::uint32_t first = ir::size_of(saved_columns_);
  saved_columns_.insert(saved_columns_.end(), columns.begin(), columns.end());
  return add_place(
      columns[0].type,
      {Place::Kind::column, static_cast<std::uint8_t>(columns.size()), 0, first, {index}});
}

Operand Recorder::pointer_to(const Place& place) {
  const Operand base = place.operands[0];
  if (place.number == 0) return base;
  const Operand parts[] = {
      base.lane(0),
      builder.lanewise(Op::add, {base.lane(1), function.constant(ir::uint_type, place.number)})};
  return builder.vector(parts);
}

Operand Recorder::is_column(Operand index, unsigned column) {
  return builder.lanewise(Op::eq, {index, function.constant(ir::int_type, column)});
}

Operand Recorder::read_place(const Handle& handle) {
  const Place place = place_of(handle);
  if (place.kind == Place::Kind::buffer)
    return builder.emit({Op::buffer_load, handle.type}, {pointer_to(place)});
  if (place.kind == Place::Kind::storage) return load_from_storage(*this, place, handle.type);
  if (place.kind == Place::Kind::element) {
    const ir::Type type = function.arrays[ir::ArrayId{place.number}].type;
    return builder.column(builder.emit({Op::load, type, place.number},
                                       ir::Operands(place.operands.data(), place.depth)),
                          place.column);
  }
  Operand chosen = function.constant(handle.type, 0);
  for (unsigned c = 0; c < place.depth; ++c) {
    const Operand column = read(Handle(saved_columns_[place.number + c]));
    chosen = builder.lanewise(Op::select, {is_column(place.operands[0], c), column, chosen});
  }
  return chosen;
}

void Recorder::write_place(const Handle& target, Swizzle lanes, Operand value) {
  Place place = place_of(target);
  if (place.kind == Place::Kind::storage)
    return store_to_storage(*this, place, target.type, lanes, value);
  const bool is_whole = lanes == Swizzle::identity(target.type.rows);
  if (place.kind == Place::Kind::column) {
    value = builder.copy(value);  // it may be one of the columns
    for (unsigned c = 0; c < place.depth; ++c) {
      const Handle column = saved_columns_[place.number + c];
      const Operand old = read(column).swizzled(lanes);
      write(column, lanes,
            builder.lanewise(Op::select, {is_column(place.operands[0], c), value, old}));
    }
    return;
  }
  if (place.kind == Place::Kind::buffer) {
    // Other invocations may be writing the other lanes, so those must not be stored back.
    const std::uint32_t first_word = place.number;
    for (unsigned i = 0; i < (is_whole ? 1 : lanes.size()); ++i) {
      place.number = first_word + lanes[i];
      builder.emit({Op::buffer_store}, {pointer_to(place), is_whole ? value : value.lane(i)});
    }
    return;
  }
  if (function.arrays[ir::ArrayId{place.number}].is_read_only()) {
    fail(
        "this array is a uniform, or was made outside the recording, so a shader cannot write to "
        "it.\n  Copy it to a local Array.");
  }
  if (!is_whole) {
    const Operand merged = read_place(target);
    builder.assign({merged.value, lanes}, value);
    value = merged;
  }
  Operand operands[ir::max_array_rank + 1];
  *std::copy_n(place.operands.begin(), place.depth, operands) = value;
  builder.emit({Op::store, ir::no_type, place.number}, ir::Operands(operands, place.depth + 1U));
}

}  // namespace shale::detail
