#include "random/checking.hpp"

#include "random/memory_kernel.hpp"

#include <cmath>
#include <random>
#include <set>

#include "ir/spill.hpp"
#include "record/program_data.hpp"
#include "runners/on_runners.hpp"

namespace shale::test {
namespace {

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
  return detail::make_program(std::move(function), program.shale_data().entry);
}

}  // namespace

std::uint32_t setting(const char* name, std::uint32_t usual) {
  const char* value = std::getenv(name);
  return value == nullptr ? usual : static_cast<std::uint32_t>(std::stoul(value));
}

std::uint32_t one_in(std::uint32_t share) {
  return std::max(6U, setting("SHALE_RANDOM_PROGRAMS", 3000) / share);
}

void for_random_programs(std::uint32_t count, const std::function<Dialect(std::uint32_t)>& dialect,
                         const Check& check) {
  set_warning_handler([](const std::string& /*an empty SH_IF*/) {});
  const std::uint32_t first = setting("SHALE_RANDOM_SEED", 0);
  int failures = 0;
  for (std::uint32_t seed = first, checked = 0; checked < count; ++seed) {
    ASSERT_LT(seed - first, 2 * count) << "most programs do not suit this check";
    const auto verdict_on = [&](const Script& script) -> Verdict {
      try {
        return check(script, seed);
      } catch (const std::runtime_error& error) {
        return error.what();
      }
    };
    const auto fault_in = [&](const Script& script) { return verdict_on(script).value_or(""); };
    const Script script = generate(seed, dialect(seed));
    const Verdict verdict = verdict_on(script);
    checked += verdict ? 1U : 0U;
    if (!verdict || verdict->empty()) continue;
    if (setting("SHALE_RANDOM_SHRINK", 1) == 0) {
      ADD_FAILURE() << "seed " << seed << ": " << *verdict;
      if (++failures == 10) return;
      continue;
    }
    const Script small =
        shrink(script, [&](const Script& smaller) { return !fault_in(smaller).empty(); });
    const Program program = small.dialect.flavour >= Flavour::memory ? MemoryKernel(small).program()
                            : small.dialect.flavour == Flavour::pointers ? record_kernel(small)
                                                                         : record_script(small);
    const Options options = random_options(seed);
    FAIL() << "seed " << seed << ", whose options are level " << options.level << " without "
           << testing::PrintToString(options.disabled) << ": " << fault_in(small) << "\n"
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

std::string difference(const std::string& what, const Numbers& actual, const Numbers& expected) {
  const auto same = [](double a, double b) { return a == b || (std::isnan(a) && std::isnan(b)); };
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
  options.inline_functions = random() % 4 == 0;
  options.lift_uniforms = random() % 3 == 0;
  return options;
}

LookUps look_ups_on(Target target, Stage stage) {
  if (target == Target::arb && stage == Stage::vertex) return LookUps::none;
  return is_modern(target) ? LookUps::all : LookUps::basic;
}

Program varied(const Program& program, std::uint32_t seed) {
  return seed % 11 == 0 ? partly_spilled(program, seed) : program;
}

std::tuple<Float, Vec3, Int> shader_inputs(const Float& column, const Numbers& inputs) {
  const Uniform<Vec3> v{"v", Vec3(inputs[1], inputs[2], inputs[3])};
  return {column + inputs[0], v, Int(column) - 1};
}

Program record_fragment(const Script& script, const Numbers& inputs) {
  return fragment_shader([&](const Vec2& uv) {
    const auto [x, v, n] = shader_inputs(floor(uv.x() * width), inputs);
    return play_in_fragment(script, x, v, n);
  });
}

Numbers pixels_of(const Image& image) {
  Numbers numbers;
  for (int x = 0; x < image.width(); ++x)
    numbers.insert(numbers.end(), image.at(x, 0).begin(), image.at(x, 0).end());
  return numbers;
}

}  // namespace shale::test
