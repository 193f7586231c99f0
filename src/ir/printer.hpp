// Spells statements, for IR text and for graphs.
#pragma once

#include <string>

#include "ir/print.hpp"

namespace shale::ir {

inline constexpr std::string_view jump_names[] = {"",       "break",   "continue",
                                                  "return", "discard", "unreachable"};
inline constexpr std::string_view storage_names[] = {"local", "shared", "shared_uninitialized",
                                                     "constant", "uniform"};
inline constexpr std::string_view filter_names[] = {"nearest", "linear"};
inline constexpr std::string_view wrap_names[] = {"repeat", "clamp", "mirror"};

/// The number after each statement's `%`. One that gives no value may have none.
using Labels = IdMap<ValueId, std::uint32_t>;
inline constexpr std::uint32_t no_label = ~0U;
Labels labels_of(const Function& function, Labelling labelling);

/// The numbers of what a module's functions share.
class ModuleNumbers {
 public:
  explicit ModuleNumbers(const Module& module);

  [[nodiscard]] std::uint32_t of(const Global& global) const { return globals_.at(&global); }
  [[nodiscard]] std::uint32_t of(const Function& function) const {
    return functions_.at(&function);
  }
  void renumber(const Function& function, std::uint32_t number) { functions_[&function] = number; }
  /// As in `fn2 "shade"`. A long name is cut short.
  [[nodiscard]] std::string title_of(const Function& function) const;

  /// As they were declared, which decides their offsets and bindings.
  std::vector<std::shared_ptr<Global>> uniforms, textures;
  std::vector<std::shared_ptr<Memory>> buffers;

 private:
  std::unordered_map<const Global*, std::uint32_t> globals_;
  FunctionMap<std::uint32_t> functions_;
};

/// For each input, the user's name for its value, or null.
std::vector<const std::string*> parameter_names(const Function& function);

void print_scalar(std::string& out, ScalarType scalar, std::uint32_t bits);

/// " =", and then each.
void print_numbers(std::string& out, ScalarType scalar, const std::vector<std::uint32_t>& all);

class Printer {
 public:
  /// Users' names for ports, resources and functions cannot be parsed back.
  enum class Spelling : std::uint8_t { numbers, names };

  Printer(const ModuleNumbers& numbers, const Function& function, const Labels& labels,
          Spelling spelling)
      : numbers_(numbers),
        function_(function),
        labels_(labels),
        by_name_(spelling == Spelling::names) {}

  [[nodiscard]] std::string statement(ValueId id) const;
  /// "if %3", "loop", "break" and so on; empty for a block that just runs on.
  [[nodiscard]] std::string terminator(BlockId block) const;

 private:
  void label(std::string& out, ValueId id) const;
  [[nodiscard]] std::string_view input_name(ValueId leaf) const;
  void operand(std::string& out, Operand operand) const;
  void name(std::string& out, std::string_view user_name, const char* prefix,
            std::uint32_t index) const;
  void subject(std::string& out, const Instruction& instruction) const;

  const ModuleNumbers& numbers_;
  const Function& function_;
  const Labels& labels_;
  bool by_name_;
};

/// Whether a statement names something, and then a comma, before its operands.
inline bool has_subject_before_comma(Op op) {
  const Rule rule = info(op).rule;
  return rule == Rule::array || rule == Rule::texture || rule == Rule::storage ||
         !variant_names(op).empty() || rule == Rule::output || rule == Rule::column ||
         rule == Rule::call || op == Op::print;
}

}  // namespace shale::ir
