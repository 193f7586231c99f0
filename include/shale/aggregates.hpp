// Arrays and structs.
#pragma once
#include "shale/detail/hide_macros.def"

#include <array>  // also the iterator tags, at a fraction of the cost of <iterator>

#include "shale/detail/shape.hpp"

namespace shale {

namespace detail {

/// The elements of an array. On the host they are objects. In a recording they are in the
/// program's memory, and one object, whose handles stand for whole arrays, is their pattern.
class ArrayStorage {
 public:
  ArrayStorage(const Factory& factory, std::uint32_t count, CallSite site);
  ArrayStorage(const ArrayStorage& other, CallSite site);
  ArrayStorage(const ArrayStorage&) = delete;
  ArrayStorage& operator=(const ArrayStorage&) = delete;
  ~ArrayStorage();

  void assign(const ArrayStorage& other);
  [[nodiscard]] void* at(HostIndex index) const;
  [[nodiscard]] void* at(const Argument& index) const;

 private:
  friend struct ArrayAccess;
  const Factory* factory_;
  std::uint32_t count_;
  bool is_pattern_ = false;
  void* objects_ = nullptr;
  mutable void* nowhere_ = nullptr;
  /// Names the contents once a recording has made a table of them. Any use on the host, which may
  /// be a write by another thread, resets it to 0.
  alignas(8) mutable std::uint64_t stamp_ = 0;
};

}  // namespace detail

/// `N` elements, zero unless given. Indexing with a shader integer that is out of range reads
/// zero and drops a write.
template <class T, std::size_t N>
class Array {
  static_assert(N > 0 && N <= 1'000'000, "an Array has from 1 to 1,000,000 elements");

  template <class Element>
  class Iterator {
   public:
    using iterator_category = std::bidirectional_iterator_tag;
    using value_type = T;
    using difference_type = std::ptrdiff_t;
    using pointer = Element*;
    using reference = Element&;

    Iterator() = default;
    Iterator(const Array& array, std::size_t index) : array_(&array), index_(index) {}
    Element& operator*() const { return *static_cast<T*>(array_->shale_storage.at(index_)); }
    Element* operator->() const { return &**this; }
    Iterator& operator++() { return *this = {*array_, index_ + 1}; }
    Iterator& operator--() { return *this = {*array_, index_ - 1}; }
    Iterator operator++(int) { return {*array_, index_++}; }
    Iterator operator--(int) { return {*array_, index_--}; }
    bool operator==(const Iterator&) const = default;

   private:
    const Array* array_ = nullptr;
    std::size_t index_ = 0;
  };

 public:
  using ShalePlain = Array;

  Array(CallSite site = {}) : shale_storage(detail::factory<T>, N, site) {
    // Not at class scope, so that a struct can hold an Array before its elements' SH_STRUCT.
    static_assert(detail::Reflected<T>,
                  "an element must be a shader value, an Array or an SH_STRUCT");
  }
  Array(const Array& other, CallSite site = {}) : shale_storage(other.shale_storage, site) {}
  Array(std::initializer_list<T> elements, CallSite site = {}) : Array(site) {
    std::size_t index = 0;
    for (const T& element : elements) {
      detail::copy_object(detail::object_of((*this)[{index++, site}]), detail::object_of(element),
                          site);
    }
  }
  ~Array() = default;
  // By value, because making the parameter is what learns the user's line.
  Array& operator=(Array value) & {
    shale_storage.assign(value.shale_storage);
    return *this;
  }

  T& operator[](detail::HostIndex i) { return *static_cast<T*>(shale_storage.at(i)); }
  T& operator[](detail::ShaderIndex i) { return *static_cast<T*>(shale_storage.at(i)); }
  const T& operator[](detail::HostIndex i) const { return *static_cast<T*>(shale_storage.at(i)); }
  const T& operator[](detail::ShaderIndex i) const { return *static_cast<T*>(shale_storage.at(i)); }
  template <detail::BadIndex Index>
  mistake::an_index_must_be_one_integer operator[](const Index&) const = delete;

  /// The number of elements.
  static constexpr int size() { return N; }
  /// For a C++ loop over the elements, which records its body once for each.
  Iterator<T> begin() { return {*this, 0}; }
  /// Past the last element.
  Iterator<T> end() { return {*this, N}; }
  [[nodiscard]] Iterator<const T> begin() const { return {*this, 0}; }
  [[nodiscard]] Iterator<const T> end() const { return {*this, N}; }

  detail::ArrayStorage shale_storage;
};

/// Marks a varying that is not interpolated. Integers and bools never are.
template <class T>
class Flat : public T {
 public:
  using ShalePlain = Flat;
  Flat(CallSite site = {}) : T(site) {}
  Flat(const T& value, CallSite site = {}) : T(value, site) {}
  using T::operator=;
};
template <class T>
Flat(const T&) -> Flat<detail::Plain<T>>;

/// Chooses between two matrices, arrays, structs or pointers.
template <class A, class B, class T = detail::Plain<A>>
  requires detail::Reflected<A> && (!detail::AnyVec<A>) && std::is_same_v<T, detail::Plain<B>>
T select(const Boolean& condition, const A& if_true, const B& if_false, CallSite site = {}) {
  T chosen = if_false;
  detail::select_object(detail::object_of(chosen), condition.shale_handle,
                        detail::object_of(if_true), site);
  return chosen;
}

/// Compares whole arrays or structs, as GLSL does.
template <detail::Aggregate A, detail::Aggregate B>
  requires std::is_same_v<detail::Plain<A>, detail::Plain<B>>
Boolean operator==(const A& a, const B& b) {
  return Boolean(detail::objects_equal(detail::object_of(a), detail::object_of(b)));
}
template <detail::Aggregate A, detail::Aggregate B>
  requires std::is_same_v<detail::Plain<A>, detail::Plain<B>>
Boolean operator!=(const A& a, const B& b) {
  return !(a == b);
}

namespace detail {

template <class T, std::size_t N>
struct Reflect<Array<T, N>> {
  static void* part(void* object, unsigned /*column*/) {
    return &static_cast<Array<T, N>*>(object)->shale_storage;
  }
  static constexpr Shape shape{
      .kind = Shape::Kind::array, .count = N, .element = &Reflect<T>::shape, .part = part};
};

template <class T>
struct Reflect<Flat<T>> {
  static void* part(void* object, unsigned column) {
    return Reflect<T>::part(static_cast<T*>(static_cast<Flat<T>*>(object)), column);
  }
  static constexpr Shape shape = [] {
    Shape flat = Reflect<T>::shape;
    flat.flat = true;
    flat.part = part;
    return flat;
  }();
};

}  // namespace detail
}  // namespace shale

/// Lets a struct be an input, an output, a uniform or an element. Put it at global scope, and list
/// every member, of which there may be 64:
///   struct Light { Vec3 position, colour; };
///   SH_STRUCT(Light, position, colour);
#define SH_STRUCT(Struct, ...)                                                                     \
  template <>                                                                                      \
  struct shale::detail::Reflect<Struct> {                                                          \
    using ShaleStruct = ::Struct;                                                                  \
    static constexpr ::shale::detail::Member members[] = {                                         \
        SHALE_RESCAN(SHALE_MEMBERS(__VA_ARGS__))};                                                 \
    static_assert(::shale::detail::lists_all<ShaleStruct>(members),                                \
                  "SH_STRUCT must list every member");                                             \
    static constexpr ::shale::detail::Shape shape{.kind = ::shale::detail::Shape::Kind::structure, \
                                                  .count = sizeof(members) / sizeof(members[0]),   \
                                                  .members = members,                              \
                                                  .name = #Struct};                                \
  }

#define SHALE_MEMBERS(name, ...)                                   \
  ::shale::detail::member<ShaleStruct, &ShaleStruct::name>(#name), \
      __VA_OPT__(SHALE_MORE_MEMBERS SHALE_PARENTHESES(__VA_ARGS__))
#define SHALE_MORE_MEMBERS() SHALE_MEMBERS
#define SHALE_PARENTHESES ()
#define SHALE_RESCAN(...) \
  SHALE_RESCAN16(SHALE_RESCAN16(SHALE_RESCAN16(SHALE_RESCAN16(__VA_ARGS__))))
#define SHALE_RESCAN16(...) SHALE_RESCAN4(SHALE_RESCAN4(SHALE_RESCAN4(SHALE_RESCAN4(__VA_ARGS__))))
#define SHALE_RESCAN4(...) SHALE_RESCAN1(SHALE_RESCAN1(SHALE_RESCAN1(SHALE_RESCAN1(__VA_ARGS__))))
#define SHALE_RESCAN1(...) __VA_ARGS__

#include "shale/detail/restore_macros.def"
