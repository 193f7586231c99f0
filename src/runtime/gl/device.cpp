#include "runtime/gl/device.hpp"

#include "runtime/gl/program_cache.hpp"

namespace shale::gl::detail {
namespace {

/// The serial number of the thread's device, which another thread may have destroyed. It is a plain
/// number since a static Context outlives its thread's objects.
thread_local std::uint64_t thread_device = 0;

struct OpenDevices {
  std::mutex mutex;
  std::map<std::uint64_t, Device*> all;
};
OpenDevices& open_devices() {
  static auto* const devices = new OpenDevices;
  return *devices;
}

void delete_now(ObjectKind kind, GLuint name) {
  switch (kind) {
    case ObjectKind::program: return glDeleteProgram(name);
    case ObjectKind::arb_program: return glDeleteProgramsARB(1, &name);
    case ObjectKind::buffer: return glDeleteBuffers(1, &name);
    case ObjectKind::texture: return glDeleteTextures(1, &name);
    case ObjectKind::framebuffer: return glDeleteFramebuffers(1, &name);
    case ObjectKind::vertex_array: return glDeleteVertexArrays(1, &name);
    case ObjectKind::sampler: return glDeleteSamplers(1, &name);
  }
}

const char* get_string(GLenum name) { return reinterpret_cast<const char*>(glGetString(name)); }

}  // namespace

void select_no_colours(GLuint framebuffer) {
  const ScopedBinding drawing(glBindFramebuffer, GL_DRAW_FRAMEBUFFER, GL_DRAW_FRAMEBUFFER_BINDING,
                              framebuffer);
  const ScopedBinding reading(glBindFramebuffer, GL_READ_FRAMEBUFFER, GL_READ_FRAMEBUFFER_BINDING,
                              framebuffer);
  glDrawBuffer(GL_NONE);
  glReadBuffer(GL_NONE);
}

Device::Device() : programs(std::make_unique<ProgramCache>()), serial_(next_stamp()) {
  if (get_string(GL_VERSION) == nullptr) {
    throw Error(
        "no OpenGL context is current on this thread.\n  Make the application's current first, or "
        "use gl::Context::headless().");
  }
  renderer = get_string(GL_RENDERER);
  version = get_string(GL_VERSION);
  // GLEW's flags are global, and describe the context that it last saw.
  static std::mutex glew_mutex;
  const std::lock_guard lock(glew_mutex);
  // It fails if it was built for GLX and the context is EGL's, or the other way round, but only
  // after it has loaded all that Shale uses.
  glewInit();
  if (!GLEW_VERSION_3_3 || version.starts_with("OpenGL ES")) {
    throw Error(concat("Shale's runtime needs desktop OpenGL 3.3, and this context is ", version,
                       " on ", renderer));
  }
  is_compatibility = (get_integer(GL_CONTEXT_PROFILE_MASK) & GL_CONTEXT_CORE_PROFILE_BIT) == 0;
  has_arb_programs = is_compatibility && GLEW_ARB_vertex_program && GLEW_ARB_fragment_program;
  has_compute = GLEW_VERSION_4_3;
  has_es3 = GLEW_ARB_ES3_compatibility;
  has_spirv = GLEW_ARB_gl_spirv;
  has_blend_arrays = GLEW_ARB_draw_buffers_blend;
  has_viewport_arrays = GLEW_ARB_viewport_array;
  has_clip_control = GLEW_ARB_clip_control;
  has_depth_bounds = GLEW_EXT_depth_bounds_test;
  has_sample_shading = GLEW_ARB_sample_shading;
  has_buffer_storage = GLEW_ARB_buffer_storage;
  has_offset_clamp = GLEW_EXT_polygon_offset_clamp;
  has_texture_barrier = GLEW_ARB_texture_barrier;
  if (GLEW_EXT_texture_filter_anisotropic || GLEW_ARB_texture_filter_anisotropic)
    most_anisotropy = std::max(1, get_integer(GL_MAX_TEXTURE_MAX_ANISOTROPY_EXT));
  for (auto i = static_cast<GLuint>(get_integer(GL_NUM_EXTENSIONS)); i-- > 0;)
    extensions_.emplace(reinterpret_cast<const char*>(glGetStringi(GL_EXTENSIONS, i)));
  const int number = 10 * get_integer(GL_MAJOR_VERSION) + get_integer(GL_MINOR_VERSION);
  for (int each = 40; each <= number; ++each)
    extensions_.insert(concat("GL_VERSION_", each / 10, '_', each % 10));
  clip_distances = static_cast<GLuint>(get_integer(GL_MAX_CLIP_DISTANCES));
  has_binaries = GLEW_ARB_get_program_binary && get_integer(GL_NUM_PROGRAM_BINARY_FORMATS) > 0;
  const std::lock_guard registering(open_devices().mutex);
  open_devices().all.emplace(serial_, this);
}

Device::~Device() = default;

Device* Device::current_or_null() {
  const std::lock_guard lock(open_devices().mutex);
  const auto found = open_devices().all.find(thread_device);
  return found == open_devices().all.end() ? nullptr : found->second;
}

void Device::set_current(const Device* device) {
  thread_device = device == nullptr ? 0 : device->serial_;
}

bool Device::is_current() const { return thread_device == serial_; }

Device& Device::current() {
  Device* const device = current_or_null();
  if (device == nullptr) {
    throw Error(
        "this thread has no gl::Context.\n  Keep the result of gl::Context::headless() or "
        "gl::Context::current() in a variable while you draw.");
  }
  device->use();
  return *device;
}

void Device::check_and_collect() {
  if (!is_open_)
    throw Error(
        "this object's gl::Context has been destroyed.\n  Keep the Context for as long as what was "
        "made in it.");
  if (!is_current())
    throw Error(
        "this object belongs to a gl::Context that is not current on this thread.\n  Call its "
        "make_current() first.");
  const std::lock_guard lock(mutex_);
  for (const auto& [kind, name] : std::exchange(garbage_, {})) delete_now(kind, name);
  has_garbage_ = false;
}

void Device::close(bool deletes) {
  is_open_ = false;
  programs.reset();
  const std::scoped_lock lock(mutex_, open_devices().mutex);
  open_devices().all.erase(serial_);
  live_.insert(garbage_.begin(), garbage_.end());
  for (const auto& [kind, name] : std::exchange(live_, {})) {
    if (deletes) delete_now(kind, name);
  }
}

GLuint Device::create(ObjectKind kind) {
  GLuint name = 0;
  switch (kind) {
    case ObjectKind::program: name = glCreateProgram(); break;
    case ObjectKind::arb_program: glGenProgramsARB(1, &name); break;
    case ObjectKind::buffer: glGenBuffers(1, &name); break;
    case ObjectKind::texture: glGenTextures(1, &name); break;
    case ObjectKind::framebuffer: glGenFramebuffers(1, &name); break;
    case ObjectKind::vertex_array: glGenVertexArrays(1, &name); break;
    case ObjectKind::sampler: glGenSamplers(1, &name); break;
  }
  const std::lock_guard lock(mutex_);
  live_.emplace(kind, name);
  return name;
}

void Device::destroy(ObjectKind kind, GLuint name) {
  const std::lock_guard lock(mutex_);
  if (!is_open_) return;
  live_.erase({kind, name});
  if (is_current()) return delete_now(kind, name);
  garbage_.emplace_back(kind, name);
  has_garbage_ = true;
}

std::size_t Device::live_objects() {
  const std::lock_guard lock(mutex_);
  return live_.size() + garbage_.size();
}

GLuint Device::scratch_vertex_array() {
  if (vertex_array_ == 0) vertex_array_ = create(ObjectKind::vertex_array);
  return vertex_array_;
}

GLuint Device::scratch_framebuffer(GLenum side) {
  GLuint& name = side == GL_READ_FRAMEBUFFER ? read_framebuffer_ : draw_framebuffer_;
  if (name != 0) return name;
  name = create(ObjectKind::framebuffer);
  select_no_colours(name);
  return name;
}

GLuint Device::spare_vertex() {
  if (spare_vertex_ != 0) return spare_vertex_;
  spare_vertex_ = create(ObjectKind::buffer);
  const ScopedBinding binding(glBindBuffer, GL_ARRAY_BUFFER, GL_ARRAY_BUFFER_BINDING,
                              spare_vertex_);
  const GLfloat origin[4] = {};
  glBufferData(GL_ARRAY_BUFFER, sizeof origin, origin, GL_STATIC_DRAW);
  return spare_vertex_;
}

const char* Device::missing_for(Target target) const {
  switch (target) {
    case Target::arb:
      return has_arb_programs
                 ? nullptr
                 : "a compatibility profile with ARB_vertex_program and ARB_fragment_program";
    case Target::glsl120: return is_compatibility ? nullptr : "a compatibility profile";
    case Target::glsl330: return nullptr;
    case Target::glsl430: return has_compute ? nullptr : "OpenGL 4.3";
    case Target::glsl_es300: return has_es3 ? nullptr : "ARB_ES3_compatibility";
    case Target::spirv_gl: return has_spirv ? nullptr : "ARB_gl_spirv";
    case Target::wgsl: return "WebGPU: pass compile()'s text() and layout() to your own renderer";
    case Target::spirv_vulkan: break;
  }
  return "Vulkan: pass compile()'s words() and layout() to your own renderer, or use spirv_gl";
}

void Device::require(Target target) const {
  if (const char* missing = missing_for(target)) {
    throw Error(concat("this context (", renderer, ", ", version, ") cannot run ",
                       target_name(target), ", which needs ", missing));
  }
}

void Device::require(std::string_view extension, std::string_view user) const {
  if (has(extension)) return;
  throw Error(concat(user, " needs ", extension, ", and this context (", renderer, ", ", version,
                     ") lacks it"));
}

}  // namespace shale::gl::detail
