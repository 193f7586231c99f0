// Splits a local array along each dimension that only constants index. Where that is all of
// them, each element that is touched becomes a variable, and to_ssa makes plain values of those.
#include <map>

#include "analysis/accesses.hpp"
#include "ir/builder.hpp"
#include "ir/ssa.hpp"
#include "opt/pass.hpp"

namespace shale::opt {
namespace {

using namespace ir;
using namespace analysis;

class Splitter {
 public:
  Splitter(Function& function, ArrayId array, const std::vector<ValueId>& accesses)
      : function_(function),
        array_(function.arrays[array]),
        accesses_(accesses),
        builder_(function) {
    is_constant_.fill(true);
    for (const ValueId id : accesses) {
      for (std::uint32_t i = 0; function[id].op != Op::clear && i < array_.rank(); ++i) {
        is_constant_[i] &= function.is_constant(function.operand(id, i));
      }
    }
    for (std::uint32_t i = 0; i < array_.rank(); ++i) {
      if (!is_constant_[i]) rest_.push_back(array_.extents[i]);
    }
  }

  [[nodiscard]] bool can_split() const { return rest_.size() < array_.rank(); }

  void split() {
    for (const ValueId id : accesses_) {
      if (function_[id].op != Op::clear) redirect(id);
    }
    for (const ValueId id : accesses_) {
      if (function_[id].op != Op::clear) continue;
      builder_.move_before(id);
      for (const auto& [key, piece] : pieces_) {
        if (rest_.empty()) {
          builder_.assign(piece.variable, function_.constant(array_.type, 0));
        } else {
          builder_.emit({Op::clear, no_type, raw(piece.array)}, {});
        }
      }
      function_.remove(id);
    }
  }

 private:
  struct Piece {
    Operand variable{};
    ArrayId array = ArrayId::none;
  };

  Piece piece_for(std::uint32_t key, Location location) {
    const auto [entry, is_new] = pieces_.try_emplace(key);
    if (is_new && rest_.empty()) {
      const Operand zero = function_.constant(array_.type, 0);
      entry->second.variable =
          function_.whole(function_.create({Op::copy, array_.type}, {&zero, 1}, location));
      function_.insert(entry->second.variable.value, function_.entry(),
                       function_[function_.entry()].first);
    } else if (is_new) {
      entry->second.array = function_.arrays.add({Storage::local, array_.type, rest_});
    }
    return entry->second;
  }

  void redirect(ValueId id) {
    const bool is_load = function_[id].op == Op::load;
    std::uint32_t key = 0;
    std::vector<Operand> kept;
    for (std::uint32_t i = 0; i < function_[id].operand_count; ++i) {
      const Operand operand = function_.operand(id, i);
      if (i == array_.rank() || !is_constant_[i]) {
        kept.push_back(operand);
        continue;
      }
      const std::uint32_t index = function_.constant_of(operand).bits[0];
      if (index >= array_.extents[i])
        return is_load ? function_.replace(id, function_.constant(array_.type, 0))
                       : function_.remove(id);
      key = key * array_.extents[i] + index;
    }
    const Piece piece = piece_for(key, function_.location(id));
    if (!rest_.empty()) {
      function_.touch(id);
      function_[id].index = raw(piece.array);
      function_.set_operands(id, kept);
    } else if (is_load) {
      function_.replace(id, piece.variable);
    } else {
      function_.rewrite(id, Op::assign, {piece.variable, kept[0]});
    }
  }

  Function& function_;
  const ir::Array array_;
  const std::vector<ValueId>& accesses_;
  Builder builder_;
  std::array<bool, max_array_rank> is_constant_{};
  Extents rest_;
  std::map<std::uint32_t, Piece> pieces_;
};

/// Where values for all the spilled variables would need too many phis, keeps those that a loop's
/// test reads. Flattening needs no others, and can follow the rest in memory.
void choose_affordable(const Function& function, IdMap<ArrayId, std::vector<ValueId>>& accesses) {
  constexpr std::uint64_t most_phi_operands = 200'000;
  std::uint64_t cost = 0;
  for (const bool is_tested : {true, false}) {
    for (const ArrayId array : accesses.ids()) {
      const auto is_in_test = [&](ValueId id) {
        return function.is_loop_header(function[id].block);
      };
      if (!function.arrays[array].stays_whole ||
          std::ranges::any_of(accesses[array], is_in_test) != is_tested)
        continue;
      cost += function.block_count();
      if (cost > most_phi_operands + 16 * std::uint64_t{function.block_count()})
        accesses[array].clear();
    }
  }
}

bool split_each(Function& function, const Context& context, bool of_spilled) {
  IdMap<ArrayId, std::vector<ValueId>> accesses = find_accesses(function);
  if (of_spilled) choose_affordable(function, accesses);
  bool changed = false;
  for (const ArrayId array : accesses.ids()) {
    if (function.arrays[array].storage != Storage::local ||
        function.arrays[array].stays_whole != of_spilled || accesses[array].empty())
      continue;
    Splitter splitter(function, array, accesses[array]);
    if (!splitter.can_split()) continue;
    context.note(function, accesses[array][0], "a", raw(array),
                 " is split, as only constants index it");
    splitter.split();
    changed = true;
  }
  if (changed) to_ssa(function, of_spilled ? Spilling::never : Spilling::where_costly);
  return changed;
}

}  // namespace

bool split_arrays(Function& function, const Context& context) {
  return split_each(function, context, false);
}

bool unspill(Function& function, const Context& context) {
  return split_each(function, context, true);
}

}  // namespace shale::opt
