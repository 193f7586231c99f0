// Finds the texels and their weights in vectors of lanes, and then blends in vectors of channels.
#include "cpu/lanes/filtering.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "cpu/lanes/filtering.cpp"
#include <hwy/foreach_target.h>

#include "cpu/lanes/vectors-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace shale::cpu::HWY_NAMESPACE {

using hn::Add, hn::Mul, hn::Sub;

/// For a whole number from 0 to 2^23, which needs none of a conversion's checks.
HWY_INLINE I as_index(F whole) {
  const F shift = number(0x1p23F);
  return hn::BitCast(Ints(), hn::Xor(Add(whole, shift), shift));
}

/// In floats, which are exact for a position below 2^22.
HWY_INLINE I wrapped(F position, F size, Wrap wrap) {
  if (wrap == Wrap::clamp)
    return as_index(hn::Max(hn::Min(position, Sub(size, number(1))), number(0)));
  const F period = wrap == Wrap::mirror ? Add(size, size) : size;
  const F phase = Sub(position, Mul(hn::Floor(hn::Div(position, period)), period));
  return as_index(hn::IfThenElse(hn::Lt(phase, size), phase, Sub(Sub(period, number(1)), phase)));
}

/// For each of the four corners, from the lower left to the upper right.
struct alignas(64) Taps {
  /// In floats from the level's start.
  std::uint32_t offset[4][batch_size];
  float weight[4][batch_size];
};

HWY_INLINE bool find_taps(const Filtering& job, Taps& taps) {
  const Floats d;
  const F centre = number(job.filter == Filter::linear ? 0.5F : 0), one = number(1),
          reach = number(4e6);
  Mask near = 0;
  for (std::size_t i = 0; i < batch_size; i += vector_size()) {
    const F width = hn::Load(d, job.width + (i & job.lane_mask)),
            height = hn::Load(d, job.height + (i & job.lane_mask));
    F x = Sub(Mul(hn::Load(d, job.u + i), width), centre),
      y = Sub(Mul(hn::Load(d, job.v + i), height), centre);
    const auto is_near = hn::And(hn::Lt(hn::Abs(x), reach), hn::Lt(hn::Abs(y), reach));
    near |= bits_of(d, is_near, i);
    x = hn::IfThenElseZero(is_near, x);
    y = hn::IfThenElseZero(is_near, y);
    const F right = Sub(x, hn::Floor(x)), up = Sub(y, hn::Floor(y));
    x = Add(hn::Floor(x), number(static_cast<float>(job.offset[0])));
    y = Add(hn::Floor(y), number(static_cast<float>(job.offset[1])));
    const I row = as_index(width);
    const I x0 = wrapped(x, width, job.wrap[0]), x1 = wrapped(Add(x, one), width, job.wrap[0]);
    const I y0 = Mul(wrapped(y, height, job.wrap[1]), row),
            y1 = Mul(wrapped(Add(y, one), height, job.wrap[1]), row);
#pragma GCC unroll 4
    for (unsigned corner = 0; corner < 4; ++corner) {
      const bool is_right = corner % 2 != 0, is_up = corner >= 2;
      store_to(taps.offset[corner] + i, hn::ShiftLeft<2>(Add(is_right ? x1 : x0, is_up ? y1 : y0)));
      hn::Store(Mul(is_right ? right : Sub(one, right), is_up ? up : Sub(one, up)), d,
                taps.weight[corner] + i);
    }
  }
  return (job.lanes & ~near) == 0;
}

HWY_INLINE void blend(const float* texels, const Taps& taps, std::size_t lane, float* to) {
  const hn::CappedTag<float, 4> d;
  for (std::size_t c = 0; c < 4; c += hn::Lanes(d)) {
    auto sum =
        Mul(hn::LoadU(d, texels + taps.offset[0][lane] + c), hn::Set(d, taps.weight[0][lane]));
#pragma GCC unroll 3
    for (unsigned corner = 1; corner < 4; ++corner)
      sum = Add(sum, Mul(hn::LoadU(d, texels + taps.offset[corner][lane] + c),
                         hn::Set(d, taps.weight[corner][lane])));
    hn::Store(sum, d, to + c);
  }
}

bool filter(const Filtering& job, float* const* channels) {
  Taps taps;
  if (!find_taps(job, taps)) return false;
  alignas(64) float pixels[4 * batch_size];
  if (job.lanes == all_lanes && job.filter == Filter::linear) {
#pragma GCC unroll 4
    for (std::size_t lane = 0; lane < batch_size; ++lane)
      blend(job.texels[lane & job.lane_mask], taps, lane, pixels + 4 * lane);
  } else {
    std::ranges::fill(pixels, 0.0F);
    for (Mask rest = job.lanes; rest != 0; rest &= rest - 1) {
      const auto lane = static_cast<std::size_t>(std::countr_zero(rest));
      const float* const texels = job.texels[lane & job.lane_mask];
      job.filter == Filter::linear
          ? blend(texels, taps, lane, pixels + 4 * lane)
          : hwy::CopyBytes<16>(texels + taps.offset[0][lane], pixels + 4 * lane);
    }
  }
  for (std::size_t i = 0; i < batch_size; i += vector_size()) {
    F red, green, blue, alpha;
    hn::LoadInterleaved4(Floats(), pixels + 4 * i, red, green, blue, alpha);
    hn::Store(red, Floats(), channels[0] + i);
    hn::Store(green, Floats(), channels[1] + i);
    hn::Store(blue, Floats(), channels[2] + i);
    hn::Store(alpha, Floats(), channels[3] + i);
  }
  return true;
}

}  // namespace shale::cpu::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace shale::cpu {

HWY_EXPORT(filter);
bool filter_level(const Filtering& job, float* const* channels) {
  return HWY_DYNAMIC_DISPATCH(filter)(job, channels);
}

}  // namespace shale::cpu
#endif
