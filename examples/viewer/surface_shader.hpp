// The programs that `Stages::fragment` shades with.
#pragma once

#include "viewer/stages.hpp"
#include "viewer/studio.hpp"

namespace viewer {

/// Generates one material's shader. Its factors are constants, and it reads only the maps it has.
shale::Program surface_shader(const Studio& studio, const Surface& surface);

/// Adapts the `shade` of one of the viewer's own materials.
shale::Program plain_shader(const shale::Program& shade);

}  // namespace viewer
