// ARB instructions on virtual registers.
#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "lower/entries.hpp"

namespace shale::arb {

/// Some lanes of a register. Position n of a value is in lane `lanes[n]`.
struct Place {
  enum class File : std::uint8_t { none, temporary, named, constant };
  File file = File::none;
  /// Into the machine's `temporaries`, `names` or `constants`.
  std::uint32_t index = 0;
  ir::Swizzle lanes{};
  bool negated = false;

  [[nodiscard]] Place swizzled(ir::Swizzle outer) const {
    return {file, index, lanes.then(outer), negated};
  }
  [[nodiscard]] Place lane(unsigned position) const {
    return swizzled(ir::Swizzle::splat(position));
  }
  Place operator-() const { return {file, index, lanes, !negated}; }
};

/// How an instruction reads its sources.
enum class Reads : std::uint8_t {
  by_lane,  // position n of the result comes from position n of each
  scalar,   // one lane
  whole,    // position n is read as lane n
};

struct Instruction {
  std::string_view opcode;
  Reads reads = Reads::by_lane;
  Place target{};
  std::array<Place, 3> sources{};
  bool saturates = false;
  /// The texture unit and its kind, as in "texture[0], 2D".
  std::string texture{};

  [[nodiscard]] bool uses_texture_unit() const { return !texture.empty() || opcode == "KIL"; }
};

struct Temporary {
  unsigned lanes = 4;
  /// An instruction writes particular lanes of it, so they cannot be moved about.
  bool is_pinned = false;
};

struct Machine {
  std::vector<Instruction> code;
  std::vector<Temporary> temporaries;
  std::vector<std::string> names;
  /// The bits of up to four finite floats each.
  std::vector<std::vector<std::uint32_t>> constants;
  bool uses_address = false;
};

Machine select_instructions(const ir::Function& function, const lower::Entries& entries);

/// Packs the temporaries, lane by lane, into as few registers as a linear scan finds, and rewrites
/// the code to use those. Returns how many there are.
unsigned allocate_registers(Machine& machine);

}  // namespace shale::arb
