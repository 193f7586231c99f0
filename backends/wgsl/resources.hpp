#pragma once

#include "wgsl/globals.hpp"

namespace shale::wgsl {

/// The specialization constants, blocks, textures, samplers and buffers.
void declare_resources(Text& out, const Globals& globals);

/// `atomic<u32>`, or the plain type.
std::string element_type(ir::Type type, bool is_atomic);
/// Of the sampler that a texture has for itself.
inline constexpr std::string_view own_sampler_suffix = "__sampler";
/// A constant that only sets the size of a group has no entry in the layout.
std::string group_constant_identifier(const Layout& layout, const ir::Global& constant);

}  // namespace shale::wgsl
