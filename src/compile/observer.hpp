#pragma once

#include <atomic>

#include "shale/compile.hpp"

namespace shale::detail {

/// If set, sees every Shader that is compiled. The tests pass each to Khronos's validators.
extern std::atomic<void (*)(const Shader&)> shader_observer;

}  // namespace shale::detail
