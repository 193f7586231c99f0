// shale-machine-code: prints what AMD's compiler makes of Shale's shaders, and of their twins.
#include <cmath>
#include <cstdio>
#include <filesystem>

#include "machine/derivatives.hpp"
#include "machine/radv.hpp"
#include "machine/twins.hpp"
#include "peer/peer.hpp"
#include "runners/vulkan_pipelines.hpp"
#include "support/common.hpp"

namespace shale::bench {
namespace {

constexpr double most_instructions = 1.05, most_with_lifting = 0.95;
/// The targets are for the first.
constexpr const char* chips[] = {"navi21", "polaris10", "gfx1100"};

using Words = std::vector<std::uint32_t>;

/// Counts mean nothing unless all the versions compute the same.
void check_agreement(const Twins& twins, const Words& peer) {
  const auto numbers = [&](const Options& options, const test::vk::Route& route) {
    return twins.run(*test::vk::make_runner("lavapipe", SHALE_LAVAPIPE_MANIFEST, route), options);
  };
  const Options plain{.placements = twins.placements};
  const std::vector<double> by_hand = numbers(plain, [&](const Shader& shader, const auto& groups) {
    return shader.layout().stage == twins.program.stage()
               ? test::vk::StageCode{shader.layout(), [&] { return peer; }}
               : test::vk::directly(shader, groups);
  });
  if (std::ranges::min(by_hand) == std::ranges::max(by_hand))
    throw Error("the twin of " + twins.name + " gives one number everywhere");
  for (const Options& options :
       {plain, Options{.placements = twins.placements, .lift_uniforms = true}}) {
    const std::vector<double> ours = numbers(options, test::vk::directly);
    for (std::size_t i = 0; i < ours.size(); ++i) {
      if (std::abs(ours[i] - by_hand[i]) <= 2e-3 * std::max(1.0, std::abs(ours[i]))) continue;
      throw Error(twins.name + " gives " + std::to_string(ours[i]) + " where its twin gives " +
                  std::to_string(by_hand[i]));
    }
  }
}

std::vector<StageWords> stages_of(const Twins& twins, const Options& options) {
  if (!twins.partner) {
    const Shader kernel = compile(twins.program, Target::spirv_vulkan, options);
    return {{kernel.layout(), kernel.words()}};
  }
  const auto [vertex, fragment] =
      twins.program.stage() == Stage::vertex
          ? compile(twins.program, *twins.partner, Target::spirv_vulkan, options)
          : compile(*twins.partner, twins.program, Target::spirv_vulkan, options);
  return {{vertex.layout(), vertex.words()}, {fragment.layout(), fragment.words()}};
}

struct Versions {
  std::string name;
  Stage stage;
  std::vector<StageWords> shale, lifted, twin;
};

Versions versions_of(const Twins& twins) {
  const Stage stage = twins.program.stage();
  Versions all{twins.name, stage, stages_of(twins, {.placements = twins.placements}),
               stages_of(twins, {.placements = twins.placements, .lift_uniforms = true})};
  all.twin = all.shale;
  Words& peer = (stage == Stage::fragment ? all.twin.back() : all.twin.front()).words;
  peer = compile_with_peer(twins.glsl, stage, Api::vulkan);
  check_agreement(twins, peer);
  return all;
}

/// Returns whether the targets are met.
bool print_chip(const std::string& chip, const std::vector<Versions>& shaders) {
  const Radv radv(chip);
  std::printf(
      "\n| %s: instructions / vector registers | Shale | Lifted | Twin | Ratio | |\n"
      "|---|---|---|---|---|---|\n",
      chip.c_str());
  bool all_are_met = true;
  double logs = 0, lifted_logs = 0;
  for (const Versions& it : shaders) {
    const auto measure = [&](const std::vector<StageWords>& stages, const char* version) {
      MachineCode code = radv.compile(stages, it.stage);
      test::write_text(SHALE_LISTING_DIR "/" + it.name + '-' + chip + '.' + version, code.listing);
      return code;
    };
    const MachineCode ours = measure(it.shale, "shale"), lifted = measure(it.lifted, "lifted"),
                      twin = measure(it.twin, "twin");
    const double ratio = 1.0 * ours.instructions / twin.instructions;
    const bool is_met =
        ratio <= most_instructions && ours.vector_registers <= twin.vector_registers;
    std::printf("| %s | %u / %u | %u / %u | %u / %u | %.2f | %s |\n", it.name.c_str(),
                ours.instructions, ours.vector_registers, lifted.instructions,
                lifted.vector_registers, twin.instructions, twin.vector_registers, ratio,
                is_met ? "met" : "missed");
    all_are_met = all_are_met && is_met;
    logs += std::log(ratio);
    lifted_logs += std::log(1.0 * lifted.instructions / twin.instructions);
  }
  const auto count = static_cast<double>(shaders.size());
  const double lifted_mean = std::exp(lifted_logs / count);
  std::printf("| Over the twins (geometric mean) | %.3f | %.3f | | | %s |\n",
              std::exp(logs / count), lifted_mean,
              lifted_mean <= most_with_lifting ? "met" : "missed");
  return all_are_met && lifted_mean <= most_with_lifting;
}

}  // namespace
}  // namespace shale::bench

int main() try {
  using namespace shale::bench;
  std::vector<Versions> shaders;
  for (const Twins& twins : all_twins()) shaders.push_back(versions_of(twins));
  std::filesystem::create_directories(SHALE_LISTING_DIR);
  const bool is_met = print_chip(chips[0], shaders);
  for (const char* chip : std::span(chips).subspan(1)) print_chip(chip, shaders);
  return print_derivatives(Radv(chips[0])) && is_met ? 0 : 1;
} catch (const std::exception& error) {
  std::fprintf(stderr, "shale-machine-code: %s\n", error.what());
  return 2;
}
