// The two ways to differentiate one function, whose callees' derivatives have been made.
#pragma once

#include "diff/activity.hpp"

namespace shale::diff {

struct Derivatives {
  ir::FunctionMap<Activity> activity;
  ir::FunctionMap<std::shared_ptr<ir::Function>> functions;
};

/// Adds an input for each that is active or has a mirror, and an output for each that is of floats.
ir::Function forward_of(const ir::Function& source, const Derivatives& others);

enum class Form : std::uint8_t {
  whole,     // (x, y_bar) -> (y, x_bar)
  callee,    // (x, y_bar) -> x_bar
  gradient,  // x -> x_bar, where y_bar is 1
};
/// The result is in recorded form.
ir::Function reverse_of(const ir::Function& source, const Derivatives& others, Form form);

/// Makes plain products of the `scale`s that can meet no infinity, no NaN and no unchosen side.
void relax_products(ir::Function& function, bool is_main);

/// A port that goes with another, and is named after it.
inline Port companion(Port port, std::string_view suffix) {
  if (!port.name.empty()) port.name += suffix;
  return port;
}

}  // namespace shale::diff
