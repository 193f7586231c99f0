// A function with its nested branches and jumps taken out, which is easy to run backwards.
//
// Each block becomes a step that runs if a flag says so, and each phi a choice among flags. So
//   if (c) { a; if (d) break; b; }
// is the steps `c: a`, and `c && !d: b`, one after the other. Only loops still nest, and each
// turn runs all of a loop's steps. A step may read any value of an earlier one, which is zero if
// that did not run.
#pragma once

#include "diff/activity.hpp"

namespace shale::diff {

/// Reverse mode has a copy of a loop's body for each loop around it.
inline constexpr std::size_t most_nested_loops = 32;

struct Loop;

struct Step {
  /// None if it always runs.
  ir::Operand guard{};
  std::vector<ir::ValueId> code{};
  bool discards = false;
  /// In place of all the above.
  std::unique_ptr<Loop> loop{};
};
using Sequence = std::vector<Step>;

struct Loop {
  struct Carried {
    ir::ValueId value;
    ir::Operand first, next;
  };
  std::vector<Carried> carried;
  Sequence body;
  ir::Operand goes_on;
  /// What later steps read, as its last turn leaves them.
  std::vector<ir::ValueId> results;
  /// Its values have the positions from `begin` up to `end`.
  std::uint32_t begin = 0, end = 0;
  ir::Location location;
};

/// Calls `visit` with each instruction, in order, and those in loops too.
template <class Visit>
void for_each_instruction(const Sequence& steps, const Visit& visit) {
  for (const Step& step : steps) {
    if (step.loop) for_each_instruction(step.loop->body, visit);
    for (const ir::ValueId id : step.code) visit(id);
  }
}

struct Unbranched {
  Unbranched(const ir::Function& source, const Activity& its_activity);

  /// It holds the instructions, but its blocks are out of date.
  ir::Function function;
  Activity activity;
  Sequence steps;
  /// Each column of each output.
  std::vector<ir::Operand> outputs;
  /// Counts through the steps from 1. A leaf's is 0.
  ir::IdMap<ir::ValueId, std::uint32_t> positions;
  /// The `result`s of each call, which directly follow it in its step.
  std::unordered_map<ir::ValueId, std::vector<ir::ValueId>> results;
};

}  // namespace shale::diff
