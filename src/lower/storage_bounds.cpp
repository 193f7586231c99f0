// An access to a storage buffer that may be out of range goes inside an `if`, and a load gives zero
// otherwise. Reading element 0 instead would not do, as the buffer may have none.
#include "ir/storage_access.hpp"
#include "lower/resources.hpp"
#include "lower/term.hpp"

namespace shale::lower {

using namespace ir;

namespace {

bool is_indexed_storage(const Instruction& it) {
  return ir::info(it.op).rule == Rule::storage && it.operand_count > 0;
}

/// What an access needs to be in range: each index that is not a member's, and its limit.
std::vector<std::pair<Operand, std::uint32_t>> limits_of(const Function& function, ValueId id) {
  std::vector<std::pair<Operand, std::uint32_t>> limits;
  follow_steps(function, id, function.buffers[function[id].buffer()]->root,
               [&](const Cursor& at, Operand index) {
                 // A constant outside would not compile, so it is not trusted even where it is
                 // never reached.
                 const std::uint32_t most = at.count() > 0           ? at.count()
                                            : function[id].in_bounds ? 1U << 31
                                                                     : 0;
                 if (function.is_constant(index) ? function.constant_of(index).bits[0] >= most
                                                 : !function[id].in_bounds)
                   limits.emplace_back(index, at.count());
               });
  return limits;
}

/// Puts `first` under its test, with the accesses straight after it that need the same one, as
/// those to the members of one element do.
void guard_run(Builder& builder, ValueId first) {
  Function& function = builder.function();
  const std::uint32_t buffer = function[first].index;
  const auto limits = limits_of(function, first);
  std::vector<ValueId> run;
  ValueId next = first;
  const auto reads_run = [&](Operand operand) {
    return std::ranges::count(run, operand.value) > 0;
  };
  constexpr std::size_t longest_run = 64;
  for (; next != ValueId::none && run.size() < longest_run && is_indexed_storage(function[next]) &&
         function[next].index == buffer && limits_of(function, next) == limits &&
         std::ranges::none_of(function.operands(next), reads_run);
       next = function[next].next) {
    run.push_back(next);
  }

  builder.move_before(first);
  Term is_inside(builder, function.constant(bool_type, 1));
  for (const auto& [index, count] : limits) {
    const Term position = is_inside.with(index).as(ScalarType::u32);
    if (function.is_constant(index) && function.constant_of(index).as_int(0) < 0)
      is_inside = is_inside.with(function.constant(bool_type, 0));
    is_inside =
        is_inside &&
        position < (count > 0
                        ? position.number(count)
                        : position.with(builder.emit({Op::storage_length, uint_type, buffer}, {})));
  }
  if (is_inside.is(0)) {
    for (const ValueId id : run)
      function[id].type == no_type ? function.remove(id)
                                   : function.replace(id, function.constant(function[id].type, 0));
    return;
  }
  builder.begin_if(is_inside);
  std::vector<Operand> results;
  for (const ValueId id : run) {
    Operation access = function[id];
    access.in_bounds = true;
    builder.location = function.location(id);
    results.push_back(builder.emit(
        access, std::vector(function.operands(id).begin(), function.operands(id).end())));
  }
  builder.begin_else();
  builder.end_if();
  for (std::size_t i = 0; i < run.size(); ++i) {
    const Type type = function[run[i]].type;
    type == no_type ? function.remove(run[i])
                    : function.rewrite(run[i], Op::phi, {results[i], function.constant(type, 0)});
  }
}

}  // namespace

bool check_storage_bounds(Function& function) {
  if (function.buffers.empty()) return false;
  std::vector<ValueId> accesses;
  function.for_each_instruction([&](ValueId id) {
    if (is_indexed_storage(function[id]) && !limits_of(function, id).empty())
      accesses.push_back(id);
  });
  Builder builder(function);
  for (const ValueId id : accesses) {
    if (function[id].block != BlockId::none && is_indexed_storage(function[id]))
      guard_run(builder, id);
  }
  return !accesses.empty();
}

bool trust_indices(Function& function) {
  bool changed = false;
  function.for_each_instruction([&](ValueId id) {
    Instruction& it = function[id];
    const Rule rule = ir::info(it.op).rule;
    if (it.in_bounds || it.operand_count == 0 || it.op == Op::buffer_words) return;
    if (rule == Rule::array || rule == Rule::buffer || rule == Rule::storage)
      it.in_bounds = changed = true;
  });
  return changed;
}

}  // namespace shale::lower
