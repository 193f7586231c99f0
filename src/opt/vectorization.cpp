// Turns vec2(a.x + b.x, a.y + b.y) into a.xy + b.xy. It starts at a vector whose parts are the
// same operation, each used only there. Gathering their operands may make new vectors, which the
// backward walk meets next, so a whole tree of scalar code merges in one run.
//
// A value with several users merges once they all have: their vectors of it are equal, and the
// walk unites those as it meets them. Leaving that to value numbering would take a round of the
// optimizer for each level of `x = x * x + x`.
//
// Most GPUs compute a lane at a time, and there merging makes all the lanes' inputs live at once.
// So it leaves alone a part that joins several results of `dot`, `length`, a look-up or a call.
#include "ir/builder.hpp"
#include "opt/pass.hpp"

namespace shale::opt {
namespace {

using namespace ir;

/// Up to four operands that would sit side by side.
struct Group {
  std::array<Operand, 4> members;
  unsigned count = 0;
  void add(Operand member) { members[count++] = member; }
  [[nodiscard]] Operands list() const { return {members.data(), count}; }
};

class Vectorizer {
 public:
  Vectorizer(Function& function, const Context& context)
      : function_(function), context_(context), builder_(function) {}

  bool run() {
    bool changed = false;
    for (const BlockId block : function_.blocks()) {
      for (ValueId id = function_[block].last; id != ValueId::none; id = function_[id].previous) {
        if (function_[id].op != Op::vector) continue;
        changed |= take_over_twin(id);
        while (function_[id].op == Op::vector && merge_parts(id)) changed = true;
      }
    }
    return changed;
  }

 private:
  std::uint32_t& uses_of(ValueId id) {
    if (uses_.empty()) uses_ = count_uses(function_);
    return uses_.grown_to(id, 1);
  }

  /// Whether lane-by-lane code leads from a value to several scalars that such code cannot give.
  /// It looks at only so many values, which keeps the work linear.
  [[nodiscard]] bool joins_scalars(ValueId root) const {
    std::array<ValueId, 24> met{root};
    std::size_t count = 1, scalars = 0;
    for (std::size_t i = 0; i < count && scalars < 2; ++i) {
      const Instruction& it = function_[met[i]];
      if (!info(it.op).lanewise && info(it.op).rule != Rule::convert) {
        ++scalars;
        continue;
      }
      for (const Operand operand : function_.operands(met[i])) {
        const Instruction& source = function_[operand.value];
        if (source.block == it.block && source.type.rows == 1 && source.op != Op::phi &&
            count < met.size() && std::count(met.data(), met.data() + count, operand.value) == 0)
          met[count++] = operand.value;
      }
    }
    return scalars > 1;
  }

  /// Makes a later vector of the same parts a copy of this one.
  bool take_over_twin(ValueId id) {
    const Operands parts = function_.operands(id);
    const auto named = std::ranges::find_if(
        parts, [&](Operand part) { return function_[part.value].block == function_[id].block; });
    if (named == parts.end()) return false;
    if (last_vector_.empty())
      last_vector_ = IdMap<ValueId, ValueId>(function_.value_count(), ValueId::none);
    const ValueId twin = std::exchange(last_vector_.grown_to(named->value, ValueId::none), id);
    if (twin == ValueId::none || function_[twin].op != Op::vector ||
        !std::ranges::equal(parts, function_.operands(twin))) {
      return false;
    }
    context_.note(function_, twin, "repeats %", raw(id));
    for (const Operand part : parts) --uses_of(part.value);
    function_.replace(twin, function_.whole(id));
    return true;
  }

  /// Whether `part` is computed as `model` is, in `block`.
  [[nodiscard]] bool is_like(Operand part, Operand model, BlockId block) const {
    const Instruction& it = function_[part.value];
    const bool by_lane = (info(it.op).lanewise && it.op != Op::copy && it.op != Op::mad) ||
                         info(it.op).rule == Rule::convert;
    if (!by_lane || it.op != function_.op_of(model) || it.block != block ||
        part.negated != model.negated)
      return false;
    const auto scalar_read = [&](Operand of) {
      return function_[function_.operands(of.value).back().value].type.scalar;
    };
    return scalar_read(part) == scalar_read(model);
  }
  bool can_merge(Operand part, Operand model, BlockId block) {
    return is_like(part, model, block) && uses_of(part.value) == 1;
  }

  [[nodiscard]] Group operands_of(const Group& group, std::uint32_t position) const {
    Group column;
    const Operands first = function_.operands(group.members[0].value);
    const bool commutes = info(function_.op_of(group.members[0])).commutative;
    for (const Operand member : group.list()) {
      // Where the order is free, line up with the first member.
      const Operands own = function_.operands(member.value);
      const auto akin = [&](std::uint32_t i) {
        return own[i].value == first[i].value ||
               (function_.is_constant(own[i]) && function_.is_constant(first[i]));
      };
      const bool is_crossed = commutes && own[0].value == first[1].value && !akin(0) && !akin(1);
      column.add(own[is_crossed ? 1 - position : position].swizzled(member.swizzle));
    }
    return column;
  }

  /// How many vectors merging a group would have to build, looking a few levels down. One that
  /// other users are likely to share counts as a half.
  float gathering_cost(const Group& group, BlockId block, unsigned depth) {
    float cost = 0;
    for (std::uint32_t i = 0; i < function_[group.members[0].value].operand_count; ++i) {
      const Group column = operands_of(group, i);
      const Operand model = column.members[0];
      const auto joins_model = [&](Operand member) {
        return (member.value == model.value && member.negated == model.negated) ||
               (function_.is_constant(member) && function_.is_constant(model));
      };
      if (std::ranges::all_of(column.list().subspan(1), joins_model)) continue;
      const bool is_alike = std::ranges::all_of(column.list(), [&](Operand member) {
        return is_like(member, model, block) && uses_of(member.value) == uses_of(model.value);
      });
      if (is_alike && uses_of(model.value) > 1) {
        cost += 0.5F;
      } else if (!is_alike || (depth > 0 && gathering_cost(column, block, depth - 1) >=
                                                static_cast<float>(column.count))) {
        cost += 1;
      }
    }
    return cost;
  }

  /// A negation that all share stays outside, so that the vector equals one of the plain values.
  Operand gather(Group column) {
    const bool is_negated = std::ranges::all_of(column.list(), &Operand::negated);
    for (unsigned i = 0; is_negated && i < column.count; ++i) column.members[i].negated = false;
    const Operand vector = builder_.vector(column.list());
    return is_negated ? function_.canonical(-vector) : vector;
  }

  bool merge_parts(ValueId id) {
    const BlockId block = function_[id].block;
    Group parts;
    for (const Operand part : function_.operands(id)) parts.add(part);
    for (unsigned first = 0; first + 1 < parts.count; ++first) {
      const Operand model = parts.members[first];
      const auto has_same_op = [&](Operand part) {
        return function_.op_of(part) == function_.op_of(model);
      };
      if (std::ranges::none_of(parts.list().subspan(first + 1), has_same_op) ||
          !is_like(model, model, block) ||
          (!context_.has_vector_registers && joins_scalars(model.value)) ||
          uses_of(model.value) != 1) {
        continue;
      }
      Group group;
      for (const Operand part : parts.list().subspan(first)) {
        if (can_merge(part, model, block)) group.add(part);
      }
      const unsigned saved = group.count - (group.count == parts.count ? 0 : 1);
      if (group.count < 2 || gathering_cost(group, block, 2) >= static_cast<float>(saved)) continue;
      merge(id, parts, group);
      return true;
    }
    return false;
  }

  void merge(ValueId id, const Group& parts, const Group& group) {
    context_.note(function_, id, group.count, " of its parts become one ",
                  info(function_.op_of(group.members[0])).name);
    builder_.move_before(id);
    builder_.location = function_.location(group.members[0].value);
    const Instruction model = function_[group.members[0].value];
    Group operands;
    for (std::uint32_t i = 0; i < model.operand_count; ++i)
      operands.add(gather(operands_of(group, i)));
    Operand merged = builder_.emit(
        {model.op, vector_type(model.type.scalar, operands.members[0].size())}, operands.list());
    merged.negated = group.members[0].negated;
    // Its lanes may be wanted in several places, so it is not for merging again in this run.
    uses_of(merged.value) = 2;

    Parts rebuilt(function_);
    unsigned next_member = 0;
    unsigned next_lane = 0;
    for (const Operand part : parts.list()) {
      if (next_member == group.count || part != group.members[next_member]) {
        rebuilt.add(part);
        continue;
      }
      ++next_member;
      function_.remove(part.value);
      for (unsigned i = 0; i < part.size(); ++i) rebuilt.add(merged.lane(next_lane++));
    }
    function_.rewrite(id, rebuilt.op(), rebuilt.list());
  }

  Function& function_;
  const Context& context_;
  Builder builder_;
  IdMap<ValueId, std::uint32_t> uses_;
  /// The vector that the walk last met with this value as its first part from the block.
  IdMap<ValueId, ValueId> last_vector_;
};

}  // namespace

bool vectorize(Function& function, const Context& context) {
  return Vectorizer(function, context).run();
}

}  // namespace shale::opt
