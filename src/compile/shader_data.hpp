// What a Shader holds, and the forms of compile() that the rest of this folder and shale-opt use.
#pragma once

#include <mutex>

#include "compile/runtime.hpp"
#include "lower/lower.hpp"
#include "opt/runner.hpp"

namespace shale::detail {

struct ShaderData {
  Target target{};
  Layout layout;
  std::vector<std::uint32_t> words;
  /// For SPIR-V it is printed from `lowered` when it is first asked for.
  mutable std::string text;
  mutable std::once_flag text_once;
  std::optional<ir::Module> lowered;

  /// Only worked out for the runtime.
  Nesting nesting;
  bool sets_point_size = false;
  unsigned clip_distances = 0;
  /// Null if nothing was lifted.
  std::unique_ptr<opt::LiftedWork> lifted;
  lower::KernelParameters parameters;
  std::vector<lower::PrintFormat> prints;
};

struct Request {
  Target target;
  const Options& options;
  /// The runtime uploads the result, and so can compute derived uniforms.
  bool for_runtime = false;
  /// The vertex shader is the runtime's own, and of no interest in a dump.
  bool hides_vertex_stage = false;
  LaunchForm launch{};
  std::vector<opt::PassStatistics>* statistics = nullptr;
};

Shader compile_stage(const Program& program, const Request& request);
ShaderPair compile_stages(const Program& vertex, const Program& fragment, const Request& request);

}  // namespace shale::detail
