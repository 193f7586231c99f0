// Describes a C++ type made of shader values, so that the library can walk it without templates.
#pragma once

#include <cstddef>

#include "shale/matrix.hpp"

namespace shale::detail {

struct Shape;

struct Member {
  const char* name;
  const Shape* shape;
  void* (*locate)(void* structure);
  std::size_t size;
};

struct Shape {
  enum class Kind : std::uint8_t { vector, matrix, pointer, array, structure };

  Kind kind;
  ValueType type{};  // of a vector, matrix or pointer
  bool flat = false;
  std::uint32_t count = 0;         // of an array's elements or a structure's members
  const Shape* element = nullptr;  // of an array or pointer
  const Member* members = nullptr;
  /// The Handle of a vector, of a pointer or of a matrix's column, or an array's ArrayStorage.
  void* (*part)(void* object, unsigned column) = nullptr;
  const char* name = "";  // of a structure
  resource::Interpolation interpolation{};

  [[nodiscard]] constexpr bool is_aggregate() const {
    return kind == Kind::array || kind == Kind::structure;
  }
};

/// Specialized for every type that can be an input, an output, a uniform or an element.
template <class T>
struct Reflect;

template <class T>
struct PlainOf {
  using Type = T;
};
template <class T>
  requires requires { typename T::ShalePlain; }
struct PlainOf<T> {
  using Type = typename T::ShalePlain;
};
/// `Vec3` for a swizzle or a uniform that reads as one.
template <class T>
using Plain = typename PlainOf<std::remove_cvref_t<T>>::Type;

template <class T>
concept Reflected = requires { Reflect<Plain<T>>::shape; };
template <class T>
concept Aggregate = !AnyOperand<T> && Reflected<T> && Reflect<Plain<T>>::shape.is_aggregate();

template <class S, int N>
struct Reflect<Vec<S, N>> {
  static void* part(void* object, unsigned /*column*/) {
    return &static_cast<Vec<S, N>*>(object)->shale_handle;
  }
  static constexpr Shape shape{
      .kind = Shape::Kind::vector, .type = Vec<S, N>::shale_type, .part = part};
};

template <int C, int R>
struct Reflect<Mat<C, R>> {
  static void* part(void* object, unsigned column) {
    return &static_cast<Mat<C, R>*>(object)->shale_column[column].shale_handle;
  }
  static constexpr Shape shape{
      .kind = Shape::Kind::matrix, .type = Mat<C, R>::shale_type, .part = part};
};

/// An object and its shape.
struct Object {
  const Shape* shape;
  void* address;
};

template <class T>
Object object_of(const T& object) {
  static_assert(Reflected<T>, "this must be a shader value, an Array or a struct with SH_STRUCT");
  const Plain<T>& plain = object;
  return {&Reflect<Plain<T>>::shape, const_cast<Plain<T>*>(&plain)};
}

/// How the library makes objects of a type, for elements and for references to them.
struct Factory {
  const Shape* shape;
  std::size_t size;
  void* (*create)(std::size_t count);
  void (*destroy)(void* objects);
};

template <class T>
inline constexpr Factory factory{&Reflect<T>::shape, sizeof(T),
                                 [](std::size_t count) -> void* { return new T[count](); },
                                 [](void* objects) { delete[] static_cast<T*>(objects); }};

void copy_object(Object target, Object source, CallSite site);
Handle objects_equal(Object a, Object b);
void select_object(Object target, const Handle& condition, Object if_true, CallSite site);

template <class T, auto Pointer>
constexpr Member member(const char* name) {
  using Type = std::remove_cvref_t<decltype(static_cast<T*>(nullptr)->*Pointer)>;
  static_assert(Reflected<Type>, "each member of an SH_STRUCT must be made of shader values");
  return {name, &Reflect<Type>::shape,
          [](void* structure) -> void* { return &(static_cast<T*>(structure)->*Pointer); },
          sizeof(Type)};
}

/// What is left over may be a pointer to virtual functions or a few C++ numbers, but not a value.
template <class T, std::size_t N>
constexpr bool lists_all(const Member (&members)[N]) {
  std::size_t listed = 0;
  for (const Member& member : members) listed += member.size;
  return listed + sizeof(Value) > sizeof(T);
}

}  // namespace shale::detail
