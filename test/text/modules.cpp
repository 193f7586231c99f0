#include <regex>

#include "support/common.hpp"
#include "support/diagnostics.hpp"
#include "support/dump_folder.hpp"

namespace shale::test {
namespace {

using testing::AllOf;
using testing::ElementsAre;
using testing::HasSubstr;
using testing::Not;

std::string error_in(const std::string& text) {
  return error_of([&] { from_text(text); });
}

/// Functions with no ports, of which each after the first has `body`, with "FN" for the one before.
std::string chain(int calls, const std::string& name, const std::string& body) {
  std::string text = concat("shale-ir 2\nfunction fn0 ", name, "\nbody\nend\n");
  for (int i = 1; i <= calls; ++i) {
    std::string own = body;
    for (std::size_t at = 0; (at = own.find("FN")) != std::string::npos;)
      own.replace(at, 2, concat("fn", i - 1));
    append_all(text, "function fn", i, ' ', name, "\nbody\n", own, "\nend\n");
  }
  return text;
}

TEST(Modules, TextIsWrittenAsItWasRead) {
  const std::string text = R"(shale-ir 2
stage none
file f0 "a.cpp"
file f1 "b.cpp"
uniform u0 float "unread" = 7.0
uniform u1 float[2] "table" = 10.0 20.0
uniform u2 float "k" = 3.0

function fn0 "two \"results\""
input in0 int as "p.x\u000a"
output out0 float
output out1 bool
array a0 uniform u1
body
  %0: float "" = load a0, in0  @f0:4
  %1: bool "odd" = is_case in0, 1, 3
  output out0, %0
  output out1, %1
end

function fn1
body
end

function fn2 "whole"
input in0 int "index"
output out0 float
output out1 bool
body
  %0: float = call fn0, in0  @f1:9
  %1: bool = result 1, %0  @f0:2
  %2: float = mul %0, u2
  output out0, %2
  call fn1
  output out1, %1
end
)";
  const Program program = from_text(text);
  EXPECT_EQ(to_text(program), text);
  EXPECT_THAT(cpu::evaluate(program, {0}), ElementsAre(30, 0));
  EXPECT_THAT(cpu::evaluate(optimize(program), {1}), ElementsAre(60, 1));
  EXPECT_EQ(program.uniforms().size(), 3);
}

TEST(Modules, KeepTheLayoutOfResourcesThatOnlyCalleesRead) {
  const Uniform<Float> first{"first", 2};
  const Uniform<Vec2> second{"second", Vec2(3, 4)};
  const Texture2D near{"near", Image(1, 1)};
  const Texture2D far{"far", Image(2, 2)};
  const auto inner = record("inner", [&](Vec2 p) { return texture(far, p * second); });
  const auto outer = record("outer", [&](Vec2 p) {
    Vec4 sum = inner(p);
    SH_NAME(sum);
    return sum + second.x();
  });
  const Program program = fragment_shader([&](Vec2 uv) {
    const Vec4 base = outer(uv);
    return base + texture(near, uv) * first + second.y();
  });
  const Program parsed = from_text(to_text(program));
  EXPECT_EQ(to_text(parsed), to_text(program));
  EXPECT_THAT(to_text(parsed), AllOf(HasSubstr("fn0 \"inner\""), HasSubstr("vec4 \"sum\" = ")));
  EXPECT_EQ(cpu::evaluate(parsed, {0.5, 1}), cpu::evaluate(program, {0.5, 1}));
  EXPECT_EQ(compile(parsed, Target::spirv_vulkan).layout().to_json(),
            compile(program, Target::spirv_vulkan).layout().to_json());
}

TEST(Modules, AFunctionThatNothingCallsIsDropped) {
  EXPECT_EQ(to_text(from_text(chain(3, "", ""))), to_text(Program()));
}

TEST(Modules, ErrorsHaveALineAndAColumn) {
  const std::string head =
      "shale-ir 2\nstage vertex\nfunction fn0 \"f\"\ninput in0 float\noutput out0 float\nbody\n";
  const std::string main = head + "output out0, in0\nend\nfunction fn1\noutput out0 vec4\nbody\n";
  const std::pair<std::string, std::string> cases[] = {
      {"shale-ir 2\nbody", "line 2, column 1: expected one of stage, file, uniform, texture, fun"},
      {"shale-ir 2\nfunction fn1", "line 2, column 10: expected \"fn0\""},
      {"shale-ir 2\nuniform u0 int \"k\" slot 1 = 0",
       "line 2, column 20: expected \"=\", but found \"slot\""},
      {"shale-ir 2\nfunction fn0\nstage vertex", "line 3, column 1: expected one of input, output"},
      {head + "output out0, in0\n", "line 8, column 1: expected \"end\""},
      {head + "output out0, in0\nfunction fn1", "line 8, column 1: expected \"end\""},
      {head + "loop {\nend", "line 8, column 1: expected \"}\""},
      {head + "end", "line 7, column 1: the program ends here without writing out0"},
      {head + "output out0, in0\nend", "line 6, column 1: a vertex shader's first output"},
      {head + "%0: float = ddx in0\noutput out0, %0\nend", "line 7, column 1: a derivative needs"},
      {head + "%0: float = call fn0, in0", "line 7, column 18: fn0 calls itself"},
      {head + "%0: float = call fn1, in0", "line 7, column 18: fn1 is not declared"},
      {main + "%0: float = call fn0, 1\nend", "line 12, column 1: this call passes (int)"},
      {main + "call fn0, 1.0\nend",
       "line 12, column 1: this call passes (float) and expects nothing"},
      {main + "%0: float = call fn0, 1.0\n%1: float = result 1, %0\nend",
       "line 13, column 1: ill-typed"},
      {main + "%0: output out0, vec4(1.0)\n%1: float = sin %0",
       "line 13, column 17: %0 has no value"},
      {main + "%0: bool = is_case 1, 2u\nend", "line 12, column 1: ill-typed"},
      {"shale-ir 2\nfunction fn0\narray a0 shared int[2]\nbody\nend\nfunction fn1\nbody\nend",
       "line 3, column 10: only the main function"}};
  for (const auto& [text, error] : cases) EXPECT_THAT(error_in(text), HasSubstr(error));
}

TEST(Modules, ACallWithLaterResultsIsNoVariable) {
  const std::string text =
      "shale-ir 2\nfunction fn0\noutput out0 int\noutput out1 int\nbody\n"
      "output out0, 1\noutput out1, 2\nend\n"
      "function fn1\noutput out0 int\nbody\n%0: int = call fn0\nassign %0, 5\n";
  EXPECT_THAT(error_in(text + "%1: int = result 1, %0\noutput out0, %1\nend"),
              HasSubstr("line 13, column 1: a `result` reads this call"));
  EXPECT_THAT(cpu::evaluate(optimize(from_text(text + "output out0, %0\nend")), {}),
              ElementsAre(5));
}

TEST(Modules, CallsNestAThousandDeep) {
  for (const std::string name : {"\"f\"", ""}) {
    const Program deepest = from_text(chain(1000, name, "call FN"));
    EXPECT_EQ(count_of("function", to_text(deepest)), 1001);
    EXPECT_TRUE(cpu::evaluate(deepest, {}).empty());
    EXPECT_EQ(count_of("function", to_text(optimize(deepest, {.inline_functions = true}))), 1);
    EXPECT_THAT(error_in(chain(1001, name, "call FN")),
                HasSubstr("line 4007, column 6: calls nest at most 1000 deep"));
  }
}

TEST(Modules, FunctionsWithNoNameCountAsInlined) {
  const std::string nested = "if true {\nif true {\ncall FN\n}\n}";
  EXPECT_EQ(error_in(chain(501, "", nested)), "no error");
  EXPECT_THAT(error_in(chain(502, "", nested)),
              HasSubstr("line 4017, column 6: control flow nests at most 1002 deep"));
  EXPECT_EQ(error_in(chain(502, "\"f\"", nested)), "no error");

  const std::string doubling = "call FN\ncall FN";
  const std::string error = error_in(chain(100, "", doubling));
  const std::regex expected("^line 11[0-9], column 1: a function has at most 12000000");
  EXPECT_TRUE(std::regex_search(error, expected)) << error;
  EXPECT_EQ(error_in(chain(100, "\"f\"", doubling)), "no error");
}

TEST(Modules, TheLimitOnFilesIsForEachFunction) {
  const auto with_files_in_each = [](int count) {
    std::string text = "shale-ir 2\n";
    for (int i = 0; i < 2 * count; ++i) append_all(text, "file f", i, " \"", i, "\"\n");
    for (int function = 0; function < 2; ++function) {
      append_all(text, "function fn", function, "\nbody\n", function == 1 ? "call fn0\n" : "");
      for (int i = 0; i < count; ++i) append_all(text, "barrier @f", function * count + i, ":1\n");
      text += "end\n";
    }
    return text;
  };
  EXPECT_THAT(to_text(from_text(with_files_in_each(1023))), HasSubstr("barrier  @f2045:1"));
  EXPECT_THAT(error_in(with_files_in_each(1024)), HasSubstr("names at most 1023 files"));
}

TEST(Modules, AStatementKeepsItsIdFromStepToStep) {
  const TemporaryFolder folder;
  optimize(from_text(R"(shale-ir 2
function fn0 "wait"
body
  %0: float = sin 1.0
  barrier
end
function fn1
body
  %0: float = sin 1.0
  call fn0
end)"),
           {.dump_dir = folder.path().string()});
  const std::vector<std::string> steps = find_dump(folder.path().string()).steps;
  ASSERT_GT(steps.size(), 1);
  for (const std::string& step : steps) {
    const std::string text = text_in_step_file(step);
    EXPECT_THAT(text, AllOf(HasSubstr("  %2: barrier\n"), HasSubstr("  %2: call fn0\n")));
    EXPECT_THAT(to_text(from_text(text)), HasSubstr("\n  barrier\n"));
  }
  EXPECT_THAT(text_in_step_file(steps.back()), Not(HasSubstr("sin")));
}

TEST(Modules, TheGraphHasEachFunctionAndItsCalls) {
  const std::string name = "</b>\"\\N\xFF" + std::string(100'000, '&');
  const auto inner = record(name, [](Float x) { return name_value(sin(x), "<i>\xC3"); });
  const TemporaryFolder folder;
  write_text(folder / "a.dot", to_dot(record([&](Float x) { return Float(inner(inner(x))); })));
  const Outcome drawn = run_command({"dot", "-Tsvg", folder / "a.dot"});
  EXPECT_EQ(drawn.status, 0);
  EXPECT_EQ(count_of("class=\"cluster\"", drawn.output), 3);
  EXPECT_THAT(drawn.output, AllOf(HasSubstr("<title>fn1&#45;&gt;fn0</title>"), HasSubstr("2 calls"),
                                  HasSubstr("fn0 &quot;&lt;/b&gt;"), Not(HasSubstr("Warning"))));
}

}  // namespace
}  // namespace shale::test
