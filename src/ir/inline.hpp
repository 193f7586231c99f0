#pragma once

#include <optional>

#include "ir/cloner.hpp"
#include "ir/module.hpp"

namespace shale::ir {

/// Which calls are replaced by the body of their callee.
enum class Inlining : std::uint8_t { none, unnamed, all };

class Inliner;

/// Copies code, inlining calls on the way. The result may hold assignments, so it is in recorded
/// form.
class CallExpander : public Cloner {
 public:
  CallExpander(const Function& source, Builder& builder, Inlining which)
      : Cloner(source, builder), which_(which) {}

 protected:
  bool intercept(ValueId id) override;
  /// Whether it is to be inlined, and has not been yet.
  [[nodiscard]] bool awaits(ValueId call) const;

 private:
  /// Inlines a call, and those inside it. It does not recurse, as calls nest 1,000 deep.
  std::vector<Operand> expand(ValueId call);
  std::unique_ptr<Inliner> begin_inlining(ValueId call);

  Inlining which_;
  /// The results of the call at which this has paused.
  std::optional<std::vector<Operand>> returned_;
  std::unordered_map<ValueId, std::vector<Operand>> results_of_calls_;
};

/// Copies the body of one function into another, in place of a call.
class Inliner : public CallExpander {
 public:
  Inliner(const Function& callee, Builder& builder) : Inliner(callee, builder, Inlining::none) {}

  /// Takes an operand for each input, and returns one for each output.
  std::vector<Operand> call(Operands arguments);

 protected:
  bool intercept(ValueId id) override;

 private:
  friend CallExpander;
  Inliner(const Function& callee, Builder& builder, Inlining its_calls)
      : CallExpander(callee, builder, its_calls) {}

  void begin(Operands arguments);
  std::vector<Operand> finish();

  [[nodiscard]] bool pauses_at(ValueId call) const override { return awaits(call); }
  void clone_jump(Jump jump) override;
  void loop_opened() override { loops_.emplace_back(); }
  void loop_closed() override;
  void after_loop() override;
  void break_for_return();

  Progress progress_{};
  Location call_location_;
  bool returns_early_ = false;
  /// Says that a return is on its way out through the callee's loops.
  Operand returning_;
  /// The outputs; with early returns, a variable for each of their columns.
  std::vector<std::array<Operand, 4>> results_;
  /// For each open loop, whether each break so far stands for a return.
  std::vector<std::vector<bool>> loops_;
  bool closed_loop_returns_ = false;
};

/// A copy of a module that passes may change, with calls inlined. If that would pass a limit, it
/// throws before it has copied anything.
Module working_copy(const Module& module, Inlining which);

/// The deepest nesting of ifs and loops, once the callees with no name are inlined.
std::uint32_t nesting_depth(const Function& function);

}  // namespace shale::ir
