// Decides which values get a variable, which share one, and which loops get a `for` or `while`.
#pragma once

#include "analysis/counter.hpp"
#include "ir/function.hpp"

namespace shale::glsl {

class Plan {
 public:
  explicit Plan(const ir::Function& function);

  /// Printed inside its one user.
  [[nodiscard]] bool is_inlined(ir::ValueId id) const { return values_[id].weight > 0; }
  /// The value whose variable it uses: itself, or for a phi after a loop perhaps one of the
  /// header's.
  [[nodiscard]] ir::ValueId variable_of(ir::ValueId id) const {
    return shared_.contains(id) && shared_[id] != ir::ValueId::none ? shared_[id] : id;
  }
  [[nodiscard]] bool is_used_again(ir::ValueId id) const { return values_[id].uses == Uses::more; }
  [[nodiscard]] bool is_read_after_its_loop(ir::ValueId phi) const { return values_[phi].escapes; }

  struct LoopShape {
    /// Set if the loop's first test can stand in its head.
    std::optional<analysis::GuardedLoop> guard;
    /// Set if a counter's step can too.
    std::optional<analysis::Counter> counter;
  };
  /// Also decides the sharing of variables, so it comes before any code of the loop.
  LoopShape shape_loop(ir::BlockId opener);

 private:
  enum class Uses : std::uint8_t { none, once_in_its_block, once_elsewhere, more };
  struct Value {
    /// How many writes come before its last use.
    std::uint32_t used_after = 0;
    Uses uses = Uses::none;
    /// The size of its expression if it is inlined, and otherwise 0.
    std::uint8_t weight = 0;
    bool reads_memory = false, escapes = false;
    /// It is inlined, and made of constants alone.
    bool is_constant = false;
  };
  void find_uses();
  void choose_inlined();

  const ir::Function& function_;
  ir::IdMap<ir::ValueId, Value> values_;
  ir::IdMap<ir::ValueId, ir::ValueId> shared_;
};

}  // namespace shale::glsl
