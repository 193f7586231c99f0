// All that a runtime may ask of the compiler. None of it shows the IR.
#pragma once

#include <span>

#include "eval/bindings.hpp"
#include "shale/compile.hpp"
#include "shale/cpu.hpp"
#include "target/capabilities.hpp"

namespace shale::detail {

/// What is unusual about the launch that a kernel is compiled for.
struct LaunchForm {
  /// It runs in parts, and so takes its first group as a uniform.
  bool is_split = false;
  /// Bit n says that the nth buffer, from 1, has no elements, although it must be bound with one.
  std::uint64_t empty_buffers = 0;
  auto operator<=>(const LaunchForm&) const = default;
};

// These may move work on uniforms to the host, which DerivedUniforms then does.
/// `is_pass` says that the vertex shader is the runtime's own, and of no interest in a dump.
ShaderPair compile_for_drawing(const Program& vertex, const Program& fragment, Target target,
                               const Options& options, bool is_pass);
Shader compile_for_launch(const Program& kernel, Target target, const Options& options,
                          LaunchForm form);

/// Computes the derived uniforms of a shader, which must outlive it.
class DerivedUniforms {
 public:
  explicit DerivedUniforms(const Shader& shader);
  /// Works only if one of their sources has changed, and allocates only the first time.
  void update() {
    if (state_ != nullptr) recompute();
  }

 private:
  struct State;
  void recompute();
  std::shared_ptr<State> state_;
};

/// How deep Mesa nests a shader's control flow, with every call inlined.
struct Nesting {
  /// The second also counts what follows each jump, which Mesa nests only where that helps it.
  std::uint32_t surely = 0, at_most = 0;
};
Nesting nesting_of(const Shader& shader);
bool sets_point_size(const Shader& shader);
/// One more than the highest clip distance that a vertex shader sets.
unsigned clip_distance_count(const Shader& shader);
/// Writes a uniform's present value to its place in the block.
void pack_uniform(const Layout::UniformEntry& entry, std::span<std::byte> block);
/// Delivers the lines of debug_print from the words after the count in a print buffer, and returns
/// how many there were.
std::size_t report_prints(const Shader& shader, std::span<const std::uint32_t> words);

/// Fails unless the program takes nothing or one Vec2, and returns a Vec4.
void check_pass(const Program& program);
/// "vec3 normal", and a list of those.
std::string describe_port(const Port& port);
std::string describe_ports(const std::vector<Port>& ports);

/// One kernel's arguments, kept between launches so that a launch allocates nothing.
class LaunchArguments {
 public:
  /// Checks them, and sets the uniforms that stand for the values.
  void set(const Shader& kernel, std::span<const KernelArgument> arguments);
  [[nodiscard]] const KernelArgument& buffer_for(const Layout::BufferEntry& entry) const {
    return *buffers_[static_cast<std::size_t>(entry.index)];
  }

 private:
  std::vector<std::uint32_t> components_;
  std::vector<const KernelArgument*> buffers_;
};
using Groups = std::array<std::uint32_t, 3>;
Groups groups_for(const Shader& kernel, Extent extent);
/// Tells a kernel that was compiled for a split launch which part comes next. False for any other.
bool select_part(const Shader& kernel, Groups first, Groups all);

/// Evenly spaced elements of one of the runtime's buffers.
struct Stream {
  void* buffer;
  std::size_t buffer_words, element_size, offset, count, stride;
};
using StreamList = std::span<const Stream>;

/// A kernel for a stream operation, to be launched for `count` invocations.
struct StreamLaunch {
  Program kernel;
  std::vector<KernelArgument> arguments;
  std::size_t count;
};
/// Throws unless the ports add up to the streams' elements. `side` is for the message.
void check_fields(const std::vector<Port>& ports, StreamList streams, const char* side);
StreamLaunch map_kernel(const Program& body, StreamList inputs, StreamList outputs);
/// How many neighbours one invocation of a reduction joins into one element of its output.
inline constexpr std::uint32_t reduction_run = 32;
StreamLaunch reduction_kernel(const Program& join, const Stream& input, const Stream& output);
/// Copies elements between `direct[i]` and `indexed[indices[i]]`.
StreamLaunch indexed_copy_kernel(const Stream& direct, const Stream& indexed, const Stream& indices,
                                 bool gathers);
/// For targets with no kernels. Float n of all the inputs, or outputs, together is channel n % 4 of
/// texture, or colour, n / 4.
Program map_pass(const Program& body, const std::vector<Texture2D>& textures,
                 std::size_t output_floats);

}  // namespace shale::detail
