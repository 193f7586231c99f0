// Lays a function's blocks out in order. Both arms of a branch run, each for its own lanes, and a
// phi is a register that each incoming edge writes for the lanes that take it.
#include <unordered_set>

#include "cpu/accesses.hpp"
#include "cpu/loop_values.hpp"
#include "eval/invocations.hpp"
#include "support/diagnostics.hpp"

namespace shale::cpu {
namespace {

using namespace ir;

struct Callable {
  std::uint32_t first_step = 0;
  /// Its callers keep their temporaries from this slot on.
  std::uint32_t slot_end = 0;
  /// The components of each port.
  std::vector<std::vector<Register>> inputs, outputs;
};

struct Translation {
  explicit Translation(const Module& its_module)
      : module(its_module), assembler(code), accesses(module, code, assembler) {
    code.stage = module.entry.stage;
  }

  const Module& module;
  Code code;
  Assembler assembler;
  Accesses accesses;
  FunctionMap<Callable> callables;
  std::unordered_map<const Global*, std::vector<Register>> uniforms;
  std::unordered_map<const Global*, std::uint32_t> textures;
  /// A discarded fragment's neighbours may need it.
  bool demotes = false;
};

class FunctionTranslator {
 public:
  FunctionTranslator(const Function& function, Translation& all)
      : function_(function),
        all_(all),
        code_(all.code),
        assembler_(all.assembler),
        scalarizer_(all.assembler),
        self_(all.callables[&function]),
        is_kernel_(&function == &all.module.main() && code_.stage == Stage::compute),
        carrying_(find_carrying(function, is_kernel_)),
        values_(function.value_count()) {}

  void run() {
    declare_ports();
    self_.first_step = assembler_.position();
    enter({});
    for (const BlockId block : function_.blocks()) {
      for (const ValueId id : function_.instructions(block)) {
        if (function_[id].op != Op::phi) values_[raw(id)] = translate(id);
      }
      leave_block(block);
    }
    land();
    assembler_.append({end_function});
    self_.slot_end = assembler_.end_function(first_slot_);
  }

 private:
  /// An arm, a loop's body or the function's.
  struct Scope {
    std::uint32_t mask = 0;
    /// The step that opened its construct.
    std::uint32_t opener = 0;
    /// The steps that jump to its end, when no lane is left in it.
    std::vector<std::uint32_t> skips{};
  };

  void declare_ports() {
    for (std::uint32_t next = 0; const Port& port : function_.inputs) {
      std::ranges::generate(self_.inputs.emplace_back(port.type.components()), [&] {
        return is_kernel_ ? assembler_.setting(Setting::Source::argument, next++)
                          : assembler_.fixed(Rate::lane);
      });
    }
    for (const Port& port : function_.outputs)
      std::ranges::generate(self_.outputs.emplace_back(port.type.components()),
                            [&] { return assembler_.fixed(Rate::lane); });
  }

  static Scalars typed(std::span<const Register> registers, ScalarType type) {
    Scalars scalars;
    for (const Register number : registers) scalars.push_back({number, type});
    return scalars;
  }

  const std::vector<Register>& builtin(Builtin which) {
    std::vector<Register>& registers = code_.builtins[raw(which)];
    while (registers.size() < info(which).type.rows)
      registers.push_back(assembler_.fixed(Rate::lane));
    return registers;
  }

  Scalars leaf(ValueId id) {
    const Instruction& it = function_[id];
    if (it.op == Op::input) return typed(self_.inputs[it.index], it.type.scalar);
    if (it.op == Op::builtin) return typed(builtin(it.builtin()), it.type.scalar);
    Global* const uniform = it.op == Op::uniform ? function_.uniforms[it.uniform()].get() : nullptr;
    std::vector<Register> constants;
    std::vector<Register>& registers = uniform != nullptr ? all_.uniforms[uniform] : constants;
    for (std::uint32_t i = size_of(registers); i < it.type.components(); ++i)
      registers.push_back(uniform != nullptr
                              ? assembler_.setting(Setting::Source::uniform, i, uniform)
                              : assembler_.constant(function_.constant_bits(id)[i]));
    return typed(registers, it.type.scalar);
  }

  Scalars read(Operand operand) {
    Scalars& whole = values_[raw(operand.value)];
    if (whole.empty()) whole = leaf(operand.value);
    if (function_[operand.value].type.is_matrix()) return whole;
    Scalars part;
    for (unsigned i = 0; i < operand.size(); ++i)
      part.push_back(operand.negated ? -whole[operand.swizzle[i]] : whole[operand.swizzle[i]]);
    return part;
  }

  void move(Register to, Register from, bool keeps_idle_lanes) {
    const bool is_narrow = assembler_.rate_of(to) != Rate::lane;
    const bool spreads = !is_narrow && !keeps_idle_lanes && assembler_.rate_of(from) != Rate::lane;
    Step step{.routine = routine_for(spreads            ? Opcode::spread
                                     : keeps_idle_lanes ? Opcode::move_active
                                                        : Opcode::move),
              .to = to,
              .is_narrow = is_narrow};
    step.from[0] = keeps_idle_lanes ? assembler_.wide(from) : from;
    assembler_.append(step);
  }
  void move_all(std::span<const Register> to, const Scalars& from, bool keeps_idle_lanes) {
    for (std::size_t i = 0; i < to.size(); ++i)
      move(to[i], scalarizer_.plain(from[i]), keeps_idle_lanes);
  }

  Scalars translate(ValueId id) {
    const Instruction& it = function_[id];
    const OpInfo& row = info(it.op);
    if (it.op == Op::result) return results_.at(function_.operand(id, 0).value)[it.index];
    std::vector<Scalars> operands;
    for (const Operand operand : function_.operands(id)) operands.push_back(read(operand));
    if (row.foldable) return scalarizer_.compute(function_, id, operands);
    if (row.rule == Rule::array || row.rule == Rule::buffer || row.rule == Rule::storage)
      return all_.accesses.translate(function_, id, operands);
    const auto ask = [&](Routine routine, std::uint32_t texture = 0) {
      return scalarizer_.request(routine, {.function = &function_, .id = id, .texture = texture},
                                 operands, Rate::lane, it.type.components());
    };
    if (row.rule == Rule::texture) return ask(use_texture, texture_number(it));
    if (row.rule == Rule::subgroup) return ask(exchange);
    if (is_derivative(it.op)) return ask(derive);
    switch (it.op) {
      case Op::call: return translate_call(id, operands);
      case Op::is_case: return {is_any_of(operands)};
      case Op::barrier: return ask(barrier);
      case Op::output:
        move_all(self_.outputs[it.index], operands[0],
                 function_[it.block].exit != Exit::end || returns_early_);
        return {};
      case Op::print:
        operands.push_back(typed(
            std::span(
                builtin(code_.stage == Stage::fragment ? Builtin::frag_coord : Builtin::global_id))
                .first(3),
            ScalarType::u32));
        for (Scalar& axis : operands.back())
          axis.from = code_.stage == Stage::fragment ? assembler_.emit(Opcode::to_u, {axis.from})
                                                     : axis.from;
        return ask(print);
      // A batch runs in step, its atomics are ordered, and a picture has only colours.
      case Op::memory_barrier:
      case Op::subgroup_barrier:
      case Op::early_tests:
      case Op::set_builtin: return {};
      default: internal_error(concat("the executor cannot run ", row.name));
    }
  }

  std::uint32_t texture_number(const Instruction& it) {
    Global* const texture = function_.textures[it.texture()].get();
    const auto [entry, is_new] = all_.textures.try_emplace(texture, size_of(code_.textures));
    if (is_new) code_.textures.push_back(texture);
    return entry->second;
  }

  Scalar is_any_of(std::span<const Scalars> operands) {
    const Register selector = scalarizer_.plain(operands[0][0]);
    Register any = assembler_.constant(0);
    for (const Scalars& label : operands.subspan(1))
      any = assembler_.emit(
          Opcode::bit_or,
          {any, assembler_.emit(Opcode::eq_i, {selector, scalarizer_.plain(label[0])})});
    return {any, ScalarType::boolean};
  }

  Scalars translate_call(ValueId id, std::span<const Scalars> arguments) {
    const Function& callee = function_.callee_of(function_[id]);
    const Callable& made = all_.callables.at(&callee);
    first_slot_ = std::max(first_slot_, made.slot_end);
    for (std::size_t i = 0; i < arguments.size(); ++i)
      move_all(made.inputs[i], arguments[i], false);
    append_skipping({.routine = call, .index = made.first_step});
    std::vector<Scalars>& results = results_[id];
    for (std::size_t port = 0; port < made.outputs.size(); ++port) {
      for (Scalar& each :
           results.emplace_back(typed(made.outputs[port], callee.outputs[port].type.scalar)))
        each.from = assembler_.emit(Opcode::move, {each.from});
    }
    return results.empty() ? Scalars() : results[0];
  }

  void declare_phis(BlockId block) {
    function_.for_each_phi(block, [&](ValueId phi) {
      for (unsigned i = 0; i < function_[phi].type.rows; ++i)
        values_[raw(phi)].push_back(
            {assembler_.temporary(carrying_[phi] == Carrying::narrow ? Rate::batch : Rate::lane),
             function_[phi].type.scalar});
    });
  }

  /// Writes the phis of `target`, for the lanes that leave `from`.
  void take_edge(BlockId from, BlockId target, std::uint32_t edge) {
    struct Move {
      Register to, from;
      bool keeps_idle_lanes;
    };
    const bool is_header = function_.is_loop_header(target);
    const bool is_first =
        edge == 0 && (is_header || (!all_.demotes &&
                                    function_[function_[target].previous].exit == Exit::close_if));
    std::vector<Move> moves;
    std::unordered_set<Register> written;
    function_.for_each_phi(target, [&](ValueId phi) {
      // A demoted lane has no edge of its own.
      const bool is_defined = function_[from].jump != Jump::discard ||
                              (function_[phi].operand_count > 0 &&
                               function_.is_visible(function_.operand(phi, 0).value, from));
      const Scalars source =
          is_defined ? read(function_.operand(phi, edge)) : Scalars(4, {assembler_.constant(0)});
      for (unsigned i = 0; i < function_[phi].type.rows; ++i) {
        Move next{values_[raw(phi)][i].from, scalarizer_.plain(source[i]),
                  !is_first && carrying_[phi] == Carrying::by_lane};
        if (next.to == next.from) continue;
        if (written.contains(next.from)) next.from = assembler_.emit(Opcode::move, {next.from});
        written.insert(next.to);
        moves.push_back(next);
      }
    });
    for (const Move& each : moves) move(each.to, each.from, each.keeps_idle_lanes);
  }

  void enter(Scope scope) {
    scopes_.push_back(std::move(scope));
    assembler_.begin_scope();
  }
  void aim(std::uint32_t step, std::uint32_t target) {
    code_.steps[step].jump = static_cast<std::int32_t>(target - step);
  }
  /// Ends the innermost scope at the next step.
  Scope land() {
    Scope scope = std::move(scopes_.back());
    scopes_.pop_back();
    assembler_.end_scope();
    for (const std::uint32_t step : std::exchange(scope.skips, {}))
      aim(step, assembler_.position());
    return scope;
  }
  void append_skipping(const Step& step) {
    scopes_.back().skips.push_back(assembler_.append(step));
  }

  void take_jump(BlockId id) {
    const Block& block = function_[id];
    if (block.jump == Jump::discard && all_.demotes && block.exit != Exit::close_loop &&
        block.exit != Exit::end) {
      assembler_.append({demote});
      return take_edge(
          id, block.exit == Exit::open_else ? function_[block.parent].merge : block.next, 0);
    }
    if (block.successors[0] != BlockId::none) take_edge(id, block.successors[0], block.edge_index);
    returns_early_ |= block.jump == Jump::leave;
    switch (block.jump) {
      case Jump::none: return;
      case Jump::break_loop:
        return append_skipping({.routine = set_aside, .index = loop_masks_.back()});
      case Jump::continue_loop:
        return append_skipping({.routine = set_aside, .index = loop_masks_.back() + 1});
      case Jump::leave: return append_skipping({leave});
      case Jump::discard:
      case Jump::unreachable: return append_skipping({discard});
    }
  }

  void begin_if(const Block& block) {
    const Scalar condition = read(block.condition)[0];
    declare_phis(block.merge);
    Step step{.routine = routine_for(condition.negated ? Opcode::open_unless : Opcode::open_if),
              .index = code_.mask_count++,
              .is_narrow = assembler_.rate_of(condition.from) != Rate::lane};
    step.from[0] = condition.from;
    enter({step.index, assembler_.append(step)});
  }

  void begin_else(const Block& block) {
    const Scope scope = land();
    enter(scope);
    const Block& arm = function_[block.next];
    if (arm.is_empty() && arm.exit == Exit::close_if && arm.jump == Jump::none &&
        !function_.has_phis(arm.next))
      return;
    append_skipping({.routine = open_else, .index = scope.mask});
    aim(scope.opener, assembler_.position());
  }

  void end_if() {
    const Scope scope = land();
    append_skipping({.routine = close_if, .index = scope.mask});
    if (code_.steps[scope.opener].jump == 0) aim(scope.opener, assembler_.position());
  }

  void begin_loop(BlockId id) {
    declare_phis(function_[id].next);
    take_edge(id, function_[id].next, 0);
    declare_phis(function_[id].merge);
    loop_masks_.push_back(std::exchange(code_.mask_count, code_.mask_count + 2));
    enter({loop_masks_.back(),
           assembler_.append({.routine = open_loop, .index = loop_masks_.back()})});
    assembler_.begin_loop();
  }

  void end_loop() {
    const Scope scope = land();
    aim(assembler_.append({.routine = repeat_loop, .index = scope.mask}), scope.opener + 1);
    assembler_.end_loop();
    loop_masks_.pop_back();
    append_skipping({.routine = close_loop, .index = scope.mask});
  }

  void leave_block(BlockId id) {
    const Block& block = function_[id];
    if (!block.opens()) take_jump(id);
    switch (block.exit) {
      case Exit::open_if: return begin_if(block);
      case Exit::open_else: return begin_else(block);
      case Exit::close_if: return end_if();
      case Exit::open_loop: return begin_loop(id);
      case Exit::close_loop: return end_loop();
      case Exit::next:
      case Exit::end: return;
    }
  }

  const Function& function_;
  Translation& all_;
  Code& code_;
  Assembler& assembler_;
  Scalarizer scalarizer_;
  Callable& self_;
  bool is_kernel_;
  IdMap<ValueId, Carrying> carrying_;
  std::vector<Scalars> values_;
  std::unordered_map<ValueId, std::vector<Scalars>> results_;
  std::vector<Scope> scopes_;
  std::vector<std::uint32_t> loop_masks_;
  std::uint32_t first_slot_ = 0;
  bool returns_early_ = false;
};

}  // namespace

Code translate(const Module& module) {
  Translation all(module);
  Code& code = all.code;
  const auto has_any = [&](const auto& holds) {
    return std::ranges::any_of(module.functions(),
                               [&](const Function& function) { return function.has_any(holds); });
  };
  all.demotes = has_any(
      [](Op op) { return info(op).effect == Effect::convergent || eval::involves_subgroup(op); });
  for (const Function& function : module.functions()) FunctionTranslator(function, all).run();

  const Callable& main = all.callables.at(&module.main());
  code.first_step = main.first_step;
  for (const std::vector<Register>& port : main.inputs)
    code.inputs.insert(code.inputs.end(), port.begin(), port.end());
  for (const std::vector<Register>& port : main.outputs)
    code.outputs.insert(code.outputs.end(), port.begin(), port.end());
  code.cooperates =
      has_any([](Op op) { return op == Op::barrier || eval::involves_subgroup(op); }) ||
      std::ranges::count(code.spaces, Space::Kind::shared, &Space::kind) > 0;
  code.prints = module.has(Op::print);
  code.writes_images = module.has(Op::image_store) || module.has(Op::image_atomic);
  all.assembler.finish();
  return std::move(code);
}

}  // namespace shale::cpu
