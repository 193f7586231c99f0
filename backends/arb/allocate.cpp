// Linear scan over lanes. A temporary lives from its first write to its last use, so an
// instruction may reuse lanes that it is the last to read, but the first of several instructions
// that write one value cannot take lanes that the later ones read.
#include <set>

#include "arb/machine.hpp"

namespace shale::arb {

using ir::LaneMask;
using ir::Swizzle;

namespace {

class Registers {
 public:
  struct Assignment {
    std::uint32_t index = 0;
    Swizzle lanes{};
  };

  Assignment take(const Temporary& temporary) {
    const auto fits = [&](std::uint32_t index) {
      const LaneMask wanted = ir::first_lanes(temporary.lanes);
      return temporary.is_pinned ? (free_[index] & wanted) == wanted
                                 : std::popcount(free_[index]) >= static_cast<int>(temporary.lanes);
    };
    // The smallest gap that fits, and the lowest register among those.
    std::uint32_t index = ir::size_of(free_);
    for (unsigned room = 4; room >= temporary.lanes; --room) {
      if (!by_room_[room].empty() && fits(*by_room_[room].begin())) index = *by_room_[room].begin();
    }
    if (index == free_.size()) free_.push_back(ir::first_lanes(4));
    const Swizzle lanes = Swizzle::of(free_[index]).then(Swizzle::identity(temporary.lanes));
    set_free(index, free_[index] ^ lanes.mask());
    return {index, lanes};
  }
  void release(Assignment held) { set_free(held.index, free_[held.index] | held.lanes.mask()); }
  [[nodiscard]] unsigned count() const { return ir::size_of(free_); }

 private:
  void set_free(std::uint32_t index, LaneMask lanes) {
    by_room_[std::popcount(free_[index])].erase(index);
    by_room_[std::popcount(free_[index] = lanes)].insert(index);
  }
  std::vector<LaneMask> free_;
  std::set<std::uint32_t> by_room_[5];
};

}  // namespace

unsigned allocate_registers(Machine& machine) {
  std::vector<const Place*> last_use(machine.temporaries.size());
  for (const Instruction& instruction : machine.code) {
    for (const Place& source : instruction.sources) {
      if (source.file == Place::File::temporary) last_use[source.index] = &source;
    }
    if (instruction.target.file == Place::File::temporary)
      last_use[instruction.target.index] = &instruction.target;
  }
  Registers registers;
  std::vector<Registers::Assignment> assignments(machine.temporaries.size());
  const auto assign = [&](Place& place) {
    if (place.file != Place::File::temporary) return;
    Registers::Assignment& held = assignments[place.index];
    if (held.lanes.size() == 0) held = registers.take(machine.temporaries[place.index]);
    if (last_use[place.index] == &place) registers.release(held);
    place.index = held.index;
    place.lanes = held.lanes.then(place.lanes);
  };
  for (Instruction& instruction : machine.code) {
    std::ranges::for_each(instruction.sources, assign);
    assign(instruction.target);
  }
  return registers.count();
}

}  // namespace shale::arb
