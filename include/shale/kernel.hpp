// The language of compute shaders: pointers, shared arrays, atomics and image stores.
#pragma once

#include "shale/program.hpp"

namespace shale {

namespace detail {

/// The size of an element in a buffer, in 32-bit words.
std::uint32_t words_in(const Shape& shape, CallSite site);
Handle advance_pointer(const Handle& pointer, const Argument& count, bool backwards,
                       const Shape& element);
Handle pointer_difference(const Handle& a, const Handle& b, const Shape& element, CallSite site);
Handle elements_left(const Handle& pointer, const Shape& element, CallSite site);
Handle pointer_at(const Handle& address, const Shape& element, CallSite site);
/// An object, owned by the recording, that stands for the element at `pointer`.
void* dereference(const Handle& pointer, const Factory& factory, CallSite site);
void make_shared(ArrayStorage& storage, bool zeroed, CallSite site);
Handle atomic(Atomic operation, const Handle& target, std::initializer_list<Argument> operands);

template <class T, class Parameter>
using Deferred = std::conditional_t<std::is_void_v<Parameter>, void, T>;

}  // namespace detail

/// A pointer into a kernel's buffer. Outside the buffer it reads zero and drops writes.
template <class T>
class Ptr {
  using Count = detail::IntegerArg<1>;
  using Arg = detail::Located<Ptr>;
  // Named through T, so that a file with no Ptr does not pay to instantiate them.
  using Words = detail::Deferred<UVec2, T>;
  using Index = detail::Deferred<Int, T>;
  using Size = detail::Deferred<UInt, T>;
  using Element = std::remove_const_t<T>;
  static constexpr const detail::Shape& element = detail::Reflect<Element>::shape;

 public:
  /// Points at no buffer.
  Ptr(CallSite site = {}) : shale_pointer(site) {}
  Ptr(const Ptr& other, CallSite site = {}) : shale_pointer(other.shale_pointer, site) {}
  template <class U>
    requires(std::is_const_v<T> && std::is_same_v<U, Element>)
  Ptr(const Ptr<U>& other, CallSite site = {}) : shale_pointer(other.shale_pointer, site) {}
  explicit Ptr(const detail::Handle& handle) : shale_pointer(handle) {}
  Ptr& operator=(const Ptr&) & = default;
  ~Ptr() = default;

  friend T& operator*(Arg p) {
    return *static_cast<T*>(
        detail::dereference(p.value.handle(), detail::factory<Element>, p.site));
  }
  T* operator->() const { return &*Arg(*this, detail::latest_site); }
  T& operator[](Count index) const { return *Arg(*this + index, index.site); }

  friend Ptr operator+(const Ptr& p, Count n) { return p.moved(n, false); }
  friend Ptr operator+(Count n, const Ptr& p) { return p.moved(n, false); }
  friend Ptr operator-(const Ptr& p, Count n) { return p.moved(n, true); }
  Ptr& operator+=(Count n) & { return *this = *this + n; }
  Ptr& operator-=(Count n) & { return *this = *this - n; }
  Ptr& operator++() & { return *this += 1; }
  Ptr& operator--() & { return *this -= 1; }
  Ptr operator++(int) & { return std::exchange(*this, *this + 1); }
  Ptr operator--(int) & { return std::exchange(*this, *this - 1); }

  friend Index operator-(Arg a, Arg b) {
    return Index(detail::pointer_difference(a.value.handle(), b.value.handle(), element, a.site));
  }
  friend Boolean operator==(Arg a, Arg b) {
    return all(a.value.shale_pointer == b.value.shale_pointer, a.site);
  }
  friend Boolean operator!=(Arg a, Arg b) { return !(a == b); }
  friend Boolean operator<(Arg a, Arg b) { return a.value.word() < b.value.word(); }
  friend Boolean operator<=(Arg a, Arg b) { return a.value.word() <= b.value.word(); }
  friend Boolean operator>(Arg a, Arg b) { return b < a; }
  friend Boolean operator>=(Arg a, Arg b) { return b <= a; }

  /// The number of elements from here to the end of the buffer.
  [[nodiscard]] Size size(CallSite site = {}) const {
    return Size(detail::elements_left(handle(), element, site));
  }

  Words shale_pointer;

 private:
  [[nodiscard]] const detail::Handle& handle() const { return shale_pointer.shale_handle; }
  [[nodiscard]] Index word() const { return Index(shale_pointer.y()); }
  [[nodiscard]] Ptr moved(const Count& n, bool backwards) const {
    return Ptr(detail::advance_pointer(handle(), n, backwards, element));
  }
};

class Address;
/// A pointer as a count of bytes, to do arithmetic on. `pointer_to<T>` turns it back.
template <class T>
Address address_of(const Ptr<T>& pointer, CallSite site = {});

/// A position in a buffer, in bytes.
class Address {
  using Bytes = detail::IntegerArg<1>;

 public:
  Address(CallSite site = {});
  Address(const Address& other, CallSite site = {});
  Address& operator=(const Address& other) &;
  ~Address() = default;

  Address& operator+=(Bytes n) &;
  Address& operator-=(Bytes n) &;
  friend Address operator+(Address a, Bytes n);
  friend Address operator+(Bytes n, Address a);
  friend Address operator-(Address a, Bytes n);
  friend Int operator-(const Address& a, const Address& b);
  friend Boolean operator==(const Address& a, const Address& b);
  friend Boolean operator!=(const Address& a, const Address& b);
  friend Boolean operator<(const Address& a, const Address& b);
  friend Boolean operator<=(const Address& a, const Address& b);
  friend Boolean operator>(const Address& a, const Address& b);
  friend Boolean operator>=(const Address& a, const Address& b);

  /// The buffer, whole words, and further bytes. Keeping words apart keeps their stride evident.
  /// It is the handle of a UVec3, so that a file with no Address need not instantiate that type.
  detail::Handle shale_address;

 private:
  template <class T>
  friend Address address_of(const Ptr<T>& pointer, CallSite site);
  Address(const UVec2& pointer, CallSite site);
};

template <class T>
Address address_of(const Ptr<T>& pointer, CallSite site) {
  return Address(pointer.shale_pointer, site);
}

/// An address that is not a multiple of 4 is an error where that can be proved, and is otherwise
/// rounded down.
template <class T>
Ptr<T> pointer_to(const Address& address, CallSite site = {}) {
  return Ptr<T>(detail::pointer_at(address.shale_address,
                                   detail::Reflect<std::remove_const_t<T>>::shape, site));
}

namespace detail {

template <class T>
struct Reflect<Ptr<T>> {
  static void* part(void* object, unsigned /*column*/) {
    return &static_cast<Ptr<T>*>(object)->shale_pointer.shale_handle;
  }
  static constexpr Shape shape{.kind = Shape::Kind::pointer,
                               .type = {ScalarType::u32, 2, 1},
                               .element = &Reflect<std::remove_const_t<T>>::shape,
                               .part = part};
};

template <>
struct Reflect<Address> {
  static void* part(void* object, unsigned /*column*/) {
    return &static_cast<Address*>(object)->shale_address;
  }
  static constexpr Shape shape{
      .kind = Shape::Kind::vector, .type = {ScalarType::u32, 3, 1}, .part = part};
};

}  // namespace detail

/// Records `body`, or gives a stage to a Program, to run in groups of `group_size` invocations.
/// Its parameters are pointers to buffers, and values.
template <class F>
Program compute_shader(std::array<unsigned, 3> group_size, F&& body, CallSite site = {}) {
  return detail::with_stage(detail::staged(body, Stage::compute, site), Stage::compute, group_size,
                            site);
}

/// In a kernel: this invocation's place in the whole launch.
UVec3 global_id(CallSite site = {});
/// In a kernel: this invocation's place in its group.
UVec3 local_id(CallSite site = {});
/// In a kernel: its group's place in the launch.
UVec3 group_id(CallSite site = {});
/// In a kernel: how many groups the launch has along each axis.
UVec3 group_count(CallSite site = {});
/// `local_id()` as one number, x first.
UInt local_index(CallSite site = {});

/// Asks for a shared array that is not cleared when the group starts.
struct Uninitialized {};

/// An array that the invocations of a group share. It is zero when the group starts.
template <class T, std::size_t N>
class SharedArray : public Array<T, N> {
 public:
  SharedArray(CallSite site = {}) : SharedArray(true, site, detail::Suspension{}) { share(site); }
  explicit SharedArray(Uninitialized /*tag*/, CallSite site = {})
      : SharedArray(false, site, detail::Suspension{}) {
    share(site);
  }
  SharedArray(const SharedArray&) = delete;
  SharedArray& operator=(const SharedArray&) = delete;
  ~SharedArray() = default;
  using Array<T, N>::operator=;

 private:
  SharedArray(bool zeroed, CallSite site, const detail::Suspension& /*while_the_base_is_made*/)
      : Array<T, N>(site), zeroed_(zeroed) {}
  void share(CallSite site) { detail::make_shared(this->shale_storage, zeroed_, site); }
  bool zeroed_;
};

/// Waits for the whole group, whose earlier writes to shared arrays and buffers are then visible.
/// Every invocation of the group must reach the same barrier.
void barrier(CallSite site = {});

// Atomics work on an Int or UInt in a buffer or a shared array, and return its old value.
// atomicAdd works on a Float too.
#define SHALE_ATOMIC(name, operation, Lane)                                                    \
  template <detail::Lane S>                                                                    \
  Vec<S, 1> name(Vec<S, 1>& target, std::type_identity_t<detail::Arg<S, 1>> value) {           \
    return Vec<S, 1>(detail::atomic(detail::Atomic::operation, target.shale_handle, {value})); \
  }                                                                                            \
  template <int N, class T>                                                                    \
    requires(N > 1 || !detail::Lane<float>)                                                    \
  mistake::atomics_need_an_Int_or_UInt name(Vec<float, N>&, const T&) = delete;
/// Adds to an `Int`, `UInt` or `Float` in one step, and returns what was there:
///   UInt slot = atomicAdd(counts[bin], 1U);
SHALE_ATOMIC(atomicAdd, add, NumberLane)
/// Keeps the smaller in one step, and returns what was there.
SHALE_ATOMIC(atomicMin, min, IntegerLane)
/// Keeps the larger in one step, and returns what was there.
SHALE_ATOMIC(atomicMax, max, IntegerLane)
/// `target &= value` in one step. Returns what was there.
SHALE_ATOMIC(atomicAnd, bit_and, IntegerLane)
/// `target |= value` in one step. Returns what was there.
SHALE_ATOMIC(atomicOr, bit_or, IntegerLane)
/// `target ^= value` in one step. Returns what was there.
SHALE_ATOMIC(atomicXor, bit_xor, IntegerLane)
/// Stores `value`, and returns what was there.
SHALE_ATOMIC(atomicExchange, exchange, IntegerLane)
#undef SHALE_ATOMIC

/// Stores `value` if `target` equals `expected`. Either way, returns what was there.
template <detail::IntegerLane S>
Vec<S, 1> atomicCompSwap(Vec<S, 1>& target, std::type_identity_t<detail::Arg<S, 1>> expected,
                         std::type_identity_t<detail::Arg<S, 1>> value) {
  return Vec<S, 1>(
      detail::atomic(detail::Atomic::compare_swap, target.shale_handle, {expected, value}));
}

/// Writes a texel from a kernel, which must not also sample the texture. Outside it, does nothing.
void imageStore(const Texture2D& image, const IVec2& position, const Vec4& texel,
                CallSite site = {});

}  // namespace shale
