#include "runners/drivers.hpp"
#include "support/common.hpp"

namespace shale::test {

const std::vector<Runner*>& all_runners() {
  static std::vector<std::unique_ptr<Runner>> owned;
  static const std::vector<Runner*> runners = [] {
    for (const Target target : drawable_targets) owned.push_back(make_gl_runner(target));
    owned.push_back(make_vulkan_runner("lavapipe", SHALE_LAVAPIPE_MANIFEST));
    owned.push_back(make_vulkan_runner("swiftshader", SHALE_SWIFTSHADER_MANIFEST));
    owned.push_back(make_webgl_runner("chromium"));
    owned.push_back(make_webgpu_runner("chromium"));
#ifdef SHALE_HAS_CROSS
    owned.push_back(make_hlsl_runner(SHALE_LAVAPIPE_MANIFEST));
#endif
    std::vector<Runner*> list(owned.size());
    std::ranges::transform(owned, list.begin(), [](const auto& runner) { return runner.get(); });
    return list;
  }();
  return runners;
}

}  // namespace shale::test
