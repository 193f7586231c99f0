// The text form of the IR, and the same statements as a Graphviz graph.
#pragma once

#include <string>

#include "ir/module.hpp"

namespace shale::ir {

inline constexpr int text_version = 1;

inline constexpr std::string_view jump_names[] = {"",       "break",   "continue",
                                                  "return", "discard", "unreachable"};
inline constexpr std::string_view storage_names[] = {"local", "shared", "shared_uninitialized",
                                                     "constant", "uniform"};
inline constexpr std::string_view filter_names[] = {"nearest", "linear"};
inline constexpr std::string_view wrap_names[] = {"repeat", "clamp", "mirror"};

/// The number after each value's `%`.
using Labels = IdMap<ValueId, std::uint32_t>;
/// Counts from 0 in order, so that equal functions print equally.
Labels dense_labels(const Function& function);
/// The ids themselves, which stay the same from one pass to the next.
Labels id_labels(const Function& function);

/// Numbers uniforms or textures as they were declared, which decides their offsets and bindings.
template <class Id>
struct DeclaredOrder {
  template <class Data>
  explicit DeclaredOrder(const ResourceTable<Id, Data>& table) : numbers(table.size()) {
    for (const Id id : table.ids()) ids.push_back(id);
    std::ranges::sort(ids, {}, [&](Id id) { return table[id]->serial; });
    for (std::uint32_t number = 0; number < table.size(); ++number) numbers[ids[number]] = number;
  }
  Table<Id> ids;
  IdMap<Id, std::uint32_t> numbers;
};

class Printer {
 public:
  /// `by_name` shows users' names for ports and resources, which cannot be parsed back.
  Printer(const Function& function, const Labels& labels, bool by_name)
      : uniforms(function.uniforms),
        textures(function.textures),
        function_(function),
        labels_(labels),
        by_name_(by_name) {}

  [[nodiscard]] std::string statement(ValueId id) const;
  /// "if %3", "loop", "break" and so on; empty for a block that just runs on.
  [[nodiscard]] std::string terminator(BlockId block) const;

  const DeclaredOrder<UniformId> uniforms;
  const DeclaredOrder<TextureId> textures;

 private:
  void operand(std::string& out, Operand operand) const;
  void name(std::string& out, std::string_view user_name, const char* prefix,
            std::uint32_t index) const;
  void subject(std::string& out, const Instruction& instruction) const;

  const Function& function_;
  const Labels& labels_;
  bool by_name_;
};

enum class Texels : std::uint8_t { included, left_out };
enum class Labelling : std::uint8_t { dense, ids };
std::string print_text(const Module& module, Labelling labelling, const Bindings& bindings,
                       Texels texels);

/// Labels edges and shows each statement. The function must be linked.
std::string print_dot(const Module& module, Labelling labelling, std::string_view title);
/// A graph whose blocks have the given attributes, for other views of a function.
std::string print_graph(const Function& function, std::string_view graph_attributes,
                        const IdMap<BlockId, std::string>& block_attributes);
/// Makes text safe in HTML, and so in Graphviz's HTML-like labels.
std::string escape_markup(std::string_view text);

struct ParsedFunction {
  EntryPoint entry;
  Function function;
  /// The labels that the text gave.
  Labels labels;
};
/// A dump of a lowered function can be shown, but not run or compiled again.
enum class Purpose : std::uint8_t { use, display };
/// Throws an Error with the line and column for text that is malformed or breaks a rule.
ParsedFunction parse_text(std::string_view text, const Bindings& bindings,
                          Purpose purpose = Purpose::use);

}  // namespace shale::ir
