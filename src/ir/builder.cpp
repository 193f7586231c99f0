#include "ir/builder.hpp"

#include <algorithm>

namespace shale::ir {

void Parts::add_constant(Operand part) {
  if (count_ == 0 || !function_.is_constant(parts_[count_ - 1])) {
    parts_[count_++] = function_.canonical(part);
    return;
  }
  Constant joined = function_.constant_of(parts_[count_ - 1]);
  const Constant more = function_.constant_of(part);
  for (unsigned i = 0; i < part.size(); ++i) joined.bits[joined.type.rows++] = more.bits[i];
  parts_[count_ - 1] = function_.constant(joined);
}

Operand lane_of_vector(const Function& function, ValueId vector, unsigned lane) {
  const Operand* part = function.operands(vector).data();
  for (; lane >= part->size(); ++part) lane -= part->size();
  return part->lane(lane);
}

void Builder::move_to_end(BlockId block) {
  block_ = block;
  before_ = ValueId::none;
  jumped_ = false;
}

void Builder::move_before(ValueId id) {
  move_to_end(function_[id].block);
  before_ = id;
  location = function_.location(id);
}

Operand Builder::emit(const Operation& operation, Operands operands) {
  return emit_inline(operation, operands);
}

Operand Builder::lanewise(Op op, std::initializer_list<Operand> operands) {
  unsigned lanes = 1;
  for (const Operand operand : operands) lanes = std::max(lanes, operand.size());
  Operand spread[3];
  std::size_t count = 0;
  for (const Operand operand : operands) spread[count++] = operand.spread(lanes);
  const ScalarType scalar = info(op).rule == Rule::compare
                                ? ScalarType::boolean
                                : function_.type_of(spread[count - 1]).scalar;
  return emit({op, vector_type(scalar, lanes)}, Operands(spread, count));
}

Operand Builder::vector(Operands parts) {
  Parts joined(function_);
  unsigned lanes = 0;
  for (const Operand part : parts) {
    joined.add(part);
    lanes += part.size();
  }
  if (joined.op() == Op::copy) return joined.list()[0];
  return emit({Op::vector, vector_type(function_.type_of(parts[0]).scalar, lanes)}, joined.list());
}

Operand Builder::convert(ScalarType to, Operand source) {
  if (function_.type_of(source).scalar == to) return source;
  return emit({Op::convert, vector_type(to, source.size())}, {source});
}

Operand Builder::column(Operand matrix, unsigned index) {
  if (!function_.type_of(matrix).is_matrix()) return matrix;
  return emit({Op::column, vector_type(ScalarType::f32, matrix.size()), index}, {matrix});
}

Operand Builder::from_columns(Operands columns) {
  if (columns.size() == 1) return columns[0];
  Type type = function_.type_of(columns[0]);
  type.columns = static_cast<std::uint8_t>(columns.size());
  return emit({Op::matrix, type}, columns);
}

std::vector<Operand> Builder::call(const std::shared_ptr<Function>& callee, Operands arguments) {
  const std::vector<Port>& outputs = callee->outputs;
  const Operand first = emit({Op::call, outputs.empty() ? no_type : outputs[0].type,
                              raw(function_.callees.intern(callee))},
                             arguments);
  std::vector<Operand> results;
  results.reserve(outputs.size());
  for (std::uint32_t port = 0; port < outputs.size(); ++port)
    results.push_back(port == 0 ? first : emit({Op::result, outputs[port].type, port}, {first}));
  return results;
}

void Builder::begin_if(Operand condition) {
  const BlockId opener = split(Exit::open_if);
  function_[opener].condition = condition;
}

void Builder::jump(Jump kind) {
  if (jumped_) split(Exit::next);
  // Whatever already ends this block belongs after the new jump. The position stays with the jump,
  // or an arm that it ends would get a second block, and its merge an edge too many.
  if (function_[block_].jump != Jump::none || function_[block_].opens()) block_ = split(Exit::next);
  function_[block_].jump = kind;
  function_[block_].location = location;
  function_.structure_changed();
  jumped_ = true;
}

void Builder::jump_if(Operand condition, Jump kind) {
  begin_if(condition);
  if (before_ == ValueId::none) {
    jump(kind);
    begin_else();
  } else {
    // The rest of the block is still to come, so the arm is cut off first.
    const BlockId arm = split(Exit::open_else);
    function_[arm].jump = kind;
    function_[arm].location = location;
  }
  end_if();
}

BlockId Builder::split(Exit exit) {
  const bool opens = exit == Exit::open_if || exit == Exit::open_loop;
  if (jumped_ && opens) split(Exit::next);
  BlockId ended = block_;
  if (before_ != ValueId::none) {
    // Moving the head, not the tail, keeps a forward walk that splits many times linear.
    ended = function_.insert_block(function_[block_].previous);
    while (function_[block_].first != before_) function_.move(function_[block_].first, ended);
  } else {
    block_ = function_.insert_block(ended);
    Block& old = function_[ended];
    Block& rest = function_[block_];
    rest.exit = old.exit;
    rest.condition = old.condition;
    if (!jumped_) {
      rest.jump = std::exchange(old.jump, Jump::none);
      rest.location = std::exchange(old.location, {});
    }
    jumped_ = false;
  }
  function_[ended].exit = exit;
  if (opens) function_[ended].location = location;
  return ended;
}

}  // namespace shale::ir
