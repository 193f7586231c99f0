#pragma once

#include "ir/global.hpp"

namespace shale::ir {

/// Orders textures as they were declared, each before its views, and those as their samplers were
/// declared. A view's own serial would depend on the order in which C++ evaluates an expression.
using TextureOrder = std::pair<std::uint64_t, std::uint64_t>;

inline TextureOrder order_of(const Global& texture) {
  if (!texture.separate_sampler) return {texture.serial, 0};
  return {texture.base->serial, texture.separate_sampler->serial};
}

}  // namespace shale::ir
