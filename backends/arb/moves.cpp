// Tidies what selection leaves: moves, lanes that nobody reads, and sums that DPH can take in.
#include <boost/range/adaptor/reversed.hpp>

#include "arb/sharing.hpp"

namespace shale::arb {
namespace {

using ir::Swizzle;

/// Keeps these positions of an instruction's result.
void narrow(Instruction& it, Swizzle positions) {
  it.target = it.target.swizzled(positions);
  for (Place& source : it.sources) {
    if (source.file != Place::File::none && it.info().reads == Reads::by_lane)
      source = source.swizzled(positions);
  }
}

void remove_unread_lanes(Machine& machine) {
  std::vector<ir::LaneMask> read(machine.temporaries.size());
  for (Instruction& it : boost::adaptors::reverse(machine.code)) {
    if (it.target.is_temporary()) {
      Swizzle wanted;
      for (unsigned n = 0; n < it.target.lanes.size(); ++n) {
        if (ir::has_lane(read[it.target.index], it.target.lanes[n])) wanted.push(n);
      }
      if (wanted.size() == 0) {
        it.target.lanes = {};
        continue;
      }
      narrow(it, wanted);
    }
    for (const Place& source : it.sources) {
      if (source.is_temporary()) read[source.index] |= source.lanes.mask();
    }
  }
  std::erase_if(machine.code, [](const Instruction& it) {
    return it.target.is_temporary() && it.target.lanes.size() == 0;
  });
  for (std::size_t i = 0; i < read.size(); ++i)
    machine.temporaries[i].lanes = static_cast<unsigned>(std::bit_width(read[i]));
}

/// Has an instruction do the work of the only one that reads it. What is left unread goes later.
class Folder {
 public:
  explicit Folder(Machine& machine)
      : machine_(machine), writers_(machine), sharing_(machine), readers_(machine.code.size()) {}

  void run() {
    for (std::uint32_t i = 0; i < machine_.code.size(); ++i) {
      writers_.for_each(machine_.code[i], [&](std::uint32_t writer) {
        Readers& readers = readers_[writer];
        readers = {readers.count + (readers.count == 0 || readers.last != i ? 1 : 0), i};
      });
    }
    for (Instruction& it : machine_.code) {
      if (it.opcode == Opcode::MOV && !it.target.is_temporary()) write_result_directly(it);
      if (it.opcode == Opcode::ADD && it.target.lanes.size() == 1 && !add_in_dot(it, 0))
        add_in_dot(it, 1);
    }
    sharing_.apply();
  }

 private:
  struct Readers {
    std::uint32_t count = 0, last = 0;
  };

  /// The instruction that writes all of `source`, if nothing else reads that.
  [[nodiscard]] const Instruction* only_writer(const Place& source) const {
    if (!source.is_temporary()) return nullptr;
    const std::uint32_t writer = writers_.of(source, 0);
    for (unsigned n = 1; n < source.lanes.size(); ++n) {
      if (writers_.of(source, n) != writer) return nullptr;
    }
    return readers_[writer].count == 1 ? &machine_.code[writer] : nullptr;
  }

  void write_result_directly(Instruction& move) const {
    const Place source = move.sources[0];
    const Instruction* writer = only_writer(source);
    if (writer == nullptr || source.negated || writer->info().pins_target || writer->uses_address)
      return;
    Swizzle positions;
    for (unsigned n = 0; n < source.lanes.size(); ++n) {
      unsigned position = 0;
      while (writer->target.lanes[position] != source.lanes[n]) ++position;
      positions.push(position);
    }
    Instruction direct = *writer;
    narrow(direct, positions);
    direct.target = move.target;
    direct.saturates |= move.saturates;
    direct.add_origins_of(move);
    move = direct;
  }

  /// DPH a, b is DP3 a, b plus b.w.
  bool add_in_dot(Instruction& sum, unsigned side) {
    const Place product = sum.sources[side], addend = sum.sources[1 - side];
    const Instruction* dot = only_writer(product);
    if (dot == nullptr || dot->opcode != Opcode::DP3 || dot->saturates) return false;
    for (const unsigned second : {1U, 0U}) {
      Place a = dot->sources[1 - second], b = dot->sources[second];
      if (product.negated) a = -a;
      if (b.file == Place::File::constant && addend.file == b.file) {
        b = machine_.constant({{machine_.bits_of(b, 0), machine_.bits_of(b, 1),
                                machine_.bits_of(b, 2), machine_.bits_of(addend, 0)},
                               4});
      } else if (sharing_.join(b, addend)) {
        if (b.negated != addend.negated) a = -a;
        b = sharing_.resolved(b);
        b.lanes.push(sharing_.resolved(addend).lanes);
        b.negated = addend.negated;
      } else {
        continue;
      }
      sum.opcode = Opcode::DPH;
      sum.sources = {a, b};
      sum.add_origins_of(*dot);
      return true;
    }
    return false;
  }

  Machine& machine_;
  Writers writers_;
  Sharing sharing_;
  std::vector<Readers> readers_;
};

}  // namespace

void coalesce_moves(Machine& machine) {
  Sharing sharing(machine);
  std::vector<Instruction> kept;
  for (const Instruction& it : machine.code) {
    const Place& source = it.sources[0];
    const bool only_moves = it.opcode == Opcode::MOV && !it.saturates && !source.negated &&
                            source.is_temporary() && it.target.is_temporary();
    if (!only_moves || !sharing.identify(it.target, source)) kept.push_back(it);
  }
  machine.code = std::move(kept);
  sharing.apply();
}

void fold_instructions(Machine& machine) {
  remove_unread_lanes(machine);
  Folder(machine).run();
  remove_unread_lanes(machine);
}

}  // namespace shale::arb
