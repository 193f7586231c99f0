#pragma once

#include "ir/cloner.hpp"

namespace shale::ir {

/// Copies the body of one function into another, in place of a call. The result may hold
/// assignments, so it is in recorded form.
class Inliner : public Cloner {
 public:
  Inliner(const Function& callee, Builder& builder) : Cloner(callee, builder) {}

  /// Takes an operand for each input, and returns one for each output.
  std::vector<Operand> call(Operands arguments);

 protected:
  bool intercept(ValueId id) override;

 private:
  void clone_jump(Jump jump) override;
  void loop_opened() override { loops_.emplace_back(); }
  void loop_closed() override;
  void after_loop() override;
  void break_for_return();

  bool returns_early_ = false;
  /// Says that a return is on its way out through the callee's loops.
  Operand returning_;
  /// The outputs; with early returns, a variable for each of their columns.
  std::vector<std::array<Operand, 4>> results_;
  /// For each open loop, whether each break so far stands for a return.
  std::vector<std::vector<bool>> loops_;
  bool closed_loop_returns_ = false;
};

/// The deepest nesting of ifs and loops.
std::uint32_t nesting_depth(const Function& function);

}  // namespace shale::ir
