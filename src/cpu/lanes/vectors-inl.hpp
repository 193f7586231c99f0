// What the vector routines share. Highway reads this once for each instruction set.
#if defined(SHALE_CPU_VECTORS_INL) == defined(HWY_TARGET_TOGGLE)
#ifdef SHALE_CPU_VECTORS_INL
#undef SHALE_CPU_VECTORS_INL
#else
#define SHALE_CPU_VECTORS_INL
#endif

#include <hwy/highway.h>

#include "cpu/machine.hpp"

HWY_BEFORE_NAMESPACE();
namespace shale::cpu::HWY_NAMESPACE {

namespace hn = hwy::HWY_NAMESPACE;

using Floats = hn::CappedTag<float, widest_vector>;
using Ints = hn::Rebind<std::int32_t, Floats>;
using Words = hn::Rebind<std::uint32_t, Floats>;
using F = hn::Vec<Floats>;
using I = hn::Vec<Ints>;
using U = hn::Vec<Words>;

HWY_INLINE F number(float x) { return hn::Set(Floats(), x); }
HWY_INLINE U word(std::uint32_t x) { return hn::Set(Words(), x); }
HWY_INLINE std::size_t vector_size() { return hn::Lanes(Floats()); }

template <class V>
HWY_INLINE V load_as(const std::uint32_t* from) {
  return hn::BitCast(hn::DFromV<V>(), hn::Load(Words(), from));
}
template <class V>
HWY_INLINE void store_to(std::uint32_t* to, V lanes) {
  hn::Store(hn::BitCast(Words(), lanes), Words(), to);
}

/// The part of a batch's mask that is for the vector at `first`.
HWY_INLINE hn::Mask<Words> part_of(Mask lanes, std::size_t first) {
  alignas(64) static constexpr std::uint32_t bits[widest_vector] = {
      1, 2, 4, 8, 16, 32, 64, 128, 256, 512, 1024, 2048, 4096, 8192, 16384, 32768};
  return hn::TestBit(word(static_cast<std::uint32_t>(lanes >> first)), hn::Load(Words(), bits));
}

/// The other way round.
template <class D>
HWY_INLINE Mask bits_of(D d, hn::Mask<D> holds, std::size_t first) {
  std::uint8_t bytes[8] = {};
  hn::StoreMaskBits(d, holds, bytes);
  return (Mask{bytes[0]} | Mask{bytes[1]} << 8) << first;
}

}  // namespace shale::cpu::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();
#endif
