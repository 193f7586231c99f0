// Joins temporaries that must be lanes of one register.
#pragma once

#include "arb/machine.hpp"

namespace shale::arb {

class Sharing {
 public:
  explicit Sharing(Machine& machine) : machine_(machine), links_(machine.temporaries.size()) {}

  /// The same lanes, in the temporary that now holds them.
  [[nodiscard]] Place resolved(Place place) const {
    while (place.is_temporary() && links_[place.index].lanes.size() != 0) {
      const Link& link = links_[place.index];
      place = {place.file, link.holder, link.lanes.then(place.lanes), place.negated};
    }
    return place;
  }

  /// Makes two places part of one register, if they can be.
  bool join(Place a, Place b) {
    if (a.file != b.file || !a.is_temporary()) return a.file == b.file && a.index == b.index;
    a = resolved(a);
    b = resolved(b);
    if (machine_.temporaries[b.index].is_pinned) std::swap(a, b);
    return a.index == b.index || absorb(a.index, b.index, {}, {});
  }

  /// Makes the lanes of `copy` those of `original`, if the rest of its temporary fits beside them.
  bool identify(Place copy, Place original) {
    copy = resolved(copy);
    original = resolved(original);
    return copy.index != original.index &&
           absorb(original.index, copy.index, copy.lanes, original.lanes);
  }

  /// Joins are on trial until they are kept.
  void keep() { trial_.clear(); }
  void undo() {
    for (; !trial_.empty(); trial_.pop_back()) {
      Link& link = links_[trial_.back().absorbed];
      machine_.temporaries[link.holder].lanes = trial_.back().lanes_before;
      link = {};
    }
  }

  /// Rewrites the code to use the joined temporaries.
  void apply() {
    for (Instruction& it : machine_.code) {
      it.target = resolved(it.target);
      for (Place& source : it.sources) source = resolved(source);
    }
  }

 private:
  struct Link {
    std::uint32_t holder = 0;
    /// Where each of its lanes is in the holder. Empty if it has none.
    ir::Swizzle lanes{};
  };
  struct Change {
    std::uint32_t absorbed;
    unsigned lanes_before;
  };

  /// Lanes `from` of the absorbed become lanes `to` of the holder, and the rest follow its own.
  bool absorb(std::uint32_t holder, std::uint32_t absorbed, ir::Swizzle from, ir::Swizzle to) {
    const Temporary other = machine_.temporaries[absorbed];
    unsigned& lanes = machine_.temporaries[holder].lanes;
    if (other.is_pinned || lanes + other.lanes - from.size() > 4) return false;
    trial_.push_back({absorbed, lanes});
    links_[absorbed].holder = holder;
    for (unsigned lane = 0; lane < other.lanes; ++lane) {
      unsigned position = 0;
      while (position < from.size() && from[position] != lane) ++position;
      links_[absorbed].lanes.push(position < from.size() ? to[position] : lanes++);
    }
    return true;
  }

  Machine& machine_;
  std::vector<Link> links_;
  std::vector<Change> trial_;
};

}  // namespace shale::arb
