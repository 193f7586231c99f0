// AMD's compiler in Mesa, which builds pipelines for a chip that is not there.
#pragma once

#include <vulkan/vulkan.h>

#include <string>
#include <vector>

#include "shale/compile.hpp"

namespace shale::bench {

struct MachineCode {
  unsigned instructions = 0, vector_registers = 0;
  /// The compiler's own listings.
  std::string listing;
};

struct StageWords {
  Layout layout;
  std::vector<std::uint32_t> words;
};

class Radv {
 public:
  /// Such as "navi21".
  explicit Radv(const std::string& chip);
  Radv(const Radv&) = delete;
  Radv& operator=(const Radv&) = delete;
  ~Radv();

  /// Builds a kernel, or a vertex and a fragment shader, and gives the code of one stage.
  [[nodiscard]] MachineCode compile(const std::vector<StageWords>& stages, Stage measured) const;

 private:
  VkInstance instance_{};
  VkDevice device_{};
};

}  // namespace shale::bench
