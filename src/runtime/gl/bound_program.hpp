// An uploaded program together with the uniforms and resources of one pipeline or kernel.
#pragma once

#include "runtime/gl/bound_resources.hpp"
#include "runtime/gl/upload.hpp"

namespace shale::gl::detail {

class BoundProgram {
 public:
  BoundProgram(Device& device, std::vector<Shader> stages);

  /// Selects the program and its resources, and uploads what has changed. Allocates nothing.
  void bind();
  void unbind() const;
  /// Uploads the uniforms that have changed, for a program that is selected.
  void upload_uniforms();
  /// Says that the program has run: whatever follows sees its writes, and its prints are delivered.
  void after_run();
  /// Says that the application will run it, so the host must fetch what it writes.
  void expect_run() { resources_.mark_written(); }
  void flush_prints();

  [[nodiscard]] Device& device() const { return uploaded_->object->device(); }
  [[nodiscard]] const std::vector<Shader>& stages() const { return stages_; }
  [[nodiscard]] const BoundResources& resources() const { return resources_; }

 private:
  struct UniformUse {
    const UniformData* data;
    ValueType declared;
    GLenum arb_stage;
  };

  void upload(const UniformUse& use, GLint location);
  void upload_block();

  std::vector<Shader> stages_;
  std::shared_ptr<UploadedProgram> uploaded_;
  std::vector<DerivedUniforms> derived_;
  std::vector<UniformUse> uniforms_;
  BoundResources resources_;
  std::vector<float> converted_;
  /// With Options::uniform_block: the buffer, its bytes, and the version of each uniform in them.
  std::optional<BufferData> block_;
  std::vector<std::byte> block_bytes_;
  std::vector<std::uint64_t> block_versions_;
  std::optional<BufferData> prints_;
  int print_binding_ = 0;
};

/// Delivers and clears the lines in a shader's print buffer.
void deliver_prints(const BufferData& buffer, const Shader& shader);
inline constexpr std::size_t print_buffer_words = 1 << 16;

}  // namespace shale::gl::detail
