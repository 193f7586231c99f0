// Rewrites that targets need, so that their emitters only print. Each takes a function or a module
// in SSA form, and returns whether it changed it.
#pragma once

#include "eval/bindings.hpp"
#include "ir/module.hpp"
#include "target/capabilities.hpp"

namespace shale::lower {

using target::Capabilities;

/// For ARB. Unrolls every loop, and turns branches and local arrays into selects. What is left is
/// straight-line code with at most one `if`, which discards. Throws for a loop with no fixed bound.
bool flatten(ir::Function& function, Stage stage);

/// Whether the shader declares a block of the user's that has this uniform.
bool is_in_declared_block(const ir::Global& uniform, const Capabilities& has);

/// Gives every array outside such a block one dimension, and every access indices that are surely
/// in range.
bool check_array_bounds(ir::Function& function, const Capabilities& has);

/// For targets with no integers. An index is converted back just where it is used.
bool integers_to_floats(ir::Function& function);

/// Gives pow, the hyperbolic functions and integer division Shale's meaning on every driver.
bool avoid_undefined_cases(ir::Function& function, const Capabilities& has);

/// Asks for the size of level 0 wherever the level is not a constant, and shifts that.
bool shift_level_sizes(ir::Function& function, const Capabilities& has);

/// Rewrites the loop tests from which Mesa would guess a wrong number of turns. Comes last.
bool disguise_loop_bounds(ir::Module& module);

/// Puts in variables the constants that WGSL would compute with, and then refuse. Comes last.
bool hide_constant_expressions(ir::Function& function);

/// Makes plain comparisons of the tests of a switch that the target cannot print as one.
bool lower_switches(ir::Function& function, const Capabilities& has);

/// Builds the operations that a target lacks out of those that it has.
bool expand_operations(ir::Function& function, Stage stage, const Capabilities& has);

/// Removes what was recorded only for differentiating. Comes first.
bool drop_derivative_marks(ir::Function& function, Stage stage);
/// Builds each `scale` from a product and selects.
bool expand_scales(ir::Function& function);

/// Makes bool inputs and outputs numbers, and gives the depth and point size a value on every path.
bool lower_interface(ir::Module& module, const Capabilities& has);

/// A buffer that the shader uses, as an array of scalars.
struct BufferUse {
  /// Counts a kernel's pointers from 1; the buffer for prints comes after them.
  std::uint32_t number = 0;
  ScalarType scalar = ScalarType::u32;
  bool is_written = false;
};

/// Traces each pointer to its buffers. Afterwards each access names its buffer, moves one scalar
/// of that buffer's type, is guarded, and has the word's index in both lanes of its pointer.
/// `strides` has the words in an element of each buffer.
bool lower_pointers(ir::Module& module, std::span<const std::uint32_t> strides,
                    std::uint64_t empty_buffers, std::vector<BufferUse>& used);
/// Part of that: divides byte offsets by 4 where they are made, so that no division is left.
bool scale_byte_offsets(ir::Function& function);

/// What the host sets before it launches a kernel.
struct KernelParameters {
  std::vector<Port> ports;
  /// For each port that is not a pointer, the uniform that holds its value.
  std::vector<std::shared_ptr<detail::UniformData>> values;
  /// For a launch that the runtime has split: this part's first group, and the whole count.
  std::shared_ptr<detail::UniformData> first_group, group_count;
  std::uint32_t buffer_count = 0;
};
/// Turns a kernel's inputs into constant pointers and uniforms.
KernelParameters bind_parameters(ir::Module& module, bool splits_launch);
/// Clears shared arrays as the group starts. Comes after check_array_bounds.
bool clear_shared_arrays(ir::Module& module);
/// Removes the memory barriers next to a `barrier`, which does all that they do within a group.
bool drop_fences_at_barriers(ir::Function& function);

/// How to read a record in the print buffer. Word 0 of the buffer counts the words asked for
/// after it. A record is its format's number, three words that name the invocation, and the values.
struct PrintFormat {
  std::shared_ptr<const std::string> text;
  std::string file;
  int line = 0;
  std::vector<ir::Type> values;
};
inline constexpr std::uint32_t print_header_words = 4;
/// Turns prints into stores to a buffer. Comes before lower_pointers.
std::vector<PrintFormat> lower_prints(ir::Module& module, std::uint32_t buffer_number);

}  // namespace shale::lower
