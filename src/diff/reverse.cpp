// Reverse mode. The function runs once, and then its steps are gone through from the last to the
// first, each passing its results' adjoints on to its operands. A call runs its callee again.
//
// An element of memory has an adjoint too. A load adds to it, and a store takes it and leaves zero,
// since what was there before had no effect.
#include <boost/range/adaptor/reversed.hpp>

#include "diff/adjoints.hpp"
#include "diff/checkpoints.hpp"
#include "diff/modes.hpp"
#include "diff/rules.hpp"
#include "support/diagnostics.hpp"

namespace shale::diff {
namespace {

using namespace ir;

bool is_nothing(const Columns<Sum>& sums) { return std::ranges::all_of(sums, &Sum::is_empty); }

class Reverser {
 public:
  Reverser(const Function& source, const Derivatives& others)
      : code_(source, others.activity.at(&source)),
        source_(code_.function),
        others_(others),
        builder_(function_),
        player_(code_, builder_),
        adjoints_(code_, builder_),
        arrays_(source_.arrays.size(), ArrayId::none) {}

  Function run(Form form) {
    function_.inputs = source_.inputs;
    if (form == Form::whole) function_.outputs = source_.outputs;
    player_.play(code_.steps, {.is_first = true, .leaves_traces = true});
    std::vector<Operand> outputs = start_from_outputs(form);
    outputs.resize(function_.outputs.size());
    add_mirrors();
    go_back(code_.steps);
    std::vector<Columns<Sum>> inputs(source_.inputs.size());
    for (const ValueId id : source_.value_ids()) {
      if (source_[id].op == Op::input && code_.activity.has(id))
        inputs[source_[id].index] = adjoints_.take(id);
    }
    for (std::size_t port = 0; port < inputs.size(); ++port) {
      if (!code_.activity.inputs[port]) continue;
      function_.outputs.push_back(
          companion({source_.inputs[port].name, source_.inputs[port].type}, "_adjoint"));
      outputs.push_back(adjoints_.whole(inputs[port], source_.inputs[port].type));
    }
    for (std::uint32_t port = 0; port < outputs.size(); ++port)
      builder_.emit({Op::output, no_type, port}, {outputs[port]});
    if (!source_.name.empty())
      function_.name = source_.name + (form == Form::gradient ? "_gradient" : "_reverse");
    for (const auto& [id, name] : source_.names) {
      if (source_[id].op == Op::input)
        function_.names.emplace(function_.input(source_[id].index).value, name);
    }
    return std::move(function_);
  }

 private:
  /// Gives them their weights, and returns them.
  std::vector<Operand> start_from_outputs(Form form) {
    std::vector<Operand> outputs;
    auto column = code_.outputs.begin();
    for (const Port& port : source_.outputs) {
      Operand weight, columns[4];
      if (form == Form::gradient) {
        weight = function_.constant(float_type, 1);
      } else if (is_real(port.type)) {
        function_.inputs.push_back(companion({port.name, port.type}, "_adjoint"));
        weight = function_.input(size_of(function_.inputs) - 1);
      }
      for (unsigned c = 0; c < port.type.columns; ++c, ++column) {
        columns[c] = player_.translate(*column);
        if (weight.exists()) adjoints_.add_whole(*column, builder_.column(weight, c));
      }
      outputs.push_back(builder_.from_columns({columns, port.type.columns}));
    }
    return outputs;
  }

  void add_mirrors() {
    for (std::uint32_t port = 0; port < source_.inputs.size(); ++port) {
      if (!code_.activity.buffers.is_mirrored(port)) continue;
      code_.activity.buffers.set_mirror(port, size_of(function_.inputs));
      function_.inputs.push_back(companion(source_.inputs[port], "_adjoint"));
    }
    for (const ArrayId id : arrays_.ids()) {
      if (!code_.activity.arrays[id]) continue;
      ir::Array array = source_.arrays[id];
      if (array.is_shared()) array.storage = Storage::shared;
      arrays_[id] = function_.arrays.add(array);
      if (!array.is_shared()) builder_.emit({Op::clear, no_type, raw(arrays_[id])}, {});
    }
  }

  void go_back(const Sequence& steps) {
    for (const Step& step : boost::adaptors::reverse(steps)) {
      if (step.loop) go_back(*step.loop);
      if (std::ranges::none_of(step.code, [&](ValueId id) { return has_work(id); })) continue;
      if (step.guard.exists()) {
        adjoints_.enter(code_.positions[step.code[0]]);
        builder_.begin_if(player_.translate(step.guard));
      }
      for (const ValueId id : boost::adaptors::reverse(step.code)) {
        if (has_work(id)) go_back(id);
      }
      if (!step.guard.exists()) continue;
      adjoints_.store_outflow();
      builder_.begin_else();
      builder_.end_if();
      adjoints_.leave();
    }
  }

  void go_back(const Loop& loop) {
    if (!player_.trace_of(loop).plan.is_active) return;
    // Each holds a weight on a value of the turn that is gone through next.
    struct Weight {
      Operand value, variable;
    };
    std::vector<Weight> on_results, on_carried;
    for (const ValueId id : loop.results) {
      if (const Columns<Sum> sums = adjoints_.take(id); !is_nothing(sums))
        on_results.push_back(
            {source_.whole(id), builder_.copy(adjoints_.whole(sums, source_[id].type))});
    }
    std::vector<Loop::Carried> carried = loop.carried;
    std::erase_if(carried,
                  [&](const Loop::Carried& each) { return !code_.activity.has(each.value); });
    for (const Loop::Carried& each : carried)
      on_carried.push_back({each.next, player_.variable(source_[each.value].type)});

    adjoints_.enter(loop.begin);
    visit_turns_backwards(loop, player_, builder_, [&] {
      for (const std::vector<Weight>* weights : {&on_results, &on_carried}) {
        for (const Weight& each : *weights)
          adjoints_.add_whole(each.value, builder_.copy(each.variable));
      }
      go_back(loop.body);
      // Only the last turn gives the results.
      for (const Weight& each : on_results)
        builder_.assign(each.variable, function_.constant(source_.type_of(each.value), 0));
      for (std::size_t i = 0; i < carried.size(); ++i) {
        const ValueId id = carried[i].value;
        builder_.assign(on_carried[i].variable,
                        adjoints_.whole(adjoints_.take(id), source_[id].type));
      }
      adjoints_.store_outflow();
    });
    adjoints_.leave();
    for (std::size_t i = 0; i < carried.size(); ++i)
      adjoints_.add_whole(carried[i].first, on_carried[i].variable);
  }

  [[nodiscard]] static bool is_barrier(Op op) {
    return op == Op::barrier || op == Op::memory_barrier || op == Op::subgroup_barrier;
  }

  [[nodiscard]] bool has_work(ValueId id) const {
    const Instruction& it = source_[id];
    if (info(it.op).rule == Rule::array) return code_.activity.arrays[it.array()];
    return is_barrier(it.op) || (code_.activity.has(id) && it.op != Op::result);
  }

  void go_back(ValueId id) {
    const Instruction& it = source_[id];
    player_.locate(id);
    if (is_barrier(it.op)) {
      builder_.emit(it, {});
    } else if (it.op == Op::call) {
      undo_call(id);
    } else if (it.op == Op::clear) {
      builder_.emit({Op::clear, no_type, raw(arrays_[it.array()])}, {});
    } else if (it.op == Op::load || it.op == Op::buffer_load) {
      undo_load(id);
    } else if (info(it.op).rule == Rule::array || info(it.op).rule == Rule::buffer) {
      undo_write(id);
    } else {
      apply(id);
    }
  }

  /// The adjoint of the element that an access names.
  struct Element {
    Operation load, store;
    std::vector<Operand> place;
  };
  Element element_of(ValueId access, Type type) {
    const Instruction& it = source_[access];
    if (info(it.op).rule == Rule::buffer) {
      const Operand pointer = player_.translate(source_.operand(access, 0));
      return {{Op::buffer_load, type},
              {Op::buffer_store},
              {code_.activity.buffers.mirror_of(builder_, access, pointer)}};
    }
    const std::uint32_t array = raw(arrays_[it.array()]);
    Element element{{Op::load, type, array}, {Op::store, no_type, array}, {}};
    for (const Operand index : source_.operands(access).first(source_.arrays[it.array()].rank()))
      element.place.push_back(player_.translate(index));
    return element;
  }
  void write(const Operation& operation, std::vector<Operand> place, Operand value) {
    place.push_back(value);
    builder_.emit(operation, place);
  }

  void undo_load(ValueId id) {
    const Instruction& it = source_[id];
    const Columns<Sum> sums = adjoints_.take(id);
    if (is_nothing(sums)) return;
    const Element element = element_of(id, it.type);
    if (it.op == Op::buffer_load) return add_to_buffer(element.place[0], sums[0], it.type.rows);
    const Term weight(builder_, adjoints_.whole(sums, it.type));
    if (!source_.arrays[it.array()].is_shared())
      return write(element.store, element.place,
                   weight + weight.with(builder_.emit(element.load, element.place)));
    if (it.type.rows > 1) {
      fail(source_.site(id),
           "reverse mode adds to a shared array atomically, which needs its elements to be "
           "Floats.\n  "
           "Give each component an element of its own.");
    }
    write({Op::atomic, float_type, element.load.index, Atomic::add}, element.place, weight);
  }

  void add_to_buffer(Operand pointer, const Sum& sum, unsigned size) {
    // Only a pointer made from an address can straddle the buffer's end, where it reads nothing.
    const bool may_straddle = size > 1 && source_.has(Op::bytes_to_words);
    if (may_straddle) builder_.begin_if(is_inside(builder_, pointer, size));
    const Term at(builder_, pointer);
    const Swizzle lanes = sum.lanes();
    for (unsigned n = 0; n < lanes.size(); ++n) {
      const Operand word = builder_.vector(std::array<Operand, 2>{at[0], at[1] + lanes[n]});
      write({Op::buffer_atomic, float_type, 0, Atomic::add}, {word},
            sum.read(builder_, Swizzle::splat(lanes[n])));
    }
    if (!may_straddle) return;
    builder_.begin_else();
    builder_.end_if();
  }

  /// What an atomic sum adds to keeps its adjoint.
  void undo_write(ValueId id) {
    const Operand value = source_.operands(id).back();
    const Type type = source_.type_of(value);
    const Element element = element_of(id, type);
    adjoints_.add_whole(value, builder_.emit(element.load, element.place));
    if (!is_atomic(source_[id].op))
      write(element.store, element.place, function_.constant(type, 0));
  }

  void undo_call(ValueId id) {
    const Function& callee = source_.callee_of(source_[id]);
    std::vector<Columns<Sum>> weights(callee.outputs.size());
    const auto collect = [&](ValueId value, std::uint32_t port) {
      const Columns<Sum> sums = adjoints_.take(value);
      for (unsigned c = 0; c < sums.size(); ++c) {
        if (!sums[c].is_empty())
          weights[port][c].add(builder_, sums[c].lanes(), sums[c].read(builder_, sums[c].lanes()));
      }
    };
    collect(id, 0);
    for (const ValueId result : code_.results.at(id)) collect(result, source_[result].index);
    if (std::ranges::all_of(weights, is_nothing)) return;

    std::vector<Operand> arguments;
    for (const Operand argument : source_.operands(id)) {
      arguments.push_back(source_.op_of(argument) == Op::seed
                              ? function_.constant(source_.type_of(argument), 0)
                              : player_.translate(argument));
    }
    for (std::size_t port = 0; port < weights.size(); ++port) {
      if (is_real(callee.outputs[port].type))
        arguments.push_back(adjoints_.whole(weights[port], callee.outputs[port].type));
    }
    const std::vector<Operand> results = builder_.call(others_.functions.at(&callee), arguments);
    const std::vector<bool>& is_active = others_.activity.at(&callee).inputs;
    for (std::uint32_t i = 0, next = 0; i < is_active.size(); next += is_active[i++] ? 1U : 0U) {
      if (passes_change(source_, code_.activity, id, i))
        adjoints_.add_whole(source_.operand(id, i), results[next]);
    }
  }

  void apply(ValueId id) {
    const Columns<Sum> weights = adjoints_.take(id);
    if (is_nothing(weights)) return;
    Formula formula(builder_);
    Point point{builder_, source_[id], {builder_, player_.translate(source_.whole(id))}};
    if (info(point.operation.op).rule == Rule::texture)
      point.operation.index =
          raw(function_.textures.intern(source_.textures[point.operation.texture()]));
    for (const Operand operand : source_.operands(id)) {
      point.operands.emplace_back(builder_, player_.translate(operand));
      Columns<Linear>& changes = point.changes.emplace_back();
      const Type type = source_.type_of(operand);
      for (unsigned c = 0; c < type.columns && is_real(type) && code_.activity.has(operand.value);
           ++c)
        changes[c] = formula.source(operand.size());
    }
    formula.transpose(apply_rule(point), weights);
    for (std::uint32_t i = 0; i < point.changes.size(); ++i) {
      for (unsigned c = 0; c < point.changes[i].size() && !point.changes[i][c].is_zero(); ++c) {
        const Sum& sum = formula.adjoint_of(point.changes[i][c]);
        if (!sum.is_empty())
          adjoints_.add(source_.operand(id, i), c, sum.lanes(), sum.read(builder_, sum.lanes()));
      }
    }
  }

  Unbranched code_;
  const Function& source_;
  const Derivatives& others_;
  Function function_;
  Builder builder_;
  Player player_;
  Adjoints adjoints_;
  /// The adjoint of each active array.
  IdMap<ArrayId, ArrayId> arrays_;
};

}  // namespace

Function reverse_of(const Function& source, const Derivatives& others, Form form) {
  return Reverser(source, others).run(form);
}

}  // namespace shale::diff
