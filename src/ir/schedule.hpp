// The order in which a function's values are laid out.
#pragma once

#include "ir/function.hpp"

namespace shale::ir {

struct Schedule {
  /// The leaves that are read, and then each block's instructions.
  Table<ValueId> order;
  std::uint32_t leaf_count = 0;
  /// Where each value is in `order`, and where each block's instructions end.
  IdMap<ValueId, ValueId> position;
  IdMap<BlockId, std::uint32_t> block_end;
  /// Those that are used, perhaps more than once.
  Table<UniformId> uniforms;
  Table<TextureId> textures;
};

/// Orders pure instructions by their first use, so the order in which a C++ compiler evaluates
/// operands is lost. An instruction stays in its block, and reads and writes keep their order with
/// respect to writes.
Schedule find_schedule(const Function& function);

}  // namespace shale::ir
