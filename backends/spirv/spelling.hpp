// SPIR-V's numbers for the IR's operations and formats.
#pragma once

#include <spirv/unified1/spirv.hpp>

#include "ir/function.hpp"

namespace shale::spirv {

/// The instruction for floats, signed and unsigned integers, and bools; 0 where there is none.
struct Spelling {
  bool is_extended = false;
  std::array<unsigned, 4> by_type{};
};
Spelling spelling_of(const ir::Operation& it);

spv::Op atomic_opcode(ir::Atomic atomic, ScalarType scalar);
spv::Op reduction_opcode(ir::Reduction reduction, ScalarType scalar);

struct FormatSpelling {
  spv::ImageFormat format;
  /// It needs StorageImageExtendedFormats.
  bool is_extended;
};
/// Of a storage image.
FormatSpelling spelling_of(ir::TexelFormat format);

}  // namespace shale::spirv
