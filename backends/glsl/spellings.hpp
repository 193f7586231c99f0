// GLSL's names for built-in variables, families of functions, and images.
#pragma once

#include "ir/function.hpp"

namespace shale::glsl {

const char* builtin_name(ir::Builtin builtin);
/// What follows "atomic" or "imageAtomic".
const char* atomic_name(ir::Atomic atomic);
/// What follows "pack" or "unpack".
const char* packing_name(ir::Packing packing);
const char* fence_name(ir::Fence fence);
std::string subgroup_name(const ir::Operation& operation);
const char* quad_swap_name(std::uint32_t direction);
/// The emitter's own function for mul_high, significand or exponent.
const char* wrapper_name(ir::Op op);

std::string image_type_name(TextureKind kind);
std::string_view format_qualifier(ir::TexelFormat format);

}  // namespace shale::glsl
