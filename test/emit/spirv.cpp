// What a SPIR-V module declares and names, and the limits of the format.
#include <set>

#include "support/common.hpp"
#include "support/spirv_listing.hpp"
#include "support/validate.hpp"

namespace shale::test {
namespace {

using testing::Contains;
using testing::ElementsAre;

SpirvListing valid_spirv(const Program& program, const Options& options = {},
                         Target target = Target::spirv_vulkan) {
  const Shader shader = compile(program, target, options);
  EXPECT_EQ(validate(shader).substr(0, 2000), "");
  return SpirvListing(shader);
}

TEST(Spirv, NamesFunctionsParametersAndValues) {
  const auto wave = record("wave", [](Float phase) {
    SH_NAME(phase);
    return name_value(sin(phase), "height");
  });
  const Program program = fragment_shader([&](const Vec2& uv) {
    Float total = wave(uv.x()) / wave(uv.y());
    SH_NAME(total);
    return Vec4(total, name_value(Float(3), "three"), 0, 1);
  });
  for (const int level : {0, 2}) {
    const SpirvListing listing = valid_spirv(program, {.level = level});
    EXPECT_THAT(listing.names_of(spv::OpFunction), ElementsAre("wave", "main"));
    EXPECT_THAT(listing.names_of(spv::OpFunctionParameter), ElementsAre("phase"));
    EXPECT_THAT(listing.names_of(spv::OpExtInst), ElementsAre("height"));
    EXPECT_THAT(listing.names_of(spv::OpFDiv), ElementsAre("total"));
    EXPECT_THAT(listing.names_of(spv::OpConstant), testing::Each(""));
  }
}

TEST(Spirv, AnyTextBecomesAValidName) {
  std::string accents;
  for (int i = 0; i < 200'000; ++i) accents += "\xC3\xA9";
  const std::pair<std::string, std::string> cases[] = {{"a \"b\"\n\xC3\xA9", "a \"b\"\n\xC3\xA9"},
                                                       {std::string("abcd\0efgh", 9), "abcd efgh"},
                                                       {"a\xFFz", "a\xEF\xBF\xBDz"},
                                                       {accents, accents.substr(0, 65'534)}};
  for (const auto& [given, written] : cases) {
    const std::string& name = given;
    const auto wave = record(name, [&](const Float& x) { return name_value(sin(x), name); });
    const SpirvListing listing =
        valid_spirv(fragment_shader([&](const Float& x) { return Vec4(wave(x)); }));
    EXPECT_TRUE(listing.names_of(spv::OpFunction).at(0) == written) << given.substr(0, 9);
    // The recorder keeps less of a value's name.
    EXPECT_EQ(listing.names_of(spv::OpExtInst).at(0).substr(0, 16), written.substr(0, 16));
  }
}

TEST(Spirv, DeclaresOnceWhatSeveralFunctionsUse) {
  const Uniform<Float> gain{"gain"};
  const Texture2D map{"map", Image(1, 1)};
  const Array<Float, 3> table{1, 5, 2};
  const auto body = [&](const Int& i) {
    return gain * table[i] + texture(map, frag_coord().xy()).x();
  };
  const auto first = record("first", body);
  const auto second = record("second", [&](const Int& i) { return -body(i); });
  const Program program = fragment_shader([&](const Int& i) { return Vec4(first(i) * second(i)); });
  for (const Target target : {Target::spirv_gl, Target::spirv_vulkan}) {
    const SpirvListing listing = valid_spirv(program, {}, target);
    EXPECT_EQ(listing.count(spv::OpFunction), 3);
    EXPECT_EQ(listing.count(spv::OpTypeFunction), 2);
    // The uniform, the texture, the table, the built-in, the input and the output.
    EXPECT_EQ(listing.count(spv::OpVariable), 6);
    // A model, a function and a name of two words come before the last three of those.
    EXPECT_EQ(listing.all(spv::OpEntryPoint).at(0).size(), 4 + 3);
  }
}

TEST(Spirv, GivesLinesInEachFunction) {
  constexpr std::uint32_t line = __LINE__;
  const auto wave = record("wave", [](const Float& x) { return sin(x); });
  const Program program = fragment_shader([&](const Float& x) { return Vec4(cos(wave(x))); });
  const SpirvListing listing = valid_spirv(program, {.line_info = true});
  EXPECT_EQ(listing.count(spv::OpString), 1);
  std::set<std::uint32_t> lines;
  for (const SpirvListing::Operands& operands : listing.all(spv::OpLine)) lines.insert(operands[1]);
  EXPECT_THAT(lines, testing::AllOf(Contains(line + 1), Contains(line + 2)));
}

TEST(Spirv, NamesChangeNoInstruction) {
  const auto code = [](bool is_named) {
    const SpirvListing listing = valid_spirv(fragment_shader([&](const Float& x) {
      return Vec4(cos(is_named ? name_value(sin(x), "height") : sin(x)));
    }));
    return listing.all(spv::OpExtInst);
  };
  EXPECT_EQ(code(true), code(false));
}

template <int count>
SpirvListing passing() {
  const auto waves = record("waves", [](Array<Float, count> values) {
    for (int i = 0; i < count; ++i) values[i] = sin(values[i]);
    return values;
  });
  return valid_spirv(fragment_shader([&](Float x) {
    Array<Float, count> values;
    for (int i = 0; i < count; ++i) values[i] = x + i;
    const Array<Float, count> results = waves(values);
    for (int i = 0; i < count; ++i) x = max(x, results[i]);
    return Vec4(x);
  }));
}

TEST(Spirv, KeepsWithinTheLimitsOnParametersAndMembers) {
  const auto member_counts = [](const SpirvListing& listing) {
    EXPECT_EQ(listing.count(spv::OpFunctionParameter), 255);
    std::multiset<std::size_t> counts;
    for (const SpirvListing::Operands& type : listing.all(spv::OpTypeStruct))
      counts.insert(type.size() - 1);
    return counts;
  };
  EXPECT_THAT(member_counts(passing<255>()), ElementsAre(255));
  EXPECT_THAT(member_counts(passing<256>()), ElementsAre(2, 256));
  EXPECT_THAT(member_counts(passing<17'000>()), ElementsAre(2, 2, 363, 617, 16'383));
}

TEST(Spirv, RefusesASwitchWithMoreLabelsThanItAllows) {
  const auto with_cases = [](int count) {
    return fragment_shader([&](const Int& n, Float x) {
      SH_SWITCH (n) {
        for (int k = 0; k < 17 * count; k += 17) {
          SH_CASE (k, k + 1, k + 2, k + 3, k + 4, k + 5, k + 6, k + 7, k + 8, k + 9, k + 10, k + 11,
                   k + 12, k + 13, k + 14, k + 15, k + 16) {
            x = sin(x + k);
          }
        }
        SH_DEFAULT { discard(); }
      }
      return Vec4(x);
    });
  };
  // A selector and a default, and then two words for each label.
  EXPECT_EQ(valid_spirv(with_cases(963)).all(spv::OpSwitch).at(0).size(), 2 + 2 * 17 * 963);
  EXPECT_THAT(error_of([&] { compile(with_cases(964), Target::spirv_gl); }),
              testing::AllOf(testing::HasSubstr("spirv.cpp:"), testing::HasSubstr("16,383")));
}

}  // namespace
}  // namespace shale::test
