// Packs uniforms' values as the bytes of the std140 block.
#include <cstring>

#include "compile/runtime.hpp"

namespace shale {

void detail::pack_uniform(const Layout::UniformEntry& entry, std::span<std::byte> block) {
  const UniformData& data = *entry.source.shale_data();
  for (std::size_t i = 0; i < data.bits.size(); ++i) {
    const std::uint32_t bits =
        entry.type.scalar == data.type.scalar
            ? data.bits[i]
            : ir::from_number(entry.type.scalar, ir::to_number(data.type.scalar, data.bits[i]));
    std::memcpy(&block[entry.offset + 16 * (i / data.type.rows) + 4 * (i % data.type.rows)], &bits,
                sizeof bits);
  }
}

std::vector<std::byte> Layout::BlockEntry::pack() const {
  std::vector<std::byte> bytes(size);
  shale_data->pack(bytes);
  return bytes;
}

std::vector<std::byte> Layout::pack_uniforms() const {
  std::vector<std::byte> bytes(block.size);
  for (const UniformEntry& entry : uniforms) detail::pack_uniform(entry, bytes);
  return bytes;
}

}  // namespace shale
