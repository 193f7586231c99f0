// Hands shaders to the driver, and turns its refusals into errors.
#pragma once

#include <optional>
#include <span>

#include "runtime/gl/device.hpp"

namespace shale::gl::detail {

/// The driver's copy of one or two stages. Pipelines with equal shaders share it.
struct UploadedProgram {
  /// A linked program, or on ARB the vertex program.
  std::optional<Object> object;
  std::optional<Object> arb_fragment;

  struct UniformSlot {
    GLint location = -1;
    /// Of the value that the driver has.
    std::uint64_t version = 0;
  };
  /// One for each entry of each stage's Layout::uniforms.
  std::vector<UniformSlot> uniforms;
};

struct ProgramBinary {
  GLenum format = 0;
  std::string bytes;
};

void upload_arb(Device& device, std::span<const Shader> stages, UploadedProgram& program);
void compile_and_link(Device& device, std::span<const Shader> stages, UploadedProgram& program);
/// Returns false if the driver will not take it.
bool load_binary(Device& device, const ProgramBinary& binary, UploadedProgram& program);
ProgramBinary get_binary(const UploadedProgram& program);
/// Finds the uniforms, and gives the samplers their units and the blocks their bindings.
void locate_uniforms(std::span<const Shader> stages, UploadedProgram& program);

/// Compiles GLSL text into a shader object, which the caller owns.
GLuint compile_text(GLenum stage, const std::string& text);
/// Loads ARB text into the program that is bound to `stage`.
void load_arb_text(GLenum stage, const std::string& text);

}  // namespace shale::gl::detail
