// In every body, u is 2 and k is 1.
#include <algorithm>
#include <memory>
#include <numeric>

#include "checks.hpp"

using namespace shale;
using namespace shale::test;

namespace {

struct Light {
  Vec3 position;
  Float power = 7;
};
struct Rig {
  Array<Light, 2> lights;
  Mat2 turn;
  Int count;
};

}  // namespace

SH_STRUCT(Light, position, power);
SH_STRUCT(Rig, lights, turn, count);

namespace {

TEST(Values, AreMadeAsInGlsl) {
  expect_result({0, 0, 0, 0}, [](Float, Int) {
    const Vec2 v;
    const Mat3 m;
    return Vec4(v, m[1][1], Int());
  });
  expect_result({2, 2, 0, 1}, [](Float u, Int) { return Vec4(Vec3(u).xy(), 0, 1); });
  expect_result({1, 2, 1, 3}, [](Float u, Int k) { return Vec4(true, Vec2(u, k), 3U); });
  expect_result({1, 2, 1, 5}, [](Float u, Int) {
    const Vec4 v(1, u, 3, 4);
    return Vec4(Vec2(v), Float(v), 5);
  });
  expect_result({2, 0, 0, 2}, [](Float u, Int) { return Vec4(Mat2(u)); });
  expect_result({1, 2, 3, 4}, [](Float u, Int k) { return Vec4(Mat2(k, u, 3, 4)); });
  expect_result({1, 2, 3, 4}, [](Float u, Int) { return Vec4(Mat2(Vec2(1, u), Vec2(3, 4))); });
  expect_result({1, 2, 3, 4}, [](Float u, Int) { return Vec4(Mat2(Vec3(1, u, 3), 4)); });
  expect_result({1, 2, 3, 4}, [](Float u, Int) { return Vec4(Mat2(Vec4(1, u, 3, 4))); });
  expect_result({2, 0, 1, 1}, [](Float u, Int) {
    const Mat4 padded{Mat2(u)};
    return Vec4(padded[1][1], padded[2][1], padded[3][3], Mat3(padded)[2][2]);
  });
  expect_result({4, 5, 6, 2}, [](Float u, Int) {
    const Mat2x3 m(1, u, 3, 4, 5, 6);
    return Vec4(m[1], m[0][1]);
  });
}

TEST(Values, ConvertExplicitly) {
  expect_result({2, -2, 1, 4294967296.0}, [](Float u, Int k) {
    return Vec4(Int(u + 0.9), Int(-u - 0.9), Float(k), UInt(-k));
  });
  expect_result({1, 0, 1, 0},
                [](Float u, Int k) { return Vec4(Vec3(BVec3(Vec3(u, 0, -0.5))), Bool(k - 1)); });
  static_assert(!std::is_convertible_v<Int, Float> && !std::is_convertible_v<Float, Vec2> &&
                !std::is_convertible_v<double, Int> && !std::is_convertible_v<Float, float>);
}

TEST(Values, MixWithHostNumbers) {
  enum { three = 3 };
  expect_result({4, 1, 4, 2}, [](Float u, Int k) {
    return Vec4(u * 2, (0.5 * Vec2(u)).y(), k + three, UInt(16 * k) >> 3);
  });
  expect_result({8, -1, 6, 1}, [](Float u, Int k) {
    return Vec4(4 << k, 1 - u, u * std::size_t{3}, true && k > 0);
  });
}

TEST(Values, ComponentsAreAssignable) {
  expect_result({2, 1, 3, 4}, [](Float u, Int) {
    Vec4 v(1, u, 3, 4);
    v.xy() = v.yx();
    return v;
  });
  expect_result({1, 22, 13, 4}, [](Float u, Int) {
    Vec4 v(1, u, 3, 4);
    v.zyx().xy() += Vec2(10, 20);
    return v;
  });
  expect_result({9, 3, 2, 5}, [](Float u, Int k) {
    Vec4 v(1, u, 3, 4);
    v[0] = 9;
    ++v[k];
    v.b()--;
    v.wz()[k - 1] += 1;
    return Vec4(v.stpq());
  });
  expect_result({7, 7, 2, 7}, [](Float u, Int) {
    Vec4 v(u);
    v.x() = v.y() = v.a() = 7;
    return v;
  });
  expect_result({5, 6, 9, 8}, [](Float u, Int k) {
    Mat2 m(u);
    m[0] = Vec2(5, 6);
    m[k][k] = 8;
    m[k].x() += 9;
    return Vec4(m);
  });
  expect_result({2, 6, 3, 4}, [](Float u, Int) {
    Vec4 v(1, u, 3, 4);
    v.xy() *= Mat2(u, 0, 0, 3);
    return v;
  });
}

TEST(Values, EverySwizzleNameReadsItsLanes) {
  const Vec4 v(1, 2, 3, 4);
  using Four = std::array<float, 4>;
  EXPECT_EQ(v.wzyx().value(), (Four{4, 3, 2, 1}));
  EXPECT_EQ(v.abgr().value(), (Four{4, 3, 2, 1}));
  EXPECT_EQ(v.qqsp().value(), (Four{4, 4, 1, 3}));
  EXPECT_EQ(v.yz().xxyy().value(), (Four{2, 2, 3, 3}));
  EXPECT_EQ(IVec3(5, 6, 7).bgr().value(), (std::array{7, 6, 5}));
}

TEST(Values, ASwizzleIsASnapshot) {
  expect_result({1, 9, 7, 2}, [](Float u, Int) {
    Vec2 v(1, u);
    auto t = v.xy();
    v.x() = 7;
    t.y() = 9;
    return Vec4(t, v);
  });
  expect_result({6, 6, 1, 2}, [](Float u, Int k) {
    Vec2 v(1, u);
    auto t = v.yx();
    auto c = v[k];
    t = Vec2(5);
    t += 1;
    c *= 3;
    return Vec4(t.x(), c, v);
  });
}

TEST(Values, CopiesAndMovesAreIndependent) {
  expect_result({3, 2, 2, 4}, [](Float u, Int) {
    const Float copy = u;
    Float source = u;
    const Float moved = static_cast<Float&&>(source);
    const Float sum = u + u;
    source = 3;
    u = 9;
    return Vec4(source, copy, moved, sum);
  });
  expect_result({3, 4, 1, 2}, [](Float u, Int) {
    Mat2 m(1, u, 3, 4);
    m = Mat2(m[1], m[0]);
    return Vec4(m);
  });
  expect_result({2, 3, 4, 4}, [](Float u, Int) {
    const Float first = u++;
    const Float second = u;
    const Float third = ++u;
    return Vec4(first, second, third, u);
  });
}

struct Figure {
  virtual ~Figure() = default;
  [[nodiscard]] virtual Float area() const = 0;
};
struct Square : Figure {
  explicit Square(const Float& length) : side(length) {}
  [[nodiscard]] Float area() const override { return side * side; }
  Float side;
};

TEST(Values, WorkInTheStandardLibraryAndInClasses) {
  expect_result({5, 2, 110, 4}, [](Float u, Int) {
    Float other = 5;
    std::vector<Float> list;
    for (int i = 0; i <= 10; ++i) list.push_back(u * i);  // NOLINT: it must reallocate
    list.erase(list.begin());
    const std::unique_ptr<Figure> figure = std::make_unique<Square>(u);
    std::swap(u, other);
    return Vec4(u, other, std::accumulate(list.begin(), list.end(), Float(0)), figure->area());
  });
}

TEST(Values, CompareEachComponent) {
  expect_result({0, 1, 1, 0}, [](Float u, Int) {
    const Vec2 v(1, u);
    return Vec4(v == 2, !(v >= 2));
  });
  expect_result({0, 1, 1, 0}, [](Float u, Int k) {
    const BVec2 b = Vec2(1, u) > 1;
    return Vec4(b && k > 0, any(b || false), all(b));
  });
  expect_result({1, 0, 1, 1}, [](Float u, Int k) {
    const Array<Float, 2> a{1, u};
    const Light light{Vec3(u), Float(k)};
    return Vec4(a == Array<Float, 2>{1, 2}, a != Array<Float, 2>{1, u},
                light != Light{Vec3(2, 2, 3), 1}, Mat2(u) == Mat2(2));
  });
}

TEST(Values, SelectChoosesAnyType) {
  expect_result({5, 2, 7, 3}, [](Float u, Int k) {
    const Light chosen = select(k > 1, Light{Vec3(1), 1}, Light{Vec3(u)});
    return Vec4(select(BVec2(true, false), 5, Vec2(u)), chosen.power,
                select(k == 1, Mat2(3), Mat2(4))[1][1]);
  });
}

TEST(Arrays, ElementsAreReferences) {
  expect_result({2, 9, 0, 1}, [](Float u, Int k) {
    Array<Float, 4> a{u, 5, 0, 1};
    auto& e = a[k];
    auto copy = a[k];
    k = 3;
    e = 9;
    copy = 11;
    return Vec4(a[0], a[1], a[2], a[k]);
  });
  expect_result({5, 2, 2, 5}, [](Float u, Int k) {
    Array<Float, 2> a{u, 5};
    const Array<Float, 2> before = a;
    std::swap(a[k], a[k - 1]);
    return Vec4(a[0], a[1], before[0], before[k]);
  });
  expect_result({7, 3, 4, 0}, [](Float u, Int k) {
    Array<Light, 2> a;
    a[k].power = 3;
    a[k].position.zy() = Vec2(4, u);
    return Vec4(a[0].power, a[1].power, a[1].position.z(), a[0].position.z());
  });
  expect_result({8, 3, 7, 2}, [](Float u, Int k) {
    Array<Rig, 2> rigs;
    rigs[k].lights[k].power = 8;
    rigs[k].turn[k][0] = 3;
    rigs[0] = rigs[k];
    Array<Array<Float, 2>, 2> grid{{1, 1}, {u, 1}};
    return Vec4(rigs[0].lights[1].power, rigs[0].turn[1].x(), rigs[0].lights[0].power,
                grid[k][k - 1]);
  });
}

TEST(Arrays, WorkWithAlgorithms) {
  expect_result({8, 6, 4, 18}, [](Float u, Int) {
    Array<Float, 3> a;
    std::iota(a.begin(), a.end(), u);
    std::reverse(a.begin(), a.end());
    for (Float& e : a) e *= 2;
    return Vec4(a[0], a[1], a[2], std::accumulate(a.begin(), a.end(), Float(0)));
  });
}

TEST(Arrays, AHostArrayIsATable) {
  static const Array<Light, 2> table{Light{Vec3(1), 2}, Light{Vec3(3), 4}};
  static const Mat2 turn(1, 2, 5, 6);
  expect_result({4, 3, 0, 5}, [](Float, Int k) {
    return Vec4(table[k].power, table[k].position.y(), table[k + 1].power, turn[k].x());
  });
}

TEST(Meaning, AShaderIndexOutsideReadsZeroAndDropsWrites) {
  expect_result({0, 0, 0, 0}, [](Float u, Int k) {
    const Array<Light, 2> lights;
    return Vec4(Vec2(u)[k + 1], Mat2(u)[-k].x(), lights[UInt(k) + 1].power, Vec2(u)[Int(2)]);
  });
  expect_result({4, 4, 4, 0}, [](Float u, Int k) {
    Vec2 v(u);
    Mat2 m(u);
    Array<Float, 2> a{u, u};
    v[k + 1] = 9;
    m[-k] = Vec2(9);
    a[Int(2)] = 9;
    a[-k] = 9;
    return Vec4(v.x() + v.y(), dot(m[0] + m[1], Vec2(1)), a[0] + a[1], a[-k]);
  });
}

TEST(Meaning, IntegersWrapAndDivideAsInCpp) {
  expect_result({-3, -1, 2, 1}, [](Float u, Int k) {
    return Vec4(-7 * k / 2, -7 * k % 3, mod(-3.5 * u, 3), k + 2147483647 == -2147483647 - 1);
  });
}

TEST(Meaning, UnspecifiedResultsDoNotCrash) {
  expect_result({0, 0, 0, 0}, [](Float u, Int k) {
    const Int lowest = -2147483647 - k;
    const IVec4 a(k / (k - 1), k % (k - 1), lowest / -k, lowest % -k);
    const IVec4 b(k << 32 * k, k >> -k, Int(u * 1e30), Int(1e30) + Int(UInt(-5.0)));
    return Vec4(a + b + abs(lowest) - lowest - a - b);
  });
}

TEST(Meaning, ADerivativeWithNoNeighboursIsZero) {
  expect_result({0, 0, 0, 2}, [](Float u, Int) { return Vec4(dFdx(u), dFdy(u), fwidth(u), u); });
}

TEST(Values, HostValuesGiveTheirNumbers) {
  static_assert(std::is_same_v<decltype(Int().value()), std::int32_t> &&
                std::is_same_v<decltype(UInt().value()), std::uint32_t> &&
                std::is_same_v<decltype(Float().value()), float> &&
                std::is_same_v<decltype(Bool().value()), bool>);
  EXPECT_EQ(Mat3x2(1, 2, 3, 4, 5, 6).value(), (std::array<float, 6>{1, 2, 3, 4, 5, 6}));
  Float host = 3;
  const Program program = record([&](Float x) { return x * host; });
  host = 4;
  EXPECT_EQ(cpu::evaluate(program, {2}), Numbers{6});
}

TEST(Uniforms, AreSetWithNoNewRecording) {
  Uniform<Vec3> v{"v", Vec3(1, 2, 3)};
  Uniform<Array<Float, 3>> weights{"weights", {4, 5, 6}};
  Uniform<Rig> rig{"rig"};
  const Program program = record([&](Int k) {
    return Vec4(dot(v, v) + v.x(), weights[k], rig.lights[k].power, rig.turn[k][0]);
  });
  EXPECT_EQ(cpu::evaluate(program, {1}), (Numbers{15, 5, 7, 0}));
  v = Vec3(1);
  v.x() = 2;
  weights[1] += 1;
  rig.lights[1] = Light{Vec3(0), 8};
  rig.turn = Mat2(1, 2, 3, 4);
  EXPECT_EQ(cpu::evaluate(program, {1}), (Numbers{8, 6, 8, 3}));
  EXPECT_EQ(cpu::evaluate(program, {3}), (Numbers{8, 0, 0, 0}));
}

TEST(Uniforms, MayBeDeclaredInsideARecording) {
  expect_result({4, 0, 7, 5}, [](Float, Int k) {
    const Uniform<Array<Float, 3>> weights{"weights", {2, 2 * Float(2)}};
    const Uniform<Array<Light, 2>> lights{"lights", {Light{Vec3(5), 1}}};
    return Vec4(weights[k], weights[2], lights[k].power, lights[0].position.y());
  });
}

TEST(Uniforms, ACopyIsTheSameAndAnExpressionIsNot) {
  Uniform<Float> u{"u", 1};
  Uniform<Float> same = u;
  Uniform<Float> other{"other", 5};
  const Float plain = u;
  const Float twice = u * 2;
  same = 3;
  EXPECT_EQ(u.value(), 3);
  EXPECT_EQ(plain.value() + twice.value(), 3);
  swap(u, other);
  EXPECT_EQ(same.value(), 5);
  u = other;
  other = 9;
  EXPECT_EQ(same.value(), 3);
}

TEST(Uniforms, AProgramKeepsAndListsThem) {
  const Program program = [] {
    const Uniform<Float> gain = Uniform<Float>{"gain", 2}.range(1, 8);
    const Uniform<Array<Light, 2>> lights{"lights"};
    Image image(1, 1);
    image.at(0, 0) = {3, 0, 0, 0};
    const Texture2D map{"map", image};
    return record([&] { return lights[1].power * gain * texture(map, Vec2(0.5)).x(); });
  }();
  const std::vector<UniformInfo> list = program.uniforms();
  ASSERT_EQ(list.size(), 2U);
  EXPECT_EQ(list[0].name(), "gain");
  EXPECT_EQ(std::pair(list[0].low(), list[0].high()), std::pair(1.0, 8.0));
  EXPECT_EQ(list[1].name(), "lights.power");
  EXPECT_EQ(list[1].array_size(), 2U);
  EXPECT_FALSE(list[1].has_range());
  EXPECT_EQ(program.textures().at(0).name(), "map");
  EXPECT_EQ(cpu::evaluate(program, {}), Numbers{42});
  list[0].set({1});
  EXPECT_EQ(cpu::evaluate(program, {}), Numbers{21});
}

TEST(Structs, NameTheirPorts) {
  const auto dim =
      record([](const Light& light) { return Light{-light.position, light.power / 2}; });
  EXPECT_EQ(dim.inputs().at(1).name, "power");
  EXPECT_EQ(dim.outputs().at(0).name, "position");
  EXPECT_EQ(cpu::evaluate(dim, {1, 2, 3, 4}), (Numbers{-1, -2, -3, 2}));
  EXPECT_EQ(dim(Light{}).power.value(), 3.5);
}

Image row_of(std::initializer_list<float> reds) {
  Image image(static_cast<int>(reds.size()), 1);
  int x = 0;
  for (const float red : reds) image.at(x++, 0) = {red, 0, 0, 1};
  return image;
}

const Texture1D nearest{"nearest", row_of({1, 2, 3, 10}), {Filter::nearest, Wrap::mirror, true}};
const Texture2D linear{"linear", row_of({1, 2, 3, 10})};
const Texture2D clamped{"clamped", row_of({1, 2, 3, 10}), {Filter::linear, Wrap::clamp, true}};
const Texture3D volume{"volume", {row_of({1, 2}), row_of({5, 6})}};
const TextureCube cube{
    "cube",
    {row_of({1}), row_of({2}), row_of({3}), row_of({4}), row_of({5}), row_of({6})},
    {Filter::nearest}};
const ShadowTexture2D shadow{"shadow", row_of({0.25, 0.75})};

TEST(Textures, FilterAndWrap) {
  expect_result({10, 1.5, 5.5, 1}, [](Float u, Int) {
    return Vec4(texture(nearest, 0.55 * u).x(), texture(linear, Vec2(u / 8, 0.5)).x(),
                texture(linear, Vec2(u, 0.5)).x(), texture(clamped, Vec2(-u, 0.5)).x());
  });
  expect_result({3.5, 4, 0.5, 1}, [](Float u, Int) {
    return Vec4(texture(volume, Vec3(u / 4)).x(), texture(cube, Vec3(1, -u, 1)).x(),
                texture(shadow, Vec3(u / 4)), texture(shadow, Vec3(0.75, 0.5, u / 4)));
  });
}

TEST(Textures, HaveLevelsOffsetsAndProjections) {
  expect_result({4, 6.5, 6.5, 8.25}, [](Float u, Int k) {
    return Vec4(textureLod(nearest, 0.1, u).x(), texelFetch(nearest, k, k).x(),
                textureGrad(nearest, 0.9, u / 4, 0).x(), textureLod(clamped, Vec2(1), u / 4).x());
  });
  expect_result({3, 2, 2, 10}, [](Float u, Int k) {
    return Vec4(textureOffset(linear, Vec2(u / 16), IVec2(2, 0)).x(),
                textureProj(linear, Vec3(0.75, 1, u)).x(), textureSize(clamped, k).x(),
                texelFetchOffset(linear, IVec2(k, 0), 0, IVec2(2, 0)).x());
  });
}

TEST(Textures, AreUpdatedWithNoNewRecording) {
  const Texture2D map{"map", row_of({1})};
  const Program program = record([&](Float x) { return texture(map, Vec2(x)).x(); });
  map.update(row_of({2, 4}));
  EXPECT_EQ(cpu::evaluate(program, {0.5}), Numbers{3});
  map.set_sampler({Filter::nearest});
  EXPECT_EQ(cpu::evaluate(program, {0.5}), Numbers{4});
}

TEST(Images, RenderFromTheBottomRowAndSurviveAFile) {
  const Image image = cpu::render(fragment_shader([](Vec2 uv) {
                                    SH_IF (uv.x() > 0.5 && uv.y() > 0.5) {
                                      discard();
                                    }
                                    return Vec4(uv, dFdx(uv.x()), frag_coord().y());
                                  }),
                                  4, 2);
  EXPECT_EQ(image.at(0, 1), (Image::Pixel{0.125, 0.75, 0.25, 1.5}));
  EXPECT_EQ(image.at(3, 1), Image::Pixel{});
  const TemporaryFolder folder;
  image.save(folder / "image.png");
  const Image loaded = Image::load(folder / "image.png");
  EXPECT_EQ(std::pair(loaded.width(), loaded.height()), std::pair(4, 2));
  EXPECT_NEAR(loaded.at(0, 1)[1], 0.75, 1.0 / 255);
  EXPECT_EQ(loaded.at(0, 1)[3], 1);
}

}  // namespace
