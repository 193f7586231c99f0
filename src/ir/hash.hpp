#pragma once

#include <cstdint>

#include "ir/ids.hpp"

namespace shale::ir {

/// Adds a word to a hash whose low bits are fit to index a table.
constexpr std::uint64_t hash_in(std::uint64_t hash, std::uint64_t word) {
  const std::uint64_t product = (hash ^ word) * 0x9E37'79B9'7F4A'7C15ULL;
  return product ^ product >> 32;
}

/// Finds values by what they hold. It keeps their hashes, so neither a collision nor growing has
/// to look at a value.
class ValueSet {
 public:
  /// The entry with this hash for which `matches` holds, or else a new one that is none and that
  /// the caller must set. The reference lasts until the next call.
  template <class Matches>
  ValueId& entry(std::uint32_t hash, const Matches& matches) {
    if (room_ == 0) grow();
    Slot& slot = probe(hash, matches);
    if (slot.value == ValueId::none) --room_;
    slot.hash = hash;
    return slot.value;
  }
  template <class Matches>
  ValueId find(std::uint32_t hash, const Matches& matches) {
    return slots_.empty() ? ValueId::none : probe(hash, matches).value;
  }

 private:
  struct Slot {
    std::uint32_t hash = 0;
    ValueId value = ValueId::none;
  };
  template <class Matches>
  Slot& probe(std::uint32_t hash, const Matches& matches) {
    for (std::size_t at = hash;; ++at) {
      Slot& slot = slots_[at & (slots_.size() - 1)];
      if (slot.value == ValueId::none || (slot.hash == hash && matches(slot.value))) return slot;
    }
  }
  void grow() {
    const Table<Slot> old = std::move(slots_);
    slots_ = Table<Slot>(std::max<std::size_t>(64, 2 * old.size()));
    room_ = size_of(slots_) / 4 * 3;
    for (const Slot slot : old) {
      if (slot.value == ValueId::none) continue;
      probe(slot.hash, [](ValueId /*other*/) { return false; }) = slot;
      --room_;
    }
  }

  Table<Slot> slots_;
  std::uint32_t room_ = 0;
};

}  // namespace shale::ir
