#pragma once

namespace shale::resource {

/// Where an engine's pipeline layout has a resource. A target without sets binds it at
/// `16 * set + slot`.
struct BindPoint {
  /// The descriptor set, bind group or register space.
  int set = 0;
  /// The binding within it.
  int slot = 0;

  bool operator==(const BindPoint&) const = default;
};

}  // namespace shale::resource
