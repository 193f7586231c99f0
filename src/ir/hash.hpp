#pragma once

#include <cstdint>

namespace shale::ir {

/// Adds a word to a hash whose low bits are fit to index a table.
constexpr std::uint64_t hash_in(std::uint64_t hash, std::uint64_t word) {
  const std::uint64_t product = (hash ^ word) * 0x9E37'79B9'7F4A'7C15ULL;
  return product ^ product >> 32;
}

}  // namespace shale::ir
