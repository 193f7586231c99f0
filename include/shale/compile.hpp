// Optimizing programs, compiling them for a target, and looking inside them.
#pragma once
#include "shale/detail/hide_macros.def"

#include <cstdint>
#include <memory>
#include <string>
#include <string_view>
#include <vector>

#include "shale/layout.hpp"
#include "shale/program.hpp"
#include "shale/target.hpp"

namespace shale {

/// Fixes the location of an attribute, varying or output, or the binding of a texture or buffer.
/// The uniform block is called "uniforms". A name that the shader lacks is an error.
struct Placement {
  /// Which thing of that name it places, where there are several:
  ///   Placement{.name = "uv", .slot = 1, .kind = Placement::Kind::attribute}
  enum class Kind : std::uint8_t { any, attribute, varying, colour, binding };

  /// The name that you gave the thing to place.
  std::string name;
  /// Its location, or its binding.
  int slot = 0;
  /// The descriptor set of a binding.
  int set = 0;
  /// By default, it places everything of that name.
  Kind kind = Kind::any;
  /// It is no error if the shader lacks the name, so one table can serve many permutations.
  bool optional = false;
};

/// How to compile. Name only what you change:
///   compile(program, Target::glsl330, {.fast_math = true});
struct Options {
  /// 0 does nothing; 1 cleans up, without constants; 2 runs every pass. SHALE_LEVEL overrides it.
  int level = 2;
  /// Passes to skip, by name. SHALE_DISABLE, a list with commas, adds to them.
  std::vector<std::string> disabled{};
  /// A folder to write each step to, for `shale-opt FOLDER --report out.html`. Also SHALE_DUMP.
  std::string dump_dir{};
  /// Allows rewrites that may change rounding, NaN or infinity.
  bool fast_math = false;
  /// Keeps debug_print and SH_ASSERT. SHALE_DEBUG=0 overrides it.
  bool debug = true;
  /// Checks the program after every pass. Also SHALE_VERIFY=1.
  bool verify = false;
  /// Receives a line for each thing that a pass does. SHALE_TRACE=1 sends them to standard error.
  MessageHandler trace = nullptr;
  /// Puts the C++ line of each instruction in SPIR-V.
  bool line_info = false;
  /// Declares the uniforms as a std140 block, on every target that has blocks.
  bool uniform_block = false;
  /// Locations and bindings that your engine has fixed: `{{"position", 0}, {"albedo", 2, 1}}`.
  std::vector<Placement> placements{};
  /// Copies each named function to its calls, as ARB always does.
  bool inline_functions = false;
  /// Without them, an index outside an array, a buffer or a table is undefined.
  bool bounds_checks = true;
  /// Gives the same bits in any two programs that compute the position in the same way.
  bool invariant_position = false;
  /// The device can add floats atomically. Otherwise atomicAdd on a Float compares and swaps.
  bool float_atomics = false;
  /// Leaves work on uniforms alone, such as `projection * view`, to the host. Its results follow
  /// your own uniforms in the Layout, and `Layout::pack_uniforms()` computes them.
  bool lift_uniforms = false;
};

namespace detail {
struct ShaderData;
}

/// A program compiled for one target.
class Shader {
 public:
  explicit Shader(std::shared_ptr<const detail::ShaderData> data);
  Shader(const Shader& other);
  Shader& operator=(const Shader& other);
  ~Shader();

  /// What it was compiled for.
  [[nodiscard]] Target target() const;
  /// The source. For SPIR-V it is the lowered IR, for people to read.
  [[nodiscard]] const std::string& text() const&;
  [[nodiscard]] std::string text() const&&;
  /// The SPIR-V module; empty for the other targets.
  [[nodiscard]] const std::vector<std::uint32_t>& words() const&;
  [[nodiscard]] std::vector<std::uint32_t> words() const&&;
  /// Where its inputs, uniforms and resources are, so that you can bind them.
  [[nodiscard]] const Layout& layout() const&;
  [[nodiscard]] Layout layout() const&&;

  [[nodiscard]] const detail::ShaderData& shale_data() const { return *data_; }

 private:
  std::shared_ptr<const detail::ShaderData> data_;
};

/// Two stages that were compiled together, so that their locations and bindings agree.
struct ShaderPair {
  /// Each has its own code and layout.
  Shader vertex, fragment;
};

/// The same program after the optimizer's passes. `compile` does this itself, so call it only to
/// store, inspect or interpret the result.
Program optimize(const Program& program, const Options& options = {}, CallSite site = {});
/// Optimizes, lowers and emits a program that has a stage.
Shader compile(const Program& program, Target target, const Options& options = {},
               CallSite site = {});
/// Compiles two stages together: their names and bindings agree, and needless varyings go.
ShaderPair compile(const Program& vertex, const Program& fragment, Target target,
                   const Options& options = {}, CallSite site = {});
/// The names that `Options::disabled` takes, in the order in which the passes run.
std::vector<std::string> pass_names();

/// The program's control-flow graph, for Graphviz's `dot`.
std::string to_dot(const Program& program);
/// The IR, with the present values of its uniforms and textures.
std::string to_text(const Program& program);
/// Reads what `to_text` wrote, in this release or an earlier one. An error gives the line and
/// column.
Program from_text(std::string_view text);

}  // namespace shale

#include "shale/detail/restore_macros.def"
