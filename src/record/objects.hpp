// Walks users' objects by their shapes.
#pragma once

#include "record/recorder.hpp"
#include "shale/kernel.hpp"
#include "support/diagnostics.hpp"

namespace shale::detail {

struct ArrayAccess {
  static ArrayStorage& storage(Object array) {
    return *static_cast<ArrayStorage*>(array.shape->part(array.address, 0));
  }
  /// One of the objects that it holds. A pattern has only the first.
  static Object held(const ArrayStorage& storage, std::size_t index) {
    return {storage.factory_->shape,
            static_cast<char*>(storage.objects_) + index * storage.factory_->size};
  }
  static Object element(Object array, std::uint32_t index) {
    return {array.shape->element, storage(array).at(HostIndex(index, latest_site))};
  }
  static void allocate(ArrayStorage& storage, Recorder& recorder, ir::Storage kind);
  static void* derive(const ArrayStorage& storage, Recorder& recorder, ir::Operand index);
};

inline Object member_of(Object structure, std::uint32_t index) {
  const Member& member = structure.shape->members[index];
  return {member.shape, member.locate(structure.address)};
}

/// A leaf is a scalar, vector, matrix or pointer.
inline bool is_leaf(Object object) { return !object.shape->is_aggregate(); }

inline Handle& column_of(Object leaf, unsigned column) {
  return *static_cast<Handle*>(leaf.shape->part(leaf.address, column));
}

inline Columns columns_of_leaf(Object leaf) {
  Columns columns{{}, leaf.shape->type.columns};
  for (unsigned c = 0; c < columns.count; ++c) columns.column[c] = &column_of(leaf, c);
  return columns;
}

/// Member or element `index` of a struct or an array.
inline Object child_of(Object object, std::uint32_t index) {
  return object.shape->kind == Shape::Kind::array ? ArrayAccess::element(object, index)
                                                  : member_of(object, index);
}

inline bool has_floats(const Shape& shape) {
  if (shape.kind == Shape::Kind::array) return has_floats(*shape.element);
  if (shape.kind != Shape::Kind::structure) return shape.type.scalar == ScalarType::f32;
  return std::any_of(shape.members, shape.members + shape.count,
                     [](const Member& member) { return has_floats(*member.shape); });
}

/// Calls `visit(leaf, port)` for each leaf, with names like "light.colour" and "weights[2]".
template <class Visit>
void for_each_port(Object object, const std::string& name, const Visit& visit, bool flat = false,
                   resource::Interpolation interpolation = {}) {
  const Shape& shape = *object.shape;
  flat |= shape.flat;
  interpolation = ir::combined(interpolation, shape.interpolation);
  if (is_leaf(object)) {
    const bool is_pointer = shape.kind == Shape::Kind::pointer;
    visit(object,
          Port{name, shape.type, flat, is_pointer ? 4 * words_in(*shape.element, latest_site) : 0,
               interpolation, is_pointer && !has_floats(*shape.element)});
    return;
  }
  for (std::uint32_t i = 0; i < shape.count; ++i) {
    const std::string child = shape.kind == Shape::Kind::structure
                                  ? concat(name, name.empty() ? "" : ".", shape.members[i].name)
                              : name.empty() ? name
                                             : concat(name, '[', i, ']');
    for_each_port(child_of(object, i), child, visit, flat, interpolation);
  }
}

/// Calls `visit(handle)` for each column of each leaf, going through only the first element of an
/// array. Meanwhile `extents` has the sizes of the arrays on the way.
template <class Visit>
void for_each_pattern_handle(Object object, Extents& extents, const Visit& visit) {
  if (object.shape->kind == Shape::Kind::array) {
    extents.push_back(object.shape->count);
    for_each_pattern_handle(ArrayAccess::held(ArrayAccess::storage(object), 0), extents, visit);
    extents.pop_back();
  } else if (object.shape->kind == Shape::Kind::structure) {
    for (std::uint32_t i = 0; i < object.shape->count; ++i)
      for_each_pattern_handle(member_of(object, i), extents, visit);
  } else {
    for (unsigned c = 0; c < object.shape->type.columns; ++c) visit(column_of(object, c));
  }
}

/// Calls `visit(leaf, number, element)` for every leaf. All the elements of an array give the
/// same `number`s, and `element` counts through them.
template <class Visit>
void for_each_leaf(Object object, std::size_t& number, std::uint32_t element, const Visit& visit) {
  if (is_leaf(object)) return visit(object, number++, element);
  const bool is_array = object.shape->kind == Shape::Kind::array;
  const std::size_t first = number;
  for (std::uint32_t i = 0; i < object.shape->count; ++i) {
    if (is_array) number = first;
    for_each_leaf(child_of(object, i), number,
                  is_array ? element * object.shape->count + i : element, visit);
  }
}

/// A new object in which each array has one element. The recording owns it.
Object make_pattern(const Factory& factory, Recorder& recorder);
/// Fails if an array of this size is past the limits.
void check_extents(const Extents& extents);

/// A matrix, or a vector, as one operand or one constant.
ir::Operand read_columns(Recorder& recorder, const Columns& columns);
ir::Constant known_columns(const Columns& columns, std::string_view what);

}  // namespace shale::detail
