// Random programs on the host, the interpreter and the validators.
#include <random>

#include "eval/bindings.hpp"
#include "ir/print.hpp"
#include "lower/lower.hpp"
#include "opt/runner.hpp"
#include "random/checking.hpp"
#include "record/program_data.hpp"
#include "runners/on_runners.hpp"
#include "support/validate.hpp"

namespace shale::test {
namespace {

/// Runs passes in a random order. With `inspects`, also checks each that reports no change.
Program shuffled(const Program& program, std::uint32_t seed, bool inspects) {
  std::mt19937 random(seed);
  opt::Runner runner({}, Stage::none);
  ir::Module module = runner.begin(program.shale_data().module());
  const auto text = [&] {
    return inspects ? ir::print_text(module, ir::Labelling::ids, detail::host_bindings(),
                                     ir::Texels::left_out)
                    : "";
  };
  for (auto count = random() % 24; count > 0; --count) {
    const opt::Pass& pass =
        opt::pass_table()[random() % 3 == 0 ? 0 : random() % opt::pass_table().size()];
    if (pass.when == opt::Pass::When::pipeline) continue;
    const std::string before = text();
    if (!runner.run(pass, module) && text() != before)
      throw Error(std::string(pass.name) + " changed the program and said it had not");
  }
  runner.end(module);
  return detail::make_program(std::move(module));
}

Dialect either_flavour(std::uint32_t seed) {
  return {seed % 2 == 0 ? Flavour::exact : Flavour::wild};
}
Dialect for_arb(std::uint32_t /*seed*/) { return {Flavour::exact, LookUps::basic}; }

TEST(RandomPrograms, HostAndInterpreterAgreeBeforeAndAfterThePasses) {
  for_random_programs(one_in(1), either_flavour, [](const Script& script, std::uint32_t seed) {
    const Program program = varied(record_script(script), seed);
    const Numbers inputs = inputs_for(seed);
    bool is_exact = true;
    const Numbers expected = run_on_host(script, inputs, is_exact);
    const bool has_calls = program.shale_data().module().function_count() > 1;
    Options options = random_options(seed);
    options.inline_functions = false;
    const Program changed =
        seed / 2 % 2 == 0 ? optimize(program, options) : shuffled(program, seed, false);
    options.inline_functions = true;
    return difference("the interpreter", cpu::evaluate(program, inputs), expected) +
           (has_calls ? difference("the inlined program",
                                   cpu::evaluate(optimize(program, options), inputs), expected)
                      : "") +
           difference("the optimized program", cpu::evaluate(changed, inputs), expected);
  });
}

TEST(RandomPrograms, PassesOwnUpToChangesAndReachAFixpoint) {
  for_random_programs(
      one_in(6), either_flavour, [](const Script& script, std::uint32_t seed) -> std::string {
        const Program once = optimize(shuffled(record_script(script), seed, true));
        const std::string twice = to_text(optimize(once));
        return twice == to_text(once)
                   ? ""
                   : "optimizing twice gives\n" + twice + "and once\n" + to_text(once);
      });
}

TEST(RandomPrograms, TextRoundTrips) {
  for_random_programs(
      one_in(10), either_flavour, [](const Script& script, std::uint32_t seed) -> std::string {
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

TEST(RandomPrograms, PassesKeepDiscards) {
  for_random_programs(one_in(10), either_flavour, [](const Script& script, std::uint32_t seed) {
    const Program shader = record_fragment(script, inputs_for(seed));
    return difference("the optimized shader",
                      pixels_of(cpu::render(optimize(shader, random_options(seed)), width, 1)),
                      pixels_of(cpu::render(shader, width, 1)));
  });
}

/// What ARB is given, for many more programs than the driver has time for.
TEST(RandomPrograms, FlatteningKeepsResults) {
  for_random_programs(one_in(3), for_arb, [](const Script& script, std::uint32_t seed) {
    const Program shader = record_fragment(script, inputs_for(seed));
    ir::Function function =
        optimize(shader, {.level = static_cast<int>(seed % 3), .inline_functions = true})
            .shale_data()
            .function();
    lower::flatten(function, Stage::fragment);
    return difference("the flattened shader",
                      pixels_of(cpu::render(
                          detail::make_program(std::move(function), {Stage::fragment}), width, 1)),
                      pixels_of(cpu::render(shader, width, 1)));
  });
}

/// Twelve seeds in a row cover each target that has a validator, with both flavours.
Target validated_target(std::uint32_t seed) {
  constexpr Target targets[] = {Target::glsl120,    Target::glsl330,  Target::glsl430,
                                Target::glsl_es300, Target::spirv_gl, Target::spirv_vulkan};
  return targets[seed / 2 % std::size(targets)];
}

Dialect validated_dialect(std::uint32_t seed) {
  const Target target = validated_target(seed);
  if (!is_modern(target)) return {Flavour::exact, look_ups_on(target, Stage::fragment)};
  return has_kernels(target) && seed % 7 < 2 ? Dialect{Flavour::pointers} : either_flavour(seed);
}

TEST(RandomPrograms, KhronosValidatorsAccept) {
  for_random_programs(one_in(3), validated_dialect, [](const Script& script, std::uint32_t seed) {
    const Program program = script.dialect.flavour == Flavour::pointers
                                ? record_kernel(script)
                                : varied(record_fragment(script, inputs_for(seed)), seed);
    return validate(
        compile(program, validated_target(seed), {.level = seed / 12 % 2 == 0 ? 2 : 0}));
  });
}

}  // namespace
}  // namespace shale::test
