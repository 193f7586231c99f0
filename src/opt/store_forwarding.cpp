// For local arrays: a load takes the value that was last stored to, or loaded from, its element,
// and a store goes if it is overwritten or is never followed by a load.
//
// Each access looks back over the last few of its array, past those whose constant indices show
// that they touch another element. A store whose index may be out of range is not forwarded, as
// the load would then give zero.
#include "analysis/accesses.hpp"
#include "opt/pass.hpp"

namespace shale::opt {
namespace {

using namespace ir;
using namespace analysis;

/// How far an access looks back, which keeps the pass linear.
constexpr std::size_t window = 32;

enum class Overlap : std::uint8_t { never, maybe, always };

class StoreForwarding {
 public:
  StoreForwarding(Function& function, const Context& context)
      : function_(function), context_(context) {}

  bool visit(const std::vector<ValueId>& accesses) {
    history_.clear();
    last_write_ = 0;
    for (const ValueId id : accesses) {
      if (function_[id].op != Op::load) last_write_ = function_[function_[id].block].order;
    }
    for (const ValueId id : accesses) {
      if (function_[id].op != Op::load) {
        remove_overwritten(id);
      } else if (const Operand value = known_value(id); value.exists()) {
        context_.note(function_, id, "its element's value is at hand");
        function_.replace(id, value);
        changed_ = true;
        continue;
      }
      history_.push_back(id);
    }
    for (; !history_.empty() && is_never_read(history_.back()); history_.pop_back())
      remove(history_.back(), "no load follows it");
    return changed_;
  }

 private:
  [[nodiscard]] Overlap overlap(ValueId a, ValueId b) const {
    if (function_[a].op == Op::clear || function_[b].op == Op::clear) return Overlap::maybe;
    Overlap result = Overlap::always;
    for (std::uint32_t i = 0; i < function_.arrays[function_[a].array()].rank(); ++i) {
      const Operand x = function_.operand(a, i);
      const Operand y = function_.operand(b, i);
      if (x == y) continue;
      if (function_.is_constant(x) && function_.is_constant(y)) {
        if (function_.constant_of(x).bits[0] != function_.constant_of(y).bits[0])
          return Overlap::never;
      } else {
        result = Overlap::maybe;
      }
    }
    return result;
  }

  [[nodiscard]] std::size_t oldest() const {
    return history_.size() - std::min(history_.size(), window);
  }

  Operand known_value(ValueId load) {
    const BlockId block = function_[load].block;
    for (std::size_t i = history_.size(); i-- > oldest();) {
      const ValueId earlier = history_[i];
      const Instruction& it = function_[earlier];
      const Overlap shared = overlap(earlier, load);
      if (shared == Overlap::never) continue;
      // From outside a loop, only if no later turn can have written to the array.
      const bool holds = function_.is_visible(earlier, block) &&
                         (function_[it.block].loop == function_[block].loop ||
                          last_write_ <= function_[it.block].order);
      if (it.op == Op::load) {
        if (holds && shared == Overlap::always) return function_.whole(earlier);
        continue;
      }
      if (holds && it.op == Op::clear) return function_.constant(function_[load].type, 0);
      const bool is_stored =
          shared == Overlap::always && (it.in_bounds || constant_element(function_, earlier));
      return holds && is_stored ? function_.operands(earlier).back() : Operand{};
    }
    return {};
  }

  void remove_overwritten(ValueId write) {
    for (std::size_t i = history_.size(); i-- > oldest();) {
      const ValueId earlier = history_[i];
      const Overlap shared = overlap(earlier, write);
      const bool is_load = function_[earlier].op == Op::load;
      if (function_[earlier].block != function_[write].block ||
          (is_load && shared != Overlap::never))
        return;
      if (is_load || (shared != Overlap::always && function_[write].op != Op::clear)) continue;
      remove(earlier, "it is overwritten before it is read");
      history_.erase(history_.begin() + static_cast<std::ptrdiff_t>(i));
    }
  }

  /// For the last access of an array.
  [[nodiscard]] bool is_never_read(ValueId id) const {
    return function_[id].op != Op::load && function_[function_[id].block].loop == BlockId::none;
  }

  void remove(ValueId store, const char* reason) {
    context_.note(function_, store, reason);
    function_.remove(store);
    changed_ = true;
  }

  Function& function_;
  const Context& context_;
  std::vector<ValueId> history_;
  std::uint32_t last_write_ = 0;
  bool changed_ = false;
};

}  // namespace

bool forward_stores(Function& function, const Context& context) {
  if (!has_local_arrays(function)) return false;
  const IdMap<ArrayId, std::vector<ValueId>> accesses = find_accesses(function);
  StoreForwarding forwarding(function, context);
  bool changed = false;
  for (const ArrayId array : accesses.ids()) {
    if (function.arrays[array].storage == Storage::local)
      changed |= forwarding.visit(accesses[array]);
  }
  return changed;
}

}  // namespace shale::opt
