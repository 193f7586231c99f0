// The noise functions, on the host.
#include "shale/noise.hpp"

#include <algorithm>
#include <random>
#include <set>

#include "support/common.hpp"

namespace shale {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;

std::vector<Vec3> random_points(int count) {
  std::mt19937 generator(5);
  std::uniform_real_distribution<float> coordinate(-40, 40);
  std::vector<Vec3> points;
  for (int i = 0; i < count; ++i) {
    const std::array p{coordinate(generator), coordinate(generator), coordinate(generator)};
    points.emplace_back(p[0], p[1], p[2]);
  }
  return points;
}

TEST(Perlin, GivesThePublishedValue) {
  EXPECT_NEAR(noise::perlin(Vec3(3.14, 42, 7)).value(), 0.136920, 1e-6);
}

TEST(Perlin, TableIsAPermutation) {
  const Program program = record([](const Vec3& p) { return noise::perlin(p); });
  const Image table = program.textures().at(0).image();
  std::set<float> entries;
  for (int i = 0; i < table.width(); ++i) entries.insert(table.at(i, 0)[0]);
  EXPECT_EQ(entries.size(), 256U);
}

TEST(Perlin, IsZeroOnTheLatticeRepeatsAndHasTwoDimensionsAsASlice) {
  for (const Vec3& p : random_points(50)) {
    EXPECT_EQ(noise::perlin(floor(p)).value(), 0);
    EXPECT_NEAR(noise::perlin(p + Vec3(256, -256, 512)).value(), noise::perlin(p).value(), 2e-4);
    EXPECT_NEAR(noise::perlin(p.xy()).value(), noise::perlin(Vec3(p.xy(), 0)).value(), 1e-6);
  }
}

TEST(Pcg, GivesThePublishedValues) {
  EXPECT_EQ(noise::pcg(UInt(0)).value(), 129708002U);
  EXPECT_EQ(noise::pcg(UInt(1)).value(), 2831084092U);
}

TEST(Pcg, OneBitOfTheSeedChangesHalfOfEveryLane) {
  for (int lane = 0; lane < 3; ++lane) {
    std::array<int, 3> changed{};
    for (unsigned i = 0; i < 320; ++i) {
      const UVec3 seed(i, 7 * i, 3U);
      UVec3 other = seed;
      other[lane] ^= 1U << (i % 16);
      const auto difference = (noise::pcg(seed) ^ noise::pcg(other)).value();
      for (std::size_t c = 0; c < 3; ++c) changed[c] += __builtin_popcount(difference[c]);
    }
    for (const int bits : changed) EXPECT_NEAR(bits / 320.0, 16, 0.6);
  }
}

/// Pearson's statistic for pairs in an 8 x 8 grid. Uniform, independent pairs stay below 104 in
/// 999 trials of 1000.
double chi_squared(const std::vector<std::pair<float, float>>& pairs) {
  std::array<double, 64> counts{};
  for (const auto& [a, b] : pairs) {
    counts.at(static_cast<std::size_t>(a * 8) * 8 + static_cast<std::size_t>(b * 8)) += 1;
  }
  const double expected = static_cast<double>(pairs.size()) / 64;
  double sum = 0;
  for (const double count : counts) sum += (count - expected) * (count - expected) / expected;
  return sum;
}

TEST(Pcg, GeneratorGivesIndependentUniformNumbers) {
  UInt state = noise::pcg(UInt(9));
  std::vector<std::pair<float, float>> pairs(2000);
  for (auto& [a, b] : pairs) {
    a = noise::next_random(state).value();
    b = noise::next_random(state).value();
  }
  EXPECT_LT(chi_squared(pairs), 104);
}

TEST(Hash, VisitsEveryValueOnceAlongAnAxis) {
  std::set<float> seen;
  for (int i = -2048; i < 2048; ++i) seen.insert(noise::hash(Float(i)).x().value());
  EXPECT_EQ(seen.size(), 4096U);
  EXPECT_EQ(*seen.begin(), 0);
  EXPECT_LT(*seen.rbegin(), 1);
  EXPECT_EQ(noise::hash(Float(5 + (1 << 22))).value(), noise::hash(Float(5)).value());
}

TEST(Hash, NeighboursAndChannelsAreIndependent) {
  std::vector<std::pair<float, float>> pairs[6];
  for (int i = 0; i < 1000; ++i) {
    const Vec3 p(i % 10 - 5, i / 10 % 10 - 5, std::div(i, 100).quot);
    const auto here = noise::hash(p).value();
    for (int axis = 0; axis < 3; ++axis) {
      Vec3 next = p;
      next[axis] += 1;
      pairs[axis].emplace_back(here[0], noise::hash(next).x().value());
      pairs[3 + axis].emplace_back(here[0], here.at(static_cast<std::size_t>(axis) + 1));
    }
  }
  // With 4096 states some cells share one, which scales the statistic even for an ideal hash.
  for (const auto& list : pairs) EXPECT_LT(chi_squared(list), 104 * (1 + 1000.0 / 4096));
}

TEST(Cell, IsConstantInsideACell) {
  EXPECT_EQ(noise::cell(Vec3(-0.1, 2.2, 3.9)).value(), noise::hash(Vec3(-1, 2, 3)).x().value());
  EXPECT_EQ(noise::cell(Vec2(-0.1, 2.2)).value(), noise::cell(Vec2(-0.9, 2.8)).value());
  EXPECT_NE(noise::cell(Vec2(-0.1, 2.2)).value(), noise::cell(Vec2(0.1, 2.2)).value());
}

TEST(Value, PassesThroughTheCellsValues) {
  for (const Vec3& point : random_points(20)) {
    const Vec3 p = floor(point);
    EXPECT_NEAR(noise::value(p).value(), 2 * noise::cell(p).value() - 1, 1e-6);
    EXPECT_NEAR(noise::value(p.xy()).value(), 2 * noise::cell(p.xy()).value() - 1, 1e-6);
  }
}

TEST(SmoothNoise, IsCentredBoundedAndContinuous) {
  const std::pair<const char*, Float (*)(const Vec3&)> kinds[] = {
      {"value", noise::value},
      {"perlin", noise::perlin},
      {"simplex", noise::simplex},
      {"value 2D", [](const Vec3& p) { return noise::value(p.xy()); }},
      {"perlin 2D", [](const Vec3& p) { return noise::perlin(p.xy()); }},
      {"simplex 2D", [](const Vec3& p) { return noise::simplex(p.xy()); }}};
  for (const auto& [name, basis] : kinds) {
    SCOPED_TRACE(name);
    double sum = 0, largest = 0;
    for (const Vec3& p : random_points(1000)) {
      const double here = basis(p).value();
      sum += here;
      largest = std::max(largest, std::abs(here));
    }
    EXPECT_NEAR(sum / 1000, 0, 0.05);
    EXPECT_GT(largest, 0.6);
    EXPECT_LE(largest, 1);

    // The diagonal is where a simplex's ranks tie.
    for (const Vec3& direction : {Vec3(0.8, -0.5, 0.33), Vec3(0.577)}) {
      float before = basis(direction * -3).value();
      for (int i = -599; i < 600; ++i) {
        const float here = basis(direction * (i * 0.005)).value();
        ASSERT_NEAR(here, before, 0.04) << "at step " << i;
        before = here;
      }
    }
    EXPECT_NEAR(basis(Vec3(0.3)).value(), basis(Vec3(0.3001, 0.3, 0.2999)).value(), 0.002);
  }
}

template <int N>
void expect_nearest_points(const Vec<float, N>& p) {
  std::vector<std::pair<float, float>> found;
  for (int i = 0; i < (N == 2 ? 9 : 27); ++i) {
    const Vec<float, N> cell = floor(p) + Vec<float, N>(IVec3(i % 3, i / 3 % 3, i / 9) - 1);
    const Vec4 random = noise::hash(cell);
    found.emplace_back(distance(cell + Vec<float, N>(random), p).value(), random.w().value());
  }
  std::sort(found.begin(), found.end());
  const noise::Worley result = noise::worley(p);
  EXPECT_NEAR(result.nearest.value(), found[0].first, 1e-5);
  EXPECT_NEAR(result.second.value(), found[1].first, 1e-5);
  EXPECT_EQ(result.id.value(), found[0].second);
}

TEST(Worley, AgreesWithSortingThePoints) {
  for (const Vec3& p : random_points(40)) {
    expect_nearest_points(p);
    expect_nearest_points(Vec2(p));
  }
}

TEST(Fractal, WeighsItsOctaves) {
  const Vec3 p(0.3, 1.7, -2.2);
  const float a = noise::perlin(p).value(), b = noise::perlin(p * 3).value();
  EXPECT_NEAR(noise::fbm(noise::perlin, p, 2, 3, 0.25).value(), (a + b / 4) / 1.25, 1e-6);
  EXPECT_NEAR(noise::turbulence(noise::perlin, p, 2, 3, 0.25).value(),
              (std::abs(a) + std::abs(b) / 4) / 1.25, 1e-6);

  std::vector<float> visited;
  const auto basis = [&](const Vec2& point) {
    visited.push_back(point.x().value());
    return Float(-1);
  };
  EXPECT_EQ(noise::fbm(basis, Vec2(1), 3).value(), -1);
  EXPECT_THAT(visited, ElementsAre(1, 2, 4));
  EXPECT_THAT(test::error_of([&] { noise::fbm(basis, Vec2(1), 0); }), HasSubstr("1 octave"));
}

}  // namespace
}  // namespace shale
