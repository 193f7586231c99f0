// Lists steps, decides how often each must run, and shares registers among their results.
#pragma once

#include <map>
#include <span>

#include "cpu/routines.hpp"

namespace shale::cpu {

/// How often a value can change.
enum class Rate : std::uint8_t { run, batch, lane };

class Assembler {
 public:
  explicit Assembler(Code& code) : code_(code) {}

  [[nodiscard]] Rate rate_of(Register number) const { return values_[number].rate; }
  [[nodiscard]] Rate rate_of(std::span<const Register> all) const;
  /// One that is in use from now on, until its last step.
  Register temporary(Rate rate);
  /// One that is never shared.
  Register fixed(Rate rate);
  Register constant(std::uint32_t bits);
  Register setting(Setting::Source source, std::uint32_t number, ir::Global* uniform = nullptr);
  /// The same value, in every lane.
  Register wide(Register number);

  /// A pure operation, which goes in the prologue if it can.
  Register emit(Opcode opcode, std::span<const Register> operands);
  Register emit(Opcode opcode, std::initializer_list<Register> operands) {
    return emit(opcode, std::span(operands));
  }
  /// The same for one operand, which is done only once if it is asked for again.
  Register emit_once(Opcode opcode, Register operand);
  /// Gives the request `result_count` registers at this rate, and returns them. The request's
  /// registers must be wide, unless its routine knows better.
  std::vector<Register> emit(Step step, Request request, Rate rate, unsigned result_count);
  /// Returns its position.
  std::uint32_t append(const Step& step);
  [[nodiscard]] std::uint32_t position() const { return ir::size_of(code_.steps); }

  // What an arm or a loop's body computes may not be read after it.
  void begin_scope() { scopes_.emplace_back(); }
  void end_scope();
  void begin_loop();
  void end_loop();

  /// Places the function's temporaries from the slot `first` on. Returns the slot after them.
  std::uint32_t end_function(std::uint32_t first);
  /// Turns the numbers of all registers into addresses.
  void finish();

 private:
  static constexpr std::uint32_t no_loop = ~0U;
  struct Value {
    Rate rate;
    bool is_fixed;
    /// A word if it is fixed, and else a slot of `batch_size` words after all of those.
    std::uint32_t place = 0;
    std::uint32_t first_step = 0, last_step = 0;
    /// A loop that it enters from outside, and so must outlast.
    std::uint32_t loop = no_loop;
  };
  struct Loop {
    std::uint32_t begin, end;
  };
  using Memo = std::pair<Opcode, Register>;

  void touch(Register number, std::uint32_t until);
  Register result(Rate rate, bool is_hoisted) { return is_hoisted ? fixed(rate) : temporary(rate); }

  Code& code_;
  ir::IdMap<Register, Value> values_;
  std::unordered_map<std::uint32_t, Register> constants_;
  std::map<Memo, Register> known_;
  std::vector<std::vector<Memo>> scopes_;
  std::vector<Loop> loops_;
  std::vector<std::uint32_t> open_loops_;
  /// Of this function, in the order of their first steps.
  std::vector<Register> temporaries_;
  std::uint32_t fixed_words_ = 0, slot_count_ = 0;
};

}  // namespace shale::cpu
