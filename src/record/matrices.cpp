// Operations on matrices, whose columns are ordinary vector variables.
#include <algorithm>

#include "eval/arithmetic.hpp"
#include "record/objects.hpp"
#include "record/recorder.hpp"

namespace shale::detail {

using ir::Constant;
using ir::Operand;

namespace {

/// Builds a matrix from its components, in column order.
MatrixHandles from_scalars(ValueType type, const Argument* scalars) {
  MatrixHandles matrix;
  const ValueType column = ir::vector_type(ScalarType::f32, type.rows);
  for (unsigned c = 0; c < type.columns; ++c, scalars += type.rows) {
    matrix.column[c] = type.rows == 2 ? concatenate(column, {scalars[0], scalars[1]})
                       : type.rows == 3
                           ? concatenate(column, {scalars[0], scalars[1], scalars[2]})
                           : concatenate(column, {scalars[0], scalars[1], scalars[2], scalars[3]});
  }
  return matrix;
}

Argument literal(float number, CallSite site) {
  return {nullptr, to_bits(number), ScalarType::f32, {}, site};
}

Selection single(unsigned lane) { return ir::Swizzle::splat(lane).selection(); }

}  // namespace

Operand read_columns(Recorder& recorder, const Columns& columns) {
  const Handle& first = *columns.column[0];
  // A uniform's columns can only be its own, in order.
  if (first.kind == Handle::Kind::uniform && first.uniform.data->extents.empty() &&
      first.uniform.data->type.columns == columns.count) {
    return recorder.function.uniform(first.uniform.data->shared());
  }
  Operand operands[4];
  for (unsigned c = 0; c < columns.count; ++c) operands[c] = recorder.read(*columns.column[c]);
  return recorder.builder.from_columns({operands, columns.count});
}

Constant known_columns(const Columns& columns, std::string_view what) {
  Constant matrix = known_value(*columns.column[0], what);
  matrix.type.columns = columns.count;
  for (std::size_t c = 1; c < columns.count; ++c) {
    std::copy_n(known_value(*columns.column[c], what).bits, matrix.type.rows,
                matrix.bits + c * matrix.type.rows);
  }
  return matrix;
}

MatrixHandles matrix_operation(Op op, ValueType type, std::initializer_list<Columns> operands,
                               CallSite site) {
  MatrixHandles result;
  unsigned count = 0;
  if (Recorder* recorder = recorder_at(site)) {
    ++recorder->operations;
    Operand matrices[2];
    for (const Columns& columns : operands) matrices[count++] = read_columns(*recorder, columns);
    const Operand value = recorder->builder.emit({op, type}, ir::Operands(matrices, count));
    for (unsigned c = 0; c < type.columns; ++c)
      result.column[c] = recorder->adopt(recorder->builder.column(value, c));
    return result;
  }
  Constant matrices[2];
  for (const Columns& columns : operands) matrices[count++] = known_columns(columns, "a matrix");
  Constant value;
  eval::evaluate({op, type}, matrices, count, value);
  for (std::size_t c = 0; c < type.columns; ++c) {
    result.column[c] = host_handle({ir::vector_type(ScalarType::f32, type.rows), {}});
    std::copy_n(value.bits + c * type.rows, type.rows, result.column[c].bits);
  }
  return result;
}

MatrixHandles matrix_from_parts(ValueType type, std::initializer_list<Argument> parts) {
  const Argument& first = *parts.begin();
  Argument scalars[16];
  if (parts.size() == 1 && (first.handle == nullptr || first.handle->type.rows == 1)) {
    for (unsigned i = 0; i < type.components(); ++i) {
      scalars[i] = i / type.rows == i % type.rows ? first : literal(0, first.site);
    }
    return from_scalars(type, scalars);
  }
  const auto is_column = [&](const Argument& part) {
    return part.handle != nullptr && part.handle->type.rows == type.rows;
  };
  if (std::all_of(parts.begin(), parts.end(), is_column)) {
    MatrixHandles matrix;
    Handle* column = matrix.column;
    for (const Argument& part : parts)
      *column++ = construct(ir::vector_type(ScalarType::f32, type.rows), part);
    return matrix;
  }
  Handle lanes[16];
  unsigned count = 0;
  for (const Argument& part : parts) {
    if (part.handle == nullptr || part.handle->type.rows == 1) {
      scalars[count++] = part;
      continue;
    }
    for (unsigned lane = 0; lane < part.handle->type.rows; ++lane, ++count) {
      lanes[count] = read_lanes(*part.handle, single(lane), part.site);
      scalars[count] = argument(lanes[count], part.site);
    }
  }
  return from_scalars(type, scalars);
}

MatrixHandles matrix_resized(ValueType type, const Columns& source, CallSite site) {
  Handle lanes[16];
  Argument scalars[16];
  for (unsigned i = 0; i < type.components(); ++i) {
    const unsigned c = i / type.rows;
    const unsigned r = i % type.rows;
    scalars[i] = literal(c == r ? 1 : 0, site);
    if (c >= source.count || r >= source.column[0]->type.rows) continue;
    lanes[i] = read_lanes(*source.column[c], single(r), site);
    scalars[i] = argument(lanes[i], site);
  }
  return from_scalars(type, scalars);
}

Value& matrix_column(Value* const* columns, int count, const Argument& index) {
  const ValueType type = columns[0]->shale_handle.type;
  if (Recorder* recorder = recorder_at(index.site)) {
    Handle handles[4];
    for (int c = 0; c < count; ++c) handles[c] = columns[c]->shale_handle;
    const Handle place = recorder->column_place({handles, static_cast<std::size_t>(count)},
                                                recorder->read_index(index));
    const auto owned = [&]<class Column>(Column* column) -> Value& {
      recorder->own(column, [](void* object) { delete static_cast<Column*>(object); });
      return *column;
    };
    return type.rows == 2   ? owned(new Vec2(place))
           : type.rows == 3 ? owned(new Vec3(place))
                            : owned(new Vec4(place));
  }
  const std::uint32_t chosen = host_read(index).bits[0];
  if (chosen < static_cast<std::uint32_t>(count)) return *columns[chosen];
  // Nothing is ever written to these, so threads can share them.
  static Vec2 nowhere2(Handle{Vec2::shale_type, Handle::Kind::nowhere, 0, {}});
  static Vec3 nowhere3(Handle{Vec3::shale_type, Handle::Kind::nowhere, 0, {}});
  static Vec4 nowhere4(Handle{Vec4::shale_type, Handle::Kind::nowhere, 0, {}});
  return type.rows == 2   ? static_cast<Value&>(nowhere2)
         : type.rows == 3 ? static_cast<Value&>(nowhere3)
                          : nowhere4;
}

}  // namespace shale::detail
