#include "lower/term.hpp"

namespace shale::lower {

using namespace ir;

void replace_inputs(Function& function, const std::vector<Operand>& replacements) {
  function.for_each_use([&](Operand& operand) {
    const Instruction& source = function[operand.value];
    if (source.op == Op::input && source.index < replacements.size() &&
        replacements[source.index].exists()) {
      operand = function.canonical(operand.through(replacements[source.index]));
    }
  });
}

void move_to_start(Builder& builder) {
  Function& function = builder.function();
  const BlockId start = function.insert_block(BlockId::none);
  function[start].exit = Exit::next;
  builder.move_to_end(start);
}

Operand zero_unless(Builder& builder, Term condition, Term value) {
  Operand columns[4];
  for (unsigned c = 0; c < value.type().columns; ++c)
    columns[c] = condition.select(value.column(c), value.number(0));
  return builder.from_columns({columns, value.type().columns});
}

}  // namespace shale::lower
