// Files that Shale must keep, and files that it must read rightly or refuse with the cause.
#include <stb/stb_image.h>
#include <stb/stb_image_write.h>

#include "shale/shale.hpp"
#include "support/common.hpp"

namespace shale::test {
namespace {

namespace fs = std::filesystem;
using testing::AllOf;
using testing::ElementsAre;
using testing::FloatNear;
using testing::HasSubstr;
using testing::Not;

Shader dump_to(const TemporaryFolder& folder, Target target = Target::glsl330, int level = 2) {
  const Program shader = fragment_shader([](Vec2 uv) { return Vec4(uv * 1 + 0, 0, 1); });
  return compile(shader, target, {.level = level, .dump_dir = folder.path()});
}

std::ptrdiff_t files_in(const TemporaryFolder& folder) {
  return std::distance(fs::directory_iterator(folder.path()), {});
}

TEST(Dumps, KeepTheUsersFiles) {
  const TemporaryFolder folder;
  const char* const names[] = {"shader.glsl", "shader.arb", "shader.spv", "2024-plan.dot"};
  for (const char* name : names) write_text(folder / name, "#version 330 core\n\nvoid main() {\n}");
  dump_to(folder);
  fs::copy(folder / "000-recorded.dot", folder / "100-kept-copy.dot");
  const std::ptrdiff_t count = files_in(folder);
  const Shader shader = dump_to(folder);
  EXPECT_EQ(files_in(folder), count);
  for (const char* name : names) EXPECT_THAT(read_text(folder / name), testing::EndsWith("{\n}"));
  EXPECT_EQ(read_text(folder / "shader.shale.glsl"), shader.text());

  const TemporaryFolder pages;
  const std::string tool = SHALE_BIN_DIR "/shale-opt";
  ASSERT_EQ(run_command({tool, folder.path(), "--report", pages / "a.html", "--no-source"}).output,
            "");
  EXPECT_THAT(read_text(pages / "a.html"),
              AllOf(HasSubstr("layout(location"), Not(HasSubstr("kept-copy"))));
}

TEST(Dumps, ReplaceAnEarlierOneButNotAnEditedShader) {
  const TemporaryFolder folder;
  const TemporaryFolder fresh;
  dump_to(folder, Target::arb);
  dump_to(folder, Target::glsl330, 0);
  dump_to(fresh, Target::glsl330, 0);
  EXPECT_EQ(files_in(folder), files_in(fresh));
  const std::string edited = read_text(folder / "shader.glsl") + "// mine\n";
  write_text(folder / "shader.glsl", edited);
  dump_to(folder);
  EXPECT_EQ(read_text(folder / "shader.glsl"), edited);
}

TEST(Dumps, ReplaceOneOfTheFirstRelease) {
  const TemporaryFolder folder;
  dump_to(folder);
  const std::string first = read_text(folder / "000-recorded.dot");
  write_text(folder / "000-recorded.dot", first.substr(0, first.find("// The finished")));
  dump_to(folder, Target::arb);
  EXPECT_FALSE(fs::exists(folder / "shader.glsl"));
}

TEST(Dumps, RefuseToOverwriteAFileWithAStepsName) {
  const TemporaryFolder folder;
  write_text(folder / "000-recorded.dot", "digraph mine {}");
  EXPECT_THAT(error_of([&] { dump_to(folder); }), HasSubstr("not part of an earlier dump"));
  EXPECT_EQ(read_text(folder / "000-recorded.dot"), "digraph mine {}");
}

Image load_bytes(const std::string& contents) {
  const TemporaryFolder folder;
  write_text(folder / "image", contents);
  return Image::load(folder / "image");
}

TEST(Images, PnmIsScaledByItsOwnMaximum) {
  std::string deep = "P6\n# a comment\n512 512\n65535\n";
  for (int i = 0; i < 512 * 512; ++i) deep.append("\x80\x00\x00\xFF\xFF\xFF", 6);
  EXPECT_THAT(load_bytes(deep).at(511, 0), ElementsAre(32768 / 65535.0F, 255 / 65535.0F, 1, 1));
  const Image shallow = load_bytes("P5 1 2 15 \x0F\x03");
  EXPECT_THAT(shallow.at(0, 1), ElementsAre(1, 1, 1, 1));
  EXPECT_THAT(shallow.at(0, 0), ElementsAre(0.2F, 0.2F, 0.2F, 1));
  EXPECT_THAT(load_bytes("P5 1 1 1023\n\x01\xFF").at(0, 0)[0], FloatNear(0.4995F, 1e-4F));
  EXPECT_EQ(load_bytes("P5 1 1 255\n\n").at(0, 0)[0], 10 / 255.0F);
}

TEST(Images, RefusalsNameTheCause) {
  const auto refusal = [](const std::string& bytes) {
    return error_of([&] { load_bytes(bytes); });
  };
  EXPECT_THAT(refusal("P3 1 1 255 1 2 3"), HasSubstr("ASCII"));
  EXPECT_THAT(refusal("P6 2 2 255 abc"), HasSubstr("cut short"));
  EXPECT_THAT(refusal("P5 20000 1 255 "), HasSubstr("limit is 16384"));
  std::string compressed(1100, '\0');
  for (const auto& [at, byte] : std::initializer_list<std::pair<std::size_t, char>>{{0, 'B'},
                                                                                    {1, 'M'},
                                                                                    {10, 54},
                                                                                    {11, 4},
                                                                                    {14, 40},
                                                                                    {18, 1},
                                                                                    {22, 1},
                                                                                    {26, 1},
                                                                                    {28, 8},
                                                                                    {30, 1}})
    compressed[at] = byte;
  EXPECT_THAT(refusal(compressed), HasSubstr("RLE"));
}

TEST(Images, IgnoreTheApplicationsSettingsOfStb) {
  const TemporaryFolder folder;
  Image image(1, 2);
  image.at(0, 0) = {1, 0, 0, 1};
  stbi_flip_vertically_on_write(1);
  image.save(folder / "a.png");
  stbi_flip_vertically_on_write(0);
  EXPECT_EQ(Image::load(folder / "a.png").at(0, 0), image.at(0, 0));
  stbi_set_flip_vertically_on_load(1);
  EXPECT_EQ(Image::load(folder / "a.png").at(0, 0), image.at(0, 0));
  stbi_set_flip_vertically_on_load(0);
}

TEST(TypedText, TakesNumbersAndSwizzlesAsPeopleWriteThem) {
  for (const char* end : {"\n", "\r\n", "\r"}) {
    std::string text;
    for (const char* line :
         {"shale-ir 1", "input in0 vec4", "output out0 vec4", "output out1 uint", "output out2 int",
          "body # code", "%0: vec4 = mul in0.abgr, vec4(.5, 0.5f, -.25, 2F)",
          "%1: vec4 = add %0, in0.ssss", "output out0, %1", "output out1, 0xFFu",
          "output out2, 0x1e"})
      text += line + std::string(end);
    EXPECT_THAT(cpu::evaluate(from_text(text), {1, 4, 6, 8}), ElementsAre(5, 4, 0, 3, 255, 30));
    EXPECT_THAT(error_of([&] { from_text(text + "nonsense"); }), HasSubstr("line 12,"));
  }
}

TEST(TypedText, MayWriteAnOutputBeforeOtherEffects) {
  const Program program = from_text(R"(shale-ir 1
    stage fragment
    input in0 vec4
    output out0 vec4
    array a0 local vec4[4]
    body
      %1: int = convert in0.x
      clear a0
      store a0, 1, in0
      %0: vec4 = load a0, %1
      output out0, %0
      store a0, %1, in0.yyyy
      assign %0, in0.wwww)");
  EXPECT_THAT(cpu::evaluate(optimize(program), {1, 2, 3, 4}), ElementsAre(1, 2, 3, 4));
  for (const Target target : drawable_targets)
    EXPECT_EQ(error_of([&] { compile(program, target, {.level = 0}); }), "no error");
}

}  // namespace
}  // namespace shale::test
