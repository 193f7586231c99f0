// Users' names in shaders and in the files that Shale generates.
#include <nlohmann/json.hpp>
#include <set>

#include "shale/generate.hpp"
#include "shale/shale.hpp"
#include "support/common.hpp"
#include "support/validate.hpp"

namespace shale::test {
namespace {

using testing::HasSubstr;

/// Its keywords and the declarations of its built-in functions are among these.
std::vector<std::string> words_of_glslang() {
  std::set<std::string> words;
  std::string word;
  for (const char c : read_text(GLSLANG_LIBRARY)) {
    if (c == '_' || std::isalnum(static_cast<unsigned char>(c)) != 0) {
      word += c;
      continue;
    }
    if (word.size() > 1 && word.size() < 48 && !word.starts_with("_Z")) words.insert(word);
    word.clear();
  }
  return {words.begin(), words.end()};
}

void find_refused(std::span<const std::string> names, Target target, std::string& refused) {
  const Program program = fragment_shader([&] {
    Float sum;
    for (const std::string& name : names) sum += Uniform<Float>{name};
    return Vec4(sum);
  });
  if (validate(compile(program, target, {.level = 0})).empty()) return;
  if (names.size() == 1) {
    refused += names[0] + ' ';
    return;
  }
  find_refused(names.first(names.size() / 2), target, refused);
  find_refused(names.subspan(names.size() / 2), target, refused);
}

TEST(Names, NoWordThatGlslangKnowsBreaksAShader) {
  const std::vector<std::string> words = words_of_glslang();
  for (const char* known : {"nonprivate", "average", "textureGather", "while"})
    ASSERT_THAT(words, testing::Contains(known));
  for (const Target target :
       {Target::glsl120, Target::glsl330, Target::glsl430, Target::glsl_es300}) {
    std::string refused;
    for (std::size_t first = 0; first < words.size(); first += 500)
      find_refused(
          std::span(words).subspan(first, std::min<std::size_t>(500, words.size() - first)), target,
          refused);
    EXPECT_EQ(refused, "") << target_name(target);
  }
}

TEST(Names, AGeneratedHeaderCompilesWhateverTheShadersAreCalled) {
  ShaderBundle bundle;
  const Shader shader = compile(fragment_shader([] { return Vec4(1); }), Target::spirv_vulkan);
  for (const char* name :
       {"default", "default_", "Shader", "std", "NULL", "EXIT_FAILURE", "linux", "words", "PBR"})
    bundle.add(name, shader);
  const TemporaryFolder folder;
  write_text(folder / "a.hpp", bundle.to_header("game"));
  write_text(folder / "a.cpp",
             "#include \"a.hpp\"\nint n = EXIT_FAILURE + game::default__.words.size + "
             "game::PBR.words.size;");
  EXPECT_EQ(run_command({CXX_COMPILER, "-std=gnu++17", "-fsyntax-only", folder / "a.cpp"}).output,
            "");
  EXPECT_THAT(error_of([&] { std::ignore = bundle.to_header("game::class"); }),
              HasSubstr("namespace"));
}

TEST(Names, ThatAreNotUtf8LeaveValidJsonAndGraphs) {
  const Uniform<Float> gain{"caf\xE9 \xC3\xA9", 0.1};
  const Program program =
      fragment_shader([&] { return Vec4(gain * Uniform<Float>("\xEF\xBF\xBF")); });
  const auto json = nlohmann::json::parse(compile(program, Target::glsl330).layout().to_json());
  EXPECT_EQ(json["uniforms"][0]["name"], "caf\uFFFD \u00E9");
  EXPECT_EQ(json["uniforms"][0]["value"][0], 0.1);
  const TemporaryFolder folder;
  compile(program, Target::glsl330, {.dump_dir = folder.path()});
  EXPECT_EQ(
      run_command({"dot", "-Tsvg", "-o", folder / "a.svg", folder / "000-recorded.dot"}).output,
      "");
  EXPECT_THAT(read_text(folder / "a.svg"), HasSubstr("caf\uFFFD"));
}

TEST(Names, APlacementCanSayWhichThingItMeans) {
  const Program vertex = name_outputs(
      name_inputs(vertex_shader([](Vec4 p, Vec2 uv) { return std::tuple{p, uv, p.xyz()}; }),
                  {"position", "uv"}),
      {"", "uv", "normal"});
  const Program fragment = fragment_shader([](Vec2 uv, Vec3 n) { return Vec4(uv, n.xy()); });
  const auto placed = [&](Placement::Kind kind) {
    return compile(vertex, fragment, Target::spirv_vulkan,
                   {.placements = {{"uv", 1, 0, kind}, {"normal", 1}}});
  };
  EXPECT_THAT(error_of([&] { placed(Placement::Kind::any); }), HasSubstr("Placement::kind"));
  EXPECT_THAT(error_of([&] { placed(Placement::Kind::colour); }),
              HasSubstr("nothing of that kind"));
  const Layout layout = placed(Placement::Kind::attribute).vertex.layout();
  EXPECT_EQ(layout.inputs[1].location, 1);
  EXPECT_EQ(layout.outputs[0].location, 0);
  EXPECT_EQ(layout.outputs[1].location, 1);
}

}  // namespace
}  // namespace shale::test
