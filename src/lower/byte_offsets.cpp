// Replaces bytes_to_words. Where the offset is a multiple of 4 by construction, the arithmetic
// that made it is repeated on quarters, so `4 * i` becomes `i`. Elsewhere it is a shift.
#include <map>

#include "analysis/lane_analysis.hpp"
#include "lower/lower.hpp"
#include "lower/term.hpp"
#include "support/diagnostics.hpp"

namespace shale::lower {
namespace {

using namespace ir;
using namespace analysis;

/// Bit n says that the value may leave n when divided by 4.
struct Remainders {
  using Set = std::uint64_t;
  static constexpr Set anything = 15;
  static constexpr Set aligned = 1;

  static Set of_constant(std::uint32_t bits) { return Set{1} << bits % 4; }
  static Set of_negation(Set set) { return combine(set, of_constant(3), std::multiplies{}); }
  template <class Operator>
  static Set combine(Set a, Set b, Operator apply) {
    Set result = 0;
    for (unsigned i = 0; i < 16; ++i) {
      if ((a >> i / 4 & b >> i % 4 & 1U) != 0) result |= of_constant(apply(i / 4, i % 4));
    }
    return result;
  }
  static Set of(const LaneAnalysis<Remainders>& sets, ValueId id, unsigned lane) {
    const Function& function = sets.function();
    const Operands in = function.operands(id);
    switch (function[id].op) {
      case Op::add: return combine(sets(in[0], lane), sets(in[1], lane), std::plus{});
      case Op::mul: return combine(sets(in[0], lane), sets(in[1], lane), std::multiplies{});
      case Op::convert:
        return is_integer(function.type_of(in[0]).scalar) ? sets(in[0], lane) : anything;
      case Op::shl:
        if (!function.is_constant(in[1])) return anything;
        return combine(sets(in[0], lane),
                       of_constant(1U << function.constant_of(in[1]).bits[lane] % 32),
                       std::multiplies{});
      default: return anything;
    }
  }
};

class Scaler {
 public:
  explicit Scaler(Function& function)
      : function_(function), builder_(function), remainders_(function) {}

  void scale(ValueId id) {
    Operand lanes[4];
    const Operand bytes = function_.operand(id, 0);
    for (unsigned lane = 0; lane < bytes.size(); ++lane) {
      const Remainders::Set set = remainders_(bytes, lane);
      if (set != 0 && (set & Remainders::aligned) == 0) {
        fail(function_.site(id),
             "this address is never a multiple of 4 bytes, so no element can be there.\n  Round "
             "the offset to the size of an element.");
      }
      lanes[lane] = quarter(bytes.lane(lane), id, 0);
    }
    builder_.move_before(id);
    words_.emplace_back(id, builder_.vector({lanes, bytes.size()}));
  }

  /// Comes last, because the analysis does not know what has been added.
  void finish() {
    for (const auto& [id, words] : words_) function_.replace(id, words);
  }

 private:
  static constexpr unsigned deepest = 200;

  [[nodiscard]] bool is_aligned(Operand lane) const {
    return remainders_(lane, 0) == Remainders::aligned;
  }

  /// A quarter of a scalar, rounded down, that is ready just before `user`. For a phi's operand,
  /// `user` is none and it is ready at the end of `edge`.
  Term quarter(Operand lane, ValueId user, unsigned depth, BlockId edge = BlockId::none) {
    if (is_aligned(lane) && !is_leaf(function_.op_of(lane)) && depth < deepest) {
      if (const Operand exact = rebuilt(lane.value, lane.swizzle[0], depth + 1); exact.exists()) {
        return {builder_, lane.negated ? -exact : exact};
      }
    }
    user != ValueId::none ? builder_.move_before(user) : builder_.move_to_end(edge);
    const Term bytes(builder_, lane);
    return bytes.as(ScalarType::i32)(Op::shr, 2).as(bytes.type().scalar);
  }

  Operand rebuilt(ValueId id, unsigned lane, unsigned depth) {
    const auto [entry, is_new] = quarters_.try_emplace({id, lane});
    if (is_new) entry->second = build(id, lane, depth, entry->second);
    return entry->second;
  }

  Operand build(ValueId id, unsigned lane, unsigned depth, Operand& memo) {
    const Instruction it = function_[id];
    const auto in = [&](std::uint32_t i) { return function_.operand(id, i).lane(lane); };
    const auto part = [&](std::uint32_t i) { return quarter(in(i), id, depth); };
    const auto emit = [&](Op op, std::initializer_list<Operand> operands) {
      builder_.move_before(id);
      return builder_.emit({op, vector_type(it.type.scalar)}, operands);
    };
    switch (it.op) {
      case Op::copy: return part(0);
      case Op::vector: return quarter(lane_of_vector(function_, id, lane), id, depth);
      case Op::convert: return emit(it.op, {part(0)});
      case Op::select: return emit(it.op, {in(0), part(1), part(2)});
      case Op::add: return is_aligned(in(0)) ? emit(it.op, {part(0), part(1)}) : Operand{};
      case Op::mul:
        if (is_aligned(in(1))) return emit(it.op, {in(0), part(1)});
        return is_aligned(in(0)) ? emit(it.op, {part(0), in(1)}) : Operand{};
      case Op::shl: {
        const std::uint32_t count = function_.constant_of(in(1)).bits[0] % 32;
        if (count < 2) return is_aligned(in(0)) ? emit(it.op, {part(0), in(1)}) : Operand{};
        return emit(it.op, {in(0), function_.constant(function_.type_of(in(1)), count - 2)});
      }
      case Op::phi:
        builder_.move_before(id);
        memo = builder_.emit({Op::phi, vector_type(it.type.scalar)},
                             std::vector<Operand>(it.operand_count));
        for (std::uint32_t i = 0; i < it.operand_count; ++i) {
          const Operand words =
              quarter(in(i), ValueId::none, depth, function_.predecessors(it.block)[i]);
          function_.operands(memo.value)[i] = words;
        }
        return memo;
      default: return {};
    }
  }

  Function& function_;
  Builder builder_;
  LaneAnalysis<Remainders> remainders_;
  std::map<std::pair<ValueId, unsigned>, Operand> quarters_;
  std::vector<std::pair<ValueId, Operand>> words_;
};

}  // namespace

bool scale_byte_offsets(Function& function) {
  std::vector<ValueId> conversions;
  function.for_each_instruction([&](ValueId id) {
    if (function[id].op == Op::bytes_to_words) conversions.push_back(id);
  });
  if (conversions.empty()) return false;
  function.link();
  Scaler scaler(function);
  for (const ValueId id : conversions) scaler.scale(id);
  scaler.finish();
  return true;
}

}  // namespace shale::lower
