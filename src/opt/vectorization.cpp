// Turns vec2(a.x + b.x, a.y + b.y) into a.xy + b.xy. It starts at a vector whose parts are the
// same operation, each used only there. Gathering their operands may make new vectors, which the
// backward walk meets next, so a whole tree of scalar code merges in one run.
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
        while (function_[id].op == Op::vector && merge_parts(id)) changed = true;
      }
    }
    return changed;
  }

 private:
  /// Whether `part` is computed as `model` is, in `block`, for one user.
  bool is_like(Operand part, Operand model, BlockId block) {
    const Instruction& it = function_[part.value];
    const bool by_lane = (info(it.op).lanewise && it.op != Op::copy && it.op != Op::mad) ||
                         info(it.op).rule == Rule::convert;
    if (!by_lane || it.op != function_.op_of(model) || it.block != block ||
        part.negated != model.negated)
      return false;
    const auto scalar_read = [&](Operand of) {
      return function_[function_.operands(of.value).back().value].type.scalar;
    };
    if (scalar_read(part) != scalar_read(model)) return false;
    if (uses_.empty()) uses_ = count_uses(function_);
    return uses_.grown_to(part.value, 1) == 1;
  }

  [[nodiscard]] Group operands_of(const Group& group, std::uint32_t position) const {
    Group column;
    for (const Operand member : group.list()) {
      // Where the order is free, line up with the first member.
      const auto akin = [&](std::uint32_t i) {
        const Operand own = function_.operand(member.value, i);
        const Operand first = function_.operand(group.members[0].value, i);
        return own.value == first.value ||
               (function_.is_constant(own) && function_.is_constant(first));
      };
      const bool is_crossed = info(function_.op_of(member)).commutative && !akin(0) && !akin(1) &&
                              function_.operand(member.value, 0).value ==
                                  function_.operand(group.members[0].value, 1).value;
      column.add(function_.operand(member.value, is_crossed ? 1 - position : position)
                     .swizzled(member.swizzle));
    }
    return column;
  }

  /// How many vectors merging a group would have to build, looking a few levels down.
  unsigned gathering_cost(const Group& group, BlockId block, unsigned depth) {
    unsigned cost = 0;
    for (std::uint32_t i = 0; i < function_[group.members[0].value].operand_count; ++i) {
      const Group column = operands_of(group, i);
      Parts parts(function_);
      for (const Operand member : column.list()) parts.add(member);
      if (parts.op() == Op::copy) continue;
      const bool merges = std::ranges::all_of(
          column.list(), [&](Operand member) { return is_like(member, column.members[0], block); });
      if (!merges || (depth > 0 && gathering_cost(column, block, depth - 1) >= column.count))
        ++cost;
    }
    return cost;
  }

  bool merge_parts(ValueId id) {
    const BlockId block = function_[id].block;
    Group parts;
    for (const Operand part : function_.operands(id)) parts.add(part);
    for (unsigned first = 0; first + 1 < parts.count; ++first) {
      const Operand model = parts.members[first];
      Group group;
      for (const Operand part : parts.list().subspan(first)) {
        if (function_.op_of(part) == function_.op_of(model) && (group.count > 0 || part == model))
          group.add(part);
      }
      if (group.count < 2 || !is_like(model, model, block)) continue;
      const Operands candidates = group.list();
      group.count = 0;
      for (const Operand part : candidates) {
        if (is_like(part, model, block)) group.add(part);
      }
      const unsigned saved = group.count - (group.count == parts.count ? 0 : 1);
      if (group.count < 2 || gathering_cost(group, block, 2) >= saved) continue;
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
      operands.add(builder_.vector(operands_of(group, i).list()));
    Operand merged = builder_.emit(
        {model.op, vector_type(model.type.scalar, operands.members[0].size())}, operands.list());
    merged.negated = group.members[0].negated;
    // Its lanes may be wanted in several places, so it is not for merging again in this run.
    uses_.grown_to(merged.value, 1) = 2;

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
};

}  // namespace

bool vectorize(Function& function, const Context& context) {
  return Vectorizer(function, context).run();
}

}  // namespace shale::opt
