#include "support/common.hpp"

namespace shale::test {
namespace {

using testing::AllOf;
using testing::ContainsRegex;
using testing::HasSubstr;

class ShaleOpt : public testing::Test {
 protected:
  ShaleOpt() { write_text(input_, to_text(program_)); }

  static Outcome run(std::vector<std::string> arguments) {
    arguments.insert(arguments.begin(), SHALE_BIN_DIR "/shale-opt");
    return run_command(arguments);
  }

  TemporaryFolder folder_;
  std::string input_ = folder_ / "a b.shale";
  Program program_ = fragment_shader([](Vec2 uv) {
    const Uniform<Float> limit{"limit"};
    SH_WHILE (uv.x() < limit) uv = uv * 1 + 0.5;
    return Vec4(uv, 0, 1);
  });
};

TEST_F(ShaleOpt, DoesWhatTheLibraryDoes) {
  EXPECT_EQ(run({input_}).output, to_text(optimize(program_)));
  EXPECT_EQ(run({"-O", "1", input_, "--emit", "glsl330"}).output,
            compile(program_, Target::glsl330, {.level = 1}).text());
  EXPECT_THAT(run({input_, "-p", "copy-propagation,dead-code", "--stats"}).output,
              AllOf(HasSubstr("vec2(1.0)"), ContainsRegex("dead-code +1 +1 +[0-9.]+")));
  EXPECT_EQ(run({input_, "-e", "spirv_vulkan", "-o", folder_ / "out.spv"}).status, 0);
  EXPECT_EQ(run_command({"spirv-val", "--target-env", "vulkan1.1", folder_ / "out.spv"}).status, 0);
  for (const std::string& name : pass_names()) EXPECT_THAT(run({"--help"}).output, HasSubstr(name));
}

TEST_F(ShaleOpt, GivesHlslAndMetalIfItWasBuiltWithThem) {
  if constexpr (SHALE_BUILD_CROSS != 0) {
    EXPECT_THAT(run({input_, "-e", "hlsl"}).output, HasSubstr(": SV_Target0;"));
    EXPECT_THAT(run({input_, "-e", "msl"}).output, HasSubstr("fragment main0_out main0("));
    EXPECT_THAT(run({input_, "-e", "msl", "--layout"}).output,
                AllOf(HasSubstr(R"("bank": "buffer")"), HasSubstr(R"("stage": "fragment")")));
  } else {
    EXPECT_THAT(run({input_, "-e", "hlsl"}).output, HasSubstr("SHALE_BUILD_CROSS=ON"));
  }
}

TEST_F(ShaleOpt, ErrorsNameTheirCause) {
  EXPECT_THAT(run({input_, "-e", "arb"}).output,
              ContainsRegex("shale_opt.cpp:[0-9]+: ARB programs cannot loop"));
  EXPECT_THAT(run({folder_ / "absent"}).output, HasSubstr("No such file"));
  EXPECT_THAT(run({folder_.path(), "--report", folder_ / "out.html"}).output,
              HasSubstr("000-recorded.dot"));
  write_text(input_, "shale-ir 1\nbody\n  frob");
  const Outcome outcome = run({input_});
  EXPECT_EQ(outcome.status, 1);
  EXPECT_THAT(outcome.output, HasSubstr("a b.shale: line 3, column 3"));
}

TEST_F(ShaleOpt, RefusesADumpThatHasLostAStep) {
  compile(program_, Target::glsl330, {.dump_dir = folder_ / "dump"});
  write_text(folder_ / "dump/001-ssa.dot", "");
  const Outcome outcome = run({folder_ / "dump", "--report", folder_ / "out.html"});
  EXPECT_EQ(outcome.status, 1);
  EXPECT_THAT(outcome.output, HasSubstr("stands where step 001 should"));
}

TEST_F(ShaleOpt, WritesVersionOneAsVersionTwo) {
  write_text(input_,
             "shale-ir 1\ninput in0 float\nuniform u0 float \"k\" = 2.0\noutput out0 float\n"
             "body\n  %4: float = mul in0, u0\n  output out0, %4\n");
  EXPECT_EQ(run({input_, "-O0"}).output,
            "shale-ir 2\nstage none\nuniform u0 float \"k\" = 2.0\n\nfunction fn0\n"
            "input in0 float\noutput out0 float\n"
            "body\n  %0: float = mul in0, u0\n  output out0, %0\nend\n");
}

}  // namespace
}  // namespace shale::test
