#include "diff/adjoints.hpp"

namespace shale::diff {

using namespace ir;

void Adjoints::add(Operand operand, unsigned column, Swizzle positions, Operand weight) {
  const ValueId id = operand.value;
  if (!code_.activity.has(id)) return;
  const bool is_outside = !scopes_.empty() && code_.positions[id] < scopes_.back().begin;
  Sum& sum = (is_outside ? scopes_.back().outside[id] : sums_[id])[column];
  sum.add(builder_, operand.swizzle.then(positions), operand.negated ? -weight : weight);
}

void Adjoints::add_whole(Operand operand, Operand weight) {
  for (unsigned c = 0; c < code_.function.type_of(operand).columns; ++c)
    add(operand, c, Swizzle::identity(operand.size()), builder_.column(weight, c));
}

Operand Adjoints::whole(const Columns<Sum>& sums, Type type) {
  Operand columns[4];
  for (unsigned c = 0; c < type.columns; ++c)
    columns[c] = sums[c].read(builder_, Swizzle::identity(type.rows));
  return builder_.from_columns({columns, type.columns});
}

void Adjoints::store_outflow() {
  Function& function = builder_.function();
  Scope& scope = scopes_.back();
  for (const auto& [id, sums] : scope.outside) {
    for (unsigned c = 0; c < sums.size(); ++c) {
      const Swizzle lanes = sums[c].lanes();
      if (lanes.size() == 0) continue;
      const Type type = vector_type(ScalarType::f32, lanes.size());
      const ValueId declared = function.create(
          {Op::copy, type}, std::array{function.constant(type, 0)}, builder_.location);
      function.insert(declared, scope.opener);
      const Term variable(builder_, function.whole(declared));
      builder_.assign(variable, variable + variable.with(sums[c].read(builder_, lanes)));
      scope.outflow.push_back({id, c, lanes, variable});
    }
  }
}

void Adjoints::leave() {
  const std::vector<Outflow> outflow = std::move(scopes_.back().outflow);
  scopes_.pop_back();
  for (const Outflow& each : outflow)
    add(code_.function.whole(each.value), each.column, each.lanes, each.variable);
}

}  // namespace shale::diff
