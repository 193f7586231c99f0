// Any text is either refused with an Error, or is a program that round-trips, and that can be
// drawn as a graph, interpreted, optimized and compiled.
#include <cstdlib>

#include "shale/compile.hpp"
#include "shale/cpu.hpp"
#include "shale/debug.hpp"

namespace {

using namespace shale;

/// A program may be too much for a target, but it must not get as far as an internal error.
template <class Action>
void may_refuse(const Action& action) try {
  action();
} catch (const Error& error) {
  if (std::string_view(error.what()).find("internal error in Shale: ") != std::string_view::npos)
    throw;
}

void check_round_trip(const Program& program) {
  const std::string text = to_text(program);
  if (to_text(from_text(text)) != text) std::abort();
}

void interpret(const Program& program) {
  std::vector<double> inputs;
  for (const Port& port : program.inputs())
    inputs.resize(inputs.size() + port.type.components(), 1);
  std::vector<int> buffer(8, 1);
  may_refuse([&] { cpu::evaluate(program, inputs); });
  may_refuse([&] { cpu::run(program, 1, buffer); });
}

}  // namespace

extern "C" int LLVMFuzzerTestOneInput(const char* data, std::size_t size) {
  set_print_handler([](const std::string& /*line*/) {});
  set_warning_handler([](const std::string& /*line*/) {});
  const std::string_view text(data, size);
  Program program;
  try {
    program = from_text(text);
  } catch (const Error&) {
    return 0;
  }
  check_round_trip(program);
  to_dot(program);
  const Program optimized = optimize(program, {.verify = true, .inline_functions = size % 3 == 0});
  check_round_trip(optimized);
  // A loop may never end.
  if (text.find("loop") == std::string_view::npos) {
    interpret(program);
    interpret(optimized);
  }
  // One target and level for each text, as its size stands in for a random number.
  constexpr Target targets[] = {Target::arb, Target::glsl120, Target::glsl430, Target::glsl_es300,
                                Target::spirv_vulkan};
  const Options options{.level = size % 2 == 0 ? 0 : 2, .verify = true};
  may_refuse([&] { compile(program, targets[size % std::size(targets)], options); });
  return 0;
}
