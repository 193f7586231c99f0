// Targets, options and bundles.
#include <shale/generate.hpp>

#include "checks.hpp"
#include "files.hpp"
#include "names.hpp"

namespace released {

Program wasteful_shader() {
  return fragment_shader([](Vec2 uv) {
    Float sum;
    SH_FOR (Int i = 0, i < 3, ++i) sum += uv.x() * 1;
    return Vec4(sum, uv.y() + 0, 0, 1);
  });
}

TEST(Compiling, NamesEachTarget) {
  for (const auto& [target, name] : target_names) {
    EXPECT_STREQ(target_name(target), name);
    EXPECT_EQ(target_named(name), target);
    const Shader shader = compile(wasteful_shader(), target);
    EXPECT_EQ(shader.target(), target);
    EXPECT_NE(shader.text(), "");
    const bool is_spirv = string(name).starts_with("spirv");
    EXPECT_EQ(!shader.words().empty() && shader.words()[0] == 0x07230203, is_spirv);
  }
}

TEST(Compiling, NoOptionChangesAResult) {
  vector<Options> choices{{.level = 0}, {.level = 1}, {.fast_math = true}, {.verify = true}};
  const vector<string> passes = pass_names();
  for (const char* pass : released_passes) {
    EXPECT_EQ(ranges::count(passes, pass), 1) << pass;
    choices.push_back({.disabled = {pass}});
  }
  for (const Options& options : choices) {
    EXPECT_TRUE(holds(cpu::evaluate(optimize(wasteful_shader(), options), {2, 5}), {6, 5, 0, 1}));
  }
  EXPECT_THROW(optimize(wasteful_shader(), {.disabled = {"no-such-pass"}}), Error);
}

TEST(Compiling, ShowsItsWork) {
  const filesystem::path folder = fresh_folder();
  int lines = 0;
  const Shader shader =
      compile(wasteful_shader(), Target::glsl330,
              {.dump_dir = folder, .trace = [&](const string& /*line*/) { ++lines; }});
  EXPECT_GT(lines, 0);
  EXPECT_EQ(contents_of(folder / "shader.glsl"), shader.text());
  EXPECT_TRUE(mentions(to_dot(wasteful_shader()), "digraph"));

  const auto names_this_file = [](bool line_info) {
    const vector<uint32_t> words =
        compile(wasteful_shader(), Target::spirv_vulkan, {.line_info = line_info}).words();
    return mentions({reinterpret_cast<const char*>(words.data()), 4 * words.size()},
                    "compiling.cpp");
  };
  EXPECT_TRUE(names_this_file(true));
  EXPECT_FALSE(names_this_file(false));
}

TEST(Compiling, BundlesShadersWithoutCMake) {
  const filesystem::path folder = fresh_folder();
  const Shader shader = compile(wasteful_shader(), Target::glsl330);
  ShaderBundle bundle;
  bundle.add("ramp", shader);
  bundle.write_files(folder);
  EXPECT_EQ(contents_of(folder / "ramp.frag"), shader.text());
  EXPECT_TRUE(mentions(bundle.to_header("game::art"), "game::art"));
  EXPECT_TRUE(fails_here([&] { bundle.add("ramp", shader); }));
}

}  // namespace released
