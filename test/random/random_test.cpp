// SHALE_RANDOM_PROGRAMS says how many programs the interpreter runs; the driver and the validators
// get a share of that. SHALE_RANDOM_SEED is the first seed, and SHALE_RANDOM_SHRINK=0 reports a
// failure without shrinking it.
#include <cmath>
#include <optional>
#include <random>
#include <set>

#include "ir/print.hpp"
#include "ir/spill.hpp"
#include "lower/lower.hpp"
#include "opt/runner.hpp"
#include "random/script.hpp"
#include "record/program_data.hpp"
#include "support/common.hpp"
#include "support/validate.hpp"

namespace shale::test {
namespace {

using Numbers = std::vector<double>;
/// What went wrong, or an empty string. Unset for a program that does not suit the check, and so
/// does not count.
using Verdict = std::optional<std::string>;
using Check = std::function<Verdict(const Script&, std::uint32_t seed)>;

std::uint32_t setting(const char* name, std::uint32_t usual) {
  const char* value = std::getenv(name);
  return value == nullptr ? usual : static_cast<std::uint32_t>(std::stoul(value));
}

void for_random_programs(std::uint32_t one_in, const std::function<Flavour(std::uint32_t)>& flavour,
                         const Check& check) {
  set_warning_handler([](const std::string& /*an empty SH_IF*/) {});
  const std::uint32_t first = setting("SHALE_RANDOM_SEED", 0);
  const std::uint32_t count = std::max(6U, setting("SHALE_RANDOM_PROGRAMS", 3000) / one_in);
  for (std::uint32_t seed = first, checked = 0; checked < count; ++seed) {
    ASSERT_LT(seed - first, 2 * count) << "most programs do not suit this check";
    const auto verdict_on = [&](const Script& script) -> Verdict {
      try {
        return check(script, seed);
      } catch (const Error& error) {
        return error.what();
      }
    };
    const auto fault_in = [&](const Script& script) { return verdict_on(script).value_or(""); };
    const Script script = generate(seed, flavour(seed));
    const Verdict verdict = verdict_on(script);
    checked += verdict ? 1U : 0U;
    if (!verdict || verdict->empty()) continue;
    if (setting("SHALE_RANDOM_SHRINK", 1) == 0) FAIL() << "seed " << seed;
    const Script small =
        shrink(script, [&](const Script& smaller) { return !fault_in(smaller).empty(); });
    const Program program =
        small.flavour == Flavour::pointers ? record_kernel(small) : record_script(small);
    FAIL() << "seed " << seed << ": " << fault_in(small) << "\n"
           << to_text(optimize(program, {.level = 1}));
  }
}

Numbers inputs_for(std::uint32_t seed) {
  std::minstd_rand random(seed + 1);
  random.discard(3);
  Numbers inputs(5);
  for (double& number : inputs) number = static_cast<double>(random() % 7) - 3;
  inputs[4] = static_cast<double>(random() % 4) - (seed % 5 == 0 ? 1 : 0);
  return inputs;
}

std::string difference(const std::string& what, const Numbers& actual, const Numbers& expected,
                       double tolerance = 0) {
  const auto same = [&](double a, double b) {
    return a == b || std::abs(a - b) <= tolerance * (1 + std::abs(b)) ||
           (std::isnan(a) && std::isnan(b));
  };
  if (std::ranges::equal(actual, expected, same)) return {};
  return what + " gives " + testing::PrintToString(actual) + ", not " +
         testing::PrintToString(expected) + "\n";
}

Options random_options(std::uint32_t seed) {
  std::mt19937 random(seed);
  Options options{.level = random() % 4 == 0 ? static_cast<int>(random() % 2) : 2};
  const bool leaves_some_out = random() % 2 == 0;
  for (const std::string& name : pass_names()) {
    if (leaves_some_out && random() % 4 == 0) options.disabled.push_back(name);
  }
  return options;
}

/// Runs passes in a random order. With `inspects`, also checks each that reports no change.
Program shuffled(const Program& program, std::uint32_t seed, bool inspects) {
  std::mt19937 random(seed);
  opt::Runner runner({}, Stage::none);
  ir::Function function = runner.begin(program.shale_data().function());
  const auto text = [&] {
    return inspects ? ir::print_text(function, ir::id_labels(function), ir::Texels::left_out) : "";
  };
  for (auto count = random() % 24; count > 0; --count) {
    const opt::Pass& pass =
        opt::pass_table()[random() % 3 == 0 ? 0 : random() % opt::pass_table().size()];
    if (pass.run == nullptr) continue;
    const std::string before = text();
    if (!runner.run(pass, function) && text() != before)
      throw Error(std::string(pass.name) + " changed the program and said it had not");
  }
  runner.end(function);
  return detail::make_program(std::move(function));
}

/// Keeps a third of the variables in memory, as only a very large program would.
Program partly_spilled(const Program& program, std::uint32_t seed) {
  std::mt19937 random(seed);
  ir::Function function = program.shale_data().function();
  std::set<ir::ValueId> seen;
  Table<ir::ValueId> chosen;
  function.for_each_instruction([&](ir::ValueId id) {
    if (function[id].op != ir::Op::assign) return;
    const ir::ValueId variable = function.operand(id, 0).value;
    if (seen.insert(variable).second && random() % 3 == 0) chosen.push_back(variable);
  });
  ir::spill(function, chosen);
  return detail::make_program(std::move(function));
}

/// Spilled for one seed in eleven.
Program varied(const Program& program, std::uint32_t seed) {
  return seed % 11 == 0 ? partly_spilled(program, seed) : program;
}

Flavour either_flavour(std::uint32_t seed) {
  return seed % 2 == 0 ? Flavour::exact : Flavour::wild;
}
Flavour exact_flavour(std::uint32_t /*seed*/) { return Flavour::exact; }

TEST(RandomPrograms, HostAndInterpreterAgreeBeforeAndAfterThePasses) {
  for_random_programs(1, either_flavour, [](const Script& script, std::uint32_t seed) {
    const Program program = varied(record_script(script), seed);
    const Numbers inputs = inputs_for(seed);
    bool is_exact = true;
    const Numbers expected = run_on_host(script, inputs, is_exact);
    const Program changed = seed / 2 % 2 == 0 ? optimize(program, random_options(seed))
                                              : shuffled(program, seed, false);
    return difference("the interpreter", cpu::evaluate(program, inputs), expected) +
           difference("the optimized program", cpu::evaluate(changed, inputs), expected);
  });
}

TEST(RandomPrograms, PassesOwnUpToChangesAndReachAFixpoint) {
  for_random_programs(
      6, either_flavour, [](const Script& script, std::uint32_t seed) -> std::string {
        const Program once = optimize(shuffled(record_script(script), seed, true));
        const std::string twice = to_text(optimize(once));
        return twice == to_text(once)
                   ? ""
                   : "optimizing twice gives\n" + twice + "and once\n" + to_text(once);
      });
}

TEST(RandomPrograms, TextRoundTrips) {
  for_random_programs(
      10, either_flavour, [](const Script& script, std::uint32_t seed) -> std::string {
        const Program program = seed / 2 % 2 == 0 ? varied(record_script(script), seed)
                                                  : shuffled(record_script(script), seed, false);
        const Program parsed = from_text(to_text(program));
        if (to_text(parsed) != to_text(program)) return "the text changed";
        if (to_text(optimize(parsed)) != to_text(optimize(program)))
          return "it optimizes differently";
        return difference("the parsed program", cpu::evaluate(parsed, inputs_for(seed)),
                          cpu::evaluate(program, inputs_for(seed)));
      });
}

/// Some inputs vary by pixel, and some are uniform.
std::tuple<Float, Vec3, Int> shader_inputs(const Float& column, const Numbers& inputs) {
  const Uniform<Vec3> v{"v", Vec3(inputs[1], inputs[2], inputs[3])};
  return {column + inputs[0], v, Int(column) - 1};
}

constexpr int width = 4;

Program record_fragment(const Script& script, const Numbers& inputs) {
  return fragment_shader([&](const Vec2& uv) {
    const auto [x, v, n] = shader_inputs(floor(uv.x() * width), inputs);
    return play_in_fragment(script, x, v, n);
  });
}

bool is_exact_everywhere(const Script& script, const Numbers& inputs, int columns) {
  bool is_exact = true;
  for (int column = 0; column < columns; ++column)
    run_on_host(script, {inputs[0] + column, inputs[1], inputs[2], inputs[3], column - 1.0},
                is_exact);
  return is_exact;
}

Numbers pixels_of(const Image& image) {
  Numbers numbers;
  for (int x = 0; x < image.width(); ++x)
    numbers.insert(numbers.end(), image.at(x, 0).begin(), image.at(x, 0).end());
  return numbers;
}

TEST(RandomPrograms, PassesKeepDiscards) {
  for_random_programs(10, either_flavour, [](const Script& script, std::uint32_t seed) {
    const Program shader = record_fragment(script, inputs_for(seed));
    return difference("the optimized shader",
                      pixels_of(cpu::render(optimize(shader, random_options(seed)), width, 1)),
                      pixels_of(cpu::render(shader, width, 1)));
  });
}

/// What ARB is given, for many more programs than the driver has time for.
TEST(RandomPrograms, FlatteningKeepsResults) {
  for_random_programs(3, exact_flavour, [](const Script& script, std::uint32_t seed) {
    const Program shader = record_fragment(script, inputs_for(seed));
    ir::Function function =
        optimize(shader, {.level = static_cast<int>(seed % 3)}).shale_data().function();
    lower::flatten(function);
    return difference("the flattened shader",
                      pixels_of(cpu::render(detail::make_program(std::move(function)), width, 1)),
                      pixels_of(cpu::render(shader, width, 1)));
  });
}

TEST(RandomPrograms, DriverAgreesWithTheInterpreter) {
  use_gl();
  for_random_programs(20, exact_flavour, [](const Script& script, std::uint32_t seed) -> Verdict {
    const Numbers inputs = inputs_for(seed);
    if (!is_exact_everywhere(script, inputs, width)) return std::nullopt;
    const Program shader = varied(record_fragment(script, inputs), seed);
    const Target target = drawable_targets[seed % 8 < 6 ? seed % 8 : seed % 2 * 2];
    return difference(target_name(target),
                      pixels_of(gl::render(shader, width, 1, target, random_options(seed))),
                      pixels_of(cpu::render(shader, width, 1)));
  });
}

TEST(RandomPrograms, VertexStageAgreesWithTheInterpreter) {
  use_gl();
  for_random_programs(100, exact_flavour, [](const Script& script, std::uint32_t seed) -> Verdict {
    const Numbers inputs = inputs_for(seed);
    if (!is_exact_everywhere(script, inputs, 3)) return std::nullopt;
    const Program program = record_script(script);
    const Program vertex = vertex_shader([&](const Float& column) {
      const auto [x, v, n] = shader_inputs(column, inputs);
      const Vec4 all = weighed(program.call<Results>(x, v, n));
      return std::tuple{Vec4(0, 0, 0, 1), all.w(), Vec2(1, 2), all.xy(), all, all.z()};
    });
    const Program fragment = fragment_shader(
        [](const Float& w, const Vec2& fixed, const Vec2& xy, const Vec4& /*unread*/,
           const Float& z) { return Vec4(xy, z * fixed.x(), w); });
    const Target target = seed % 3 != 0 ? Target::arb : drawable_targets[seed / 3 % 6];
    const gl::RenderTarget pixel(1, 1);
    gl::Pipeline(vertex, fragment, target, random_options(seed))
        .draw(gl::Mesh(gl::Primitive::points).add(std::vector<float>{2}), pixel);
    const Numbers varyings = cpu::evaluate(vertex, {2});
    return difference(target_name(target), pixels_of(pixel.read()),
                      cpu::evaluate(fragment, {varyings.begin() + 4, varyings.end()}));
  });
}

TEST(RandomPrograms, PointersAgreeWithTheInterpreter) {
  use_gl();
  for_random_programs(
      60, [](std::uint32_t) { return Flavour::pointers; },
      [](const Script& script, std::uint32_t seed) -> Verdict {
        const Program kernel = varied(record_kernel(script), seed);
        std::vector<float> a{1, -2, 3, 4, 5, -6, 7, 8, 9};
        std::vector<float> b{2, 0, -1, 3, 6};
        std::vector<float> out(result_count);
        const gl::Buffer<float> device_a(a);
        const gl::Buffer<float> device_b(b);
        const gl::Buffer<float> device_out(out);
        const bool is_aliased = seed % 3 == 0;
        const int n = static_cast<int>(inputs_for(seed)[4]);
        cpu::run(kernel, 1, a, is_aliased ? a : b, out, n);
        if (std::ranges::any_of(out, [](float number) { return std::abs(number) > 1e6F; }))
          return std::nullopt;
        gl::Kernel(kernel, seed % 2 == 0 ? Target::glsl430 : Target::spirv_gl, random_options(seed))
            .run(1, device_a, is_aliased ? device_a : device_b, device_out, n);
        const auto compare = [](const char* what, const std::vector<float>& x,
                                const std::vector<float>& y) {
          return difference(what, {x.begin(), x.end()}, {y.begin(), y.end()});
        };
        return compare("a", device_a.read(), a) + compare("b", device_b.read(), b) +
               compare("the results", device_out.read(), out);
      });
}

TEST(RandomPrograms, KhronosValidatorsAccept) {
  for_random_programs(
      3,
      [](std::uint32_t seed) { return seed % 7 == 0 ? Flavour::pointers : either_flavour(seed); },
      [](const Script& script, std::uint32_t seed) {
        // Twelve seeds in a row cover each target at levels 0 and 2.
        auto target = static_cast<Target>(1 + seed / 2 % 6);
        const Options options{.level = seed / 12 % 2 == 0 ? 2 : 0};
        if (script.flavour == Flavour::pointers)
          return validate(compile(record_kernel(script),
                                  target < Target::spirv_gl ? Target::glsl430 : target, options));
        if (script.flavour == Flavour::wild && target == Target::glsl120)
          target = Target::spirv_vulkan;
        return validate(
            compile(varied(record_fragment(script, inputs_for(seed)), seed), target, options));
      });
}

}  // namespace
}  // namespace shale::test
