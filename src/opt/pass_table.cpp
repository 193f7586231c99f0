#include "opt/pass.hpp"

namespace shale::opt {
namespace {

using enum Pass::When;
using enum Pass::Needs;
using enum Pass::Role;

// clang-format off
constexpr Pass passes[] = {
  {"copy-propagation",           propagate_copies,       1, loop,     moves,    resolves, "reads each component from where it was computed"},
  {"constant-propagation",       propagate_constants,    2, loop,     nothing,  resolves, "folds constant components and decides branches"},
  {"call-folding",               fold_calls,             2, loop,     calls,    reshapes, "works out calls whose arguments are all constant"},
  {"algebraic-simplification",   simplify_algebra,       2, loop,     nothing,  folds,    "applies identities, and fuses saturation"},
  {"loop-invariant-code-motion", hoist_invariants,       2, loop,     loops,    hoists,   "moves unchanging work out of loops"},
  {"value-numbering",            number_values,          2, loop,     nothing,  folds,    "reuses equal values, and conditions already tested"},
  {"dead-code",                  remove_dead_code,       1, loop,     nothing,  sweeps,   "removes values, stores, branches and loops with no effect"},
  {"straightening",              straighten,             1, loop,     blocks,   reshapes, "merges blocks, and removes empty and unreachable ones"},
  {"array-copy-propagation",     propagate_array_copies, 2, loop,     arrays,   reshapes, "reads a copied array's source, and turns arrays into values"},
  {"store-forwarding",           forward_stores,         2, loop,     arrays,   reshapes, "reuses stored elements, and removes overwritten stores"},
  {"dead-components",            remove_dead_components, 2, loop,     nothing,  reshapes, "narrows vectors to the components that are read"},
  {"forward-substitution",       substitute_forward,     1, loop,     nothing,  reshapes, "folds moves, swizzles and negations together"},
  {"branch-to-select",           convert_branches,       2, loop,     branches, reshapes, "turns small branches into selects"},
  {"loop-unrolling",             unroll_loops,           2, loop,     loops,    reshapes, "unrolls small loops with a constant count"},
  {"vectorization",              vectorize,              2, loop,     vectors,  reshapes, "merges lane-by-lane code into vector operations"},
  {"bounds-check-removal",       remove_bounds_checks,   2, loop,     arrays,   marks,    "marks indices that cannot be out of range"},
  {"constant-arguments",         nullptr,                2, callers_first, calls, reshapes, "folds into a function what all its callers pass", propagate_constant_arguments},
  {"dead-results",               nullptr,                1, callers_first, calls, reshapes, "removes results, and lanes of them, that no caller reads", remove_dead_results},
  {"dead-parameters",            nullptr,                1, callees_first, calls, reshapes, "removes parameters, and lanes of them, that are not read", remove_dead_parameters},
  {"uniform-lifting",            lift_uniforms,          2, settled,  nothing,  reshapes, "moves work on uniforms alone to the host"},
  {"multiply-add-fusion",        fuse_multiply_add,      2, last,     nothing,  reshapes, "fuses a product into the sum that uses it"},
  {"varying-elimination",        nullptr,                2, pipeline, nothing,  reshapes, "removes unread and constant varyings"},
  {"varying-packing",            nullptr,                2, pipeline, nothing,  reshapes, "packs varyings into ARB's eight slots"},
};
// clang-format on

}  // namespace

std::span<const Pass> pass_table() { return passes; }

const Pass& pass_named(std::string_view name) {
  for (const Pass& pass : passes) {
    if (pass.name == name) return pass;
  }
  std::string names;
  for (const Pass& pass : passes) append_all(names, names.empty() ? "" : ", ", pass.name);
  throw Error(concat("there is no pass called ", in_quotes(name), ". The passes are: ", names));
}

}  // namespace shale::opt
