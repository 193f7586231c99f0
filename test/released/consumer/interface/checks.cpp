#include "checks.hpp"

namespace released {

testing::AssertionResult are_near(const Numbers& got, const Numbers& expected) {
  const auto is_near = [](double a, double b) { return abs(a - b) <= 1e-3 * max(1.0, abs(b)); };
  if (ranges::equal(got, expected, is_near)) return testing::AssertionSuccess();
  return testing::AssertionFailure() << "got " << testing::PrintToString(got) << ", expected "
                                     << testing::PrintToString(expected);
}

testing::AssertionResult fails_here(const std::function<void()>& action, CallSite site) {
  try {
    action();
  } catch (const Error& error) {
    const string message = error.what();
    if (message.starts_with(string(site.file) + ':' + to_string(site.line) + ':')) {
      return testing::AssertionSuccess();
    }
    return testing::AssertionFailure() << "the error names another line: " << message;
  }
  return testing::AssertionFailure() << "there was no error";
}

bool mentions(const string& text, const string& part) { return text.find(part) != string::npos; }

void check_on(const Targets& targets,
              const std::function<void(Claims& is, const Float& one)>& body) {
  Claims on_host;
  body(on_host, 1);
  const int count = static_cast<int>(on_host.list.size());
  const auto compare = [&](const Image& row, const char* where) {
    int column = 0;
    for (const Claims::Claim& claim : on_host.list) {
      Numbers expected = claim.expected;
      expected.resize(4);
      EXPECT_TRUE(holds(row.at(column++, 0), expected))
          << claim.site.file << ':' << claim.site.line << " on " << where;
    }
  };
  Image row(count, 1);
  for (int i = 0; i < count; ++i) row.at(i, 0) = on_host.list[static_cast<size_t>(i)].value.value();
  compare(row, "the host");

  // Each pixel of a row shows one claim.
  const Program shader = fragment_shader([&](Vec2 uv) {
    Claims recorded;
    body(recorded, step(0.25, uv.y()));
    Vec4 shown;
    int column = 0;
    for (const Claims::Claim& claim : recorded.list) {
      shown = select(uv.x() * count > column++, claim.value, shown);
    }
    return shown;
  });
  compare(cpu::render(shader, count, 1), "the interpreter");
  const gl::Context context = gl::Context::headless();
  for (const Target target : targets) {
    compare(gl::render(shader, count, 1, target), target_name(target));
  }
}

Image counting_image(int width, int height, float first) {
  Image image(width, height);
  for (int i = 0; i < width * height; ++i) image.data()[i] = {first++, 0, 0, 1};
  return image;
}

}  // namespace released
