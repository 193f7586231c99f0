// The passes. Each takes a linked function in SSA form, is right alone and in any order, and
// returns true only if it changed something.
#pragma once

#include <span>

#include "analysis/calls.hpp"
#include "eval/bindings.hpp"
#include "ir/module.hpp"
#include "ir/origins.hpp"
#include "support/diagnostics.hpp"

namespace shale::opt {

/// Work on uniforms alone that the host does in the shader's place.
struct LiftedWork {
  /// Its one function has no inputs, and an output for each of `results`.
  std::shared_ptr<ir::Module> host = std::make_shared<ir::Module>(ir::EntryPoint{}, ir::Function());
  std::vector<std::shared_ptr<detail::UniformData>> results;
  /// The vec4s that the results take, and the work of the calls that have been considered.
  unsigned slots = 0;
  std::uint32_t call_work = 0;
};

/// Why a pass did what it did to each statement of the function that it ran on.
using Reasons = std::vector<std::pair<ir::StatementId, std::string>>;

struct Context {
  ir::EntryPoint entry{};
  bool fast_math = false;
  /// Whether parameters and results may lose the lanes that nobody reads.
  bool narrows_vectors = true;
  /// If not, vector code is no faster, and must not keep more values alive.
  bool has_vector_registers = true;
  /// Loops cost reverse mode far more than straight code does.
  bool unrolls_more = false;
  /// Null where nobody would run the work, which turns uniform-lifting off.
  LiftedWork* lifted = nullptr;
  /// How many vec4s of derived uniforms the target has room for.
  unsigned lifting_slots = 64;
  /// What reading one component of a uniform costs, in the units of operations.def.
  unsigned uniform_cost = 3;
  /// False where a UInt is a float, in which `a - b` may be below zero on its way to a sum.
  bool lifts_unsigned = true;
  MessageHandler trace = nullptr;
  /// Set while a pass runs for a dump.
  Reasons* reasons = nullptr;
  std::string_view pass_name{};
  /// A pass whose role is `folds` sets this if a value may have become a constant in some lane.
  mutable bool exposed_constant = false;

  /// Tells the trace and the dump what is about to happen to an instruction, or to a block's
  /// construct, and why.
  template <class Id, class... Parts>
  void note(const ir::Function& function, Id id, const Parts&... parts) const {
    if (trace || reasons != nullptr) [[unlikely]] {
      send(function, id, concat(parts...));
    }
  }

 private:
  void send(const ir::Function& function, ir::StatementId id, const std::string& what) const;
};

using PassFunction = bool(ir::Function& function, const Context& context);

PassFunction propagate_copies, propagate_constants, simplify_algebra, number_values,
    remove_dead_code, straighten, propagate_array_copies, forward_stores, remove_dead_components,
    substitute_forward, vectorize, convert_branches, unroll_loops, hoist_invariants,
    remove_bounds_checks, lift_uniforms, fuse_multiply_add, fold_calls;

/// The passes that change a function and all the calls to it together.
using SignaturePass = bool(ir::Function& callee, const analysis::Calls& calls,
                           const Context& context);

SignaturePass propagate_constant_arguments, remove_dead_results, remove_dead_parameters;

/// Part of array-copy-propagation: splits arrays along dimensions whose indices are all constant.
bool split_arrays(ir::Function& function, const Context& context);
/// Makes values again of the variables that to_ssa kept in memory.
bool unspill(ir::Function& function, const Context& context);

struct Pass {
  enum class When : std::uint8_t {
    loop,           // until nothing changes
    settled,        // once, when the loop has settled, which then runs again if need be
    last,           // once, at the end: its result would hide work from the others
    callers_first,  // on a function and its calls, once its callers have settled
    callees_first,  // the same, once it has settled itself
    pipeline,       // on two stages together; src/compile/varyings.cpp has these
  };
  /// What a function must have for the pass to be worth running.
  enum class Needs : std::uint8_t {
    nothing,
    moves,
    vectors,
    blocks,
    branches,
    loops,
    arrays,
    calls
  };
  /// Tells the runner which passes a change by this one can give work to, and which can give it
  /// any.
  enum class Role : std::uint8_t {
    resolves,  // like `folds`, but leaves no work for itself, or an earlier one like it
    folds,     // looks only at where operands come from, so not at dead code
    reshapes,  // anything else
    hoists,    // changes only where instructions are, so no operand becomes simpler
    sweeps,    // only removes dead code, and leaves none
    marks,     // only says what is true of instructions, for lowering
  };

  std::string_view name;
  PassFunction* run;
  int level;
  When when;
  Needs needs;
  Role role;
  std::string_view summary;
  /// In place of `run`.
  SignaturePass* run_on_calls = nullptr;
};

/// In the order in which they run.
std::span<const Pass> pass_table();
/// An unknown name is an error that lists the known ones.
const Pass& pass_named(std::string_view name);

}  // namespace shale::opt
