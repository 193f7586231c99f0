// ShaderBundle's files and its mistakes. The package tests compile the header that it writes.
#include "shale/generate.hpp"

#include "shale/shale.hpp"
#include "support/common.hpp"

namespace shale::test {
namespace {

using testing::AllOf;
using testing::HasSubstr;

Shader white(Target target) {
  return compile(fragment_shader([] { return Vec4(1); }), target);
}

TEST(Generate, WritesAndListsAFileForEachShaderAndLayout) {
  const ShaderPair pair = compile(vertex_shader([](Vec4 p) { return p; }),
                                  fragment_shader([] { return Vec4(1); }), Target::glsl_es300);
  ShaderBundle bundle;
  bundle.add("old", white(Target::arb));
  bundle.add("web", pair);
  const TemporaryFolder folder;
  bundle.write_files(folder / "new/folder");
  EXPECT_EQ(read_text(folder / "new/folder/shaders.txt"),
            "old.arb\nold.json\nweb_fragment.frag\nweb_fragment.json\nweb_vertex.vert\n"
            "web_vertex.json\n");
  EXPECT_EQ(read_text(folder / "new/folder/web_vertex.vert"), pair.vertex.text());
  EXPECT_EQ(read_text(folder / "new/folder/web_vertex.json"), pair.vertex.layout().to_json());
}

TEST(Generate, RefusesNamesThatAreNotIdentifiers) {
  ShaderBundle bundle;
  const Shader shader = white(Target::glsl330);
  for (const char* name : {"", "2d", "../up", "a b"}) {
    EXPECT_THAT(error_of([&] { bundle.add(name, shader); }),
                AllOf(HasSubstr("generate.cpp:"), HasSubstr("cannot be called")));
  }
  bundle.add("twice", shader);
  EXPECT_THAT(error_of([&] { bundle.add("twice", shader); }), HasSubstr("already"));
  for (const char* name : {"", "a::", "a:b", "a {"}) {
    EXPECT_THAT(error_of([&] { std::ignore = bundle.to_header(name); }), HasSubstr("namespace"));
  }
}

TEST(Generate, ReportsAFailureAndWritesNothing) {
  const TemporaryFolder folder;
  const std::string header = folder / "shaders.hpp";
  const char* const arguments[] = {"generator", header.c_str(), "shaders"};
  testing::internal::CaptureStderr();
  EXPECT_EQ(generate(3, arguments, [](ShaderBundle&) { throw Error("no such material"); }), 1);
  EXPECT_EQ(generate(1, arguments, [](ShaderBundle&) {}), 2);
  EXPECT_THAT(testing::internal::GetCapturedStderr(),
              AllOf(HasSubstr("no such material"), HasSubstr("NAMESPACE")));
  EXPECT_FALSE(std::filesystem::exists(header));
}

}  // namespace
}  // namespace shale::test
