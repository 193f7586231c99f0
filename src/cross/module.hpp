// One of Shale's own SPIR-V modules, taken apart so that it can be edited for SPIRV-Cross.
#pragma once

#define SPV_ENABLE_UTILITY_CODE
#include <GLSL.std.450.h>
#include <spirv_cross_c.h>

#include <cstdint>
#include <deque>
#include <map>
#include <optional>
#include <span>
#include <string>
#include <utility>
#include <vector>

namespace shale::translator {

/// A result id, or any other word of an instruction.
using Word = std::uint32_t;
using Words = std::vector<Word>;

struct Instruction {
  /// OpNop removes it.
  SpvOp op = SpvOpNop;
  /// All after the opcode. For one that computes a value: its type, its id and its operands.
  Words words{};

  [[nodiscard]] bool has_value() const;
  /// Which function of GLSL.std.450 it calls, if any. The arguments are then from words[4] on.
  [[nodiscard]] GLSLstd450 function() const {
    return op == SpvOpExtInst ? static_cast<GLSLstd450>(words[3]) : GLSLstd450Bad;
  }
};

class Module {
 public:
  explicit Module(std::span<const Word> words);
  [[nodiscard]] Words assemble() const;

  Word new_id();
  /// Of a type, a constant or a variable outside any function; otherwise an OpNop.
  [[nodiscard]] const Instruction& global(Word id) const;
  /// Replaces any that has the same id.
  void declare(Instruction global);
  [[nodiscard]] Word type_of(Word value) const { return types_.at(value); }
  /// The bits of a scalar constant.
  [[nodiscard]] std::optional<Word> bits_of(Word value) const;

  // These find what is asked for, or declare it.
  Word type(SpvOp op, const Words& operands = {});
  Word integer_type(bool is_signed) { return type(SpvOpTypeInt, {32, is_signed ? 1U : 0U}); }
  /// `scalar` itself for one lane.
  Word vector_type(Word scalar, Word lanes);
  /// A scalar, or a vector with these bits in every lane.
  Word constant(Word of_type, Word bits);

  /// Of a scalar's or a vector's type.
  [[nodiscard]] Word lanes_of(Word of_type) const;
  [[nodiscard]] Word scalar_of(Word of_type) const;
  [[nodiscard]] bool is_signed(Word of_type) const;

  /// The id that has this decoration, or 0.
  [[nodiscard]] Word decorated(SpvDecoration decoration, Word value) const;
  [[nodiscard]] bool has_builtin(SpvBuiltIn which) const {
    return decorated(SpvDecorationBuiltIn, which) != 0;
  }
  /// Replaces any of the same kind.
  void decorate(Word id, SpvDecoration decoration, const Words& operands = {});
  /// Removes it from the id, and from its members.
  void undecorate(Word id, SpvDecoration decoration);

  /// Calls `edit` on each instruction of the code. It may change that, and compute values before
  /// it.
  template <class Edit>
  void rewrite(const Edit& edit) {
    for (Instruction& it : std::exchange(code, {})) {
      edit(it);
      if (it.op != SpvOpNop) code.push_back(std::move(it));
    }
  }
  /// Adds an instruction to the code, and gives its id.
  Word compute(SpvOp op, Word of_type, const Words& operands);
  /// The same bits as unsigned integers.
  Word as_unsigned(Word value);

  std::map<Word, std::string> names;
  /// By the struct and the member's number.
  std::map<std::pair<Word, Word>, std::string> member_names;
  std::vector<Instruction> decorations;
  /// References to them outlive the declaration of more.
  std::deque<Instruction> globals;
  std::vector<Instruction> code;

 private:
  Word find_or_declare(Instruction wanted, std::size_t id_position);

  Words header_;
  std::vector<Instruction> preamble_;
  /// By id.
  Words types_;
  std::map<Word, std::size_t> positions_;
  /// The globals' ids, by their opcodes and their other words.
  std::map<std::pair<SpvOp, Words>, Word> known_;
};

}  // namespace shale::translator
