#include "compile/slots.hpp"

#include "support/diagnostics.hpp"

namespace shale::detail {

Slots::Slots(const std::vector<Placement>& placements, Placement::Kind kind, bool has_sets)
    : has_sets_(has_sets) {
  for (const Placement::Kind wanted : {kind, Placement::Kind::any}) {
    for (const Placement& placement : placements) {
      if (placement.kind == wanted) placements_.emplace(placement.name, &placement);
    }
  }
}

std::optional<ir::BindPoint> Slots::fixed_place(const Claim& claim) const {
  std::optional<ir::BindPoint> place = claim.bind_point;
  if (const auto found = placements_.find(claim.name); found != placements_.end())
    place = {found->second->set, found->second->slot};
  if (place && !has_sets_) place = {0, slots_in_set * place->set + place->slot};
  return place;
}

void Slots::announce(const Claim& claim) {
  const std::optional<ir::BindPoint> place = fixed_place(claim);
  for (int i = 0; place && i < claim.width; ++i) {
    const int slot = place->slot + i;
    const auto [owner, is_new] = taken_.emplace(std::pair{place->set, slot}, claim.name);
    if (is_new) continue;
    const std::string both = concat(in_quotes(owner->second), " and ", in_quotes(claim.name));
    if (placements_.contains(claim.name) && placements_.contains(owner->second)) {
      throw Error(concat(
          both, " are both placed at ", slot,
          ".\n  If one of those names stands for two things, say which with Placement::kind."));
    }
    throw Error(has_sets_
                    ? concat(both, " are both bound at set ", place->set, ", slot ", slot, '.')
                    : concat(both, " both have the binding ", slot,
                             ".\n  This target has no sets, so a binding is ", slots_in_set,
                             " * set + slot, and a table takes one for each texture."));
  }
}

ir::BindPoint Slots::assign(const Claim& claim) {
  if (const std::optional<ir::BindPoint> place = fixed_place(claim)) return *place;
  while (taken_.lower_bound({0, next_}) != taken_.lower_bound({0, next_ + claim.width})) ++next_;
  return {0, std::exchange(next_, next_ + claim.width)};
}

int Slots::take_free(int set) {
  int slot = set == 0 ? next_ : 0;
  while (!taken_.try_emplace({set, slot}).second) ++slot;
  return slot;
}

}  // namespace shale::detail
