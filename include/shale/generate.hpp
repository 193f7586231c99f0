// Writes shaders out at build time, for products that do not ship Shale.
#pragma once
#include "shale/detail/hide_macros.def"

#include <functional>
#include <map>
#include <string>
#include <variant>

#include "shale/compile.hpp"
#include "shale/translation.hpp"

namespace shale {

/// Compiled shaders, each under a name that is a C++ identifier.
class ShaderBundle {
 public:
  void add(const std::string& name, const Shader& shader, CallSite site = {});
  /// Adds `NAME_vertex` and `NAME_fragment`.
  void add(const std::string& name, const ShaderPair& pair, CallSite site = {});
  /// What to_hlsl or to_msl gave.
  void add(const std::string& name, const Translation& shader, CallSite site = {});

  /// Writes each shader's code (`NAME.vert`, `.frag`, `.comp`, `.arb`, `.spv`, `.wgsl`, `.hlsl` or
  /// `.metal`) and its layout (`NAME.json`), then `shaders.txt`, which lists those files.
  void write_files(const std::string& folder) const;
  /// A C++17 header with a constant for each shader. It includes only standard headers.
  [[nodiscard]] std::string to_header(const std::string& name_space) const;

 private:
  void check_name(const std::string& name, CallSite site) const;

  std::map<std::string, std::variant<Shader, Translation>> shaders_;
};

/// The `main` of a generator, as CMake's `shale_generate` runs it: `generator FOLDER` writes files
/// and `generator HEADER NAMESPACE` a header. Reports a failure, and returns the exit status.
int generate(int argc, const char* const* argv, const std::function<void(ShaderBundle&)>& fill);

}  // namespace shale

#include "shale/detail/restore_macros.def"
