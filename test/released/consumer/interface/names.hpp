// The names that users pass as text.
#pragma once

#include <shale/compile.hpp>
#include <utility>

namespace released {

inline constexpr std::pair<shale::Target, const char*> target_names[] = {
    {shale::Target::arb, "arb"},
    {shale::Target::glsl120, "glsl120"},
    {shale::Target::glsl330, "glsl330"},
    {shale::Target::glsl430, "glsl430"},
    {shale::Target::glsl_es300, "glsl_es300"},
    {shale::Target::spirv_gl, "spirv_gl"},
    {shale::Target::spirv_vulkan, "spirv_vulkan"},
};

inline constexpr const char* released_passes[] = {
    "copy-propagation",
    "constant-propagation",
    "algebraic-simplification",
    "value-numbering",
    "dead-code",
    "straightening",
    "array-copy-propagation",
    "store-forwarding",
    "dead-components",
    "forward-substitution",
    "branch-to-select",
    "loop-invariant-code-motion",
    "loop-unrolling",
    "vectorization",
    "bounds-check-removal",
    "uniform-lifting",
    "multiply-add-fusion",
    "varying-elimination",
    "varying-packing",
};

}  // namespace released
