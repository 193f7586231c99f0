// One way to run a shader on any driver. Every runner follows OpenGL's conventions for clip space,
// rows, winding and flat varyings, so one expected picture serves them all.
#pragma once

#include <functional>
#include <optional>
#include <span>
#include <stdexcept>
#include <string>
#include <variant>
#include <vector>

#include "shale/gl.hpp"
#include "shale/shale.hpp"

namespace shale::test {

/// A driver is missing, or it or a validator objects. What Shale itself refuses is an `Error`.
class DriverError : public std::runtime_error {
 public:
  using std::runtime_error::runtime_error;
};

/// The device lacks an extension or a feature that a shader's Layout names.
class DeviceLacks : public DriverError {
 public:
  using DriverError::DriverError;
};

/// The values of one input of a vertex shader, component after component.
struct Attribute {
  std::vector<double> numbers;
  gl::Rate rate = gl::Rate::per_vertex;
};

struct Geometry {
  gl::Primitive primitive = gl::Primitive::triangles;
  std::uint32_t vertices = 3, instances = 1;
  std::vector<Attribute> attributes{};
};

struct Draw {
  Program fragment;
  int width = 1, height = 1;
  /// Without one, the fragment shader covers the picture, and takes nothing or a Vec2 from 0 to 1.
  std::optional<Program> vertex{};
  Geometry geometry{};
  /// If set, the depth starts at this, and the nearer fragment is kept.
  std::optional<float> depth{};
  Options options{};
};

/// Gives it the vertex shader and the geometry that a draw without one has.
Draw covering_the_picture(Draw draw);

struct Frame {
  /// By location. What the shader does not write is zero.
  std::vector<Image> colours;
  /// Row after row. Empty unless the draw has a depth.
  std::vector<float> depths{};

  /// Every channel of every pixel of one colour.
  [[nodiscard]] std::vector<double> numbers(std::size_t colour = 0) const;
};

struct Launch {
  Program kernel;
  Extent extent = 1;
  Options options{};
};

/// The host's memory for a kernel's `Ptr`. Two that start at one address are the same buffer.
struct HostBuffer {
  std::span<std::byte> bytes;
  std::size_t element_size;
};
using LaunchArgument = std::variant<HostBuffer, double>;

/// Keeps work on uniforms in the shader, where the GL runtime would do it on the host.
inline Options without_lifting() { return {.disabled = {"uniform-lifting"}}; }

/// In a fragment shader: pixel n shows numbers 4n to 4n + 3.
Vec4 four_per_pixel(std::vector<Float> numbers);

/// A driver and a target. The driver starts when it is first needed.
class Runner {
 public:
  /// Draws a new frame, with the present values of the uniforms and textures.
  using Redraw = std::function<Frame()>;

  Runner(std::string name, Target target) : name_(std::move(name)), target_(target) {}
  Runner(const Runner&) = delete;
  Runner& operator=(const Runner&) = delete;
  virtual ~Runner() = default;

  [[nodiscard]] const std::string& name() const { return name_; }
  [[nodiscard]] Target target() const { return target_; }

  /// The extensions and features in the layout that the device does not have.
  virtual std::vector<std::string> lacks(const Layout& /*layout*/) { return {}; }
  /// Whether it lacks none. test/reflection checks that some device has each of Vulkan's.
  bool can_run(const Program& program, const Options& options = {});

  /// The numbers that `body` gives in a fragment shader. Make its operands uniforms, or they fold.
  std::vector<double> evaluate(const std::function<std::vector<Float>()>& body,
                               const Options& options = without_lifting());
  Frame draw(const Draw& draw) { return prepare(draw)(); }
  /// Compiles once, for many frames.
  Redraw prepare(Draw draw);

  /// As `cpu::run`: pass a `std::vector` for each `Ptr` and a number for each scalar. The vectors,
  /// and any buffer or image that it writes, hold the results afterwards.
  template <class... Arguments>
  void run(const Launch& launch, Arguments&&... arguments) {
    run_kernel(launch, {to_argument(arguments)...});
  }

 private:
  /// `draw` has a vertex shader.
  virtual Redraw load(const Draw& draw) = 0;
  virtual void run_kernel(const Launch& launch, const std::vector<LaunchArgument>& arguments) = 0;

  template <class T>
  static LaunchArgument to_argument(std::vector<T>& elements) {
    return HostBuffer{std::as_writable_bytes(std::span(elements)), sizeof(T)};
  }
  static LaunchArgument to_argument(double number) { return number; }

  std::string name_;
  Target target_;
};

/// The GL runtime on each drawable target, then `lavapipe`, `swiftshader`, `webgl` and `webgpu`.
const std::vector<Runner*>& all_runners();

}  // namespace shale::test
