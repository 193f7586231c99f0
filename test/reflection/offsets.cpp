// Shale's std140 and std430 against glslang's, for random nested structs.
#include <random>

#include "ir/memory.hpp"
#include "reflection/peers.hpp"
#include "support/common.hpp"

namespace shale::test {
namespace {

/// Makes members, and the GLSL that declares their structs.
class RandomMembers {
 public:
  explicit RandomMembers(unsigned seed) : random_(seed) {}

  ir::Member structure(unsigned depth) {
    ir::Member made;
    for (unsigned count = 1 + below(5); made.members.size() < count;) {
      made.members.push_back(member(depth));
      made.members.back().name = "m" + std::to_string(made.members.size());
    }
    made.structure = "S" + std::to_string(structs_++);
    glsl += "struct " + made.structure + body_of(made) + ";\n";
    return made;
  }

  ir::Member member(unsigned depth) {
    ir::Member made =
        depth > 0 && below(3) == 0 ? structure(depth - 1) : ir::Member{.type = type()};
    while (made.dimensions.size() < 3 && below(3) == 0) made.dimensions.push_back({1 + below(4)});
    return made;
  }

  static std::string declaration_of(const ir::Member& it) {
    std::string text = (it.members.empty() ? type_name(it.type) : it.structure) + ' ' + it.name;
    for (const ir::Member::Dimension& dimension : it.dimensions)
      text += dimension.count == 0 ? "[]" : '[' + std::to_string(dimension.count) + ']';
    return text + ';';
  }

  static std::string body_of(const ir::Member& parent) {
    std::string text = " {";
    for (const ir::Member& it : parent.members) text += ' ' + declaration_of(it);
    return text + " }";
  }

  std::string glsl;

 private:
  // The standard fixes the engine's numbers, but not a distribution's.
  unsigned below(unsigned limit) { return static_cast<unsigned>(random_() % limit); }
  std::uint8_t from(unsigned lowest) {
    return static_cast<std::uint8_t>(lowest + below(5 - lowest));
  }
  ValueType type() {
    if (below(4) == 0) return {ScalarType::f32, from(2), from(2)};
    return {static_cast<ScalarType>(below(4)), from(1)};
  }

  std::mt19937 random_;
  unsigned structs_ = 0;
};

/// spirv-cross gives only the outermost stride, of which the inner ones are whole fractions.
void expect_same_places(const std::vector<ir::Member>& ours, const nlohmann::json& theirs,
                        const std::string& path) {
  ASSERT_EQ(ours.size(), theirs.size()) << path;
  for (std::size_t i = 0; i < ours.size(); ++i) {
    const ir::Member& member = ours[i];
    const std::string name = path + '.' + member.name;
    const auto number = [&](const char* key) { return theirs[i].value(key, std::size_t{0}); };
    EXPECT_EQ(member.offset, number("offset")) << name;
    EXPECT_EQ(member.matrix_stride, number("matrix_stride")) << name;
    std::size_t stride = number("array_stride");
    EXPECT_EQ(member.dimensions.empty(), stride == 0) << name;
    for (std::size_t d = 0; d < member.dimensions.size(); ++d) {
      if (d > 0) stride /= member.dimensions[d].count;
      EXPECT_EQ(member.dimensions[d].stride, stride) << name << ", dimension " << d;
    }
    expect_same_places(member.members, theirs[i].value("members", nlohmann::json::array()), name);
  }
}

TEST(Offsets, AreGlslangsForRandomNestedStructs) {
  using Use = ir::Memory::Use;
  constexpr std::size_t per_shader = 20;
  for (unsigned seed = 1; seed <= 15; ++seed) {
    RandomMembers random(seed);
    std::vector<ir::Member> roots, elements;
    std::string blocks;
    const auto declare = [&](const char* rules, const char* kind, std::size_t binding,
                             const std::string& body) {
      const std::string number = std::to_string(binding);
      blocks += std::string("layout(") + rules + ", binding = " + number + ") " + kind + " B" +
                number + body + " b" + number + ";\n";
    };
    for (std::size_t i = 0; i < per_shader; ++i) {
      const std::string body = RandomMembers::body_of(roots.emplace_back(random.structure(3)));
      declare("std140", "uniform", i, body);
      declare("std430", "buffer", per_shader + 2 * i, body);
      ir::Member& element = elements.emplace_back(random.member(3));
      element.name = "elements";
      element.dimensions.insert(element.dimensions.begin(), ir::Member::Dimension{});
      declare("std430", "buffer", per_shader + 2 * i + 1,
              " { " + RandomMembers::declaration_of(element) + " }");
    }
    SCOPED_TRACE("seed " + std::to_string(seed));
    const nlohmann::json peer =
        reflection_of(glslang_spirv(Stage::compute, random.glsl + blocks + "void main() {}"));
    for (std::size_t i = 0; i < per_shader; ++i) {
      const auto compare = [&](const ir::Memory& ours, const nlohmann::json& theirs) {
        expect_same_places(ours.use == Use::buffer ? std::vector{ours.root} : ours.root.members,
                           theirs.at("members"), theirs.at("name"));
        // spirv-cross leaves out the padding at the end.
        EXPECT_GE(ours.size, theirs.at("block_size").get<std::size_t>());
      };
      compare({"", Use::uniform_block, roots[i]}, peer.at("ubos").at(i));
      compare({"", Use::push_constants, roots[i]}, peer.at("ssbos").at(2 * i));
      compare({"", Use::buffer, elements[i]}, peer.at("ssbos").at(2 * i + 1));
    }
  }
}

}  // namespace
}  // namespace shale::test
