#include "checks.hpp"

#include <sstream>

namespace shale::test {
namespace {

int marked_line(CallSite start) {
  const std::string name = std::filesystem::path(start.file).filename().string();
  std::istringstream source(read_text(SHALE_SOURCE_DIR "/test/language/" + name));
  int number = 1;
  for (std::string line; std::getline(source, line); ++number) {
    if (number >= start.line && line.ends_with("// here")) break;
  }
  return number;
}

}  // namespace

void expect_result(const Numbers& expected, Vec4 (*body)(Float u, Int k), CallSite site) {
  const testing::ScopedTrace trace(site.file, site.line, "");
  const std::array<float, 4> host = body(2, 1).value();
  EXPECT_EQ(Numbers(host.begin(), host.end()), expected) << "on the host";
  const Program program = record(body);
  EXPECT_EQ(cpu::evaluate(program, {2, 1}), expected) << "on the interpreter";
  EXPECT_EQ(cpu::evaluate(optimize(program), {2, 1}), expected) << "once optimized";
  EXPECT_EQ(cpu::evaluate(optimize(program << 2 << 1), {}), expected) << "once folded";
}

void expect_error(const char* cause, CallSite start, const std::function<void()>& action) {
  const testing::ScopedTrace trace(start.file, start.line, "");
  const std::string message = error_of(action);
  EXPECT_THAT(message, testing::HasSubstr(cause));
  EXPECT_THAT(message,
              testing::StartsWith(start.file + (':' + std::to_string(marked_line(start))) + ": "));
  expect_result({5, 5, 5, 5}, [](Float u, Int k) {
    SH_FOR (Int i = 0, i < 3 * k, ++i) {
      u += 1;
    }
    return Vec4(u);
  });
}

}  // namespace shale::test
