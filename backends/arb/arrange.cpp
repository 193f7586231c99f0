// Phases and packing both trade registers for something else, and how many is known only once they
// are allocated. So a few arrangements are finished, and the best is kept.
#include "arb/machine.hpp"

namespace shale::arb {
namespace {

// What ARB_fragment_program promises of every device.
constexpr unsigned sure_indirections = 4, sure_temporaries = 16, sure_parameters = 24;

/// Packing is tried again until it fits, but on no more instructions than this in all. A longer
/// program is past the limits of every device.
constexpr std::size_t packing_allowance = 50'000;
constexpr unsigned most_packings = 24;

Machine finished(Machine machine, Lifetimes lifetimes = Lifetimes::by_lane) {
  pool_constants(machine);
  allocate_registers(machine, lifetimes);
  return machine;
}

/// What saving instructions must not raise.
struct Budget {
  std::size_t temporaries, parameters;
  unsigned indirections;

  [[nodiscard]] bool allows(const Machine& machine) const {
    return machine.temporaries.size() <= temporaries && machine.constants.size() <= parameters &&
           count_indirections(machine) <= indirections;
  }
};

/// Blames each stretch of code that has too many temporaries on the `count` mergers that brought
/// work furthest across it. Returns whether there were any.
bool forbid_mergers(const Machine& packed, std::vector<Merger> mergers, std::size_t temporaries,
                    std::size_t count, std::vector<bool>& stays) {
  constexpr std::uint32_t stretch = 16, lead = 2;
  bool has_forbidden = false;
  std::uint32_t stretch_end = 0;
  for (const Instruction& it : packed.code) {
    if (!it.target.is_temporary() || it.target.index < temporaries || it.turn < stretch_end)
      continue;
    stretch_end = it.turn + stretch;
    const auto end = std::ranges::partition_point(
        mergers, [&](Merger merger) { return merger.turn <= it.turn + lead; });
    std::vector<Merger> recent(end - std::min<std::ptrdiff_t>(end - mergers.begin(), 64), end);
    std::ranges::sort(recent, std::greater(), &Merger::partner);
    for (const Merger merger : std::span(recent).first(std::min(count, recent.size()))) {
      // Its neighbours too, or they would only take its place.
      const std::size_t around = count - 1;
      for (std::size_t i = merger.partner - std::min<std::size_t>(merger.partner, around);
           i <= merger.partner + around && i < stays.size(); ++i)
        stays[i] = has_forbidden = true;
    }
  }
  return has_forbidden;
}

/// Returns the finished code, if some packing fits. `machine` is then packed too.
std::optional<Machine> pack_within(Machine& machine, const Budget& budget) {
  std::vector<bool> stays(machine.code.size());
  const std::size_t tries =
      std::min<std::size_t>(most_packings, packing_allowance / (machine.code.size() + 1));
  for (std::size_t done = 0; done < tries; ++done) {
    Machine packed = machine;
    std::vector<Merger> mergers = pack_lanes(packed, stays);
    if (mergers.empty()) break;
    Machine allocated = finished(packed);
    if (budget.allows(allocated)) {
      machine = std::move(packed);
      return allocated;
    }
    // It forbids more at a time as the tries run out.
    const std::size_t count = std::size_t{1} << (7 * done * done / (tries * tries));
    if (!forbid_mergers(allocated, std::move(mergers), budget.temporaries, count, stays)) break;
  }
  return std::nullopt;
}

/// Takes the fewest indirections, unless that alone would put the program past a limit.
Machine in_phases(Machine machine) {
  if (std::ranges::count_if(machine.code, &Instruction::uses_texture_unit) < 2) return machine;
  Machine fewest = machine;
  schedule_phases(fewest, 0);
  const Machine allocated = finished(fewest);
  const std::size_t temporaries = allocated.temporaries.size();
  if (temporaries <= sure_temporaries) return fewest;
  const Machine plain = finished(machine);
  if (temporaries <= plain.temporaries.size()) return fewest;
  if (count_indirections(plain) <= sure_indirections ||
      count_indirections(allocated) > sure_indirections)
    return machine;
  schedule_phases(machine, sure_indirections);
  const Machine spread = finished(machine);
  return spread.temporaries.size() < temporaries && count_indirections(spread) <= sure_indirections
             ? machine
             : fewest;
}

}  // namespace

Machine arrange(Machine selected, Stage stage) {
  fold_instructions(selected);
  if (stage == Stage::fragment) selected = in_phases(std::move(selected));
  Machine best = finished(selected);
  const Budget budget{
      std::max(best.temporaries.size(),
               finished(selected, Lifetimes::by_temporary).temporaries.size()),
      // One that needs more than every device has is for a larger one anyway.
      best.temporaries.size() > sure_temporaries || best.constants.size() > sure_parameters
          ? 2 * std::max<std::size_t>(best.constants.size(), sure_parameters)
          : sure_parameters,
      count_indirections(best)};
  Machine coalesced = selected;
  coalesce_moves(coalesced);
  if (coalesced.code.size() < selected.code.size()) {
    if (Machine shorter = finished(coalesced); budget.allows(shorter)) {
      best = std::move(shorter);
      selected = std::move(coalesced);
    }
  }
  // The second round merges what the first has brought together, and some that it wrongly blamed.
  for (int round = 0; round < 2; ++round) {
    std::optional<Machine> packed = pack_within(selected, budget);
    if (!packed) break;
    best = std::move(*packed);
  }
  return best;
}

}  // namespace shale::arb
