// What the emitters and the layout promise, short of running anything.
#include <cstring>
#include <regex>
#include <set>

#include "shale/noise.hpp"
#include "support/common.hpp"
#include "support/validate.hpp"

namespace shale::test {
namespace {

using testing::AllOf;
using testing::ContainsRegex;
using testing::HasSubstr;
using testing::Not;

template <class Body>
int arb_instructions(Body body) {
  return compile(fragment_shader(body), Target::arb).layout().arb.instructions;
}

TEST(Arb, NeedsNoMoreInstructionsThanByHand) {
  EXPECT_EQ(arb_instructions([](Vec4 a, Vec4 b) { return (a * b + a) * (a * b + a); }), 2);
  EXPECT_EQ(arb_instructions([](Vec4 a, Vec4 b) { return clamp(a * 1 * b, 0, 1); }), 1);
  EXPECT_EQ(arb_instructions([](Vec4 a, Vec4 b) {
              return Vec4(a.x() + b.x(), a.y() + b.y(), a.z() + b.z(), a.w() + b.w());
            }),
            1);
  EXPECT_EQ(arb_instructions([](Vec4 a) { return -(-a.wzyx()).wzyx(); }), 1);
}

TEST(Arb, ReusesRegistersAndCountsIndirections) {
  const Texture2D map{"map", Image(1, 1)};
  const Layout::ArbUsage usage = compile(fragment_shader([&](Vec2 uv) {
                                           for (int i = 0; i < 3; ++i)
                                             uv = texture(map, uv * 2).xy();
                                           return Vec4(uv, 0, 1);
                                         }),
                                         Target::arb)
                                     .layout()
                                     .arb;
  EXPECT_EQ(usage.texture_instructions, 3);
  EXPECT_EQ(usage.indirections, 4);
  EXPECT_LE(usage.temporaries, 2);
}

TEST(Arb, PacksScalarWorkIntoLanes) {
  // Two DP3s, one MAD, one FRC and one MUL for both chains, and their sum in every channel.
  EXPECT_EQ(arb_instructions([](Vec3 a, Vec3 b) {
              const Float p = fract(dot(a, a) * 3 + 1), q = fract(dot(b, b) * 5 + 2);
              return Vec4(max(p * p, q * q));
            }),
            6);
  const Shader plane = compile(
      fragment_shader([](Vec3 p, Vec4 q) { return Vec4(dot(p, q.xyz()) + q.w()); }), Target::arb);
  EXPECT_THAT(plane.text(), HasSubstr("\nDPH result.color, varying0, varying1;\nEND"));
  EXPECT_EQ(arb_instructions([](Vec4 a, Vec4 b) { return select(a < 0, a, b); }), 1);
}

TEST(Arb, IndirectionsAreTheDepthOfDependentReads) {
  const Texture2D map{"map", Image(1, 1)};
  const auto indirections = [](const auto& body) {
    return compile(fragment_shader(body), Target::arb).layout().arb.indirections;
  };
  EXPECT_EQ(indirections([&](Vec2 uv) {
              Vec4 sum;
              for (int i = 0; i < 9; ++i) sum = sum * 0.5 + texture(map, uv + 0.1 * i);
              return sum;
            }),
            2);
  EXPECT_EQ(indirections([](Vec3 p) { return Vec4(noise::fbm(noise::perlin, p, 4)); }), 4);
  // A Worley search whose cells find their points through a permutation.
  EXPECT_LE(indirections([&](Vec3 p) {
              Float nearest = 9;
              for (int i = 0; i < 27; ++i) {
                const Vec3 cell = floor(p) + Vec3(i % 3 - 1, i / 3 % 3 - 1, i / 9 - 1);
                const Float row = texture(map, cell.xy() / 64).x();
                const Vec3 point = cell + texture(map, Vec2(row, cell.z() / 64)).xyz();
                nearest = min(nearest, distance(p, point));
              }
              return Vec4(nearest);
            }),
            4);
}

TEST(Arb, SparePhasesSaveTemporaries) {
  const Texture2D map{"map", Image(1, 1)};
  const Program blur = fragment_shader([&](Vec2 uv) {
    Vec4 sum;
    for (int i = 1; i <= 30; ++i) sum += texture(map, uv + 0.1 * i);
    return sum;
  });
  const Layout::ArbUsage usage = compile(blur, Target::arb).layout().arb;
  EXPECT_EQ(usage.indirections, 4);
  EXPECT_LE(usage.temporaries, 16);
}

TEST(Glsl, ALoopOverABufferNeedsNoOtherCheck) {
  const Program kernel = compute_shader({64, 1, 1}, [](Ptr<Mat2> in, Ptr<Vec4> out) {
    Vec2 sum;
    SH_FOR (UInt i = 0, i < in.size() && sum.x() < 9, ++i) sum += Mat2(in[i]) * Vec2(1, 2);
    out[global_id().x()] = Vec4(sum, sum);
  });
  const std::string text = compile(kernel, Target::glsl430).text();
  // The loop's own two, and the store's.
  EXPECT_EQ(count_of(" < ", text) + count_of(" >= ", text), 3) << text;
}

TEST(Arb, AnUnboundedLoopIsAnErrorAtItsLine) {
  const int line = __LINE__ + 2;
  const Program program = fragment_shader([](Float x) {
    SH_FOR (Int i = 0, Float(i) < x, ++i) x = sin(x);
    return Vec4(x);
  });
  for (const int level : {0, 1, 2}) {
    EXPECT_THAT(error_of([&] { compile(program, Target::arb, {.level = level}); }),
                HasSubstr("targets.cpp:" + std::to_string(line) +
                          ": ARB programs cannot loop, and this loop's count is not a constant"));
  }
}

TEST(Glsl, ARepeatedConstantKeepsEachOfItsSigns) {
  const auto shade = [](const Vec2& p) {
    return Vec4(sin(p.x() + -2.5), cos(p.y() - -2.5), tan(p.x() * -2.5), max(p.y(), -2.5));
  };
  EXPECT_THAT(compile(fragment_shader(shade), Target::glsl330, {.level = 1}).text(),
              AllOf(HasSubstr(".x - 2.5)"), HasSubstr(".y + 2.5)"), HasSubstr(".x * -2.5)"),
                    HasSubstr(".y, -2.5)")));
}

TEST(Glsl, TextFarLongerThanUsualIsWhole) {
  const std::string name(60, 'k');
  const Uniform<Float> k{name};
  const auto shade = [&](Float x) {
    for (int i = 0; i < 500; ++i) x = smoothstep(k, -k, x);
    return Vec4(x);
  };
  const Shader shader = compile(fragment_shader(shade), Target::glsl330);
  EXPECT_EQ(count_of("-" + name, shader.text()), 500);
  EXPECT_EQ(validate(shader), "");
}

TEST(Spirv, MoreConstantsThanItRemembersAreAllDeclared) {
  constexpr int count = 17'000;
  const auto shade = [](Vec2 p) {
    for (int i = 0; i < count; ++i) p.x() = max(p.x(), i);
    return Vec4(max(p, Vec2(1, count - 1)), min(p, 2));
  };
  const Shader shader = compile(fragment_shader(shade), Target::spirv_vulkan);
  EXPECT_EQ(validate(shader), "");
  constexpr std::uint32_t scalar_constant = 4 << 16 | 43;
  const std::vector<std::uint32_t>& words = shader.words();
  std::set<float> declared;
  for (std::size_t at = 5; at < words.size(); at += words[at] >> 16) {
    if (words[at] == scalar_constant) declared.insert(std::bit_cast<float>(words[at + 3]));
  }
  EXPECT_EQ(declared.size(), count);
}

TEST(Names, AnyTextBecomesAValidIdentifier) {
  const Program program = fragment_shader([] {
    Float sum;
    for (const char* name :
         {"float", "a b", "a b", "a_b_v2", "", "gl_Position", "x__y", "t1", "9", "sin", "main",
          "MOV", "\xC3\xA9*/\n#error", "vec3", "texture2D", "colour0"}) {
      sum += Uniform<Float>{name};
    }
    return Vec4(sum);
  });
  for (const Target target : {Target::glsl120, Target::glsl330, Target::glsl430, Target::glsl_es300,
                              Target::spirv_gl, Target::spirv_vulkan}) {
    EXPECT_EQ(validate(compile(program, target)), "");
  }
}

TEST(Names, AVaryingKeepsItsNameInBothStages) {
  const Program vertex = vertex_shader([] {
    output("normal", Uniform<Vec3>{"normal"});
    return Vec4(1);
  });
  EXPECT_EQ(compile(vertex, Target::glsl330).layout().outputs[0].identifier, "normal");
}

TEST(Layout, FollowsStd140) {
  const Uniform<Float> a{"a", 1};
  const Uniform<Vec3> b{"b", Vec3(2, 3, 4)};
  const Uniform<Boolean> c{"c", true};
  const Uniform<Mat2> d{"d", Mat2(5, 6, 7, 8)};
  const Uniform<Array<Float, 2>> e{"e", {9, 10}};
  const Uniform<Vec2> f{"f", Vec2(11, 12)};
  const Shader shader = compile(
      fragment_shader([&](const Int& k) { return Vec4(select(c, b * a, 0), (d * f).x() + e[k]); }),
      Target::spirv_vulkan);
  EXPECT_EQ(validate(shader), "");
  const std::vector<std::byte> bytes = shader.layout().pack_uniforms();
  std::vector<float> floats(bytes.size() / 4);
  std::memcpy(floats.data(), bytes.data(), bytes.size());
  EXPECT_THAT(floats, testing::ElementsAre(1, 0, 0, 0, 2, 3, 4, std::bit_cast<float>(1), 5, 6, 0, 0,
                                           7, 8, 0, 0, 9, 0, 0, 0, 10, 0, 0, 0, 11, 12, 0, 0));
  EXPECT_THAT(
      std::regex_replace(shader.layout().to_json(), std::regex("\\s+"), " "),
      HasSubstr(
          R"("name": "e", "identifier": "e", "type": "float", "array_size": 2, "location": -1, "offset": 64)"));
}

TEST(Layout, TheUserChoosesLocationsAndBindings) {
  const Texture2D map{"map", Image(1, 1)};
  const Uniform<Float> gain{"gain"};
  const Program vertex =
      name_inputs(vertex_shader([](const Vec4& p, const Vec2& uv) { return std::tuple{p, uv}; }),
                  {"position", "uv"});
  const Program fragment = fragment_shader([&](const Vec2& uv) { return texture(map, uv) * gain; });
  const ShaderPair pair = compile(vertex, fragment, Target::spirv_vulkan,
                                  {.line_info = true, .placements = {{"uv", 0}, {"map", 5, 2}}});
  EXPECT_EQ(validate(pair.vertex) + validate(pair.fragment), "");
  EXPECT_EQ(pair.vertex.layout().inputs[0].location, 1);
  EXPECT_EQ(pair.vertex.layout().inputs[1].location, 0);
  EXPECT_EQ(
      std::pair(pair.fragment.layout().textures[0].set, pair.fragment.layout().textures[0].binding),
      std::pair(2, 5));
  const std::vector<std::uint32_t>& words = pair.fragment.words();
  EXPECT_THAT(std::string(reinterpret_cast<const char*>(words.data()), 4 * words.size()),
              AllOf(HasSubstr("targets.cpp"), HasSubstr("gain")));
  EXPECT_THAT(error_of([&] { compile(fragment, Target::glsl430, {.placements = {{"mop", 1}}}); }),
              AllOf(HasSubstr("\"mop\""), HasSubstr("\"map\"")));
  EXPECT_THAT(error_of([&] {
                compile(vertex, Target::glsl430, {.placements = {{"uv", 1}, {"position", 1}}});
              }),
              HasSubstr("both placed"));
}

TEST(Stages, AMismatchShowsBothSides) {
  const Program vertex = vertex_shader([](const Vec4& p) { return std::tuple{p, p.xyz()}; });
  EXPECT_THAT(error_of([&] {
                compile(vertex, fragment_shader([](const Vec2& uv) { return Vec4(uv, uv); }),
                        Target::glsl330);
              }),
              AllOf(HasSubstr("after the position: (vec3)"), HasSubstr("inputs: (vec2)")));
}

TEST(Stages, UnreadAndConstantVaryingsGoWithTheirWork) {
  const Program vertex =
      vertex_shader([](const Vec4& p) { return std::tuple{p, sin(p), Float(2) * 3, p.xy()}; });
  const Program fragment = fragment_shader([](const Vec4& /*unread*/, const Float& six,
                                              const Vec2& uv) { return Vec4(uv, six + 1, 1); });
  const ShaderPair pair = compile(vertex, fragment, Target::glsl330);
  ASSERT_EQ(pair.fragment.layout().inputs.size(), 1);
  EXPECT_EQ(pair.fragment.layout().inputs[0].index, 2);
  EXPECT_THAT(pair.vertex.text(), Not(HasSubstr("sin")));
  EXPECT_THAT(pair.fragment.text(), HasSubstr("7.0"));
  EXPECT_EQ(compile(vertex, fragment, Target::glsl330, {.disabled = {"varying-elimination"}})
                .fragment.layout()
                .inputs.size(),
            3);
}

TEST(Limits, TheDeepestNestingCompiles) {
  const std::function<void(int, Float&)> nest = [&](int depth, Float& x) {
    if (depth > 0)
      SH_IF (x > depth) nest(depth - 1, x = sin(x) * cos(x));
  };
  const Program program = fragment_shader([&](Float x) { return nest(1000, x), Vec4(x); });
  EXPECT_EQ(count_of("if (", compile(program, Target::glsl330).text()), 1000);
  EXPECT_EQ(count_of("SIN", compile(program, Target::arb).text()), 1000);
}

TEST(Limits, TheDeepestNestingCanBeStored) {
  const std::function<void(int, Float&)> nest = [&](int depth, Float& x) {
    if (depth > 0)
      SH_WHILE (x > 0) nest(depth - 1, x);
    else
      SH_RETURN(x + 1);
  };
  const Program deepest = record([&](Float x) { return nest(1000, x), x; });
  for (const Program& program : {deepest, keep<Float>() << deepest}) {
    const std::string text = to_text(program);
    EXPECT_EQ(to_text(from_text(text)), text);
    EXPECT_THAT(cpu::evaluate(from_text(text), {1}), testing::ElementsAre(2));
  }
  std::string deeper = "shale-ir 2\nfunction fn0\nbody\n";
  for (int level = 0; level < 1003; ++level) deeper += "loop {\n";
  EXPECT_THAT(error_of([&] { from_text(deeper); }), HasSubstr("nests at most 1002 deep"));
}

}  // namespace
}  // namespace shale::test
