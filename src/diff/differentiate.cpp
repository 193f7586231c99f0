// The order of the steps from a Program to its derivative.
#include "analysis/summary.hpp"
#include "diff/modes.hpp"
#include "ir/ssa.hpp"
#include "opt/runner.hpp"
#include "record/program_data.hpp"
#include "shale/diff.hpp"

namespace shale::diff {
namespace {

using namespace ir;

/// Nothing for forward mode.
using Mode = std::optional<Form>;

bool has_side_effects(const Function& function) {
  for (const BlockId block : function.blocks()) {
    if (function[block].jump == Jump::discard) return true;
  }
  return function.has_any([](Op op) {
    return info(op).effect == Effect::writes && info(op).rule != Rule::array && op != Op::assign &&
           op != Op::output && op != Op::call;
  });
}

/// A kernel's pointers are traced within one function, and reverse mode runs a callee twice.
Module with_effects_inlined(const Module& recorded, Mode mode) {
  Module module = working_copy(recorded, Inlining::unnamed);
  for (Function& function : module.functions()) {
    bool is_inlined = (mode && has_side_effects(function)) ||
                      (module.entry.stage == Stage::compute &&
                       (std::ranges::any_of(function.outputs, is_pointer) ||
                        function.has_any([](Op op) { return info(op).rule == Rule::buffer; })));
    function.for_each_call(
        [&](ValueId id) { is_inlined |= function.callee_of(function[id]).name.empty(); });
    if (is_inlined && &function != &module.main()) function.name.clear();
  }
  return module;
}

std::shared_ptr<Function> finished(Function function, bool is_main) {
  to_ssa(function);
  function.link();
  relax_products(function, is_main);
  function.summary = analysis::summarize(function);
  return std::make_shared<Function>(std::move(function));
}

Program differentiate(const Program& program, Mode mode, CallSite site) try {
  // The result must not depend on what the environment turns off.
  opt::Runner runner({}, program.stage(), opt::Runner::Dump::never);
  runner.enable_all_but("vectorization");
  runner.context.unrolls_more = mode.has_value();
  Module module = runner.begin(with_effects_inlined(program.shale_data().module(), mode));
  runner.settle(module);
  const bool is_kernel = module.entry.stage == Stage::compute;
  if (mode) {
    do_without_writes(module.main(), is_kernel ? Buffers(module.main()) : Buffers());
    runner.tidy(module);
  }
  runner.end(module);

  std::vector<bool> inputs;
  for (const Port& port : module.main().inputs)
    inputs.push_back(is_real(port.type) && !(is_kernel && mode));
  Derivatives made{find_activity(module, std::move(inputs)), {}};
  for (const Function& function : module.functions()) {
    if (!made.activity.contains(&function)) continue;
    const bool is_main = &function == &module.main();
    made.functions[&function] =
        finished(mode ? reverse_of(function, made, is_main ? *mode : Form::callee)
                      : forward_of(function, made),
                 is_main);
  }
  Module result(mode == Form::gradient ? EntryPoint{} : module.entry,
                made.functions.at(&module.main()));
  runner.after("differentiation", result);
  runner.tidy(result);
  runner.end(result);
  check_stage(result, site);
  return detail::make_program(std::move(result));
} catch (...) {
  rethrow_at(site);
}

}  // namespace

Program forward(const Program& f, CallSite site) { return differentiate(f, std::nullopt, site); }
Program reverse(const Program& f, CallSite site) { return differentiate(f, Form::whole, site); }

Program gradient(const Program& f, CallSite site) {
  const std::vector<Port> outputs = f.outputs();
  if (outputs.size() != 1 || outputs[0].type != float_type) {
    fail(site, concat("a gradient is of a program that gives one Float, and this one gives ",
                      describe(outputs),
                      ".\n  Use diff::reverse, which takes a weight for each output."));
  }
  return differentiate(f, Form::gradient, site);
}

}  // namespace shale::diff
