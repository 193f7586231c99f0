// Writes the instructions within a block.
#pragma once

#include "spirv/globals.hpp"

namespace shale::spirv {

class Instructions {
 public:
  /// Loads the function's inputs and uniforms, once for all its blocks.
  Instructions(Module& module, const ir::Function& function, const lower::Entries& entries,
               Globals& globals);

  void enter(ir::BlockId block) { block_ = block; }
  /// Anything but a phi.
  void write(ir::ValueId id);
  void define(ir::ValueId id, Word result) { results_[id] = result; }
  [[nodiscard]] Word result(ir::ValueId id) const { return results_[id]; }
  /// Swizzles and negates it if need be, unless that was done where this block can see it.
  Word operand(ir::Operand operand);

 private:
  template <class... Operands>
  Word emit(spv::Op op, ir::Type type, Operands... operands);
  void count_lane_uses();
  /// Takes out, where the value is made, the lanes that several arms might each take out.
  void extract_shared_lanes(ir::ValueId id);
  Word rearranged(ir::Operand operand);
  Word load(const Globals::Storage& storage, ir::Type type, Word index = 0);
  Word compute(ir::ValueId id);
  Word vector(ir::ValueId id);
  Word sum(ir::Type type, ir::Operand a, ir::Operand b);
  Word product(ir::Type type, ir::Operand a, ir::Operand b);
  Word multiply_add(ir::ValueId id);
  Word convert(ir::Type to, ir::Type from, Word value);
  Word look_up(ir::ValueId id);
  Word access(ir::ValueId id);
  /// An operation that maps to one core or extended instruction.
  Word direct(ir::ValueId id);
  /// A negative constant is too, so that x + k and x - k share a declaration.
  [[nodiscard]] bool is_subtracted(ir::Operand operand) const;
  [[nodiscard]] bool is_repeated_variable(ir::Operand operand) const;

  Module& module_;
  const ir::Function& function_;
  const lower::Entries& entries_;
  Globals& globals_;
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
