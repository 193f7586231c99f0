// A fragment program runs in phases, each of look-ups and then arithmetic, and is sure of only
// four. A look-up goes in the first phase that can have its coordinate. Arithmetic on what was
// looked up comes as early as it can, which frees those registers, and the rest as late as it can.
#include <numeric>

#include "arb/machine.hpp"

namespace shale::arb {

void schedule_phases(Machine& machine, unsigned spread_over) {
  const std::vector<Instruction>& code = machine.code;
  const Writers writers(machine);
  // 0 is for arithmetic that waits for no look-up.
  std::vector<std::uint32_t> phases(code.size());
  std::uint32_t last = 1, look_ups = 0;
  const auto find_earliest = [&](const auto& least_for) {
    for (std::size_t i = 0; i < code.size(); ++i) {
      std::uint32_t latest = 0;
      writers.for_each(code[i],
                       [&](std::uint32_t writer) { latest = std::max(latest, phases[writer]); });
      if (code[i].uses_texture_unit())
        latest = least_for(i, code[i].sources[0].is_temporary() ? std::max(latest, 1U) + 1 : 1);
      phases[i] = latest;
      last = std::max(last, latest);
    }
  };
  find_earliest([&](std::size_t /*i*/, std::uint32_t earliest) {
    ++look_ups;
    return earliest;
  });
  if (last < spread_over) {
    // Later look-ups wait longer, so that fewer results are held at once.
    const std::uint32_t shares = spread_over - last + 1;
    std::uint32_t seen = 0;
    find_earliest([&](std::size_t i, std::uint32_t /*earliest*/) {
      return phases[i] + seen++ * shares / look_ups;
    });
  }
  for (std::size_t i = 0; i < code.size(); ++i) {
    // A fragment that has been killed might no longer serve its neighbours' look-ups.
    if (phases[i] == 0 || code[i].opcode == Opcode::KIL) phases[i] = last;
  }
  for (std::size_t i = code.size(); i-- > 0;) {
    const std::uint32_t needed = code[i].uses_texture_unit() ? phases[i] - 1 : phases[i];
    writers.for_each(
        code[i], [&](std::uint32_t writer) { phases[writer] = std::min(phases[writer], needed); });
  }

  std::vector<std::uint32_t> order(code.size());
  std::iota(order.begin(), order.end(), 0U);
  std::ranges::sort(order, {}, [&](std::uint32_t i) {
    return std::tuple{phases[i], !code[i].uses_texture_unit(), code[i].opcode == Opcode::KIL, i};
  });
  std::vector<Instruction> ordered;
  ordered.reserve(code.size());
  for (const std::uint32_t i : order) ordered.push_back(code[i]);
  machine.code = std::move(ordered);
}

// A new phase begins at a look-up whose coordinate was written, or whose target was used by
// arithmetic, in the present phase.
unsigned count_indirections(const Machine& machine) {
  unsigned phase = 1;
  std::vector<unsigned> written(machine.temporaries.size());
  std::vector<unsigned> in_arithmetic(machine.temporaries.size());
  const auto marked = [&](const std::vector<unsigned>& marks, const Place& place) {
    return place.is_temporary() && marks[place.index] == phase;
  };
  const auto mark = [&](std::vector<unsigned>& marks, const Place& place) {
    if (place.is_temporary()) marks[place.index] = phase;
  };
  for (const Instruction& it : machine.code) {
    if (!it.uses_texture_unit()) {
      for (const Place& place : {it.target, it.sources[0], it.sources[1], it.sources[2]})
        mark(in_arithmetic, place);
    } else if (marked(written, it.sources[0]) || marked(in_arithmetic, it.target)) {
      ++phase;
    }
    mark(written, it.target);
  }
  return phase;
}

}  // namespace shale::arb
