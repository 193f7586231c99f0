// ARB instructions on virtual registers. Until they are allocated, each lane is written once.
#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "ir/origins.hpp"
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

  [[nodiscard]] bool is_temporary() const { return file == File::temporary; }
  [[nodiscard]] Place swizzled(ir::Swizzle outer) const {
    return {file, index, lanes.then(outer), negated};
  }
  [[nodiscard]] Place lane(unsigned position) const {
    return swizzled(ir::Swizzle::splat(position));
  }
  Place operator-() const { return {file, index, lanes, !negated}; }
};

// There is no SUB, which is how an ADD of a negated source is printed.
// clang-format off
enum class Opcode : std::uint8_t {
  MOV, ADD, MUL, MAD, MIN, MAX, ABS, FLR, FRC, LRP, SLT, SGE, CMP,
  RCP, RSQ, EX2, LG2, POW, SIN, COS, ARL,
  DP3, DP4, DPH, XPD, TEX, TXB, KIL
};
// clang-format on

/// How an instruction reads its sources.
enum class Reads : std::uint8_t {
  by_lane,  // position n of the result comes from position n of each
  scalar,   // one lane
  whole,    // position n is read as lane n
};

struct OpcodeInfo {
  std::string_view name;
  Reads reads = Reads::by_lane;
  /// Each lane of the result has its own meaning, so the lanes cannot be moved about.
  bool pins_target = false;
  bool uses_texture_unit = false;
};

inline constexpr OpcodeInfo opcode_table[] = {
    // clang-format off
    {"MOV"}, {"ADD"}, {"MUL"}, {"MAD"}, {"MIN"}, {"MAX"}, {"ABS"}, {"FLR"}, {"FRC"}, {"LRP"},
    {"SLT"}, {"SGE"}, {"CMP"},
    {"RCP", Reads::scalar}, {"RSQ", Reads::scalar}, {"EX2", Reads::scalar}, {"LG2", Reads::scalar},
    {"POW", Reads::scalar}, {"SIN", Reads::scalar}, {"COS", Reads::scalar}, {"ARL", Reads::scalar},
    {"DP3", Reads::whole}, {"DP4", Reads::whole}, {"DPH", Reads::whole}, {"XPD", Reads::whole, true},
    {"TEX", Reads::whole, true, true}, {"TXB", Reads::whole, true, true},
    {"KIL", Reads::whole, false, true},
    // clang-format on
};

struct Instruction {
  Opcode opcode = Opcode::MOV;
  Place target{};
  std::array<Place, 3> sources{};
  bool saturates = false;
  /// It sets or reads A0, and so keeps its order among those that do.
  bool uses_address = false;
  const Layout::TextureEntry* texture = nullptr;
  /// Where packing had reached in the old order when it placed this.
  std::uint32_t turn = 0;
  /// The statements whose work it does. Any after the fourth are forgotten.
  std::array<ir::StatementId, 4> origins{};

  void add_origins_of(const Instruction& other) {
    for (const ir::StatementId origin : other.origins) {
      const auto place = std::ranges::find_if(
          origins, [&](ir::StatementId held) { return held == origin || !held.exists(); });
      if (place != origins.end()) *place = origin;
    }
  }
  [[nodiscard]] const OpcodeInfo& info() const { return opcode_table[ir::raw(opcode)]; }
  [[nodiscard]] bool uses_texture_unit() const { return info().uses_texture_unit; }
};

struct Temporary {
  unsigned lanes = 4;
  /// An instruction writes particular lanes of it, so they cannot be moved about.
  bool is_pinned = false;
};

/// The bits of up to four finite floats.
struct Numbers {
  std::array<std::uint32_t, 4> bits{};
  unsigned count = 0;
};

struct Machine {
  std::vector<Instruction> code;
  std::vector<Temporary> temporaries;
  std::vector<std::string> names;
  /// One for each use, until they are pooled.
  std::vector<Numbers> constants;

  Place constant(const Numbers& numbers) {
    constants.push_back(numbers);
    return {Place::File::constant, ir::size_of(constants) - 1,
            ir::Swizzle::identity(numbers.count)};
  }
  /// What a position of a constant reads.
  [[nodiscard]] std::uint32_t bits_of(const Place& place, unsigned position) const {
    const std::uint32_t bits = constants[place.index].bits[place.lanes[position]];
    return place.negated ? ir::negate_bits(ScalarType::f32, bits) : bits;
  }
};

/// Which instruction writes each lane of each temporary.
class Writers {
 public:
  explicit Writers(const Machine& machine) : Writers(machine.code, machine.temporaries.size()) {}
  Writers(const std::vector<Instruction>& code, std::size_t temporaries) : writers_(temporaries) {
    for (std::uint32_t i = 0; i < code.size(); ++i) {
      const Place& target = code[i].target;
      for (unsigned n = 0; target.is_temporary() && n < target.lanes.size(); ++n)
        writers_[target.index][target.lanes[n]] = i;
    }
  }
  [[nodiscard]] std::uint32_t of(const Place& place, unsigned position) const {
    return writers_[place.index][place.lanes[position]];
  }
  /// Calls `visit` with the writer of each lane that `reader` reads.
  template <class Visit>
  void for_each(const Instruction& reader, const Visit& visit) const {
    for (const Place& source : reader.sources) {
      for (unsigned n = 0; source.is_temporary() && n < source.lanes.size(); ++n)
        visit(of(source, n));
    }
  }

 private:
  std::vector<std::array<std::uint32_t, 4>> writers_;
};

// The steps, in their order.

Machine select_instructions(const ir::Function& function, const lower::Entries& entries);

/// Removes the lanes that nobody reads, and has instructions do the work of their only readers.
void fold_instructions(Machine& machine);
/// Removes the moves that sharing a register makes needless.
void coalesce_moves(Machine& machine);

/// Reorders a fragment program into runs of look-ups, with arithmetic between them. That takes the
/// fewest indirections that it can have, unless it is allowed `spread_over` more than those.
void schedule_phases(Machine& machine, unsigned spread_over);

/// One instruction's joining another, by their turns in the code before it was packed.
struct Merger {
  std::uint32_t turn, partner;
};
/// Merges narrow instructions that are alike, by putting their operands in shared registers. That
/// brings one of them forward, unless it is marked in `stays`.
std::vector<Merger> pack_lanes(Machine& machine, const std::vector<bool>& stays);

/// Shares parameters between constants, since a fragment program is sure of only 24.
void pool_constants(Machine& machine);

/// A lane lives from its own write to its own last use, or as long as any lane of its temporary.
enum class Lifetimes : std::uint8_t { by_lane, by_temporary };
/// Packs the temporaries, lane by lane, into as few registers as a linear scan finds, and rewrites
/// the code to use those.
void allocate_registers(Machine& machine, Lifetimes lifetimes);

/// Takes the steps after selection, in the way that best fits the specification's limits.
Machine arrange(Machine selected, Stage stage);

/// Of allocated code, as ARB_fragment_program defines them.
unsigned count_indirections(const Machine& machine);

}  // namespace shale::arb
