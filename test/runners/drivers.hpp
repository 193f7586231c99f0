// The kinds of runner. Tests reach them through all_runners().
#pragma once

#include <memory>

#include "runners/runner.hpp"

namespace shale::test {

std::unique_ptr<Runner> make_gl_runner(Target target);
/// `manifest` is the JSON file that names the driver to Vulkan's loader.
std::unique_ptr<Runner> make_vulkan_runner(std::string name, std::string manifest);
/// Translates to HLSL, compiles that with glslang, and runs it on a Vulkan driver.
std::unique_ptr<Runner> make_hlsl_runner(std::string manifest);
/// `browser` is a Chromium, by its path or its name on PATH.
std::unique_ptr<Runner> make_webgl_runner(std::string browser);
std::unique_ptr<Runner> make_webgpu_runner(std::string browser);

}  // namespace shale::test
