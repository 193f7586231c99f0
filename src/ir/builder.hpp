// Adds instructions and control flow at a position in a function.
#pragma once

#include "ir/function.hpp"

namespace shale::ir {

/// Up to four parts of a vector. Neighbours that read the same value are joined.
class Parts {
 public:
  explicit Parts(Function& function) : function_(function) {}
  void add(Operand part) {
    if (function_.is_constant(part)) return add_constant(part);
    Operand* last = count_ == 0 ? nullptr : &parts_[count_ - 1];
    if (last != nullptr && last->value == part.value && last->negated == part.negated) {
      last->swizzle.push(part.swizzle);
    } else {
      parts_[count_++] = part;
    }
  }
  [[nodiscard]] Operands list() const { return {parts_, count_}; }
  /// `copy` for one part, `vector` for more.
  [[nodiscard]] Op op() const { return count_ == 1 ? Op::copy : Op::vector; }

 private:
  void add_constant(Operand part);

  Function& function_;
  Operand parts_[4];
  unsigned count_ = 0;
};

/// What one lane of a `vector` instruction reads.
Operand lane_of_vector(const Function& function, ValueId vector, unsigned lane);

class Builder {
 public:
  /// Starts at the end of the entry block.
  explicit Builder(Function& function) : function_(function), block_(function.entry()) {}

  [[nodiscard]] Function& function() const { return function_; }
  [[nodiscard]] BlockId block() const { return block_; }
  /// Before the block's jump, if it has one.
  void move_to_end(BlockId block);
  /// Also takes over the instruction's location.
  void move_before(ValueId id);

  Operand emit(const Operation& operation, Operands operands);
  /// The same, for the few callers that most instructions come from.
  [[gnu::always_inline]] Operand emit_inline(const Operation& operation, Operands operands) {
    if (jumped_) split(Exit::next);
    const ValueId id = function_.create(operation, operands, location);
    function_.insert(id, block_, before_);
    return {id, Swizzle::identity(operation.type.rows)};
  }
  Operand emit(const Operation& operation, std::initializer_list<Operand> operands) {
    return emit(operation, Operands(operands));
  }
  /// A lanewise operation. Scalars are repeated to match, and the type follows from the operands.
  Operand lanewise(Op op, std::initializer_list<Operand> operands);
  Operand copy(Operand source) { return emit({Op::copy, function_.type_of(source)}, {source}); }
  Operand vector(Operands parts);
  Operand convert(ScalarType to, Operand source);
  Operand column(Operand matrix, unsigned index);
  /// The one column itself, or a matrix of several.
  Operand from_columns(Operands columns);
  void assign(Operand target, Operand value) {
    emit_inline({Op::assign}, std::array{target, value});
  }

  /// A call that stays one. Returns an operand for each of the callee's outputs.
  std::vector<Operand> call(const std::shared_ptr<Function>& callee, Operands arguments);

  void begin_if(Operand condition);
  void begin_else() { split(Exit::open_else); }
  void end_if() { split(Exit::close_if); }
  void begin_loop() { split(Exit::open_loop); }
  void end_loop() { split(Exit::close_loop); }
  /// Only at the end of a block. What is emitted afterwards goes in a new, unreachable one.
  void jump(Jump kind);
  /// Anywhere in a block.
  void jump_if(Operand condition, Jump kind);
  /// Leaves a block that a jump has ended, as emitting anything would.
  void pass_jump() {
    if (jumped_) split(Exit::next);
  }
  /// Ends the block here, with `exit`, and carries on in another. Returns the one that it ended.
  BlockId split(Exit exit);

  Location location;

 private:
  Function& function_;
  BlockId block_;
  ValueId before_ = ValueId::none;
  bool jumped_ = false;
};

}  // namespace shale::ir
