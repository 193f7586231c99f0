#include "ir/verify.hpp"

#include "support/diagnostics.hpp"

namespace shale::ir {
namespace {

class Verifier {
 public:
  Verifier(const Function& function, Form form)
      : function_(function), form_(form), defined_(function.value_count()) {}

  std::optional<Fault> run() {
    for (const BlockId block : function_.blocks()) {
      written_.assign(function_[block].returns() ? function_.outputs.size() : 0, false);
      for (const ValueId id : function_.instructions(block)) {
        if (std::string fault = check(block, id); !fault.empty()) return Fault{block, id, fault};
        defined_[id] = true;
      }
      if (std::string fault = check_end(block); !fault.empty()) {
        return Fault{block, ValueId::none, fault};
      }
    }
    return std::nullopt;
  }

 private:
  [[nodiscard]] std::string check_operand(Operand operand, BlockId block, bool may_be_later) const {
    if (raw(operand.value) >= function_.value_count()) return "an operand is not defined";
    const Instruction& source = function_[operand.value];
    if (!function_.is_visible(operand.value, block)) {
      return "an operand is not visible here: a value leaves its arm or loop only through a phi";
    }
    if (!is_leaf(source.op) && !may_be_later && !defined_[operand.value]) {
      return "an operand is used before it is defined";
    }
    if (source.type == no_type) return "an operand has no value";
    if (source.type.is_matrix() && !function_.is_whole(operand)) {
      return "a matrix cannot be swizzled or negated";
    }
    if (operand.size() == 0 || operand.swizzle.mask() > first_lanes(source.type.rows)) {
      return concat("a swizzle reads a lane that a ", type_name(source.type), " lacks");
    }
    return is_leaf(source.op) ? type_fault(function_, operand.value) : "";
  }

  std::string check(BlockId block, ValueId id) {
    const Instruction& instruction = function_[id];
    const bool is_phi = instruction.op == Op::phi;
    if (instruction.block != block) return "the instruction does not know its block";
    if (is_leaf(instruction.op)) return "a leaf cannot stand in a block";
    if (instruction.op == Op::assign && form_ == Form::ssa) return "SSA form has no assignments";
    if (is_phi) {
      const BlockId before = function_[block].previous;
      const Exit entered = before == BlockId::none ? Exit::end : function_[before].exit;
      const bool merges =
          entered == Exit::close_if || entered == Exit::close_loop || entered == Exit::open_loop;
      if (!merges || (instruction.previous != ValueId::none &&
                      function_[instruction.previous].op != Op::phi)) {
        return "a phi must come first in a loop, or first after an if or a loop";
      }
      if (instruction.operand_count != function_[block].predecessor_count) {
        return concat("this phi needs an operand for each of ", function_[block].predecessor_count,
                      " incoming edges");
      }
    }
    for (std::uint32_t i = 0; i < instruction.operand_count; ++i) {
      const BlockId reader = is_phi ? function_.predecessors(block)[i] : block;
      std::string fault = check_operand(function_.operand(id, i), reader, is_phi);
      if (!fault.empty()) return fault;
    }
    if (std::string fault = type_fault(function_, id); !fault.empty()) return fault;
    if (instruction.op == Op::output) {
      if (written_.empty()) return "an output is written only in a block that ends the program";
      if (written_[instruction.index]) return "this output is written twice";
      written_[instruction.index] = true;
    }
    return {};
  }

  [[nodiscard]] std::string check_end(BlockId id) const {
    const Block& block = function_[id];
    if (block.opens() && block.jump != Jump::none)
      return "a block both jumps and opens a construct";
    for (std::size_t port = 0; port < written_.size(); ++port) {
      if (!written_[port]) return concat("the program ends here without writing out", port);
    }
    if (block.exit != Exit::open_if) return {};
    std::string fault = check_operand(block.condition, id, false);
    if (fault.empty() && function_.type_of(block.condition) != bool_type) {
      return "a condition must be a bool";
    }
    return fault;
  }

  const Function& function_;
  Form form_;
  IdMap<ValueId, bool> defined_;
  std::vector<bool> written_;
};

bool same_links(const Block& a, const Block& b) {
  return a.order == b.order && a.scope_end == b.scope_end && a.parent == b.parent &&
         a.successors[0] == b.successors[0] && a.successors[1] == b.successors[1];
}

}  // namespace

std::optional<Fault> find_fault(const Function& function, Form form) {
  return Verifier(function, form).run();
}

void verify(const Function& function, Form form, std::string_view step) {
  Function relinked = function;
  relinked.structure_changed();
  relinked.link();
  for (const BlockId block : function.blocks()) {
    if (function.is_linked() && !same_links(function[block], relinked[block])) {
      internal_error(concat(step, " changed the structure without saying so"));
    }
  }
  std::array<bool, std::size(operation_table)> is_present{};
  function.for_each_instruction([&](ValueId id) { is_present[raw(function[id].op)] = true; });
  for (std::size_t row = 0; row < is_present.size(); ++row) {
    const auto op = static_cast<Op>(row);
    if (!is_leaf(op) && function.has(op) != is_present[row])
      internal_error(concat(step, " lost count of ", info(op).name));
  }
  if (const std::optional<Fault> fault = find_fault(relinked, form)) {
    const std::string where =
        fault->value == ValueId::none
            ? concat("the end of block ", relinked[fault->block].order)
            : concat('%', raw(fault->value), " (", info(function[fault->value].op).name, ')');
    internal_error(concat("after ", step, ", at ", where, ": ", fault->message));
  }
}

void verify_changes(const Function& before, const Function& after, const Table<ValueId>& reported,
                    std::string_view step) {
  for (const ValueId id : before.value_ids()) {
    const Instruction& old = before[id];
    const Instruction& it = after[id];
    const bool is_same = old.block == BlockId::none
                             ? it.block == BlockId::none
                             : it.block != BlockId::none && it.op == old.op &&
                                   it.type == old.type && it.index == old.index &&
                                   it.in_bounds == old.in_bounds &&
                                   std::ranges::equal(before.operands(id), after.operands(id));
    if (!is_same && !std::binary_search(reported.begin(), reported.end(), id))
      internal_error(
          concat(step, " changed %", raw(id), " (", info(old.op).name, ") without saying so"));
  }
}

}  // namespace shale::ir
