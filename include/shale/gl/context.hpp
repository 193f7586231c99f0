#pragma once
#include "shale/detail/hide_macros.def"

#include <cstddef>
#include <memory>
#include <string>

#include "shale/compile.hpp"

namespace shale::gl {

namespace detail {
using namespace shale::detail;
class ContextOwner;
}  // namespace detail

/// An OpenGL context. Every other object in `gl::` belongs to the Context that its thread made, or
/// made current, last. When the last copy of a Context goes, their GL objects go with it.
class Context {
 public:
  /// A new context that needs no display. It prefers a hardware device.
  [[nodiscard]] static Context headless();
  /// The context that the application has made current, which must outlive this.
  [[nodiscard]] static Context current();

  /// For a headless context, also makes it current in EGL.
  void make_current() const;
  /// The driver's name for the device.
  [[nodiscard]] std::string renderer() const;
  /// Whether the driver can run shaders that are compiled for `target`.
  [[nodiscard]] bool supports(Target target) const;
  /// Waits until the driver has done all that it was asked to.
  void finish() const;

  /// How many programs that no pipeline or kernel uses are kept for reuse. The default is 64.
  void set_cache_capacity(std::size_t programs) const;
  /// Also keeps GLSL program binaries in this folder, which processes may share. Empty turns it
  /// off.
  void set_cache_directory(const std::string& path) const;

  /// Counts of what the runtime has done in one Context.
  struct Statistics {
    /// Where the programs of pipelines and kernels came from: the driver, or one of the caches.
    std::size_t programs_compiled = 0, programs_reused = 0, programs_read_from_disk = 0;
    /// Each is uploaded only when it has changed.
    std::size_t uniform_uploads = 0, texture_uploads = 0;
    /// Programs, buffers, textures, framebuffers and vertex arrays, those in the cache included.
    std::size_t live_objects = 0;
    /// Of UniformBlocks, and of StorageBuffers.
    std::size_t block_uploads = 0, buffer_uploads = 0;
  };
  /// The counts so far.
  [[nodiscard]] Statistics statistics() const;

 private:
  explicit Context(std::shared_ptr<detail::ContextOwner> owner);
  detail::Shared<detail::ContextOwner> owner_;
};

}  // namespace shale::gl

#include "shale/detail/restore_macros.def"
