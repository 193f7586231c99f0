// Scalars, vectors, matrices, arrays and structs, and their operators.
#include <shale/glm.hpp>

#include "checks.hpp"

namespace released {
struct Bulb {
  Vec2 position;
  Float power = 1;
};
}  // namespace released
SH_STRUCT(released::Bulb, position, power);

namespace released {

static_assert(is_same_v<Float, Vec<float, 1>> && is_same_v<Vec2, Vec<float, 2>> &&
              is_same_v<Vec3, Vec<float, 3>> && is_same_v<Vec4, Vec<float, 4>>);
static_assert(is_same_v<Int, Vec<int32_t, 1>> && is_same_v<IVec2, Vec<int32_t, 2>> &&
              is_same_v<IVec3, Vec<int32_t, 3>> && is_same_v<IVec4, Vec<int32_t, 4>>);
static_assert(is_same_v<UInt, Vec<uint32_t, 1>> && is_same_v<UVec2, Vec<uint32_t, 2>> &&
              is_same_v<UVec3, Vec<uint32_t, 3>> && is_same_v<UVec4, Vec<uint32_t, 4>>);
static_assert(is_same_v<Bool, Vec<bool, 1>> && is_same_v<BVec2, Vec<bool, 2>> &&
              is_same_v<BVec3, Vec<bool, 3>> && is_same_v<BVec4, Vec<bool, 4>>);
static_assert(is_same_v<Boolean, Bool>);
static_assert(is_same_v<Mat2, Mat<2, 2>> && is_same_v<Mat3, Mat<3, 3>> &&
              is_same_v<Mat4, Mat<4, 4>>);
static_assert(is_same_v<Mat2x2, Mat2> && is_same_v<Mat3x3, Mat3> && is_same_v<Mat4x4, Mat4>);
static_assert(is_same_v<Mat2x3, Mat<2, 3>> && is_same_v<Mat2x4, Mat<2, 4>> &&
              is_same_v<Mat3x2, Mat<3, 2>> && is_same_v<Mat3x4, Mat<3, 4>> &&
              is_same_v<Mat4x2, Mat<4, 2>> && is_same_v<Mat4x3, Mat<4, 3>>);

TEST(Values, AreConstructedAndConverted) {
  check_on(drawing_targets, [](Claims& is, const Float& one) {
    const Vec3 v(one, 2, 3);
    is(Vec3(), {0, 0, 0});
    is(Vec2(one), {1, 1});
    is(Vec4(v.zy(), 0.5, one), {3, 2, 0.5, 1});
    is(Vec2(v), {1, 2});
    is(IVec3(v * -0.9), {0, -1, -2});
    is(UVec2(v.yz()), {2, 3});
    is(BVec3(v - 2), {1, 0, 1});
    is(Vec4(Mat2(one, 2, 3, 4)), {1, 2, 3, 4});
    is(Mat2(Vec4(v, 4)), {1, 2, 3, 4});
    is(Mat2x3(v, 4, Vec2(5, 6)), {1, 2, 3, 4, 5, 6});
    is(Mat3(Mat2(2 * one)), {2, 0, 0, 0, 2, 0, 0, 0, 1});
    is(Mat2(Mat4(3 * one)), {3, 0, 0, 3});
  });
}

TEST(Values, HaveArithmeticComparisonAndLogic) {
  check_on(drawing_targets, [](Claims& is, const Float& one) {
    const Vec2 a = one * Vec2(6, -3), b(2, 4);
    is(Vec4(a + b, a - b), {8, 1, 4, -7});
    is(Vec4(a * b, a / b), {12, -12, 3, -0.75});
    is(Vec4(-a, +a), {-6, 3, 6, -3});
    is(Vec4(1 - a, 12 / a), {-5, 4, 2, -4});
    const Int seven(7 * one);
    is(IVec4(-seven / 2, -seven % 3, seven / -2, seven % -3), {-3, -1, -3, 1});

    Vec2 c = a;
    c += b;
    c *= 3;
    c -= one;
    c /= b;
    is(Vec4(c, a), {11.5, 0.5, 6, -3});
    Int k = seven;
    k %= 4;
    is(k++, {3});
    is(++k, {5});
    is(k--, {5});
    is(--k, {3});

    const Vec3 v(one, 2, 3);
    is(v < 2, {1, 0, 0});
    is(v <= 2, {1, 1, 0});
    is(v > 2, {0, 0, 1});
    is(v >= 2, {0, 1, 1});
    is(v == 2, {0, 1, 0});
    is(v != 2, {1, 0, 1});
    is(v > 1 && v < 3, {0, 1, 0});
    is(v < 2 || v > 2, {1, 0, 1});
    is(!(v < 2), {0, 1, 1});
  });
}

TEST(Values, HaveBitOperationsAndWrap) {
  check_on(integer_targets, [](Claims& is, const Float& one) {
    const Int twelve(12 * one);
    is(IVec4(twelve & 10, twelve | 10, twelve ^ 10, ~twelve), {8, 14, 6, -13});
    is(IVec3(twelve << 2, -twelve >> 2, 1 << (twelve - 8)), {48, -3, 16});
    is(UInt(-twelve) >> 28, {15});
    is(twelve + 2147483647 == -2147483637, {1});
    UInt bits(twelve);
    bits |= 3;
    bits &= 13;
    bits ^= 6;
    bits <<= 3;
    bits >>= 1;
    is(bits, {44});
    is(floatBitsToInt(one) == 0x3F800000, {1});
    is(floatBitsToUint(-one) == 0xBF800000U, {1});
    is(intBitsToFloat((twelve + 116) << 23), {2});
    is(uintBitsToFloat(UInt(twelve + 114) << 23), {0.5});
  });
}

TEST(Values, AreWrittenThroughSwizzlesAndIndices) {
  check_on(drawing_targets, [](Claims& is, const Float& one) {
    Vec4 v(one, 2, 3, 4);
    auto snapshot = v.xy();
    v.xy() = v.yx();
    v.bgr().st() += Vec2(5, 6);
    ++v.w();
    is(v, {2, 7, 8, 5});
    snapshot.x() = 9;
    is(Vec3(snapshot, v.x()), {9, 2, 2});

    const Int i(one);
    v[0] = v[i];
    v[i + 1] *= 2;
    v[i + 3] = 99;
    is(v, {7, 7, 16, 5});
    is(v[-i], {0});
    Mat2 m;
    m[i] = Vec2(3, 4);
    m[0][i] = 2;
    is(m, {0, 2, 3, 4});
  });
}

void check_swizzle(const string& name, const string& letters, const Numbers& got) {
  Numbers expected;
  for (const char letter : name) expected.push_back(static_cast<double>(letters.find(letter)));
  EXPECT_EQ(got, expected) << name;
}
void check_swizzle(const char* name, const char* letters, const Float& got) {
  check_swizzle(name, letters, Numbers{got.value()});
}
template <int N>
void check_swizzle(const char* name, const char* letters, const Vec<float, N>& got) {
  const auto lanes = got.value();
  check_swizzle(name, letters, Numbers(lanes.begin(), lanes.end()));
}

// clang-format off
#define READ4(n, a, b, c, d) check_swizzle(#n, #a #b #c #d, v.n());
#define READ3(n, a, b, c, d) READ4(n, a, b, c, d) \
  READ4(n##a, a, b, c, d) READ4(n##b, a, b, c, d) READ4(n##c, a, b, c, d) READ4(n##d, a, b, c, d)
#define READ2(n, a, b, c, d) READ4(n, a, b, c, d) \
  READ3(n##a, a, b, c, d) READ3(n##b, a, b, c, d) READ3(n##c, a, b, c, d) READ3(n##d, a, b, c, d)
#define READ1(n, a, b, c, d) READ4(n, a, b, c, d) \
  READ2(n##a, a, b, c, d) READ2(n##b, a, b, c, d) READ2(n##c, a, b, c, d) READ2(n##d, a, b, c, d)
#define READ_ALL(a, b, c, d) \
  READ1(a, a, b, c, d) READ1(b, a, b, c, d) READ1(c, a, b, c, d) READ1(d, a, b, c, d)
TEST(Values, HaveEverySwizzle) {
  const Vec4 v(0, 1, 2, 3);
  READ_ALL(x, y, z, w)
  READ_ALL(r, g, b, a)
  READ_ALL(s, t, p, q)
}
// clang-format on

TEST(Values, MatricesAreColumnMajor) {
  check_on(drawing_targets, [](Claims& is, const Float& one) {
    const Mat2 m(one, 2, 3, 4), n(5, 6, 7, 8);
    is(m * n, {23, 34, 31, 46});
    is(Vec4(m * Vec2(1, 10), Vec2(1, 10) * m), {31, 42, 21, 43});
    is(m + n - 1, {5, 7, 9, 11});
    is(2 * -m / n, {-0.4, -0.66667, -0.85714, -1});
    is(matrixCompMult(m, +n), {5, 12, 21, 32});
    is(transpose(Mat2x3(one, 2, 3, 4, 5, 6)), {1, 4, 2, 5, 3, 6});
    is(outerProduct(Vec3(one, 2, 3), Vec2(1, 10)), {1, 2, 3, 10, 20, 30});
    is(determinant(m), {-2});
    is(inverse(m), {-2, 1, 1.5, -0.5});
    is(BVec2(m == n, m != n), {0, 1});
    Mat2 changed = m;
    changed *= n;
    changed -= m;
    changed /= 2;
    changed += 2;
    --changed;
    is(changed++, {12, 17, 15, 22});
    Vec2 row(1, 10);
    row *= m;
    is(row, {21, 43});
  });
}

TEST(Values, ArraysAndStructsAreValues) {
  static_assert(Array<Float, 3>::size() == 3);
  const Array<Float, 3> table{10, 20, 30};
  check_on(drawing_targets, [&](Claims& is, const Float& one) {
    const Int i(one);
    is(Vec3(table[i], table[i + 2], table[i - 2]), {20, 0, 0});
    Array<Bulb, 3> bulbs;
    for (Bulb& bulb : bulbs) bulb.power = 2;
    bulbs[i] = Bulb{Vec2(3, 4), 5};
    const Array<Bulb, 3> saved = bulbs;
    swap(bulbs[0], bulbs[i]);
    bulbs[i + 2].power = 99;
    is(Vec4(bulbs[0].position, bulbs[0].power, bulbs[1].power), {3, 4, 5, 2});
    is(BVec3(saved == bulbs, saved != bulbs, saved[1] == bulbs[0]), {0, 1, 1});
    is(select(one > 0, saved[1], Bulb{}).power, {5});
    is(prev(saved.end())->power + saved.begin()->power, {4});
    Array<Array<Int, 2>, 2> grid;
    grid[i][i - 1] = 7;
    is(IVec2(grid[1][0], grid[0][1]), {7, 0});
  });
}

TEST(Values, ConvertToAndFromGlm) {
  const glm::mat2 m(1, 2, 3, 4);
  const Vec2 implicit = glm::vec2(1, 10);
  EXPECT_EQ(to_glm(from_glm(m) * implicit), glm::vec2(31, 42));
  EXPECT_EQ(to_glm(transpose(from_glm(m))), glm::transpose(m));
  EXPECT_EQ(to_glm(from_glm(glm::ivec3(1, 2, 3)) + 1), glm::ivec3(2, 3, 4));
}

}  // namespace released
