// Emits a loop that comes to each turn of another, from the last to the first.
#pragma once

#include <functional>

#include "diff/player.hpp"

namespace shale::diff {

/// `go_back` emits what is done at each turn, just after that has been played.
void visit_turns_backwards(const Loop& loop, Player& player, ir::Builder& builder,
                           const std::function<void()>& go_back);

}  // namespace shale::diff
