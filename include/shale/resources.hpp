// Resources that fit an engine's own pipeline layout: blocks, buffers, constants, samplers, tables
// and images. No other header puts these names in `shale`.
#pragma once

#include "shale/builtins.hpp"
#include "shale/resource/blocks.hpp"
#include "shale/resource/buffers.hpp"
#include "shale/resource/constants.hpp"
#include "shale/resource/images.hpp"
#include "shale/resource/textures.hpp"
#include "shale/shale.hpp"

namespace shale {

using resource::BindPoint;
using resource::TexelFormat;

}  // namespace shale
