#include "random/built_ins.hpp"

#include <algorithm>
#include <cmath>
#include <random>

#include "shale/builtins.hpp"

namespace shale::test {
namespace {

constexpr int steps_in_one = 8;
/// `a` is clamped to this, and `b` to 1.
constexpr int largest_a = 4;

struct BuiltIn {
  const char* code;
  Float (*scalar)(const Float& a, const Float& b);
  Vec3 (*vector)(const Vec3& a, const Vec3& b);
};
#define FOR_BOTH(...) [](const auto& a, [[maybe_unused]] const auto& b) { return __VA_ARGS__; }
#define BUILT_IN(...) \
  BuiltIn { #__VA_ARGS__, FOR_BOTH(__VA_ARGS__), FOR_BOTH(__VA_ARGS__) }

/// The arguments stay where GLSL defines a result, and Vulkan bounds its error.
const BuiltIn bounded_functions[] = {BUILT_IN(sin(a * 0.75)),
                                     BUILT_IN(cos(a * 0.75)),
                                     BUILT_IN(tan(a / 4)),
                                     BUILT_IN(asin(a / 5)),
                                     BUILT_IN(acos(a / 5)),
                                     BUILT_IN(atan(a)),
                                     BUILT_IN(atan(a + 0.5, b - 0.5)),
                                     BUILT_IN(sinh(a / 2)),
                                     BUILT_IN(cosh(a / 2)),
                                     BUILT_IN(tanh(a / 2)),
                                     BUILT_IN(asinh(a)),
                                     BUILT_IN(acosh(a + 6)),
                                     BUILT_IN(atanh(a / 5)),
                                     BUILT_IN(exp(a / 2)),
                                     BUILT_IN(exp2(a / 2)),
                                     BUILT_IN(log(a + 5)),
                                     BUILT_IN(log2(a + 5)),
                                     BUILT_IN(pow(a + 5, b / 2)),
                                     BUILT_IN(pow(a / 2, 3)),
                                     BUILT_IN(sqrt(a + 4)),
                                     BUILT_IN(inversesqrt(a + 5))};

const BuiltIn plain_functions[] = {BUILT_IN(sin(a)),   BUILT_IN(cos(a)),   BUILT_IN(tan(a)),
                                   BUILT_IN(asin(a)),  BUILT_IN(acos(a)),  BUILT_IN(atan(a)),
                                   BUILT_IN(sinh(a)),  BUILT_IN(cosh(a)),  BUILT_IN(tanh(a)),
                                   BUILT_IN(asinh(a)), BUILT_IN(acosh(a)), BUILT_IN(atanh(a)),
                                   BUILT_IN(exp(a)),   BUILT_IN(exp2(a)),  BUILT_IN(log(a)),
                                   BUILT_IN(log2(a)),  BUILT_IN(sqrt(a))};
#undef BUILT_IN
#undef FOR_BOTH

/// What to add before rounding down, so that each step falls in the widest gap between values.
float phase_of(const BuiltIn& function) {
  std::vector<float> fractions;
  for (int a = -largest_a; a <= largest_a; ++a) {
    for (int b = -1; b <= 1; ++b)
      fractions.push_back(fract(function.scalar(a, b) * steps_in_one).value());
  }
  std::ranges::sort(fractions);
  fractions.push_back(fractions[0] + 1);
  float widest = 0;
  float middle = 0;
  for (std::size_t i = 1; i < fractions.size(); ++i) {
    if (fractions[i] - fractions[i - 1] <= widest) continue;
    widest = fractions[i] - fractions[i - 1];
    middle = (fractions[i] + fractions[i - 1]) / 2;
  }
  // The loosest bound in Vulkan's table, for these arguments, is that of tan(1).
  constexpr float largest_error = 2.4e-3F;
  if (widest / 2 / steps_in_one < largest_error)
    throw std::logic_error(std::string("drivers may disagree on the steps of ") + function.code);
  return 1 - middle;
}

/// Worked out before any recording starts.
const std::vector<float> phases = [] {
  std::vector<float> all(std::size(bounded_functions));
  std::ranges::transform(bounded_functions, all.begin(), phase_of);
  return all;
}();

template <class T>
T stepped(T (*BuiltIn::*form)(const T&, const T&), std::uint32_t choice, const T& a, const T& b) {
  const std::size_t n = choice % phases.size();
  // A NaN must not reach the function: what pow makes of one depends on how it is written.
  const auto limited = [](const T& x, int limit) { return select(abs(x) <= limit, x, T(limit)); };
  const T first = floor(limited(a, largest_a));
  const T second = floor(limited(b, 1));
  return floor((bounded_functions[n].*form)(first, second) * steps_in_one + phases[n]);
}

template <int N>
Vec<int, N> on_bits(std::uint32_t choice, const Vec<int, N>& a, const Vec<int, N>& b) {
  using Ints = Vec<int, N>;
  using Words = Vec<unsigned, N>;
  using Floats = Vec<float, N>;
  const Int first(a);
  const Int second(b);
  Ints high;
  Ints low;
  Words carry;
  switch (choice % 14) {
    case 0: return bitCount(a) + bitCount(Words(-b));
    case 1: return findLSB(a) - findMSB(b);
    case 2: return findMSB(Words(a)) + (bitfieldReverse(b) >> 28);
    case 3: return bitfieldExtract(a * 0x1234'5679, second * 4, first + 3) % 64;
    case 4: return Ints(bitfieldExtract(Words(a), 1, 3) + bitfieldExtract(Words(a), 1, 4));
    case 5: return bitfieldInsert(a, b, first, second) % 64;
    case 6: imulExtended(a << 27, b << 6, high, low); return high;
    case 7: return Ints(uaddCarry(Words(a), Words(b), carry)) + Ints(carry);
    case 8: return Ints(fma(Floats(a), Floats(b), -Floats(a)));
    case 9: low = Ints(frexp(Floats(a), high) * 16); return low + high;
    case 10: return Ints(ldexp(Floats(a), b / 4) * 4);
    case 11: return a + Int(unpackHalf2x16(packHalf2x16(Vec2(first, second))).y());
    case 12: {
      // Two packings of one value are different values.
      const Vec4 ends(first > 0, -1, second > 0, 0);
      return Ints((packUnorm4x8(ends) ^ packSnorm4x8(ends)) % 61U) + a;
    }
    default:
      return a + Int(round(unpackSnorm2x16(UInt(second)).x() * 32767)) +
             Int(round(unpackUnorm2x16(UInt(second)).x() * 4));
  }
}

template <int N>
Vec<float, N> through_bits(std::uint32_t choice, const Vec<float, N>& a, const Vec<float, N>& b) {
  const auto whole = [](const Vec<float, N>& x) {
    return Vec<int, N>(select(abs(x) <= 9, x, Vec<float, N>(9)));
  };
  const Vec<int, N> first = whole(a);
  return Vec<float, N>(on_bits(choice, first, whole(b)));
}

/// Layers of 4 x 4 texels. Multiples of 4 have whole means, between texels and in the next level.
std::vector<Image> random_texels(std::size_t layers, float unit = 4, float lowest = -8) {
  std::minstd_rand random(static_cast<unsigned>(layers));
  std::vector<Image> images(layers, Image(4, 4));
  for (Image& image : images) {
    for (int i = 0; i < 16; ++i) {
      for (float& channel : image.data()[i])
        channel = lowest + unit * static_cast<float>(random() % 5);
    }
  }
  return images;
}

const Texture2D nearest{"nearest", random_texels(1)[0], {Filter::nearest, Wrap::repeat}};
const Texture2D linear{"linear", random_texels(2)[0], {Filter::linear, Wrap::mirror}};
const Texture2D levels{"levels", random_texels(3)[0], {Filter::nearest, Wrap::repeat, true}};
const Texture3D volume{"volume", random_texels(4), {Filter::nearest, Wrap::clamp}};
const TextureCube sky{"sky", random_texels(6), {Filter::nearest}};
const ShadowTexture2D depths{"depths", random_texels(1, 0.25, 0)[0], {Filter::nearest}};

}  // namespace

Float stepped_function(std::uint32_t choice, const Float& a, const Float& b) {
  return stepped(&BuiltIn::scalar, choice, a, b);
}
Vec3 stepped_function(std::uint32_t choice, const Vec3& a, const Vec3& b) {
  return stepped(&BuiltIn::vector, choice, a, b);
}

Float bit_function(std::uint32_t choice, const Float& a, const Float& b) {
  return through_bits(choice, a, b);
}
Vec3 bit_function(std::uint32_t choice, const Vec3& a, const Vec3& b) {
  return through_bits(choice, a, b);
}

Float plain_function(std::uint32_t choice, const Float& a) {
  return plain_functions[choice % std::size(plain_functions)].scalar(a, a);
}
Vec3 plain_function(std::uint32_t choice, const Vec3& a) {
  return plain_functions[choice % std::size(plain_functions)].vector(a, a);
}

Vec3 look_up(std::uint32_t choice, LookUps allowed, const Vec3& at) {
  if (allowed == LookUps::none) return at;
  const Vec3 texel = floor(select(abs(at) < 9, at, Vec3(1)));
  const Vec3 centre = texel / 4 + 0.125;
  const Vec3 inside = clamp(texel, 0, 3);
  const Float level = min(inside.z(), 1);
  switch (choice % (allowed == LookUps::all ? 11 : 6)) {
    case 0: return texture(nearest, centre.xy()).xyz();
    case 1: return floor(texture(linear, Vec2(texel.x() / 4, centre.y())).wzy() + 0.5);
    case 2: return textureProj(nearest, Vec3(centre.zx(), 1) * 2).yzw();
    case 3: return texture(volume, centre).xyz();
    case 4: {
      const Vec3 on_face(inside.xy() / 2 - 0.75, select(texel.z() > 0, Float(1), Float(-1)));
      return texture(sky, choice / 16 % 2 == 0 ? on_face : Vec3(on_face.yzx())).xyz();
    }
    case 5: return {texture(depths, Vec3(centre.xy(), inside.z() / 4 + 0.125)), texel.xy()};
    case 6: return textureLod(levels, centre.xy(), level).xyz();
    case 7: return textureOffset(nearest, centre.yz(), IVec2(-3, 2)).xyz();
    case 8: return textureGrad(levels, centre.xy(), Vec2(level / 4 + 0.25, 0), Vec2(0, 0.25)).xyz();
    case 9: return texelFetch(volume, IVec3(inside), 0).zyx();
    default: return {textureSize(levels, Int(level)), texel.x()};
  }
}

}  // namespace shale::test
