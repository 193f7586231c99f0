// Finds each constant's numbers in a parameter that has them, or has room for them.
#include <map>

#include "arb/machine.hpp"

namespace shale::arb {
namespace {

class Pool {
 public:
  Place place_for(const Numbers& wanted) {
    const auto [first, end] = holders_.equal_range(wanted.bits[0]);
    // One that has them all costs nothing. Failing that, it takes the least room that it can.
    Fit best;
    const auto consider = [&](std::uint32_t index) {
      const Fit fit = fit_in(index, wanted);
      if (fit.added < best.added) best = fit;
    };
    unsigned tries = 0;
    for (auto holder = first; holder != end && tries++ < searched; ++holder)
      consider(holder->second);
    const std::uint32_t size = ir::size_of(parameters);
    for (std::uint32_t index = size - std::min(size, searched); index < size; ++index)
      consider(index);
    if (best.place.file == Place::File::none) {
      parameters.emplace_back();
      consider(size);
    }
    for (unsigned lane = best.held.count - best.added; lane < best.held.count; ++lane)
      holders_.emplace(best.held.bits[lane], best.place.index);
    parameters[best.place.index] = best.held;
    return best.place;
  }

  std::vector<Numbers> parameters;

 private:
  static constexpr std::uint32_t searched = 24;

  struct Fit {
    unsigned added = 5;
    Numbers held{};
    Place place{};
  };

  [[nodiscard]] Fit fit_in(std::uint32_t index, const Numbers& wanted) const {
    Fit fit{0, parameters[index], {Place::File::constant, index}};
    for (const std::uint32_t bits : std::span(wanted.bits).first(wanted.count)) {
      unsigned lane = 0;
      while (lane < fit.held.count && fit.held.bits[lane] != bits) ++lane;
      if (lane == 4) return {};
      if (lane == fit.held.count) {
        fit.held.bits[fit.held.count++] = bits;
        ++fit.added;
      }
      fit.place.lanes.push(lane);
    }
    return fit;
  }

  /// For each number, the parameters that have it.
  std::multimap<std::uint32_t, std::uint32_t> holders_;
};

}  // namespace

void pool_constants(Machine& machine) {
  struct Use {
    Place* place;
    Numbers numbers;
  };
  // By how many different numbers they have.
  std::vector<Use> uses[5];
  for (Instruction& it : machine.code) {
    for (Place& source : it.sources) {
      if (source.file != Place::File::constant) continue;
      Numbers numbers;
      unsigned distinct = 0;
      for (unsigned n = 0; n < source.lanes.size(); ++n) {
        const std::uint32_t bits = machine.bits_of(source, n);
        if (std::count(numbers.bits.begin(), numbers.bits.begin() + n, bits) == 0) ++distinct;
        numbers.bits[numbers.count++] = bits;
      }
      uses[distinct].push_back({&source, numbers});
    }
  }
  // The widest go first, so that the rest are found in them or fill their gaps.
  Pool pool;
  for (std::size_t distinct = 4; distinct > 0; --distinct) {
    for (const Use& use : uses[distinct]) *use.place = pool.place_for(use.numbers);
  }
  machine.constants = std::move(pool.parameters);
}

}  // namespace shale::arb
