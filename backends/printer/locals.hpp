// Spells the variables of one function: with the user's name where there is one, and otherwise as
// t1, t2 and so on. No identifier hides one that the function could use, but each is used again
// once it is out of scope.
#pragma once

#include "printer/globals.hpp"
#include "printer/text.hpp"
#include "printer/variables.hpp"

namespace shale::printer {

class Locals {
 public:
  /// The blocks in which a declaration is in scope.
  struct Scope {
    ir::BlockId first, last;
  };

  Locals(Text& out, const Globals& globals, const ir::Function& function,
         const Variables& variables)
      : out_(out),
        globals_(globals),
        function_(function),
        variables_(variables),
        spellings_(function.value_count()) {}

  [[nodiscard]] Scope scope_from(ir::BlockId block) const {
    return {block, ir::BlockId{function_[block].scope_end}};
  }
  enum class Start : std::uint8_t { with_value, unset };
  /// Prints the declaration of this value's variable, as far as the `=` if there will be one.
  void declare(ir::ValueId id, Scope scope, Start start = Start::with_value);
  /// The same for a variable that is set just once.
  std::string declare_temporary(ir::Type type, Scope scope);
  /// An integer with no name is called i, j or k if it can be.
  void declare_counter(ir::ValueId id, Scope scope);
  /// Prints the identifier of the variable that holds this value.
  void print(ir::ValueId id);

  /// A new identifier, from a name that may be empty.
  std::string identifier(std::string_view name, Scope scope);
  /// Says where a parameter, or a call's result, is to be found.
  void bind(ir::ValueId id, std::string spelling);
  /// How many variables have been declared so far.
  [[nodiscard]] std::uint32_t count() const { return numbered_ + named_; }

 private:
  struct Use {
    /// The first block in which the identifier is free again.
    std::uint32_t free_from = 0;
    unsigned last_suffix = 1;
  };
  void begin_declaration(ir::Type type, bool changes);
  bool take(const std::string& identifier, Scope scope);

  /// Set in a spelling that is a place in `words_`. Any other is the number after the t.
  static constexpr std::uint32_t is_word = 1U << 31;

  Text& out_;
  const Globals& globals_;
  const ir::Function& function_;
  const Variables& variables_;
  ir::IdMap<ir::ValueId, std::uint32_t> spellings_;
  std::vector<std::string> words_;
  std::unordered_map<std::string, Use> uses_;
  std::uint32_t numbered_ = 0, named_ = 0;
};

}  // namespace shale::printer
