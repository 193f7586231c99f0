// Proves that all the invocations of a group reach each barrier together, by WGSL's rules.
#pragma once

#include <functional>

#include "ir/module.hpp"

namespace shale::analysis {

/// The sites are valid for as long as the module is unchanged.
struct Divergence {
  /// Of the barrier, or of a call that leads to it.
  CallSite barrier;
  bool is_in_call;
  /// Of a branch or a jump that only some invocations take. Unknown if that is in the callee.
  CallSite branch;
};

/// Says of a load from a buffer or an image whether some invocation may write to it.
using IsWritable = std::function<bool(const ir::Function&, const ir::Instruction&)>;

/// The first barrier for which there is no proof.
std::optional<Divergence> find_divergent_barrier(const ir::Module& module,
                                                 const IsWritable& is_writable);

}  // namespace shale::analysis
