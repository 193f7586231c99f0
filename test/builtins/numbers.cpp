// The functions on bits, against formulas that go a bit at a time or through wider numbers.
#include <cmath>
#include <random>

#include "common.hpp"
#include "shale/reductions.hpp"
#include "support/executors.hpp"

namespace shale::test {
namespace {

using Word = std::uint32_t;
using Words = std::array<Word, 4>;
constexpr int row_count = 128;

Word word_of(double number) { return std::bit_cast<Word>(static_cast<float>(number)); }
double float_of(Word word) { return std::bit_cast<float>(word); }
Word bit_of(Word word, std::uint64_t n) { return word >> n & 1U; }

template <class Make>
std::vector<Words> rows_of(const Make& make) {
  std::mt19937 random(7);
  const auto next = [&] { return static_cast<Word>(random()); };
  std::vector<Words> rows(row_count);
  for (Word i = 0; i < row_count; ++i) rows[i] = make(i, next);
  return rows;
}

constexpr Word edges[] = {0, 1, ~0U, 0x8000'0000, 0x7FFF'FFFF, 0xFFFF, 0x1'0000, ~1U};
constexpr Word spans[] = {0, 1, 5, 16, 31, 32, 33, ~0U, 0x8000'0000};

/// Two words, an offset and a width.
const std::vector<Words> integers = rows_of([](Word i, auto next) {
  Words row{next() >> i % 32, next() << i % 7, next() % 32, next() % 20};
  if (i >= 64) row = {edges[i % 8], edges[i / 8 % 8], row[2], row[3]};
  if (i < 81) row = {row[0], row[1], spans[i % 9], spans[i / 9]};
  return row;
});

/// A quarter of a step from where fixed-point numbers round either way, or outside their range.
template <int Steps>
const std::vector<Words> fractions = rows_of([](Word i, auto next) {
  Words row{word_of(0), word_of(1), word_of(-1), word_of(-1e30)};
  for (Word& lane : row) {
    const double step = static_cast<double>(next() % (3 * Steps)) - std::floor(Steps * 1.5);
    if (i > 0) lane = word_of((step + (i % 2 == 0 ? 0.25 : -0.25)) / Steps);
  }
  return row;
});

/// A normal float, zero or an infinity, and an exponent that does not make it subnormal.
const std::vector<Words> floats = rows_of([](Word i, auto next) {
  const int power = static_cast<int>(next() % 254) - 126;
  const int goal = static_cast<int>(next() % 254) - 126;
  const Word sign = i % 2 << 31;
  const Word number = word_of(std::ldexp(1 + next() % 1024 / 1024.0, power)) | sign;
  if (i < 4) return Words{(i < 2 ? 0 : 0x7F80'0000) | sign, 3};
  if (i < 8) return Words{number, i < 6 ? 0x7FFF'FFFFU : 0x8000'0000U};
  return Words{number, static_cast<Word>(goal - power)};
});

double half_value(Word field) {
  const auto power = static_cast<int>(field >> 10 & 31);
  const double size = power == 31  ? HUGE_VAL
                      : power == 0 ? std::ldexp(field & 1023, -24)
                                   : std::ldexp(1024 + (field & 1023), power - 25);
  return bit_of(field, 15) != 0 ? -size : size;
}

/// Two halves that are not NaN, then the same as floats.
const std::vector<Words> halves = rows_of([](Word i, auto next) {
  constexpr Word special[] = {0, 0x8000, 0x3C00, 0x7BFF, 0x0400, 0x03FF, 0x0001, 0x7C00, 0xFC00};
  const Word low = i < 9 ? special[i] : next() % 0x7C00;
  const Word high = next() % 0x7C00 | 0x8000;
  return Words{low | high << 16, 0, word_of(half_value(low)), word_of(half_value(high))};
});

Word extracted(Word value, std::uint64_t offset, std::uint64_t width, bool is_signed) {
  Word result = 0;
  Word last = 0;
  for (unsigned n = 0; n < 32; ++n) {
    const bool is_inside = n < width && offset + n < 32;
    if (is_inside) last = bit_of(value, offset + n);
    result |= (is_inside || is_signed ? last : 0) << n;
  }
  return result;
}

Word inserted(Word base, Word insert, std::uint64_t offset, std::uint64_t width) {
  Word result = 0;
  for (unsigned n = 0; n < 32; ++n)
    result |= (n >= offset && n < offset + width ? bit_of(insert, n - offset) : bit_of(base, n))
              << n;
  return result;
}

/// The lowest and highest bit that equal `wanted`, how many do, and their mirror image.
Words search(Word value, Word wanted) {
  Words found{~0U, ~0U, 0, 0};
  for (Word n = 0; n < 32; ++n) {
    if (bit_of(value, n) == wanted)
      found = {std::min(found[0], n), n, found[2] + 1, found[3] | 1U << (31 - n)};
  }
  return found;
}

Words packed(Words in, unsigned lanes, double lowest, double steps) {
  Word word = 0;
  for (unsigned i = 0; i < lanes; ++i) {
    const auto field =
        static_cast<Word>(std::lround(std::clamp(float_of(in[i]), lowest, 1.0) * steps));
    word = inserted(word, field, i * 32 / lanes, 32 / lanes);
  }
  return {word, word, word, word};
}

/// Each field as a whole number, as a driver may be a last bit off in dividing it.
Words fields(Word word, unsigned lanes, bool is_signed) {
  Words out{};
  for (unsigned i = 0; i < 4; ++i) {
    out[i] = extracted(word, i % lanes * 32 / lanes, 32 / lanes, is_signed);
    if (is_signed && out[i] == ~0U << (32 / lanes - 1)) ++out[i];
  }
  return out;
}
UVec4 in_steps(const Vec4& v, int steps) { return UVec4(IVec4(round(v * steps))); }

struct Formula {
  const char* name;
  const std::vector<Words>& rows;
  UVec4 (*shade)(const UVec4& in);
  Words (*expect)(Words in);
};

const Formula formulas[] = {
    {"bitfieldExtract", integers,
     [](const UVec4& in) {
       return UVec4(bitfieldExtract(in.xy(), in.z(), in.w()),
                    bitfieldExtract(Int(in.x()), Int(in.z()), Int(in.w())),
                    bitfieldExtract(Int(in.y()), 28, 9));
     },
     [](Words in) {
       return Words{extracted(in[0], in[2], in[3], false), extracted(in[1], in[2], in[3], false),
                    extracted(in[0], in[2], in[3], true), extracted(in[1], 28, 9, true)};
     }},
    {"bitfieldInsert", integers,
     [](const UVec4& in) {
       return UVec4(bitfieldInsert(IVec2(in.xy()), Int(in.y()), in.z(), in.w()),
                    bitfieldInsert(in.x(), in.y(), 0, 32), bitfieldInsert(in.x(), 5, 4, 3));
     },
     [](Words in) {
       return Words{inserted(in[0], in[1], in[2], in[3]), inserted(in[1], in[1], in[2], in[3]),
                    in[1], inserted(in[0], 5, 4, 3)};
     }},
    {"unsigned searches", integers,
     [](const UVec4& in) {
       return UVec4(findLSB(in.x()), findMSB(in).x(), bitCount(in.yx()).y(),
                    bitfieldReverse(in.x()));
     },
     [](Words in) { return search(in[0], 1); }},
    {"signed searches", integers,
     [](const UVec4& in) {
       const Int a(in.x());
       return UVec4(findLSB(a), findMSB(a), bitCount(a), bitfieldReverse(a));
     },
     [](Words in) {
       Words found = search(in[0], 1);
       found[1] = search(in[0], 1 - bit_of(in[0], 31))[1];
       return found;
     }},
    {"carries", integers,
     [](const UVec4& in) {
       UVec4 out = in.xyxy();
       out.x() = uaddCarry(in.x(), in.y(), out.y());
       UInt both = in.x();
       out.z() = usubBorrow(both, in.y(), both);
       out.w() = both;
       return out;
     },
     [](Words in) {
       const std::uint64_t total = std::uint64_t{in[0]} + in[1];
       return Words{in[0] + in[1], static_cast<Word>(total >> 32), in[0] - in[1], in[0] < in[1]};
     }},
    {"extended products", integers,
     [](const UVec4& in) {
       UVec2 plain;
       IVec2 high;
       IVec2 low;
       umulExtended(in.x(), in.y(), plain.x(), plain.y());
       imulExtended(IVec2(in.xy()), IVec2(in.yx()), high, low);
       return UVec4(plain, high.y(), low.x());
     },
     [](Words in) {
       const std::int64_t product = std::int64_t{static_cast<int>(in[0])} * static_cast<int>(in[1]);
       return Words{static_cast<Word>(std::uint64_t{in[0]} * in[1] >> 32), in[0] * in[1],
                    static_cast<Word>(product >> 32), static_cast<Word>(product)};
     }},
    {"frexp and ldexp", floats,
     [](const UVec4& in) {
       const Float a = uintBitsToFloat(in.x());
       Int exponent;
       const Float significand = frexp(a, exponent);
       return UVec4(floatBitsToUint(significand), exponent,
                    floatBitsToUint(Vec2(abs(ldexp(a, Int(in.y()))), ldexp(significand, 3))));
     },
     [](Words in) {
       const double a = float_of(in[0]);
       const bool is_number = a != 0 && std::isfinite(a);
       const int power = is_number ? static_cast<int>(in[0] >> 23 & 255) - 126 : 0;
       const double significand = a / std::pow(2.0, power);
       const double scaled =
           std::fabs(a) * std::pow(2.0, std::clamp(static_cast<int>(in[1]), -500, 500));
       return Words{word_of(significand), static_cast<Word>(power),
                    word_of(scaled >= 0x1p128 ? HUGE_VAL : scaled), word_of(significand * 8)};
     }},
    {"halves", halves,
     [](const UVec4& in) {
       // SwiftShader packs an infinity as a NaN.
       return UVec4(packHalf2x16(clamp(uintBitsToFloat(in.zw()), -65504, 65504)), 0,
                    floatBitsToUint(unpackHalf2x16(in.x())));
     },
     [](Words in) { return Words{in[0] - ((in[0] & 0x7FFF) == 0x7C00 ? 1 : 0), 0, in[2], in[3]}; }},
    {"packUnorm4x8", fractions<255>,
     [](const UVec4& in) { return UVec4(packUnorm4x8(uintBitsToFloat(in))); },
     [](Words in) { return packed(in, 4, 0, 255); }},
    {"packSnorm4x8", fractions<127>,
     [](const UVec4& in) { return UVec4(packSnorm4x8(uintBitsToFloat(in))); },
     [](Words in) { return packed(in, 4, -1, 127); }},
    {"packUnorm2x16", fractions<65535>,
     [](const UVec4& in) { return UVec4(packUnorm2x16(uintBitsToFloat(in.xy()))); },
     [](Words in) { return packed(in, 2, 0, 65535); }},
    {"packSnorm2x16", fractions<32767>,
     [](const UVec4& in) { return UVec4(packSnorm2x16(uintBitsToFloat(in.xy()))); },
     [](Words in) { return packed(in, 2, -1, 32767); }},
    {"unpackUnorm4x8", integers,
     [](const UVec4& in) { return in_steps(unpackUnorm4x8(in.y()), 255); },
     [](Words in) { return fields(in[1], 4, false); }},
    {"unpackSnorm4x8", integers,
     [](const UVec4& in) { return in_steps(unpackSnorm4x8(in.y()), 127); },
     [](Words in) { return fields(in[1], 4, true); }},
    {"unpackUnorm2x16", integers,
     [](const UVec4& in) { return in_steps(unpackUnorm2x16(in.y()).xyxy(), 65535); },
     [](Words in) { return fields(in[1], 2, false); }},
    {"unpackSnorm2x16", integers,
     [](const UVec4& in) { return in_steps(unpackSnorm2x16(in.y()).xyxy(), 32767); },
     [](Words in) { return fields(in[1], 2, true); }},
};

UVec4 vector_of(const Words& row) { return {row[0], row[1], row[2], row[3]}; }

/// Column n is for row n: the low halves of the results, and above them the high halves.
Program shader_for(const Formula& formula) {
  Array<UVec4, row_count> rows;
  for (std::size_t i = 0; i < row_count; ++i) rows[i] = vector_of(formula.rows[i]);
  const Uniform<Array<UVec4, row_count>> given{"rows", rows};
  return fragment_shader([&] {
    const IVec2 pixel(frag_coord().xy());
    return Vec4(formula.shade(given[pixel.x()]) >> pixel.y() * 16 & 0xFFFF);
  });
}

void expect_picture(const Formula& formula, const Image& picture) {
  for (int x = 0; x < row_count; ++x) {
    Words got{};
    for (std::size_t i = 0; i < 4; ++i)
      got[i] = static_cast<Word>(picture.at(x, 0)[i]) | static_cast<Word>(picture.at(x, 1)[i])
                                                            << 16;
    const Words& row = formula.rows[static_cast<std::size_t>(x)];
    ASSERT_EQ(got, formula.expect(row)) << formula.name << testing::PrintToString(row);
  }
}

TEST(Bits, OnTheHost) {
  for (const Formula& formula : formulas) {
    for (const Words& row : formula.rows) {
      ASSERT_EQ(formula.shade(vector_of(row)).value(), formula.expect(row))
          << formula.name << testing::PrintToString(row);
    }
  }
}

TEST(Bits, OnTheInterpreterAndThroughText) {
  for (const Formula& formula : formulas) {
    const Program shader = shader_for(formula);
    expect_picture(formula, render_both_ways(shader, row_count, 2));
    expect_picture(formula, render_both_ways(from_text(to_text(optimize(shader))), row_count, 2));
  }
}

SHALE_ON_RUNNERS_WHERE(BitsOnDrivers, is_modern);

TEST_P(BitsOnDrivers, GiveTheSameWords) {
  for (const Formula& formula : formulas)
    expect_picture(formula, runner().draw({shader_for(formula), row_count, 2}).colours[0]);
}

/// Ties, overflow and NaN, which only our own formulas promise anything for.
std::vector<Float> awkward_halves() {
  std::vector<Float> results;
  for (const double number : {1 + 0x1p-11, 1 + 0x3p-11, 65519.0, 65520.0, 0x1p-25, 0x3p-25, 1e30}) {
    const Uniform<Float> given{"half" + std::to_string(results.size()), number};
    results.emplace_back(packHalf2x16(Vec2(given, 0)));
  }
  const Uniform<UInt> not_a_number{"not_a_number", 0x7E01};
  results.emplace_back(packHalf2x16(unpackHalf2x16(not_a_number)) > 0x7C00U);
  return results;
}

TEST(Bits, HalvesRoundToEvenOnTheHostAndWhereTheyAreExpanded) {
  const std::vector<double> expected{0x3C00, 0x3C02, 0x7BFF, 0x7C00, 0, 2, 0x7C00, 1};
  std::vector<double> on_host;
  for (const Float& result : awkward_halves()) on_host.push_back(result.value());
  EXPECT_EQ(on_host, expected);
  const auto expands = [](Target target) { return target == Target::glsl330; };
  EXPECT_EQ(runners_where(expands).at(0)->evaluate(awkward_halves), expected);
}

SHALE_ON_EVERY_RUNNER(Reductions);

TEST_P(Reductions, AndFmaWorkOnEveryTarget) {
  const Uniform<Vec4> v{"v", Vec4(2, -3, 5, 7)};
  const auto body = [&]() -> std::vector<Float> {
    return {sum(v),
            product(v.xyz()),
            sum(v.w()),
            Float(sum(IVec3(v))),
            trace(Mat2(v)),
            trace(Mat3(v.x())),
            fma(v.x(), v.y(), v.z()),
            sum(fma(v.xy(), 2, v.zw()))};
  };
  const std::vector<double> expected{11, -30, 7, 4, 9, 6, -1, 10};
  EXPECT_EQ(runner().evaluate(body), expected);
  const std::vector<Float> on_host = body();
  for (std::size_t i = 0; i < expected.size(); ++i) EXPECT_EQ(on_host[i].value(), expected[i]);
}

TEST(Bits, HostNumbersStillReachTheStandardLibrary) {
  int power = 0;
  EXPECT_EQ(frexp(ldexp(fma(2.0, 2.0, 1.0), 2), &power), 0.625);
  EXPECT_EQ(ldexp(1.5, Int(3)).value(), 12);
  EXPECT_EQ(fma(Float(1 + 0x1p-12), 1 + 0x1p-12, -1).value(), 0x1p-11 + 0x1p-24);
}

}  // namespace
}  // namespace shale::test
