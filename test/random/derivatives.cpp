// Derivatives of random programs, against central differences and on every runner.
#include "random/checking.hpp"
#include "runners/on_runners.hpp"
#include "shale/diff.hpp"
#include "support/slopes.hpp"

namespace shale::test {
namespace {

/// Whole numbers would put most programs at a kink.
Numbers fractional_inputs(std::uint32_t seed) {
  Numbers inputs = inputs_for(seed);
  for (std::size_t i = 0; i < 4; ++i)
    inputs[i] += static_cast<double>((seed * 37 + i * 53) % 89 + 5) / 101;
  return inputs;
}

/// Unset if the program is refused for the one reason that a script can give.
std::optional<Program> derived(Program (*mode)(const Program&, CallSite), const Program& program) {
  try {
    return mode(program, {});
  } catch (const Error& error) {
    if (std::string_view(error.what()).find("the bits of a float") == std::string_view::npos) throw;
    return std::nullopt;
  }
}

TEST(RandomDerivatives, AgreeWithCentralDifferences) {
  const auto dialect = [](std::uint32_t seed) {
    return Dialect{seed % 2 == 0 ? Flavour::exact : Flavour::wild, LookUps::none};
  };
  for_random_programs(one_in(6), dialect, [](const Script& script, std::uint32_t seed) -> Verdict {
    Program program = varied(record_script(script), seed);
    Numbers inputs = fractional_inputs(seed);
    // A derivative is differentiated again.
    if (seed % 16 < 2) {
      const std::optional<Program> first =
          derived(seed / 16 % 2 == 0 ? diff::forward : diff::reverse, program);
      if (!first) return std::nullopt;
      program = *first;
      inputs.resize(5 + (seed / 16 % 2 == 0 ? 4 : result_count), 0.375);
      // A slope of zero that passes through an infinity has no slope of its own.
      if (!std::ranges::all_of(cpu::evaluate(program, inputs),
                               [](double x) { return std::isfinite(x); }))
        return std::nullopt;
    }
    const std::optional<Program> forward = derived(diff::forward, program),
                                 reverse = derived(diff::reverse, program);
    if (!forward || !reverse) return std::nullopt;
    const auto stored = [&](const Program& it) {
      return seed % 5 == 0 ? from_text(to_text(optimize(it, random_options(seed)))) : it;
    };
    const SlopeCheck check =
        check_slopes(program, stored(*forward), stored(*reverse), inputs, seed);
    return check.is_unsuitable && check.fault.empty() ? Verdict() : check.fault;
  });
}

SHALE_ON_EVERY_RUNNER(RandomSlopes);

TEST_P(RandomSlopes, AgreeWithTheInterpreter) {
  const auto dialect = [](std::uint32_t /*seed*/) {
    return Dialect{Flavour::exact, LookUps::none};
  };
  const auto check = [](const Script& script, std::uint32_t seed) -> Verdict {
    const Numbers inputs = inputs_for(seed);
    bool is_exact = true;
    run_on_host(script, {inputs[0], inputs[1], inputs[2], inputs[3], -1}, is_exact);
    const Program program = record_script(script);
    const Program sum = record([&](Float x, Vec3 v, Int n) {
      return dot(weighed(program.call<Results>(x, v, n)), Vec4(1));
    });
    // ARB cannot loop, and reverse mode's loops have no constant bound.
    const bool is_forward = target() == Target::arb || seed % 4 == 0;
    const std::optional<Program> slopes = derived(is_forward ? diff::forward : diff::gradient, sum);
    if (!is_exact || !slopes) return std::nullopt;
    const Program shader = fragment_shader([&](const Vec2& uv) {
      const auto [x, v, n] = shader_inputs(floor(uv.x()), inputs);
      if (is_forward)
        return Vec4(
            std::get<1>(slopes->call<std::tuple<Float, Float>>(x, v, n, Float(2), Vec3(1, -1, 3))));
      const auto [by_x, by_v] = slopes->call<std::tuple<Float, Vec3>>(x, v, n);
      return Vec4(by_v, by_x);
    });
    const Numbers expected = pixels_of(cpu::render(shader, 1, 1));
    const Numbers actual =
        runner().draw({.fragment = shader, .options = random_options(seed)}).numbers();
    const double size =
        std::abs(std::ranges::max(expected, {}, [](double x) { return std::abs(x); }));
    if (!(size < 1e6)) return std::nullopt;
    const auto is_near = [&](double a, double b) { return std::abs(a - b) <= 1e-4 * (1 + size); };
    return std::ranges::equal(actual, expected, is_near)
               ? ""
               : difference(runner().name(), actual, expected);
  };
  for_random_programs(std::max(4U, setting("SHALE_RANDOM_DRIVER_PROGRAMS", one_in(40)) / 10),
                      dialect, check);
}

}  // namespace
}  // namespace shale::test
