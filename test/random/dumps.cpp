// What a dump says of where a finished shader's lines came from.
#include <map>
#include <set>

#include "eval/bindings.hpp"
#include "ir/parse.hpp"
#include "ir/remarks.hpp"
#include "random/checking.hpp"
#include "support/common.hpp"
#include "support/dump_folder.hpp"

namespace shale::test {
namespace {

/// The last step of a dump, and the statements that each byte of its shader came from.
class FinishedDump {
 public:
  explicit FinishedDump(const DumpFiles& files)
      : shader(read_text(files.shader)),
        text_(text_in_step_file(files.steps.back())),
        parsed_(ir::parse_text(text_, detail::host_bindings(), ir::Purpose::display)) {
    for (const ir::Function& function : parsed_.module.functions()) {
      const std::uint32_t number = parsed_.numbers.at(&function);
      for (const ir::BlockId block : function.blocks()) {
        if (function[block].opens() || function[block].jump != ir::Jump::none)
          operations_[{number, ir::BlockId{function[block].order}}] =
              function[block].jump == ir::Jump::discard ? "discard" : "";
        for (const ir::ValueId id : function.instructions(block))
          operations_[{number, ir::ValueId{parsed_.labels.at(&function)[id]}}] =
              ir::info(function[id].op).name;
      }
    }
    for (const auto& [subject, bytes] : ir::parse_remarks(text_).destinations)
      credits_.emplace_back(bytes, operations_.at({subject.function, subject.statement}));
  }

  /// The operations that the byte at `offset` is said to come from.
  [[nodiscard]] std::set<std::string_view> operations_at(std::size_t offset) const {
    std::set<std::string_view> names;
    for (const auto& [bytes, name] : credits_) {
      if (bytes.begin <= offset && offset < bytes.end) names.insert(name);
    }
    return names;
  }

  const std::string shader;

 private:
  std::string text_;
  ir::ParsedModule parsed_;
  std::map<std::pair<std::uint32_t, ir::StatementId>, std::string_view> operations_;
  std::vector<std::pair<ir::ByteRange, std::string_view>> credits_;
};

/// Each of these words in a shader can come only from the operation beside it.
std::string misplaced_word(const FinishedDump& dump) {
  constexpr std::pair<std::string_view, std::string_view> words[] = {
      {" floor(", "floor"},  {" abs(", "abs"},    {" min(", "min"},
      {" sqrt(", "sqrt"},    {" dot(", "dot"},    {" discard;", "discard"},
      {"\nKIL ", "discard"}, {"\nXPD ", "cross"}, {"\nFLR ", "floor"}};
  for (const auto& [word, operation] : words) {
    for (std::size_t at = 0; (at = dump.shader.find(word, at)) != std::string::npos;) {
      if (!dump.operations_at(++at).contains(operation))
        return "the" + std::string(word) + " at byte " + std::to_string(at) + " of\n" + dump.shader;
    }
  }
  return {};
}

std::string misplaced_instruction(const FinishedDump& dump,
                                  const std::vector<std::uint32_t>& words) {
  // OpDot, OpFDiv, OpFunctionCall and OpKill.
  const std::map<std::uint32_t, std::string_view> operations{
      {148, "dot"}, {136, "div"}, {57, "call"}, {252, "discard"}};
  for (std::size_t at = 5; at < words.size(); at += words[at] >> 16) {
    const auto expected = operations.find(words[at] & 0xFFFF);
    if (expected != operations.end() && dump.operations_at(4 * at) != std::set{expected->second})
      return "the " + std::string(expected->second) + " at word " + std::to_string(at);
  }
  return {};
}

TEST(RandomDumps, TraceEachPartOfAShaderToItsStatement) {
  static constexpr Target targets[] = {Target::glsl330, Target::arb, Target::spirv_vulkan,
                                       Target::wgsl};
  const auto target_for = [](std::uint32_t seed) { return targets[seed % std::size(targets)]; };
  const auto check = [&](const Script& script, std::uint32_t seed) -> Verdict {
    const TemporaryFolder folder;
    Options options = random_options(seed);
    options.dump_dir = folder.path();
    const Shader shader =
        compile(record_fragment(script, inputs_for(seed)), target_for(seed), options);
    const FinishedDump dump(find_dump(folder.path()));
    return shader.words().empty() ? misplaced_word(dump)
                                  : misplaced_instruction(dump, shader.words());
  };
  for_random_programs(
      std::max(8U, one_in(50)),
      [&](std::uint32_t seed) {
        return Dialect{Flavour::exact, look_ups_on(target_for(seed), Stage::fragment)};
      },
      check);
}

}  // namespace
}  // namespace shale::test
