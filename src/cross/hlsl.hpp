// The steps that only HLSL needs.
#pragma once

#include "cross/source.hpp"

namespace shale::translator {

/// Declares each block that a cbuffer would pack differently as an array of uint4, and reads it by
/// its offsets.
void keep_block_bytes(Source& source);

/// A constant index outside its array does not compile, even behind a bounds check, so this clamps
/// each index that an HLSL compiler could work out.
void clamp_constant_indices(Module& module);

/// Refuses the operations that HLSL lacks, and rewrites those that SPIRV-Cross would get wrong.
class HlslOperations {
 public:
  explicit HlslOperations(Source& source);
  /// Does the rest, on SPIRV-Cross's text.
  void finish(std::string& text) const;

  /// The oldest that has them all: 51 is 5.1.
  int shader_model = 51;

 private:
  void edit(Instruction& it);
  void edit_call(Instruction& it);
  void edit_look_up(Instruction& it);
  void edit_subgroup_operation(Instruction& it);
  void edit_barrier(Instruction& it);
  void edit_atomic(Instruction& it);
  void pass_off_as_floats(Word sampled_image);
  void fill_missing_channels(Instruction& read);
  /// Makes it give its result as `type`, and then converts that.
  void compute_as(Instruction& it, Word scalar, SpvOp conversion);

  Source& source_;
  Module& module_;
  /// The definitions that the text needs in front of it.
  std::vector<std::string_view> definitions_;
  /// The variables whose values are comparing gathers.
  std::vector<std::string> gathers_;
};

/// Direct3D matches two stages by the registers that their varyings are packed into, which depend
/// on their order and their interpolation. These make both stages agree.
void prepare_signatures(Source& source);
void finish_signatures(std::string& text, const Layout& layout);

}  // namespace shale::translator
