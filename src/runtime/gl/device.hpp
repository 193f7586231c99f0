// What the runtime keeps for one OpenGL context, and the ownership of GL objects.
#pragma once

#include <GL/glew.h>

#include <atomic>
#include <map>
#include <memory>
#include <mutex>
#include <set>
#include <string>
#include <vector>

#include "compile/runtime.hpp"
#include "shale/gl/context.hpp"
#include "support/diagnostics.hpp"

namespace shale::gl::detail {

enum class ObjectKind : std::uint8_t {
  program,
  arb_program,
  buffer,
  texture,
  framebuffer,
  vertex_array,
  sampler
};

class DeviceBlock;
class ProgramCache;
/// The parameters of a sampler object.
using SamplerValues = std::array<GLint, 7>;

class Device : public std::enable_shared_from_this<Device> {
 public:
  /// Asks the context that is current what it can do.
  Device();
  Device(const Device&) = delete;
  Device& operator=(const Device&) = delete;
  ~Device();

  /// The thread's, or an error that says how to make one.
  static Device& current();
  /// Null if the thread has none, or if another thread has destroyed it.
  static Device* current_or_null();
  static void set_current(const Device* device);
  [[nodiscard]] bool is_current() const;
  /// Must come before any GL call for an object of this device.
  void use() {
    if (!is_current() || has_garbage_ || !is_open_) check_and_collect();
  }
  /// Forgets every object. `deletes` is false where the context itself is about to go.
  void close(bool deletes);
  [[nodiscard]] bool is_open() const { return is_open_; }

  GLuint create(ObjectKind kind);
  /// From any thread. If the context is not current there, the deletion waits for the next use.
  void destroy(ObjectKind kind, GLuint name);
  [[nodiscard]] std::size_t live_objects();
  /// Throws unless the context can run this target, naming what it lacks.
  void require(Target target) const;
  /// An extension, or a version such as "GL_VERSION_4_5".
  [[nodiscard]] bool has(std::string_view extension) const {
    return extensions_.contains(extension);
  }
  /// Throws unless the context has that, which `user` needs.
  void require(std::string_view extension, std::string_view user) const;
  /// Null if it lacks nothing.
  [[nodiscard]] const char* missing_for(Target target) const;
  /// A vertex array that is set up for each draw.
  GLuint scratch_vertex_array();
  /// A framebuffer with nothing attached, for GL_READ_FRAMEBUFFER or GL_DRAW_FRAMEBUFFER.
  GLuint scratch_framebuffer(GLenum side);
  /// A buffer of one vertex, for an attribute that no shader reads.
  GLuint spare_vertex();

  std::string renderer, version;
  bool is_compatibility = false, has_arb_programs = false, has_compute = false, has_es3 = false,
       has_spirv = false, has_binaries = false, has_blend_arrays = false,
       has_viewport_arrays = false, has_clip_control = false, has_depth_bounds = false,
       has_sample_shading = false, has_offset_clamp = false, has_buffer_storage = false;
  bool has_texture_barrier = false;
  GLuint clip_distances = 0;
  int most_anisotropy = 1;
  std::map<SamplerValues, GLuint> samplers;
  /// By the serial number of the block.
  std::map<std::uint64_t, std::weak_ptr<DeviceBlock>> blocks;
  Context::Statistics statistics;
  std::unique_ptr<ProgramCache> programs;
  std::weak_ptr<ContextOwner> owner;

 private:
  using Entry = std::pair<ObjectKind, GLuint>;
  void check_and_collect();

  std::mutex mutex_;
  std::set<Entry> live_;
  std::vector<Entry> garbage_;
  std::atomic<bool> has_garbage_ = false, is_open_ = true;
  GLuint vertex_array_ = 0, spare_vertex_ = 0, read_framebuffer_ = 0, draw_framebuffer_ = 0;
  std::set<std::string, std::less<>> extensions_;
  /// Unlike its address, this is never another device's.
  const std::uint64_t serial_;
};

/// Owns one GL object.
class Object {
 public:
  Object(Device& device, ObjectKind kind)
      : device_(device.shared_from_this()), kind_(kind), name_(device.create(kind)) {}
  /// Refers to one of the application's, which is never deleted.
  Object(Device& device, ObjectKind kind, GLuint borrowed)
      : device_(device.shared_from_this()), kind_(kind), name_(borrowed), is_borrowed_(true) {}
  Object(const Object&) = delete;
  Object& operator=(const Object&) = delete;
  ~Object() {
    if (!is_borrowed_) device_->destroy(kind_, name_);
  }

  [[nodiscard]] GLuint name() const { return name_; }
  [[nodiscard]] Device& device() const { return *device_; }
  [[nodiscard]] bool is_borrowed() const { return is_borrowed_; }

 private:
  std::shared_ptr<Device> device_;
  ObjectKind kind_;
  GLuint name_;
  bool is_borrowed_ = false;
};

inline GLint get_integer(GLenum name) {
  GLint value = 0;
  glGetIntegerv(name, &value);
  return value;
}

/// Before OpenGL 4.1, a framebuffer must not draw to or read from a colour that it lacks.
void select_no_colours(GLuint framebuffer);

/// Binds an object for as long as it lives, then puts back what the application had bound.
class ScopedBinding {
 public:
  using Bind = void(GLAPIENTRY*)(GLenum, GLuint);
  ScopedBinding(Bind bind, GLenum target, GLenum query, GLuint name)
      : bind_(bind), target_(target), before_(static_cast<GLuint>(get_integer(query))) {
    bind(target, name);
  }
  ScopedBinding(const ScopedBinding&) = delete;
  ScopedBinding& operator=(const ScopedBinding&) = delete;
  ~ScopedBinding() { bind_(target_, before_); }

 private:
  Bind bind_;
  GLenum target_;
  GLuint before_;
};

/// Runs an action when it goes out of scope.
template <class Action>
class Finally {
 public:
  explicit Finally(Action action) : action_(action) {}
  Finally(const Finally&) = delete;
  Finally& operator=(const Finally&) = delete;
  ~Finally() { action_(); }

 private:
  Action action_;
};

}  // namespace shale::gl::detail
