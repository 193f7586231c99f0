// The variables of a module, as its code reaches them.
#pragma once

#include <optional>

#include "spirv/module.hpp"

namespace shale::spirv {

struct Pointer {
  Word id;
  /// Of what it points at.
  ir::Type type;
};

/// A variable, or a part of one, and the type of what it holds or of its elements.
struct Place {
  spv::StorageClass storage_class = spv::StorageClassFunction;
  Word variable = 0;
  ir::Type type{};
  /// Constant steps into the variable, in this order.
  std::optional<std::uint32_t> member{}, element{};

  /// Emits what it takes to point at it, or at what `steps` lead to within it.
  Pointer point(Module& module, std::span<const Word> steps = {}) const;
};

/// Gives a variable its binding, and its set where there are sets.
template <class Entry>
void bind(Module& module, Word variable, const Entry& entry, bool has_sets) {
  if (has_sets) module.decorate(variable, spv::DecorationDescriptorSet, entry.set);
  module.decorate(variable, spv::DecorationBinding, entry.binding);
}

}  // namespace shale::spirv
