// Two instructions of few lanes become one, if neither waits for the other, and each pair of their
// operands can share a register. `MUL a.x, b.x, 2` and `MUL c.x, d.x, 3` are `MUL ac.xy, bd, {2,
// 3}`.
//
// Each instruction in turn looks ahead for a partner, and what that still waits for is brought
// forward with it. It prefers one whose users are like its own, since those can then merge too.
#include "arb/sharing.hpp"

namespace shale::arb {
namespace {

constexpr std::uint32_t nobody = ~0U;
/// Only so many partners are weighed for an instruction, which keeps the work small.
constexpr unsigned most_candidates = 24;
/// How many instructions away a partner may be, and how many it may bring forward with it.
constexpr std::uint32_t longest_reach = 128, most_followers = 16;

/// These can all be written as a MAD.
constexpr bool is_linear(Opcode opcode) {
  return opcode == Opcode::MOV || opcode == Opcode::ADD || opcode == Opcode::MUL ||
         opcode == Opcode::MAD;
}

class Packer {
 public:
  Packer(Machine& machine, const std::vector<bool>& stays)
      : machine_(machine),
        code_(std::exchange(machine.code, {})),
        stays_(stays),
        writers_(code_, machine.temporaries.size()),
        sharing_(machine),
        states_(code_.size()),
        first_users_(code_.size(), nobody),
        zero_(machine.constant({{}, 1})),
        one_(machine.constant({{ir::to_bits(1.0F)}, 1})) {}

  std::vector<Merger> run() {
    for (std::uint32_t i = ir::size_of(code_); i-- > 0;)
      writers_.for_each(code_[i], [&](std::uint32_t writer) { first_users_[writer] = i; });
    for (next_ = 0; next_ < code_.size(); ++next_) place(next_, most_followers);
    sharing_.apply();
    return std::move(mergers_);
  }

 private:
  enum class State : std::uint8_t { waiting, held, placed };
  using Sources = std::array<Place, 3>;
  struct Candidate {
    int merit;
    std::uint32_t index;
  };

  [[nodiscard]] static bool has_room(const Instruction& it) {
    return it.info().reads == Reads::by_lane && it.target.lanes.size() < 4 && !it.uses_address;
  }

  /// Places an instruction whose sources are ready, with the partners that it finds.
  void place(std::uint32_t index, std::uint32_t followers) {
    if (states_[index] != State::waiting) return;
    Instruction merged = code_[index];
    std::array<std::uint32_t, 4> members{index};
    unsigned count = 1;
    states_[index] = State::held;
    while (has_room(merged)) {
      const std::uint32_t partner = take_partner(merged, index, followers);
      if (partner == nobody) break;
      std::vector<std::uint32_t> awaited;
      find_awaited(partner, followers, awaited);
      states_[members[count++] = partner] = State::held;
      merged.add_origins_of(code_[partner]);
      mergers_.push_back({next_, partner});
      for (const std::uint32_t each : awaited) place(each, 0);
    }
    merged.turn = next_;
    machine_.code.push_back(merged);
    for (unsigned i = 0; i < count; ++i) states_[members[i]] = State::placed;
  }

  /// Lists what must be placed before an instruction, in order. False if that is too much.
  bool find_awaited(std::uint32_t index, std::uint32_t most, std::vector<std::uint32_t>& awaited,
                    std::uint32_t depth = 0) const {
    bool is_possible = true;
    writers_.for_each(code_[index], [&](std::uint32_t writer) {
      if (!is_possible || states_[writer] == State::placed ||
          std::ranges::find(awaited, writer) != awaited.end())
        return;
      const Instruction& it = code_[writer];
      is_possible = states_[writer] == State::waiting && awaited.size() + depth < most &&
                    !it.uses_texture_unit() && !it.uses_address &&
                    find_awaited(writer, most, awaited, depth + 1);
      awaited.push_back(writer);
    });
    return is_possible;
  }

  /// How far the first users of two instructions stay alike.
  [[nodiscard]] int likeness(std::uint32_t a, std::uint32_t b) const {
    int steps = 0;
    for (;
         steps < 8 && a != nobody && b != nobody && a != b && code_[a].opcode == code_[b].opcode &&
         code_[a].target.lanes.size() + code_[b].target.lanes.size() <= 4;
         ++steps) {
      a = first_users_[a];
      b = first_users_[b];
    }
    return steps;
  }

  std::uint32_t take_partner(Instruction& merged, std::uint32_t index, std::uint32_t followers) {
    candidates_.clear();
    const std::uint32_t end = std::min(ir::size_of(code_), next_ + longest_reach);
    for (std::uint32_t i = next_; i < end && candidates_.size() < most_candidates; ++i) {
      const Instruction& it = code_[i];
      if (states_[i] != State::waiting || stays_[i] || !has_room(it) ||
          it.saturates != merged.saturates ||
          it.target.lanes.size() + merged.target.lanes.size() > 4 ||
          (it.opcode != merged.opcode && !(is_linear(it.opcode) && is_linear(merged.opcode))))
        continue;
      scratch_.clear();
      if (!find_awaited(i, followers, scratch_)) continue;
      // Each merger that may follow weighs as much as a follower, or as 32 turns of waiting.
      const int merit = 32 * (likeness(index, i) - static_cast<int>(scratch_.size()));
      candidates_.push_back({merit - static_cast<int>(i - next_), i});
    }
    std::ranges::sort(candidates_, {}, [](Candidate it) { return std::pair{-it.merit, it.index}; });
    for (const Candidate candidate : candidates_) {
      if (merge(merged, code_[candidate.index])) return candidate.index;
    }
    return nobody;
  }

  /// The sources of a linear instruction as those of a MAD. A sum can be one in two ways.
  [[nodiscard]] Sources as_mad(const Instruction& it, bool is_turned) const {
    const ir::Swizzle all = ir::Swizzle::splat(0, it.target.lanes.size());
    const auto& [a, b, c] = it.sources;
    if (it.opcode == Opcode::MAD) return it.sources;
    if (it.opcode == Opcode::MUL) return {a, b, zero_.swizzled(all)};
    if (it.opcode == Opcode::MOV) return {a, one_.swizzled(all), zero_.swizzled(all)};
    return {is_turned ? b : a, one_.swizzled(all), is_turned ? a : b};
  }

  bool merge(Instruction& into, const Instruction& other) {
    const Opcode opcode = into.opcode;
    if (opcode == other.opcode && merge_as(opcode, into, into.sources, other, other.sources))
      return true;
    if (opcode == other.opcode && opcode != Opcode::ADD) return false;
    for (unsigned ways = 0; ways < 4; ++ways) {
      const bool turns_own = (ways & 1) != 0, turns_other = (ways & 2) != 0;
      if ((turns_own && opcode != Opcode::ADD) || (turns_other && other.opcode != Opcode::ADD))
        continue;
      if (merge_as(Opcode::MAD, into, as_mad(into, turns_own), other, as_mad(other, turns_other)))
        return true;
    }
    return false;
  }

  /// Tries `theirs` in each order, and with each placing of signs, that means the same.
  bool merge_as(Opcode opcode, Instruction& into, Sources own, const Instruction& other,
                Sources theirs) {
    const bool multiplies = opcode == Opcode::MUL || opcode == Opcode::MAD;
    for (unsigned order = 0; order < (multiplies || opcode == Opcode::ADD ? 2U : 1U); ++order) {
      for (unsigned signs = 0; signs < (multiplies ? 2U : 1U); ++signs) {
        if (std::ranges::equal(own, theirs,
                               [&](const Place& a, const Place& b) { return join(a, b); }) &&
            sharing_.join(into.target, other.target)) {
          sharing_.keep();
          into.opcode = opcode;
          into.target = side_by_side(into.target, other.target);
          for (std::size_t i = 0; i < own.size(); ++i)
            into.sources[i] = side_by_side(own[i], theirs[i]);
          return true;
        }
        sharing_.undo();
        if (multiplies) theirs = {-theirs[0], -theirs[1], theirs[2]};
      }
      std::swap(theirs[0], theirs[1]);
    }
    return false;
  }

  bool join(const Place& a, const Place& b) {
    if (a.file == Place::File::constant) return b.file == a.file;
    return a.negated == b.negated && sharing_.join(a, b);
  }

  Place side_by_side(const Place& a, const Place& b) {
    if (a.file != Place::File::constant) {
      Place both = sharing_.resolved(a);
      both.lanes.push(sharing_.resolved(b).lanes);
      return both;
    }
    Numbers both;
    for (const Place& part : {a, b}) {
      for (unsigned n = 0; n < part.lanes.size(); ++n)
        both.bits[both.count++] = machine_.bits_of(part, n);
    }
    return machine_.constant(both);
  }

  Machine& machine_;
  std::vector<Instruction> code_;
  const std::vector<bool>& stays_;
  Writers writers_;
  Sharing sharing_;
  std::vector<State> states_;
  std::vector<std::uint32_t> first_users_, scratch_;
  std::vector<Candidate> candidates_;
  std::vector<Merger> mergers_;
  Place zero_, one_;
  /// All before this have been placed.
  std::uint32_t next_ = 0;
};

}  // namespace

std::vector<Merger> pack_lanes(Machine& machine, const std::vector<bool>& stays) {
  return Packer(machine, stays).run();
}

}  // namespace shale::arb
