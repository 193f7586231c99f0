// Ill-typed code must not compile, and g++ must say why in a few lines.
#include "support/common.hpp"

using namespace shale::test;

namespace {

struct Mistake {
  const char* code;
  const char* explanation;
};

constexpr const char* mismatch = "operands_need_the_same_component_type_and_size";
constexpr const char* not_defined = "operator_is_not_defined_for_this_component_type";
constexpr const char* unsuitable = "arguments_need_a_suitable_component_type";
constexpr const char* same_floats = "arguments_must_be_float_vectors_of_the_same_size";
constexpr const char* matrix_sizes = "matrix_and_operand_sizes_do_not_match";

// g++ explains each deleted function once, so no two of these may choose the same one.
constexpr Mistake mistakes[] = {
    {"v3 + v4;", mismatch},
    {"i * 0.5;", mismatch},
    {"x - i;", mismatch},
    {"v3 < v4;", mismatch},
    {"v3 += v4;", mismatch},
    {"v4.xy() *= v3;", mismatch},
    {"i /= 0.5;", mismatch},
    {"x % 2;", not_defined},
    {"b + b;", not_defined},
    {"x && x;", not_defined},
    {"x << 1;", not_defined},
    {"dot(v3, v4);", same_floats},
    {"refract(v3, v4, x);", same_floats},
    {"length(i);", unsuitable},
    {"cross(v4, v4);", "arguments_must_be_Vec3"},
    {"sin(i);", unsuitable},
    {"max(v3, v4);", unsuitable},
    {"mix(v3, v4, x);", unsuitable},
    {"select(b, v3, v4);", unsuitable},
    {"select(x, v3, v3);", unsuitable},
    {"m4 * v3;", matrix_sizes},
    {"m4 + Mat3();", matrix_sizes},
    {"atomicMin(x, 1);", "atomics_need_an_Int_or_UInt"},
    {"atomicAdd(v3, 1);", "atomics_need_an_Int_or_UInt"},
    {"*Ptr<const Float>() = x;", "discards qualifiers"},
    {"v3.w();", "has no member named 'w'"},
    {"v3.xx() = v3.xy();", "discards qualifiers"},
    {"v3 = v4;", "no match for 'operator='"},
    {"x = i;", "no match for 'operator='"},
    {"Vec3 v = v4;", "conversion from"},
    {"float f = x;", "cannot convert"},
    {"Vec4 v(v3, x, x);", "must add up to the size"},
    {"Vec4 v(v3);", "must add up to the size"},
    {"v3[x];", "an_index_must_be_one_integer"},
    {"m4[0.5];", "an_index_must_be_one_integer"},
    {"Mat2 m(x, x, x);", "must add up to the size"},
    {"if (b) {}", "a shader condition needs SH_IF or select()"},
    {"SH_IF (v3 > 0) {}", "a condition must be one Bool"},
    {"SH_WHILE (v3 > 0) {}", "a condition must be one Bool"},
    {"SH_FOR (int j = 0, j < 3, ++j) {}", "counter_must_be_a_shader_value"},
    {"} struct Half { Vec3 a; Float b; }; SH_STRUCT(Half, a); void rest() {",
     "must list every member"},
    {"Uniform<float>* u = nullptr; static_cast<void>(sizeof(*u));",
     "a Uniform holds a shader type"},
    {"record([](auto p) { return p; });", "each needs a type"},
    {"record([](float p) { return p; });", "must be a shader value"},
};

Outcome check_syntax(const std::string& source, const TemporaryFolder& folder) {
  const ScopedVariable plain_quotes("LC_ALL", "C");
  const std::string include = SHALE_SOURCE_DIR "/include";
  write_text(folder / "user.cpp", source);
  return run_command(
      {SHALE_GXX, "-std=c++20", "-fsyntax-only", "-I", include, folder / "user.cpp"});
}

// One run of the compiler covers them all. A failed assertion after each divides its output.
TEST(Mistakes, AreRefusedBrieflyWithAReason) {
  std::string source = "#include <shale/shale.hpp>\nusing namespace shale;\n";
  int number = 0;
  for (const Mistake& mistake : mistakes) {
    source += "void mistake" + std::to_string(number++) +
              "(Float x, Int i, Bool b, Vec3 v3, Vec4 v4, Mat4 m4) {\n" + mistake.code +
              "\n}\nstatic_assert(false, \"end\"\n\"-of-case\");\n";
  }
  const TemporaryFolder folder;
  std::string output = check_syntax(source, folder).output;
  for (const Mistake& mistake : mistakes) {
    const std::size_t divider = output.find("end-of-case");
    ASSERT_NE(divider, std::string::npos);
    const std::string message = output.substr(0, output.rfind('\n', divider) + 1);
    output.erase(0, output.find("^~~~~\n", divider) + 6);
    EXPECT_LE(count_of("\n", message), 25U) << mistake.code << '\n' << message;
    EXPECT_THAT(message, testing::HasSubstr("error: ")) << mistake.code;
    EXPECT_THAT(message, testing::HasSubstr(mistake.explanation)) << mistake.code;
  }
}

TEST(Mistakes, InAShadersLambdaBringNoWordAboutItsParameters) {
  const TemporaryFolder folder;
  const Outcome outcome = check_syntax(
      "#include <shale/shale.hpp>\nauto p = shale::fragment_shader([](shale::Vec3 v) { return "
      "v.w(); });",
      folder);
  EXPECT_THAT(outcome.output, testing::HasSubstr("no member named 'w'"));
  EXPECT_THAT(outcome.output, testing::Not(testing::ContainsRegex("parameters|not auto")));
}

TEST(Mistakes, MacrosCalledMinAndMaxAreNotOne) {
  const TemporaryFolder folder;
  for (const char* first :
       {"vector.hpp", "shale.hpp", "gl.hpp", "generate.hpp", "noise.hpp", "shading.hpp"}) {
    std::string source =
        "#include <cstddef>\n#define min(a, b) (a < b ? a : b)\n#define max(a, b) (a < b ? b : "
        "a)\n";
    source += std::string("#include <shale/") + first + ">\n#include <shale/functions.hpp>\n";
    source +=
        "static_assert(min(1, max(2, 3)) == 1);\nshale::Float x = (shale::max)(shale::Float(1), "
        "2);";
    EXPECT_EQ(check_syntax(source, folder).output, "") << first;
  }
}

TEST(Mistakes, XlibAfterShaleIsNotOne) {
  const TemporaryFolder folder;
  const Outcome outcome = check_syntax(R"(
#include <shale/gl.hpp>
#include <shale/shale.hpp>
#include <X11/Xlib.h>
using namespace shale;
Program program = record([](Float x) {
  const Boolean positive = x > 0;
  SH_IF (positive) { SH_RETURN(True); }
  return Int(Bool{False});
});)",
                                       folder);
  EXPECT_EQ(outcome.status, 0) << outcome.output;
}

}  // namespace
