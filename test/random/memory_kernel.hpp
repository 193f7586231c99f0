// A random kernel that reads and writes every kind of memory, and meets its neighbours.
#pragma once

#include "random/script.hpp"
#include "shale/resources.hpp"

namespace shale::test {

/// Its group is too small to be split into subgroups. An invocation keeps to its own part of each
/// memory, except between two barriers, so there is one right result.
class MemoryKernel {
 public:
  static constexpr int invocations = 4;

  /// It keeps to what the target has.
  explicit MemoryKernel(const Script& script, Target target = Target::spirv_vulkan);

  /// Takes a Ptr<Int>.
  [[nodiscard]] const Program& program() const { return program_; }
  /// Fills the memory, lets `launch` run a kernel with the Ptr's buffer, and returns all of it.
  std::vector<double> results_of(const std::function<void(std::vector<int>&)>& launch) const;

  struct Resources {
    StorageBuffer<Int> buffer{"buffer"};
    IStorageImage2D image{"image", TexelFormat::r32i, 3, invocations};
    UniformBlock<Int> block{"block"};
    SpecConstant<Int> constant{"constant", 2, 0};
  } resources;

 private:
  Program program_;
};

}  // namespace shale::test
