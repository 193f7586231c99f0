// The edges of the language: jumps on the host, the order of arguments, and C++'s own numbers.
#include <thread>

#include "shale/shale.hpp"
#include "support/common.hpp"

namespace shale::test {
namespace {

using testing::AllOf;
using testing::ElementsAre;
using testing::HasSubstr;

TEST(Host, AStaticFirstReachedAfterAJumpIsRight) {
  const auto twice = record([](Float x) { return 2 * x; });
  const auto endless_at_zero = record([](Float x) {
    SH_WHILE (x < 1) x *= 2;
    return x;
  });
  Float sum;
  SH_FOR (Int i = 0, i < 3, ++i) {
    SH_IF (i == 0) SH_CONTINUE;
    static const Array<Float, 3> table{1, 2, 3};
    static const Array<Float, 3> copy = table;
    static const Mat2 outer = outerProduct(Vec2(1, 2), Vec2(10, 20));
    static const Float called = twice(100);
    sum += copy[i] + outer[1][1] + called + endless_at_zero(Float(i));
  }
  EXPECT_EQ(sum.value(), 5 + 80 + 400 + 3);
}

TEST(Host, ArgumentsInBracesAreReadInOrder) {
  const auto body = [](Float s, Int k, Boolean b) {
    const Vec4 v{s, ++s, ++s, ++s};
    const Mat2 m{s, ++s, ++s, ++s};
    const Int shifted = k << ++k;
    return std::tuple{v, Vec4(m), shifted, b && (b = !b)};
  };
  const auto [v, m, shifted, both] = body(1, 1, false);
  EXPECT_THAT(v.value(), ElementsAre(1, 2, 3, 4));
  EXPECT_THAT(m.value(), ElementsAre(4, 5, 6, 7));
  EXPECT_EQ(shifted.value(), 4);
  EXPECT_FALSE(both.value());
  EXPECT_THAT(cpu::evaluate(record(body), {1, 1, 0}), ElementsAre(1, 2, 3, 4, 4, 5, 6, 7, 4, 0));
}

TEST(Host, ANumberThatChangesItsMeaningGetsAWarning) {
  std::vector<std::string> warnings;
  const MessageHandler before =
      set_warning_handler([&](const std::string& text) { warnings.push_back(text); });
  const Int k = 42;
  const UInt u = 7;
  EXPECT_EQ((k * 2654435761).value(), static_cast<std::int32_t>(42U * 2654435761U));
  EXPECT_TRUE(((u + -1 == 6) && u != -1 && (k & 0xFFFFFFFFU) == 42).value());
  EXPECT_THAT(warnings, testing::IsEmpty());
  const int line = __LINE__ + 1;
  std::ignore = clamp(k, 0, 3000000000LL);
  std::ignore = record([](Int n) { return n < 3000000000U; });
  std::ignore = k / (1LL << 32);
  std::ignore = max(u, -1);
  set_warning_handler(before);
  ASSERT_EQ(warnings.size(), 4);
  EXPECT_THAT(warnings[0],
              AllOf(HasSubstr("host.cpp:" + std::to_string(line)), HasSubstr("-1294967296")));
}

TEST(Host, AnOffsetPast32BitsIsOutsideItsBuffer) {
  std::vector<float> numbers{1, 2};
  cpu::run(compute_shader({1, 1, 1}, [](Ptr<Float> p) { p[1] = p[1LL << 32]; }), 1, numbers);
  EXPECT_THAT(numbers, ElementsAre(1, 0));
}

TEST(Host, AnArrayThatAnotherThreadChangesIsReadAnew) {
  std::optional<Array<Float, 2>> table({1, 2});
  const Program program = record([&](Int i) {
    const Float first = (*table)[i];
    std::thread([&] { table.emplace(Array<Float, 2>{10, 20}); }).join();
    const Float second = (*table)[i];
    std::thread([&] { (*table)[1] = 200; }).join();
    return first + second + (*table)[i];
  });
  EXPECT_THAT(cpu::evaluate(program, {1}), ElementsAre(222));
}

// NOLINTBEGIN(bugprone-use-after-move)
template <class T, class Use>
void expect_error_after_move(T object, const Use& use) {
  const T taker = std::move(object);
  EXPECT_THAT(error_of([&] { use(object); }), HasSubstr("moved from")) << typeid(T).name();
  object = taker;
  EXPECT_EQ(error_of([&] { use(object); }), "no error") << typeid(T).name();
}

TEST(MovedFrom, ObjectsAreUsableOrGiveAnError) {
  const Uniform<Float> gain{"gain"};
  const Program white = fragment_shader([&] { return Vec4(gain); });
  const gl::Kernel kernel =
      (use_gl(), gl::Kernel(compute_shader({1, 1, 1}, [](Ptr<Float> p) { *p = 1; })));
  const gl::RenderTarget target(1, 1);
  const std::vector<float> three(3);
  expect_error_after_move(use_gl(), [](auto& it) { it.finish(); });
  expect_error_after_move(gl::Mesh(), [&](auto& it) { it.add(three); });
  expect_error_after_move(target, [](auto& it) { it.clear(); });
  expect_error_after_move(target, [&](auto& it) { gl::Pipeline(white).draw(it); });
  expect_error_after_move(gl::Pipeline(white), [&](auto& it) { it.draw(target); });
  expect_error_after_move(kernel, [&](auto& it) { it.run(1, gl::Buffer<float>(three)); });
  expect_error_after_move(gl::Buffer<float>(three), [&](auto& it) { kernel.run(1, it); });
  expect_error_after_move(gl::Buffer<float>(three).view(0, 2),
                          [](auto& it) { std::ignore = it.read(); });
  expect_error_after_move(Texture2D("t", Image(1, 1)), [](auto& it) { texture(it, Vec2(0)); });
  expect_error_after_move(white.uniforms()[0], [](auto& it) { it.set({1}); });

  Image image(2, 2);
  MessageHandler handler = [](const std::string&) { FAIL(); };
  Layout layout = compile(white, Target::spirv_vulkan).layout();
  const std::tuple takers{std::move(image), std::move(handler), std::move(layout)};
  EXPECT_THAT(error_of([&] { image.at(0, 0); }), HasSubstr("outside an image of 0 x 0"));
  handler("nothing");
  EXPECT_FALSE(handler);
  EXPECT_EQ(layout.pack_uniforms().size(), 16);
}
// NOLINTEND(bugprone-use-after-move)

}  // namespace
}  // namespace shale::test
