#include "diff/buffers.hpp"

#include "analysis/lane_analysis.hpp"
#include "lower/term.hpp"
#include "support/diagnostics.hpp"

namespace shale::diff {
namespace {

using namespace ir;
using lower::Term;

/// With their mirrors, they must fit the 62 that a kernel may have.
constexpr std::size_t most_pointers = 31;

struct Origins {
  static constexpr Buffers::Set anything = 1;
  /// A null pointer, as in a variable that is not yet set, reaches nothing.
  static Buffers::Set of_constant(std::uint32_t /*bits*/) { return 0; }
  static Buffers::Set of_negation(Buffers::Set /*set*/) { return anything; }
  static Buffers::Set of(const analysis::LaneAnalysis<Origins>& /*sets*/, ValueId /*id*/,
                         unsigned /*lane*/) {
    return anything;
  }
};

}  // namespace

Buffers::Buffers(const Function& kernel) : reached_(kernel.value_count()) {
  for (std::uint32_t port = 0; port < kernel.inputs.size(); ++port) {
    if (!is_pointer(kernel.inputs[port])) continue;
    ports_.push_back(port);
    if (ports_.size() > most_pointers)
      throw Error(
          concat("a kernel that is differentiated takes at most ", most_pointers, " pointers"));
    if (kernel.inputs[port].points_to_integers) continue;
    mirrored_ |= Set{1} << ports_.size();
    mirrors_[port] = 0;
  }
  using Analysis = analysis::LaneAnalysis<Origins>;
  Analysis origins(kernel, Analysis::Outside::as_fed);
  for (const ValueId id : kernel.value_ids()) {
    if (kernel[id].op != Op::input) continue;
    const auto place = std::ranges::find(ports_, kernel[id].index);
    if (place != ports_.end()) origins.feed(id, {Set{2} << (place - ports_.begin())});
  }
  origins.propagate([](ValueId /*call*/) {});
  kernel.for_each_instruction([&](ValueId id) {
    if (info(kernel[id].op).rule == Rule::buffer) reached_[id] = origins(kernel.operand(id, 0), 0);
  });
}

Operand Buffers::mirror_of(Builder& builder, ValueId access, Operand pointer) const {
  Function& function = builder.function();
  const Term at(builder, pointer);
  std::optional<Term> number, word;
  for (std::size_t n = 1; n <= ports_.size(); ++n) {
    if (((reached_by(access) & mirrored_) >> n & 1U) == 0) continue;
    const Term own = at.with(function.input(ports_[n - 1]));
    const Term mirror = at.with(function.input(mirrors_.at(ports_[n - 1])));
    const Term moved = at[1] - own[1] + mirror[1];
    if (!number) {
      number = mirror[0];
      word = has_mirror(access) ? moved : at.number(most_buffer_words);
    }
    const Term is_this = at[0].equals(own[0]);
    number = is_this.select(mirror[0], *number);
    word = is_this.select(moved, word.value_or(moved));
  }
  if (!number || !word) internal_error("an access has no mirror");
  return builder.vector(std::array<Operand, 2>{*number, *word});
}

Operand is_inside(Builder& builder, Operand pointer, unsigned lanes) {
  const Term at(builder, pointer);
  const Term size = at.with(builder.emit({Op::buffer_words, uint_type}, {at[0]}));
  return at[1] < size && at[1] + (lanes - 1) < size;
}

}  // namespace shale::diff
