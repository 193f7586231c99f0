// Values that are joined by phis, or that have the same name, are a family: most likely they were
// one variable in the user's code. Going through the text in order, each takes a variable of its
// family's if the value that is in it will not be read again, and otherwise declares a new one.
// Families only suggest; liveness alone makes a choice safe. In
//   old = x;  x = x + 1;  use(old);
// the two values of x are both live, and get a variable each.
//
// A phi's variable is chosen where its construct opens, so that the values in the arms can be
// computed straight into it.
#include "printer/variables.hpp"

#include <map>

#include "analysis/counter.hpp"
#include "printer/liveness.hpp"

namespace shale::printer {

using namespace ir;

namespace {

/// Whether it is known before the construct that `opener` opens.
bool is_ready(const Function& function, Operand operand, BlockId opener) {
  return is_leaf(function.op_of(operand)) || function[operand.value].block <= opener;
}

}  // namespace

class Sharing {
 public:
  Sharing(Variables& result, const Inlining& inlining, bool assigns_inputs)
      : result_(result),
        function_(result.function_),
        inlining_(inlining),
        assigns_inputs_(assigns_inputs),
        member_ids_(function_.value_count(), MemberId::none),
        liveness_(function_, inlining, find_families()) {}

  void run() {
    for (const ValueId id : function_.value_ids()) {
      if (!is_leaf(function_[id].op)) break;
      if (is_member(id)) occupy(give(id, ValueId::none, function_.entry()), id);
    }
    for (const BlockId id : function_.blocks()) {
      for (const ValueId value : function_.instructions(id)) {
        if (!is_member(value)) continue;
        if (function_[value].op != Op::phi) {
          const ValueId wanted = family_variable(value, id);
          give(value, is_free(wanted, id, {id, value}) ? wanted : ValueId::none, id);
        } else if (result_.declares(value)) {
          result_.choose_early_edge(value, member(value).last_given_in);
        }
        occupy(result_.variable_of(value), value);
      }
      if (function_[id].exit == Exit::open_loop) open_loop(id);
      if (function_[id].exit == Exit::open_if) {
        const BlockId merge = function_[id].merge;
        choose_for_phis(merge, id, Point::start_of(merge));
      }
    }
  }

 private:
  enum class MemberId : std::uint32_t { none = ~0U };
  struct Member {
    /// Leads to the member that stands for the family.
    MemberId relative;
    /// Of a family: a named member, and the variable that it tries first.
    ValueId namer = ValueId::none, variable = ValueId::none;
    /// The value that was in its variable before it.
    ValueId displaced = ValueId::none;
    bool feeds_phi = false;

    // Of a variable.
    ValueId occupant = ValueId::none;
    /// The family's variable once this one is out of scope.
    ValueId outer = ValueId::none;
    std::uint32_t scope_end = 0;
    /// The last block for one of whose phis it was chosen.
    BlockId claimed_by = BlockId::none;
    BlockId last_given_in = BlockId::none;
    /// It is kept for a loop's counter or result, in all blocks before this one.
    BlockId locked_until{0};
  };

  [[nodiscard]] bool is_member(ValueId id) const { return member_ids_[id] != MemberId::none; }
  [[nodiscard]] Variables::Choice& choice(ValueId id) const { return result_.choices_[id]; }
  Member& member(ValueId id) { return members_[member_ids_[id]]; }
  MemberId family_of(ValueId id) {
    MemberId at = member_ids_[id];
    while (members_[at].relative != at)
      at = members_[at].relative = members_[members_[at].relative].relative;
    return at;
  }
  [[nodiscard]] bool can_share(ValueId id) const {
    const Op op = function_[id].op;
    return is_leaf(op) ? op == Op::input && assigns_inputs_
                       : op != Op::result && !inlining_.is_inlined(id);
  }
  void enrol(ValueId id) {
    if (is_member(id)) return;
    const bool is_named = !name_of(function_, id).empty();
    member_ids_[id] = members_.add({MemberId{members_.size()}, is_named ? id : ValueId::none});
  }
  void join(ValueId a, ValueId b) {
    enrol(a);
    enrol(b);
    const MemberId kept = family_of(a);
    Member& other = members_[family_of(b)];
    ValueId& namer = members_[kept].namer;
    if (namer == ValueId::none) namer = other.namer;
    if (other.namer == ValueId::none ||
        name_of(function_, namer) == name_of(function_, other.namer))
      other.relative = kept;
  }

  void join_operands(ValueId phi) {
    enrol(phi);
    for (const Operand source : function_.operands(phi)) {
      if (!function_.is_whole(source)) continue;
      if (!can_share(source.value)) {
        ValueId& namer = members_[family_of(phi)].namer;
        if (namer == ValueId::none && inlining_.is_inlined(source.value) &&
            !name_of(function_, source.value).empty())
          namer = source.value;
        continue;
      }
      // `previous = current` in a loop does not make the two one variable.
      if (function_.op_of(source) == Op::phi &&
          function_[source.value].block == function_[phi].block)
        continue;
      enrol(source.value);
      if (!std::exchange(member(source.value).feeds_phi, true) ||
          function_.op_of(source) == Op::phi)
        join(phi, source.value);
    }
  }

  IdMap<ValueId, Liveness::UseId> find_families() {
    if (!function_.names.empty()) {
      std::map<std::tuple<std::string_view, ScalarType, unsigned, unsigned>, ValueId> firsts;
      for (const ValueId id : function_.value_ids()) {
        const std::string_view name = name_of(function_, id);
        if (name.empty() || !can_share(id)) continue;
        const Type type = function_[id].type;
        const auto [first, is_new] =
            firsts.try_emplace({name, type.scalar, type.rows, type.columns}, id);
        if (!is_new) join(first->second, id);
      }
    }
    for (const BlockId id : function_.blocks())
      function_.for_each_phi(id, [&](ValueId phi) { join_operands(phi); });
    IdMap<ValueId, Liveness::UseId> followed(function_.value_count());
    for (const ValueId id : function_.value_ids())
      followed[id] = is_member(id) ? Liveness::UseId::unused : Liveness::UseId::ignored;
    return followed;
  }

  ValueId family_variable(ValueId id, BlockId here) {
    ValueId& variable = members_[family_of(id)].variable;
    while (variable != ValueId::none && member(variable).scope_end < raw(here))
      variable = member(variable).outer;
    return variable;
  }

  /// Whether code in block `here` can name the variable, and may overwrite it at `point`.
  bool is_free(ValueId variable, BlockId here, Point point) {
    if (variable == ValueId::none) return false;
    Member& it = member(variable);
    if (it.scope_end < raw(here) || point.block < it.locked_until) return false;
    while (it.occupant != ValueId::none && function_[it.occupant].block <= here &&
           !function_.is_visible(it.occupant, here))
      it.occupant = member(it.occupant).displaced;
    return it.occupant == ValueId::none || !liveness_.is_read_after(it.occupant, point);
  }

  /// With no `variable`, the value declares one in block `here`. Returns the one that it got.
  ValueId give(ValueId id, ValueId variable, BlockId here) {
    member(variable == ValueId::none ? id : variable).last_given_in = here;
    if (variable != ValueId::none) {
      choice(variable).is_shared = true;
      return choice(id).variable = variable;
    }
    const ValueId outer = family_variable(id, here);
    Member& family = members_[family_of(id)];
    member(id).scope_end = function_[here].scope_end;
    member(id).outer = outer;
    if (outer == ValueId::none || function_[id].op == Op::phi || !name_of(function_, id).empty())
      family.variable = id;
    choice(id).namer = family.namer;
    return choice(id).variable = id;
  }
  void occupy(ValueId variable, ValueId id) {
    if (member(variable).occupant != id)
      member(id).displaced = std::exchange(member(variable).occupant, id);
  }

  [[nodiscard]] bool is_chosen(ValueId id) const { return choice(id).variable != ValueId::none; }
  /// Gives `phi` the variable, if no other phi of its block has it and it is free.
  bool claim(ValueId phi, ValueId variable, BlockId opener, Point point) {
    if (!is_free(variable, opener, point) || member(variable).claimed_by == function_[phi].block)
      return false;
    member(give(phi, variable, opener)).claimed_by = function_[phi].block;
    return true;
  }
  void claim_any(ValueId phi, BlockId opener, Point point) {
    if (!claim(phi, family_variable(phi, opener), opener, point))
      member(give(phi, ValueId::none, opener)).claimed_by = function_[phi].block;
  }
  bool claim_in_place(ValueId phi, Operand source, BlockId opener, Point point) {
    return function_.is_whole(source) && is_chosen(source.value) &&
           family_of(source.value) == family_of(phi) &&
           claim(phi, choice(source.value).variable, opener, point);
  }

  /// Those that can stay in an operand's variable choose first.
  void choose_for_phis(BlockId block, BlockId opener, Point point) {
    const bool is_header = block == function_[opener].next;
    function_.for_each_phi(block, [&](ValueId phi) {
      for (const Operand source : function_.operands(phi)) {
        if (is_chosen(phi) || claim_in_place(phi, source, opener, point) || is_header) break;
      }
    });
    function_.for_each_phi(block, [&](ValueId phi) {
      if (!is_chosen(phi)) claim_any(phi, opener, point);
    });
  }

  /// The instruction with which every turn ends by changing `phi` in one and the same way, or none.
  [[nodiscard]] ValueId common_step(ValueId phi) const {
    const Operand self = function_.whole(phi);
    ValueId step = ValueId::none;
    for (const Operand next : function_.operands(phi).subspan(1)) {
      const Op op = function_.op_of(next);
      if (!function_.is_whole(next) ||
          (op != Op::add && op != Op::mul && op != Op::div && op != Op::shl && op != Op::shr))
        return ValueId::none;
      const Operands in = function_.operands(next.value);
      const Operand by = in[0] == self ? in[1] : in[0];
      const bool is_invariant = is_ready(function_, by, function_[function_[phi].block].previous);
      if ((in[0] != self && (in[1] != self || !info(op).commutative)) || !is_invariant)
        return ValueId::none;
      if (step == ValueId::none) step = next.value;
      if (op != function_[step].op || !std::ranges::equal(in, function_.operands(step)))
        return ValueId::none;
    }
    return step;
  }

  /// Looks for a stepped phi in the loop's test, through `depth` levels of operations.
  void find_counter(LoopHead& head, BlockId header, ValueId test, unsigned depth) const {
    if (head.counter != ValueId::none || function_[test].block != header) return;
    if (function_[test].op == Op::phi) {
      head.step = function_[test].type.rows == 1 ? common_step(test) : ValueId::none;
      if (head.step != ValueId::none) head.counter = test;
    } else if (depth > 0) {
      for (const Operand part : function_.operands(test))
        find_counter(head, header, part.value, depth - 1);
    }
  }

  /// Leaving by the head assigns nothing. So each phi after the loop must be in the variable of
  /// what that edge gives it, or be given that before the loop. Returns whether all are.
  bool choose_for_head_exit(BlockId opener) {
    const BlockId merge = function_[opener].merge;
    bool fits = true;
    function_.for_each_phi(merge, [&](ValueId phi) {
      const Operand source = function_.operand(phi, 0);
      if (claim_in_place(phi, source, opener, Point::start_of(merge))) return;
      fits &= is_ready(function_, source, opener);
    });
    if (!fits) return false;
    function_.for_each_phi(merge, [&](ValueId phi) {
      if (is_chosen(phi)) return;
      const ValueId wanted = family_variable(phi, opener);
      const bool is_in_loop =
          wanted != ValueId::none && member(wanted).claimed_by == function_[opener].next;
      if (is_in_loop || !claim(phi, wanted, opener, Point::end_of(opener)))
        member(give(phi, ValueId::none, opener)).claimed_by = merge;
      member(choice(phi).variable).locked_until = merge;
      choice(phi).early_edge = 0;
    });
    return true;
  }

  void keep_counter(LoopHead& head, BlockId merge) {
    Member& variable = member(choice(head.counter).variable);
    const BlockId last = function_[merge].previous;
    const bool is_owned = result_.declares(head.counter) && variable.claimed_by != merge &&
                          !liveness_.is_read_after(head.counter, Point::start_of(merge));
    const bool counts =
        function_[head.step].op == Op::add && is_integer(function_[head.step].type.scalar);
    // A test after the step belongs to a do-while, and `x /= 3.0` on an older x to a while.
    if ((!head.stay.exists() && !inlining_.is_inlined(head.step)) || (!is_owned && !counts)) {
      head.counter = ValueId::none;
      return;
    }
    variable.locked_until = merge;
    choice(head.counter).is_counter = true;
    head.owns_counter = is_owned;
    if (is_owned) variable.scope_end = raw(last);
  }

  void open_loop(BlockId opener) {
    const BlockId header = function_[opener].next;
    const BlockId merge = function_[opener].merge;
    choose_for_phis(header, opener, Point::end_of(opener));
    function_.for_each_phi(header, [&](ValueId phi) {
      occupy(choice(phi).variable, phi);
      choice(phi).early_edge = 0;
    });

    LoopHead head;
    const std::optional<analysis::GuardedLoop> guard = analysis::find_guard(function_, opener);
    if (guard && function_[header].predecessor_count > 1) {
      find_counter(head, header, guard->stay.value, 3);
      if (!inlining_.has_statements(header) && !inlining_.has_statements(guard->exit_arm) &&
          choose_for_head_exit(opener))
        head.stay = guard->stay;
    }
    choose_for_phis(merge, opener, Point::start_of(merge));
    if (head.counter != ValueId::none) keep_counter(head, merge);
    result_.loop_heads_.push_back(head);
  }

  Variables& result_;
  const Function& function_;
  const Inlining& inlining_;
  bool assigns_inputs_;
  IdMap<ValueId, MemberId> member_ids_;
  IdMap<MemberId, Member> members_;
  Liveness liveness_;
};

Variables::Variables(const Function& function, const Inlining& inlining, bool assigns_inputs)
    : function_(function) {
  bool may_share = function.has_loops() || !function.names.empty();
  if (!may_share && !function.has(Op::phi)) return;
  choices_ = IdMap<ValueId, Choice>(function.value_count());
  const auto for_each_phi = [&](const auto& visit) {
    for (const BlockId id : function.blocks()) function.for_each_phi(id, visit);
  };
  if (!may_share) {
    for_each_phi([&](ValueId phi) {
      for (const Operand source : function.operands(phi))
        may_share |= !function.is_constant(source) && !inlining.is_inlined(source.value);
    });
  }
  if (may_share) {
    Sharing(*this, inlining, assigns_inputs).run();
  } else {
    for_each_phi([&](ValueId phi) { choose_early_edge(phi, function.entry()); });
  }
}

void Variables::choose_early_edge(ValueId phi, BlockId last_given_in) {
  const Block& before = function_[function_[function_[phi].block].previous];
  if (before.exit != Exit::close_if || function_[phi].operand_count != 2) return;
  const BlockId opener = before.parent;
  const Block& first_arm = function_[function_[opener].next];
  if (is_ready(function_, function_.operand(phi, 1), opener) &&
      last_given_in < function_[opener].else_block()) {
    choices_[phi].early_edge = 1;
  } else if (is_ready(function_, function_.operand(phi, 0), opener) && first_arm.is_empty() &&
             first_arm.exit == Exit::open_else) {
    choices_[phi].early_edge = 0;
  }
}

}  // namespace shale::printer
