// Hands out locations or bindings, around those that the user has fixed.
#pragma once

#include <map>

#include "ir/global.hpp"
#include "shale/compile.hpp"

namespace shale::detail {

/// On a target without descriptor sets, a bind point's binding is this times its set, plus its
/// slot.
inline constexpr int slots_in_set = 16;

class Slots {
 public:
  struct Claim {
    const std::string& name;
    int width = 1;
    /// Where it goes unless a Placement says otherwise.
    std::optional<ir::BindPoint> bind_point{};
  };

  Slots(const std::vector<Placement>& placements, Placement::Kind kind, bool has_sets = true);

  /// Every user of these slots is announced before any is assigned.
  void announce(const Claim& claim);
  ir::BindPoint assign(const Claim& claim);
  /// After all of those: the lowest slot of a set that is left.
  int take_free(int set);

 private:
  [[nodiscard]] std::optional<ir::BindPoint> fixed_place(const Claim& claim) const;

  bool has_sets_;
  std::map<std::string_view, const Placement*> placements_;
  std::map<std::pair<int, int>, std::string> taken_;
  int next_ = 0;
};

}  // namespace shale::detail
