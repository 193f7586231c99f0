// Packs uniforms' values as the bytes of the std140 block.
#include <cstring>

#include "compile/runtime.hpp"
#include "eval/interpreter.hpp"

namespace shale {
namespace {

void pack_components(const Layout::UniformEntry& entry, const std::uint32_t* components,
                     std::span<std::byte> block) {
  const detail::UniformData& data = *entry.source.shale_data();
  for (std::size_t i = 0; i < data.bits.size(); ++i) {
    const std::uint32_t bits =
        entry.type.scalar == data.type.scalar
            ? components[i]
            : ir::from_number(entry.type.scalar, ir::to_number(data.type.scalar, components[i]));
    std::memcpy(&block[entry.offset + 16 * (i / data.type.rows) + 4 * (i % data.type.rows)], &bits,
                sizeof bits);
  }
}

}  // namespace

void detail::pack_uniform(const Layout::UniformEntry& entry, std::span<std::byte> block) {
  pack_components(entry, entry.source.shale_data()->bits.data(), block);
}

std::vector<std::byte> Layout::BlockEntry::pack() const {
  std::vector<std::byte> bytes(size);
  shale_data->pack(bytes);
  return bytes;
}

std::vector<std::byte> Layout::pack_uniforms() const {
  std::vector<std::byte> bytes(block.size);
  // The derived uniforms of one stage lie together, and share a formula.
  const ir::Module* evaluated = nullptr;
  std::vector<std::uint32_t> results;
  for (const UniformEntry& entry : uniforms) {
    const detail::UniformData& data = *entry.source.shale_data();
    if (data.formula && std::exchange(evaluated, data.formula.get()) != data.formula.get())
      results = eval::evaluate_formula(*evaluated);
    pack_components(entry, data.formula ? &results[data.formula_offset] : data.bits.data(), bytes);
  }
  return bytes;
}

}  // namespace shale
