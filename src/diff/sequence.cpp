#include "diff/sequence.hpp"

#include "support/diagnostics.hpp"

namespace shale::diff {
namespace {

using namespace ir;

class Unbrancher {
 public:
  explicit Unbrancher(Unbranched& result)
      : result_(result),
        function_(result.function),
        yes_(function_.constant(bool_type, 1)),
        no_(function_.constant(bool_type, 0)),
        reached_(function_.block_count()) {}

  void run() {
    function_.for_each_instruction([&](ValueId id) {
      if (function_[id].op == Op::result)
        result_.results[function_.operand(id, 0).value].push_back(id);
    });
    levels_.push_back({&result_.steps});
    reached_[function_.entry()] = yes_;
    for (const BlockId id : function_.blocks()) {
      take_code(id);
      location_ = function_[id].location;
      leave(id);
    }
    result_.outputs = merged_returns().columns;
    result_.positions.grown_to(ValueId{function_.value_count()});
  }

 private:
  struct Return {
    Operand is_taken;
    std::vector<Operand> columns;
  };
  /// The function, or a loop in it.
  struct Level {
    Sequence* steps;
    Loop* loop = nullptr;
    std::vector<Return> returns{};
  };
  struct Choice {
    Operand is_taken, value;
  };

  void append(ValueId id, Operand guard) {
    if (guard == yes_) guard = {};
    Sequence& steps = *levels_.back().steps;
    if (steps.empty() || steps.back().guard != guard || steps.back().loop || steps.back().discards)
      steps.push_back({guard});
    steps.back().code.push_back(id);
    place(id);
  }
  void place(ValueId id) { result_.positions.grown_to(id) = next_position_++; }

  Operand compute(const Operation& operation, std::initializer_list<Operand> operands) {
    const ValueId id = function_.create(operation, Operands(operands), location_);
    result_.activity.values.grown_to(id) =
        is_real(operation.type) && std::ranges::any_of(operands, [&](Operand each) {
          return result_.activity.has(each.value);
        });
    append(id, yes_);
    return function_.whole(id);
  }
  Operand both(Operand a, Operand b) {
    b = function_.canonical(b);
    return a == yes_ || b == no_   ? b
           : a == no_ || b == yes_ ? a
                                   : compute({Op::both, bool_type}, {a, b});
  }
  Operand either(Operand a, Operand b) {
    return a == no_ ? b : b == no_ ? a : compute({Op::either, bool_type}, {a, b});
  }
  Operand any_of(std::span<const BlockId> blocks) {
    Operand any = no_;
    for (const BlockId block : blocks) any = either(any, reached_[block]);
    return any;
  }

  /// At most one is taken, and if none is, nothing reads the result.
  Operand chosen(Type type, const std::vector<Choice>& choices) {
    Operand value;
    for (const Choice& choice : choices) {
      value = !value.exists() || value == choice.value
                  ? choice.value
                  : compute({Op::select, type},
                            {choice.is_taken.spread(type.rows), choice.value, value});
    }
    return value.exists() ? value : function_.constant(type, 0);
  }
  /// Among the edges from `first_edge` on.
  Operand chosen_by(ValueId phi, std::uint32_t first_edge) {
    location_ = function_.location(phi);
    const std::span<const BlockId> edges = function_.predecessors(function_[phi].block);
    std::vector<Choice> choices;
    for (std::uint32_t i = size_of(edges); i-- > first_edge;)
      choices.push_back({reached_[edges[i]], function_.operand(phi, i)});
    return chosen(function_[phi].type, choices);
  }
  void replace_phis(BlockId block) {
    for (ValueId id = function_[block].first; id != ValueId::none && function_[id].op == Op::phi;
         id = function_[id].next) {
      function_.replace(id, chosen_by(id, 0));
      append(id, yes_);
    }
  }

  /// A flag is no place for the test of a switch.
  Operand as_comparison(ValueId test) {
    location_ = function_.location(test);
    Operand any = no_;
    for (std::uint32_t i = 1; i < function_[test].operand_count; ++i)
      any = either(any, compute({Op::eq, bool_type},
                                {function_.operand(test, 0), function_.operand(test, i)}));
    return any;
  }

  void take_code(BlockId block) {
    std::vector<Operand> outputs(function_[block].returns() ? function_.outputs.size() : 0);
    for (const ValueId id : function_.instructions(block)) {
      const Op op = function_[id].op;
      // What was a phi has its place already.
      if (result_.positions.grown_to(id) != 0 || op == Op::result) continue;
      if (op == Op::output) {
        outputs[function_[id].index] = function_.operand(id, 0);
        continue;
      }
      if (op == Op::is_case) function_.replace(id, as_comparison(id));
      function_[id].in_bounds = false;
      append(id, reached_[block]);
      if (op != Op::call) continue;
      for (const ValueId result : result_.results[id]) append(result, reached_[block]);
    }
    if (function_[block].jump == Jump::discard)
      levels_.back().steps->push_back({reached_[block], {}, true});
    if (!function_[block].returns()) return;
    Return here{reached_[block], {}};
    for (const Operand output : outputs) {
      const Type type = function_.type_of(output);
      for (unsigned c = 0; c < type.columns; ++c) {
        here.columns.push_back(
            type.is_matrix()
                ? compute({Op::column, vector_type(type.scalar, type.rows), c}, {output})
                : output);
      }
    }
    levels_.back().returns.push_back(std::move(here));
  }

  Return merged_returns() {
    const std::vector<Return>& returns = levels_.back().returns;
    Return merged{no_, {}};
    for (const Return& each : returns) merged.is_taken = either(merged.is_taken, each.is_taken);
    for (const Port& port : function_.outputs) {
      for (unsigned c = 0; c < port.type.columns; ++c) {
        std::vector<Choice> choices;
        choices.reserve(returns.size());
        for (const Return& each : returns)
          choices.push_back({each.is_taken, each.columns[merged.columns.size()]});
        merged.columns.push_back(chosen(vector_type(port.type.scalar, port.type.rows), choices));
      }
    }
    return merged;
  }

  void leave(BlockId id) {
    const Block block = function_[id];
    switch (block.exit) {
      case Exit::next: reached_[block.next] = block.jump == Jump::none ? reached_[id] : no_; return;
      case Exit::open_if:
        reached_[block.next] = both(reached_[id], block.condition);
        reached_[block.else_block()] = both(reached_[id], -block.condition);
        return;
      case Exit::close_if: return close_if(block.parent);
      case Exit::open_loop: return open_loop(id);
      case Exit::close_loop: return close_loop(block.parent);
      case Exit::open_else:
      case Exit::end: return;
    }
  }

  void close_if(BlockId opener) {
    const Block& block = function_[opener];
    const std::span<const BlockId> ends = function_.predecessors(block.merge);
    const bool all_arrive = ends.size() == 2 && reached_[ends[0]] == reached_[block.next] &&
                            reached_[ends[1]] == reached_[block.else_block()];
    reached_[block.merge] = all_arrive ? reached_[opener] : any_of(ends);
    replace_phis(block.merge);
  }

  /// A loop that is not reached has one turn, in which no step runs.
  void open_loop(BlockId opener) {
    if (levels_.size() > most_nested_loops) {
      fail(function_.site(location_),
           concat("reverse mode takes loops that nest at most ", most_nested_loops, " deep."));
    }
    Loop& loop = *(levels_.back().steps->emplace_back().loop = std::make_unique<Loop>());
    levels_.push_back({&loop.body, &loop});
    loop.begin = next_position_;
    loop.location = location_;
    const BlockId header = function_[opener].next;
    reached_[header] = reached_[opener];
    function_.for_each_phi(header, [&](ValueId phi) {
      loop.carried.push_back({phi, function_.operand(phi, 0), {}});
      loop.results.push_back(phi);
      place(phi);
    });
  }

  void close_loop(BlockId opener) {
    Loop& loop = *levels_.back().loop;
    const BlockId header = function_[opener].next, merge = function_[opener].merge;
    loop.goes_on = any_of(function_.predecessors(header).subspan(1));
    for (Loop::Carried& each : loop.carried) each.next = chosen_by(each.value, 1);
    function_.for_each_phi(merge, [&](ValueId phi) { loop.results.push_back(phi); });
    replace_phis(merge);
    std::optional<Return> returned;
    if (!levels_.back().returns.empty()) {
      const auto keep = [&](Operand& value) {
        value = compute({Op::copy, function_.type_of(value)}, {value});
        loop.results.push_back(value.value);
      };
      returned = merged_returns();
      keep(returned->is_taken);
      std::ranges::for_each(returned->columns, keep);
    }
    loop.end = next_position_;
    levels_.pop_back();
    reached_[merge] = returned ? both(reached_[opener], -returned->is_taken) : reached_[opener];
    if (returned) levels_.back().returns.push_back(std::move(*returned));
  }

  Unbranched& result_;
  Function& function_;
  Operand yes_, no_;
  /// Whether each block runs, in this turn of its loop.
  IdMap<BlockId, Operand> reached_;
  std::vector<Level> levels_;
  Location location_;
  std::uint32_t next_position_ = 1;
};

}  // namespace

Unbranched::Unbranched(const Function& source, const Activity& its_activity)
    : function(source), activity(its_activity) {
  Unbrancher(*this).run();
}

}  // namespace shale::diff
