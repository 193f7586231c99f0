// SPIRV-Cross, through its C interface, which is the stable one.
#pragma once

#include <memory>

#include "cross/module.hpp"

namespace shale::translator {

class Compiler {
 public:
  Compiler(const Module& module, spvc_backend backend);

  [[nodiscard]] spvc_compiler handle() const { return compiler_; }
  /// Throws SPIRV-Cross's own message, unless the call succeeded.
  void check(spvc_result result) const;
  void set(spvc_compiler_option option, unsigned value);
  std::string compile();

 private:
  std::unique_ptr<spvc_context_s, void (*)(spvc_context)> context_;
  spvc_compiler compiler_{};
  spvc_compiler_options options_{};
};

}  // namespace shale::translator
