// Errors, warnings and printed lines.
#include <utility>

#include "checks.hpp"

namespace released {

static_assert(is_base_of_v<runtime_error, Error>);

Image helper_with_a_site(CallSite site = {}) { return {Image::max_size + 1, 1, site}; }

TEST(Messages, AnErrorNamesTheUsersLine) {
  const Program counted = fragment_shader([](Vec2 uv) { return Vec4(Int(uv.x()) & 1); });
  EXPECT_THROW(compile(counted, Target::arb), Error);
  EXPECT_THROW(target_named("no such target"), Error);
  EXPECT_TRUE(fails_here([] { Vec2()[2] = 1; }));
  EXPECT_TRUE(fails_here([] { discard(); }));
  EXPECT_TRUE(fails_here([] { helper_with_a_site(); }));
  const CallSite chosen(CallSite::Here{}, "elsewhere.cpp", 12);
  EXPECT_TRUE(fails_here([&] { helper_with_a_site(chosen); }, chosen));
  EXPECT_EQ(record([] { return 1.5; })().value(), 1.5F);
}

TEST(Messages, WarningsGoToTheHandler) {
  int count = 0;
  const MessageHandler counter = [&](const string& /*message*/) { ++count; };
  const MessageHandler previous = set_warning_handler(counter);
  const Program printing = fragment_shader([] {
    debug_print("this target cannot print");
    return Vec4(1);
  });
  compile(printing, Target::glsl330);
  const MessageHandler returned = set_warning_handler(previous);
  EXPECT_GT(std::exchange(count, 0), 0);
  returned("called directly");
  EXPECT_EQ(count, 1);
  EXPECT_TRUE(counter && !MessageHandler(nullptr));
}

TEST(Messages, ShadersPrintAndAssert) {
  const gl::Context context = gl::Context::headless();
  vector<string> lines;
  const MessageHandler previous =
      set_print_handler([&](const string& line) { lines.push_back(line); });
  const Program shader = fragment_shader([](Vec2 uv) {
    SH_IF (uv.x() < 0.5) debug_print("x is {} of {}", uv.x(), 7);
    SH_ASSERT(uv.x() < 0.5);
    return Vec4(1);
  });
  const auto count_of = [&](const char* part) {
    return ranges::count_if(lines, [&](const string& line) { return mentions(line, part); });
  };
  cpu::render(shader, 2, 1);
  for (const Target target : kernel_targets) gl::render(shader, 2, 1, target);
  gl::render(shader, 2, 1, Target::glsl430, {.debug = false});
  set_print_handler(previous);
  EXPECT_EQ(lines.size(), 6U);
  EXPECT_EQ(count_of("messages.cpp:"), 6);
  EXPECT_EQ(count_of("x is 0.25 of 7"), 3);
  EXPECT_EQ(count_of("uv.x() < 0.5"), 3);
}

}  // namespace released
