// Writes the instructions within a block.
#pragma once

#include "spirv/globals.hpp"
#include "spirv/signature.hpp"

namespace shale::spirv {

using Signatures = ir::FunctionMap<Signature>;

class Instructions {
 public:
  /// Declares the function's arrays and loads its inputs and uniforms, once for all its blocks, so
  /// its first block must have just begun. `signatures` has every function up to this, but main.
  Instructions(Module& module, const ir::Function& function, Globals& globals,
               const Signatures& signatures);

  void enter(ir::BlockId block) { block_ = block; }
  /// Anything but a phi.
  void write(ir::ValueId id);
  /// Ends a block that has written every output.
  void write_return();
  /// Comes after all the code.
  void write_names();
  void define(ir::ValueId id, Word result) { results_[id] = result; }
  [[nodiscard]] Word result(ir::ValueId id) const { return results_[id]; }
  /// Swizzles and negates it if need be, unless that was done where this block can see it.
  Word operand(ir::Operand operand);

 private:
  template <class... Operands>
  Word emit(spv::Op op, ir::Type type, Operands... operands) {
    return module_.compute(op, module_.type(type), operands...);
  }
  void count_lane_uses();
  /// Takes out, where the value is made, the lanes that several arms might each take out.
  void extract_shared_lanes(ir::ValueId id);
  Word rearranged(ir::Operand operand);
  Word call(ir::ValueId id);
  void output(ir::ValueId id);
  Word compute(ir::ValueId id);
  Word vector(ir::ValueId id);
  Word sum(ir::Type type, ir::Operand a, ir::Operand b);
  Word product(ir::Type type, ir::Operand a, ir::Operand b);
  Word multiply_add(ir::ValueId id);
  Word convert(ir::Type to, ir::Type from, Word value);
  /// An operation that is half of an instruction with two results.
  Word part_of_pair(ir::ValueId id);
  /// An operation that maps to one core or extended instruction.
  Word direct(ir::ValueId id);
  /// A negative constant is too, so that x + k and x - k share a declaration.
  [[nodiscard]] bool is_subtracted(ir::Operand operand) const;
  [[nodiscard]] bool is_repeated_variable(ir::Operand operand) const;

  // In accesses.cpp.
  Word load(Pointer from, ir::Type type);
  Word uniform(const ir::Global& global, ir::Type type);
  /// To an array, or to a kernel's buffer.
  Word access(ir::ValueId id);
  Word access_storage(ir::ValueId id);
  /// Ends an atomic operation, whose last operand's id is `value`.
  Word atomic(ir::ValueId id, Word pointer, ir::Operands values, Word value);

  // In look_ups.cpp.
  Word look_up(ir::ValueId id);
  Textures::Choice choose(ir::Operand index);
  Word sample(ir::ValueId id, ir::Operands in, Word sampled_image);

  // In cooperation.cpp.
  Word across_subgroup(ir::ValueId id);
  void barrier(const ir::Instruction& it);

  Module& module_;
  const ir::Function& function_;
  Globals& globals_;
  const Signatures& signatures_;
  /// Null in main.
  const Signature* signature_ = nullptr;
  ir::IdMap<ir::ArrayId, Place> arrays_;
  /// What the next return gives, and the bundle that each call of several results gave.
  std::vector<Word> returned_;
  FlatMap<Word> bundles_;
  ir::BlockId block_;
  ir::IdMap<ir::ValueId, Word> results_;
  struct LaneUses {
    ir::LaneMask once = 0, twice = 0;
  };
  ir::IdMap<ir::ValueId, LaneUses> lane_uses_;
  struct Rearranged {
    Word id = 0;
    std::uint32_t scope_end = 0;
  };
  FlatMap<Rearranged> rearranged_;
};

}  // namespace shale::spirv
