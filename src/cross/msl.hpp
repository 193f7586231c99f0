// The steps that only Metal needs.
#pragma once

#include "cross/source.hpp"

namespace shale::translator {

/// Refuses the operations that Metal lacks, and rewrites those that SPIRV-Cross would get wrong.
void edit_metal_operations(Source& source);
/// Metal shows a thread its own store to an image only after a fence.
void add_image_fences(std::string& text);

}  // namespace shale::translator
