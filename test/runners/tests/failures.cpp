// A runner must fail loudly: when its driver is missing, and when the driver objects.
#include "runners/drivers.hpp"
#include "runners/tint.hpp"
#include "runners/vulkan_device.hpp"
#include "support/common.hpp"

namespace shale::test {
namespace {

auto complains_of(const char* cause) {
  return testing::ThrowsMessage<DriverError>(testing::HasSubstr(cause));
}

Draw plain_draw() {
  return {fragment_shader([] { return Vec4(1, 2, 3, 4); })};
}

TEST(Runners, FailWithoutTheirDrivers) {
  const TemporaryFolder empty;
  EXPECT_THAT([&] { make_vulkan_runner("absent", empty / "driver.json")->draw(plain_draw()); },
              complains_of("cannot start the driver"));
  EXPECT_THAT([&] { make_webgl_runner(empty / "browser")->draw(plain_draw()); },
              complains_of("cannot run"));
  EXPECT_THAT([] { make_webgl_runner("false")->draw(plain_draw()); }, complains_of("has ended"));
}

TEST(Runners, HearTheValidationLayers) {
  vk::Scope scope(vk::Driver::open(SHALE_LAVAPIPE_MANIFEST).device_for({}));
  VkSamplerCreateInfo upside_down{};
  upside_down.sType = VK_STRUCTURE_TYPE_SAMPLER_CREATE_INFO;
  upside_down.minLod = 1;
  EXPECT_THAT([&] { scope.make(vkCreateSampler, vkDestroySampler, upside_down); },
              complains_of("VUID-VkSamplerCreateInfo-maxLod"));
}

TEST(Runners, HearWebGlAndCarryOn) {
  const std::unique_ptr<Runner> webgl = make_webgl_runner("chromium");
  const Runner::Redraw earlier = webgl->prepare(plain_draw());
  EXPECT_THAT(earlier().numbers(), testing::ElementsAre(1, 2, 3, 4));
  // WebGL 2 has no colour attachment 12.
  const Draw beyond{.fragment = fragment_shader([] { output("colour", Vec4(1)); }),
                    .options = {.placements = {{"colour", 12}}}};
  EXPECT_THAT([&] { webgl->draw(beyond); }, complains_of("WebGL refuses"));
  EXPECT_THAT(earlier().numbers(), testing::ElementsAre(1, 2, 3, 4));
}

TEST(Runners, HearTint) {
  EXPECT_EQ(tint_complaints("@compute @workgroup_size(1) fn main() {}"), "");
  EXPECT_THAT(tint_complaints("fn f() {\n  let x = 1.0 / 0.0;\n}"),
              testing::AllOf(testing::HasSubstr("2:11 error"), testing::HasSubstr("let x")));
  EXPECT_THAT(tint_complaints("fn f() { return; let x = 1; }"), testing::HasSubstr("warning"));
}

}  // namespace
}  // namespace shale::test
