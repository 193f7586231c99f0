// Forward mode. Each active value gets a tangent right after it, and each phi and array a twin, so
// the control flow stays as it is.
#include "diff/modes.hpp"
#include "diff/rules.hpp"

namespace shale::diff {
namespace {

using namespace ir;

class Tangents {
 public:
  Tangents(Function& function, const Activity& activity, const Derivatives& others)
      : function_(function),
        activity_(activity),
        others_(others),
        buffers_(activity.buffers),
        builder_(function),
        tangents_(function.value_count()),
        twins_(function.arrays.size(), ArrayId::none) {}

  void run() {
    add_ports();
    for (const ArrayId id : twins_.ids()) {
      if (activity_.arrays[id]) twins_[id] = function_.arrays.add(ir::Array(function_.arrays[id]));
    }
    std::vector<ValueId> code;
    function_.for_each_instruction([&](ValueId id) { code.push_back(id); });
    for (const ValueId id : code) visit(id);
    for (const auto& [phi, twin] : phis_) {
      for (std::uint32_t i = 0; i < function_[phi].operand_count; ++i) {
        const Operand tangent = whole_tangent(function_.operand(phi, i));
        function_.operands(twin)[i] = tangent;
      }
    }
  }

 private:
  void add_ports() {
    const std::uint32_t inputs = size_of(function_.inputs), outputs = size_of(function_.outputs);
    input_twins_.resize(inputs);
    for (std::uint32_t port = 0; port < inputs; ++port) {
      if (!activity_.inputs[port] && !buffers_.is_mirrored(port)) continue;
      input_twins_[port] = size_of(function_.inputs);
      if (buffers_.is_mirrored(port)) buffers_.set_mirror(port, input_twins_[port]);
      function_.inputs.push_back(companion(function_.inputs[port], "_tangent"));
    }
    output_twins_ = twins_among(function_.outputs);
    for (std::uint32_t port = 0; port < outputs; ++port) {
      if (output_twins_[port] != 0)
        function_.outputs.push_back(companion(function_.outputs[port], "_tangent"));
    }
  }

  /// For each output, the one that will have its tangent, or 0.
  static std::vector<std::uint32_t> twins_among(const std::vector<Port>& outputs) {
    std::vector<std::uint32_t> twins;
    twins.reserve(outputs.size());
    for (std::uint32_t next = size_of(outputs); const Port& port : outputs)
      twins.push_back(is_real(port.type) ? next++ : 0);
    return twins;
  }

  /// None for zero.
  Operand tangent(Operand operand, unsigned column) {
    if (!activity_.has(operand.value)) return {};
    const Instruction it = function_[operand.value];
    const Operand whole = it.op == Op::input
                              ? builder_.column(function_.input(input_twins_[it.index]), column)
                              : tangents_[operand.value][column];
    return whole.exists() ? function_.canonical(operand.through(whole)) : whole;
  }

  Operand whole_tangent(Operand operand) {
    const Type type = function_.type_of(operand);
    Operand columns[4];
    for (unsigned c = 0; c < type.columns; ++c) {
      columns[c] = tangent(operand, c);
      if (!columns[c].exists())
        columns[c] = function_.constant(vector_type(type.scalar, type.rows), 0);
    }
    return builder_.from_columns({columns, type.columns});
  }

  void set_tangent(ValueId id, Operand whole) {
    for (unsigned c = 0; c < function_[id].type.columns; ++c)
      tangents_[id][c] = builder_.column(whole, c);
  }

  void move_after(ValueId id) {
    const ValueId next = function_[id].next;
    next == ValueId::none ? builder_.move_to_end(function_[id].block) : builder_.move_before(next);
    builder_.location = function_.location(id);
  }

  void visit(ValueId id) {
    const Instruction it = function_[id];
    const Rule rule = info(it.op).rule;
    const bool has_twin = it.op == Op::output   ? output_twins_[it.index] != 0
                          : rule == Rule::array ? activity_.arrays[it.array()]
                                                : activity_.has(id);
    if (!has_twin) return;
    move_after(id);
    if (it.op == Op::phi) {
      set_tangent(id, builder_.emit(it, std::vector(it.operand_count, function_.whole(id))));
      phis_.emplace_back(id, tangents_[id][0].value);
    } else if (it.op == Op::output) {
      builder_.emit({Op::output, no_type, output_twins_[it.index]},
                    {whole_tangent(function_.operand(id, 0))});
    } else if (rule == Rule::array || rule == Rule::buffer) {
      mirror_access(id);
    } else if (it.op == Op::call) {
      call(id);
    } else if (it.op == Op::result) {
      set_tangent(id, call_tangents_.at(function_.operand(id, 0).value)[it.index]);
    } else {
      apply(id);
    }
  }

  void mirror_access(ValueId id) {
    Operation access = function_[id];
    std::vector<Operand> operands(function_.operands(id).begin(), function_.operands(id).end());
    if (info(access.op).rule == Rule::array) {
      access.index = raw(twins_[access.array()]);
    } else {
      operands[0] = buffers_.mirror_of(builder_, id, operands[0]);
      access.in_bounds = false;
    }
    if (info(access.op).effect == Effect::writes && !operands.empty())
      operands.back() = whole_tangent(operands.back());
    const Operand loaded = builder_.emit(access, operands);
    if (access.type != no_type) set_tangent(id, loaded);
  }

  void call(ValueId id) {
    const std::shared_ptr<Function> callee = function_.callees[function_[id].callee()];
    std::vector<Operand> arguments(function_.operands(id).begin(), function_.operands(id).end());
    std::vector<Operand>& results = call_tangents_[id];
    if (is_seeded(function_, id)) {
      for (Operand& argument : arguments) {
        if (function_.op_of(argument) == Op::seed) argument = whole_tangent(argument);
      }
      results = builder_.call(callee, arguments);
    } else {
      builder_.move_before(id);
      const std::vector<bool>& is_active = others_.activity.at(callee.get()).inputs;
      for (std::size_t i = 0; i < is_active.size(); ++i) {
        if (is_active[i]) arguments.push_back(whole_tangent(arguments[i]));
      }
      function_.set_operands(id, arguments);
      function_[id].index = raw(function_.callees.intern(others_.functions.at(callee.get())));
      move_after(id);
      const std::vector<std::uint32_t> twins = twins_among(callee->outputs);
      results.resize(twins.size());
      for (std::size_t port = 0; port < twins.size(); ++port) {
        if (twins[port] != 0)
          results[port] = builder_.emit({Op::result, callee->outputs[port].type, twins[port]},
                                        {function_.whole(id)});
      }
    }
    if (is_real(function_[id].type)) set_tangent(id, results[0]);
  }

  void apply(ValueId id) {
    Formula formula(builder_);
    Point point{builder_, function_[id], {builder_, function_.whole(id)}};
    for (std::uint32_t i = 0; i < function_[id].operand_count; ++i) {
      const Operand operand = function_.operand(id, i);
      point.operands.emplace_back(builder_, operand);
      Columns<Linear>& changes = point.changes.emplace_back();
      for (unsigned c = 0; c < function_.type_of(operand).columns; ++c) {
        if (const Operand change = tangent(operand, c); change.exists())
          changes[c] = formula.source(change.size(), change);
      }
    }
    tangents_[id] = formula.compute(apply_rule(point));
  }

  Function& function_;
  const Activity& activity_;
  const Derivatives& others_;
  Buffers buffers_;
  Builder builder_;
  IdMap<ValueId, Columns<Operand>> tangents_;
  IdMap<ArrayId, ArrayId> twins_;
  std::vector<std::uint32_t> input_twins_, output_twins_;
  std::vector<std::pair<ValueId, ValueId>> phis_;
  std::unordered_map<ValueId, std::vector<Operand>> call_tangents_;
};

}  // namespace

Function forward_of(const Function& source, const Derivatives& others) {
  Function function = source;
  if (!function.name.empty()) function.name += "_forward";
  Tangents(function, others.activity.at(&source), others).run();
  return function;
}

}  // namespace shale::diff
