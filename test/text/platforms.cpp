// Numbers, paths and lines, where platforms differ. scripts/portability runs these on each.
#include <bit>
#include <cmath>
#include <limits>

#include "shale/generate.hpp"
#include "support/common.hpp"
#include "support/diagnostics.hpp"
#include "support/files.hpp"
#include "support/read_float.hpp"

namespace shale::test {
namespace {

/// The number and what follows it, or why there is none.
std::string float_in(std::string_view text) {
  float value = 0;
  const auto [end, error] = read_float(text.data(), text.data() + text.size(), value);
  if (error != std::errc()) return error == std::errc::result_out_of_range ? "range" : "none";
  Digits digits;
  return concat(print_float(digits, value), '|',
                text.substr(static_cast<std::size_t>(end - text.data())));
}

TEST(Platforms, FloatsAreReadAsByFromChars) {
  const std::pair<const char*, const char*> cases[] = {
      {"1.5f", "1.5|f"},
      {"-.25,", "-0.25|,"},
      {"2.e1", "20.0|"},
      {"-0", "-0.0|"},
      {"1e+", "1.0|e+"},
      {"1E-2x", "0.01|x"},
      {"1e+-2", "1.0|e+-2"},
      {"0x10", "0.0|x10"},
      {"-inf)", "-inf|)"},
      {"INFINITY", "inf|"},
      {"nan", "nan|"},
      {"1e-45", "1e-45|"},
      {"16777217", "16777216.0|"},
      {"16777217.000000000000000001", "16777218.0|"},
      {"0e99999999999999999999", "0.0|"},
      {"1e39", "range"},
      {"1e-50", "range"},
      {"+1", "none"},
      {" 1", "none"},
      {"-.", "none"},
      {"e5", "none"},
      {"", "none"}};
  for (const auto& [text, expected] : cases) EXPECT_EQ(float_in(text), expected) << text;
}

TEST(Platforms, PrintedFloatsReadBackExactly) {
  for (std::uint32_t bits = 1; bits < 0x7F80'0000; bits += 1'000'003) {
    Digits digits;
    const std::string_view text = print_float(digits, std::bit_cast<float>(bits));
    float value = 0;
    read_float(text.data(), text.data() + text.size(), value);
    ASSERT_EQ(std::bit_cast<std::uint32_t>(value), bits) << text;
  }
}

TEST(Platforms, AnEscapeStopsAt7fWhateverTheSignOfChar) {
  const auto named = [](const char* name) {
    return error_of([&] { from_text(concat("shale-ir 1\ninput in0 float ", name, "\nbody\n")); });
  };
  EXPECT_EQ(named(R"("\u007f")"), "no error");
  for (const char* name : {R"("\u0080")", R"("\u00-1")"})
    EXPECT_THAT(named(name), testing::HasSubstr("the escapes are"));
}

TEST(Platforms, PathsAreUtf8AndFilesKeepTheirBytes) {
  const TemporaryFolder folder;
  const std::string name = "\xC3\xA9\xE6\x97\xA5", path = folder / "" + name;
  const Program program = fragment_shader([](Vec2 uv) { return Vec4(uv * 1, 0, 1); });
  compile(program, Target::arb, {.dump_dir = path});
  const Shader shader = compile(program, Target::glsl330, {.dump_dir = path});
  ShaderBundle bundle;
  bundle.add("plain", shader);
  bundle.write_files(path_in(path, name));
  Image(3, 2).save(path_in(path, name + ".png"));

  const std::filesystem::path native = folder.path() / u8"\u00E9\u65E5";
  EXPECT_FALSE(exists(native / "shader.arb"));
  EXPECT_EQ(file_size(native / "shader.glsl"), shader.text().size());
  EXPECT_EQ(file_size(native / u8"\u00E9\u65E5" / "plain.frag"), shader.text().size());
  EXPECT_TRUE(exists(native / u8"\u00E9\u65E5.png"));
  EXPECT_EQ(Image::load(path_in(path, name + ".png")).width(), 3);
}

TEST(Platforms, APathThatIsNotUtf8IsTheSystemsOwn) {
  const TemporaryFolder folder;
  const std::string path = folder / "" + "caf\xE9";
  write_text(path, "found");
  EXPECT_EQ(read_file(path), "found");
}

TEST(Platforms, LibraryLinesAreKnownWithEitherSeparator) {
  EXPECT_TRUE(is_library_file(R"(C:\sdk\include\shale/vector.hpp)"));
  EXPECT_TRUE(is_library_file(R"(C:\VS\VC\Tools\MSVC\14.38.33130\include\tuple)"));
  EXPECT_FALSE(is_library_file(R"(C:\game\src\shale\lights.cpp)"));
  EXPECT_FALSE(is_library_file(__FILE__));
}

}  // namespace
}  // namespace shale::test
