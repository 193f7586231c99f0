// Lists the blocks, storage buffers and specialization constants of lowered stages.
#pragma once

#include "compile/unit.hpp"
#include "target/names.hpp"

namespace shale::detail {

/// As they were declared. Their bindings are not yet set.
struct MemoryEntries {
  std::vector<Layout::BlockEntry> blocks;
  std::vector<Layout::StorageEntry> buffers;
  std::vector<Layout::ConstantEntry> constants;
};
MemoryEntries list_memory(std::span<Unit* const> units, target::Namer& namer);

/// Copies the entries that a stage uses to its layout.
void share_memory(const MemoryEntries& all, Unit& unit);

/// Whether a uniform has an entry of its own in Layout::uniforms.
inline bool is_loose(const ir::Global& uniform, const target::Capabilities& has) {
  return !uniform.constant_id && !lower::is_in_declared_block(uniform, has);
}

}  // namespace shale::detail
