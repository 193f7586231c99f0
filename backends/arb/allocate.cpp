// Linear scan over lanes. Each lane of a temporary lives from its write to its last use, and all
// are given their places, in one register, when the first is written.
#include <set>

#include "arb/machine.hpp"

namespace shale::arb {

using ir::LaneMask;
using ir::Swizzle;

namespace {

/// By instruction. One may write a lane that it is the last to read.
struct Life {
  static constexpr std::uint32_t never = ~0U;
  std::uint32_t written = never, last_use = 0;

  [[nodiscard]] bool exists() const { return written != never; }
  [[nodiscard]] bool overlaps(Life other) const {
    return written < other.last_use && other.written < last_use;
  }
};
using Lives = std::array<Life, 4>;

struct Assignment {
  std::uint32_t index = 0;
  Swizzle lanes{};
};

class Registers {
 public:
  Assignment take(const Temporary& temporary, const Lives& lives, bool avoids_coordinates) {
    const std::uint32_t now = std::ranges::min(lives, {}, &Life::written).written;
    const auto needed = static_cast<std::size_t>(std::ranges::count(lives, now, &Life::written));
    // The smallest gap that fits, and the lowest register among those.
    for (std::size_t room = needed; room <= 4; ++room) {
      unsigned tries = 0;
      for (const std::uint32_t index : by_room_[room]) {
        if (++tries > most_tries) break;
        if (avoids_coordinates && all_[index].coordinates > 0) continue;
        if (const auto lanes = fit(all_[index], temporary, lives, now))
          return reserve({index, *lanes}, lives);
      }
    }
    all_.emplace_back();
    return reserve({count() - 1, Swizzle::identity(4)}, lives);
  }

  void set_occupied(std::uint32_t index, LaneMask lanes, bool is_occupied) {
    LaneMask& free = all_[index].free;
    by_room_[std::popcount(free)].erase(index);
    free = static_cast<LaneMask>(is_occupied ? free & ~lanes : free | lanes);
    by_room_[std::popcount(free)].insert(index);
  }
  /// How many of the look-ups that come next take their coordinates from a register.
  int& coordinates_in(std::uint32_t index) { return all_[index].coordinates; }
  [[nodiscard]] std::uint32_t count() const { return ir::size_of(all_); }

 private:
  static constexpr unsigned most_tries = 32;

  struct Register {
    /// What each lane holds or has been promised to.
    std::array<std::vector<Life>, 4> bookings;
    LaneMask free = ir::first_lanes(4);
    int coordinates = 0;
  };

  static std::optional<Swizzle> fit(Register& place, const Temporary& temporary, const Lives& lives,
                                    std::uint32_t now) {
    std::array<LaneMask, 4> allowed{};
    for (unsigned lane = 0; lane < 4; ++lane) {
      std::vector<Life>& booked = place.bookings[lane];
      std::erase_if(booked, [&](Life life) { return life.last_use <= now; });
      for (unsigned own = 0; own < 4; ++own) {
        if (!lives[own].exists() ||
            std::ranges::none_of(booked, [&](Life life) { return life.overlaps(lives[own]); }))
          allowed[own] |= ir::lane_bit(lane);
      }
    }
    if (std::ranges::count(allowed, 0) > 0) return std::nullopt;
    std::array<unsigned, 4> lanes{0, 1, 2, 3};
    do {
      Swizzle chosen;
      while (chosen.size() < 4 && ir::has_lane(allowed[chosen.size()], lanes[chosen.size()]))
        chosen.push(lanes[chosen.size()]);
      if (chosen.size() == 4) return chosen;
    } while (!temporary.is_pinned && std::next_permutation(lanes.begin(), lanes.end()));
    return std::nullopt;
  }

  Assignment reserve(Assignment held, const Lives& lives) {
    for (unsigned own = 0; own < 4; ++own) {
      if (lives[own].exists()) all_[held.index].bookings[held.lanes[own]].push_back(lives[own]);
    }
    return held;
  }

  std::vector<Register> all_;
  /// By how many lanes are free at present.
  std::set<std::uint32_t> by_room_[5];
};

class Allocator {
 public:
  explicit Allocator(Machine& machine)
      : machine_(machine), lives_(machine.temporaries.size()), held_(lives_.size()) {}

  void run(Lifetimes lifetimes) {
    find_lives();
    for (Lives& lives : lives_) {
      if (lifetimes == Lifetimes::by_lane) break;
      const Life whole{std::ranges::min(lives, {}, &Life::written).written,
                       std::ranges::max(lives, {}, &Life::last_use).last_use};
      std::ranges::replace_if(lives, &Life::exists, whole);
    }
    for (std::uint32_t i = 0; i < machine_.code.size(); ++i) {
      Instruction& it = machine_.code[i];
      if (it.uses_texture_unit()) {
        if (i >= run_end_) begin_look_ups(i);
        count_coordinate(i, -1);
      }
      for (Place& source : it.sources) read(source, i);
      write(it.target, it.uses_texture_unit());
    }
    machine_.temporaries.assign(registers_.count(), {});
  }

 private:
  void find_lives() {
    for (std::uint32_t i = 0; i < machine_.code.size(); ++i) {
      const Instruction& it = machine_.code[i];
      for (const Place& source : it.sources) {
        for (unsigned n = 0; source.is_temporary() && n < source.lanes.size(); ++n)
          lives_[source.index][source.lanes[n]].last_use = i;
      }
      for (unsigned n = 0; it.target.is_temporary() && n < it.target.lanes.size(); ++n)
        lives_[it.target.index][it.target.lanes[n]].written = i;
    }
  }

  /// A look-up that wrote to the register of a later one's coordinate would begin a new phase.
  void begin_look_ups(std::uint32_t first) {
    const std::vector<Instruction>& code = machine_.code;
    is_counted_.resize(code.size());
    for (run_end_ = first; run_end_ < code.size() && code[run_end_].uses_texture_unit();
         ++run_end_) {
      const Place& coordinate = code[run_end_].sources[0];
      is_counted_[run_end_] =
          coordinate.is_temporary() && held_[coordinate.index].lanes.size() != 0;
      count_coordinate(run_end_, 1);
    }
  }

  void count_coordinate(std::uint32_t look_up, int change) {
    if (is_counted_[look_up])
      registers_.coordinates_in(held_[machine_.code[look_up].sources[0].index].index) += change;
  }

  void read(Place& place, std::uint32_t now) {
    if (!place.is_temporary()) return;
    const Assignment held = held_[place.index];
    LaneMask ended = 0;
    for (unsigned own = 0; own < 4; ++own) {
      if (lives_[place.index][own].last_use == now) ended |= ir::lane_bit(held.lanes[own]);
    }
    if (ended != 0) registers_.set_occupied(held.index, ended, false);
    place = {place.file, held.index, held.lanes.then(place.lanes), place.negated};
  }

  void write(Place& place, bool is_looked_up) {
    if (!place.is_temporary()) return;
    Assignment& held = held_[place.index];
    if (held.lanes.size() == 0)
      held = registers_.take(machine_.temporaries[place.index], lives_[place.index], is_looked_up);
    place = {place.file, held.index, held.lanes.then(place.lanes)};
    registers_.set_occupied(held.index, place.lanes.mask(), true);
  }

  Machine& machine_;
  Registers registers_;
  std::vector<Lives> lives_;
  std::vector<Assignment> held_;
  std::uint32_t run_end_ = 0;
  std::vector<bool> is_counted_;
};

}  // namespace

void allocate_registers(Machine& machine, Lifetimes lifetimes) {
  Allocator(machine).run(lifetimes);
}

}  // namespace shale::arb
