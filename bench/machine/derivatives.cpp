#include "machine/derivatives.hpp"

#include <cstdio>

#include "common/samples.hpp"
#include "shale/diff.hpp"
#include "shale/shading.hpp"

namespace shale::bench {
namespace {

constexpr double most_over_ggx = 4;

using Vectors = std::vector<Vec4>;
/// Reads what it needs of a row of vectors, and gives those to be written.
using Work = std::function<Vectors(const Ptr<Vec4>&)>;

unsigned instructions_of(const Radv& radv, const Work& body) {
  const Program kernel = compute_shader({64, 1, 1}, [&](Ptr<Vec4> from, Ptr<Vec4> to) {
    const Int first(global_id().x() * 8U);
    for (int i = 0; const Vec4& result : body(from + first)) to[first + i++] = result;
  });
  const Shader shader = compile(kernel, Target::spirv_vulkan, {.bounds_checks = false});
  return radv.compile({{shader.layout(), shader.words()}}, Stage::compute).instructions;
}

}  // namespace

bool print_derivatives(const Radv& radv) {
  std::puts("\n| Instructions | Derivative | Beside | Ratio | |\n|---|---|---|---|---|");
  const auto print_row = [&](const char* name, const Work& derivative, const Work& other,
                             double most) {
    const unsigned ours = instructions_of(radv, derivative), theirs = instructions_of(radv, other);
    const bool is_met = ours < most * theirs;
    std::printf("| %s | %u | %u | %.2f | %s |\n", name, ours, theirs, 1.0 * ours / theirs,
                is_met ? "met" : "missed");
    return is_met;
  };
  const auto field = record([](Vec3 p) { return distance_field(p, 0.5); });
  const bool beats_differences = print_row(
      "The distance field's gradient, beside four taps",
      [&](const Ptr<Vec4>& in) {
        return Vectors{Vec4(diff::gradient(field).call<Vec3>(Vec4(in[0]).xyz()), 0)};
      },
      [&](const Ptr<Vec4>& in) {
        return Vectors{Vec4(shading::gradient(field, Vec4(in[0]).xyz()), 0)};
      },
      1);

  const auto ggx =
      record([](Vec4 colour_and_roughness, Vec4 light_and_metallic, Vec4 normal, Vec4 view) {
        return Vec4(shading::ggx_brdf(colour_and_roughness.rgb(), colour_and_roughness.a(),
                                      light_and_metallic.w(),
                                      {light_and_metallic.xyz(), normal.xyz(), view.xyz()}),
                    0);
      });
  const auto backwards = [&](const Ptr<Vec4>& in) {
    return std::apply([](const auto&... results) { return Vectors{results...}; },
                      diff::reverse(ggx).call<std::tuple<Vec4, Vec4, Vec4, Vec4, Vec4>>(
                          Vec4(in[0]), Vec4(in[1]), Vec4(in[2]), Vec4(in[3]), Vec4(in[4])));
  };
  const auto forwards = [&](const Ptr<Vec4>& in) {
    return Vectors{ggx(in[0], in[1], in[2], in[3])};
  };
  return print_row("Reverse mode of GGX by all 14 inputs, beside GGX", backwards, forwards,
                   most_over_ggx) &&
         beats_differences;
}

}  // namespace shale::bench
