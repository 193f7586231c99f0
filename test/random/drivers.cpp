// Random programs on every runner, against the interpreter.
#include "random/checking.hpp"
#include "runners/on_runners.hpp"

namespace shale::test {
namespace {

/// How the SHALE_RANDOM_DRIVER_PROGRAMS that a runner gets are shared among the stages.
struct Shares {
  std::uint32_t fragment, vertex, compute;
};

Shares shares_on(Target target) {
  const std::uint32_t all = std::max(5U, setting("SHALE_RANDOM_DRIVER_PROGRAMS", one_in(40)));
  const std::uint32_t vertex = all / 5;
  const std::uint32_t compute = has_kernels(target) ? all / 5 : 0;
  return {all - vertex - compute, vertex, compute};
}

auto always(Dialect dialect) {
  return [dialect](std::uint32_t /*seed*/) { return dialect; };
}

bool is_exact_everywhere(const Script& script, const Numbers& inputs, int columns) {
  bool is_exact = true;
  for (int column = 0; column < columns; ++column)
    run_on_host(script, {inputs[0] + column, inputs[1], inputs[2], inputs[3], column - 1.0},
                is_exact);
  return is_exact;
}

SHALE_ON_EVERY_RUNNER(RandomDraws);

TEST_P(RandomDraws, FragmentStageAgreesWithTheInterpreter) {
  const auto check = [](const Script& script, std::uint32_t seed) -> Verdict {
    const Numbers inputs = inputs_for(seed);
    if (!is_exact_everywhere(script, inputs, width)) return std::nullopt;
    const Program shader = varied(record_fragment(script, inputs), seed);
    const Frame frame =
        runner().draw({.fragment = shader, .width = width, .options = random_options(seed)});
    return difference(runner().name(), frame.numbers(), pixels_of(cpu::render(shader, width, 1)));
  };
  for_random_programs(shares_on(target()).fragment,
                      always({Flavour::exact, look_ups_on(target(), Stage::fragment)}), check);
}

TEST_P(RandomDraws, VertexStageAgreesWithTheInterpreter) {
  const auto check = [](const Script& script, std::uint32_t seed) -> Verdict {
    const Numbers inputs = inputs_for(seed);
    if (!is_exact_everywhere(script, inputs, 3)) return std::nullopt;
    const Program program = record_script(script);
    const Program vertex = vertex_shader([&](const Float& column) {
      const auto [x, v, n] = shader_inputs(column, inputs);
      const Vec4 all = weighed(program.call<Results>(x, v, n));
      if (target() != Target::wgsl) set_point_size(1);
      return std::tuple{Vec4(0, 0, 0, 1), all.w(), Vec2(1, 2), all.xy(), all, all.z()};
    });
    const Program fragment = fragment_shader(
        [](const Float& w, const Vec2& fixed, const Vec2& xy, const Vec4& /*unread*/,
           const Float& z) { return Vec4(xy, z * fixed.x(), w); });
    const Frame frame = runner().draw({.fragment = fragment,
                                       .vertex = vertex,
                                       .geometry = {gl::Primitive::points, 1, 1, {{{2}}}},
                                       .options = random_options(seed)});
    const Numbers varyings = cpu::evaluate(vertex, {2});
    return difference(runner().name(), frame.numbers(),
                      cpu::evaluate(fragment, {varyings.begin() + 4, varyings.end()}));
  };
  for_random_programs(shares_on(target()).vertex,
                      always({Flavour::exact, look_ups_on(target(), Stage::vertex)}), check);
}

struct KernelBuffers {
  std::vector<float> a{1, -2, 3, 4, 5, -6, 7, 8, 9}, b{2, 0, -1, 3, 6};
  std::vector<float> results = std::vector<float>(result_count);

  [[nodiscard]] Numbers all() const {
    Numbers numbers;
    for (const std::vector<float>& buffer : {a, b, results})
      numbers.insert(numbers.end(), buffer.begin(), buffer.end());
    return numbers;
  }
};

SHALE_ON_RUNNERS_WHERE(RandomKernels, has_kernels);

TEST_P(RandomKernels, PointersAgreeWithTheInterpreter) {
  const auto check = [](const Script& script, std::uint32_t seed) -> Verdict {
    const Program kernel = varied(record_kernel(script), seed);
    // WebGPU refuses to bind one buffer twice if either is written.
    const bool is_aliased = seed % 3 == 0 && target() != Target::wgsl;
    const int n = static_cast<int>(inputs_for(seed)[4]);
    KernelBuffers host;
    cpu::run(kernel, 1, host.a, is_aliased ? host.a : host.b, host.results, n);
    if (std::ranges::any_of(host.all(), [](double number) { return std::abs(number) > 1e6; }))
      return std::nullopt;
    KernelBuffers device;
    runner().run({kernel, 1, random_options(seed)}, device.a, is_aliased ? device.a : device.b,
                 device.results, n);
    return difference(runner().name(), device.all(), host.all());
  };
  for_random_programs(shares_on(target()).compute, always({Flavour::pointers}), check);
}

}  // namespace
}  // namespace shale::test
