#include "runtime/gl/bound_program.hpp"

#include "runtime/gl/program_cache.hpp"

namespace shale::gl::detail {
namespace {

void set_floats(GLint location, ValueType type, GLsizei count, const float* numbers) {
  if (!type.is_matrix())
    return std::array{glUniform1fv, glUniform2fv, glUniform3fv, glUniform4fv}[type.rows - 1U](
        location, count, numbers);
  const std::array by_shape{glUniformMatrix2fv,   glUniformMatrix2x3fv, glUniformMatrix2x4fv,
                            glUniformMatrix3x2fv, glUniformMatrix3fv,   glUniformMatrix3x4fv,
                            glUniformMatrix4x2fv, glUniformMatrix4x3fv, glUniformMatrix4fv};
  by_shape[3U * (type.columns - 2U) + type.rows - 2U](location, count, GL_FALSE, numbers);
}

}  // namespace

BoundProgram::BoundProgram(Device& device, std::vector<Shader> stages)
    : stages_(std::move(stages)),
      uploaded_(device.programs->obtain(device, stages_)),
      resources_(device, stages_) {
  for (const Shader& shader : stages_) {
    const Layout& layout = shader.layout();
    derived_.emplace_back(shader);
    const GLenum stage =
        layout.stage == Stage::vertex ? GL_VERTEX_PROGRAM_ARB : GL_FRAGMENT_PROGRAM_ARB;
    for (const Layout::UniformEntry& entry : layout.uniforms) {
      uniforms_.push_back(
          {entry.source.shale_data().get(), entry.type,
           target::capabilities_of(shader.target()).language == target::Language::arb ? stage : 0});
    }
    if (layout.buffers.empty() || layout.buffers.back().index >= 0) continue;
    prints_.emplace(device, nullptr, 4 * print_buffer_words);
    print_binding_ = layout.buffers.back().binding;
  }
  if (const Layout& layout = stages_[0].layout(); layout.block.declared) {
    block_.emplace(device, nullptr, layout.block.size);
    block_bytes_.resize(layout.block.size);
    block_versions_.resize(layout.uniforms.size());
  }
}

void BoundProgram::bind() {
  device().use();
  if (uploaded_->arb_fragment) {
    glUseProgram(0);
    glEnable(GL_VERTEX_PROGRAM_ARB);
    glEnable(GL_FRAGMENT_PROGRAM_ARB);
    glBindProgramARB(GL_VERTEX_PROGRAM_ARB, uploaded_->object->name());
    glBindProgramARB(GL_FRAGMENT_PROGRAM_ARB, uploaded_->arb_fragment->name());
  } else {
    glUseProgram(uploaded_->object->name());
  }
  upload_uniforms();
  if (block_) {
    glBindBufferBase(GL_UNIFORM_BUFFER, static_cast<GLuint>(stages_[0].layout().block.binding),
                     block_->object.name());
  }
  resources_.bind();
  if (prints_) prints_->bind_as_storage(print_binding_);
}

void BoundProgram::unbind() const {
  device().use();
  glUseProgram(0);
  if (!uploaded_->arb_fragment) return;
  glDisable(GL_VERTEX_PROGRAM_ARB);
  glDisable(GL_FRAGMENT_PROGRAM_ARB);
}

void BoundProgram::upload_uniforms() {
  for (DerivedUniforms& stage : derived_) stage.update();
  if (block_) return upload_block();
  for (std::size_t i = 0; i < uniforms_.size(); ++i) {
    UploadedProgram::UniformSlot& slot = uploaded_->uniforms[i];
    if (slot.version == uniforms_[i].data->version) continue;
    slot.version = uniforms_[i].data->version;
    upload(uniforms_[i], slot.location);
    ++device().statistics.uniform_uploads;
  }
}

void BoundProgram::upload_block() {
  // Every stage's layout lists the whole block.
  const std::vector<Layout::UniformEntry>& entries = stages_[0].layout().uniforms;
  bool is_stale = false;
  for (std::size_t i = 0; i < entries.size(); ++i) {
    const std::uint64_t version = uniforms_[i].data->version;
    if (std::exchange(block_versions_[i], version) == version) continue;
    pack_uniform(entries[i], block_bytes_);
    ++device().statistics.uniform_uploads;
    is_stale = true;
  }
  if (is_stale) block_->write(0, block_bytes_.size(), block_bytes_.data());
}

void BoundProgram::upload(const UniformUse& use, GLint location) {
  const UniformData& data = *use.data;
  const ValueType type = use.declared;
  const auto count = static_cast<GLsizei>(data.bits.size() / type.components());
  if (type.scalar == ScalarType::u32) {
    return std::array{glUniform1uiv, glUniform2uiv, glUniform3uiv, glUniform4uiv}[type.rows - 1U](
        location, count, data.bits.data());
  }
  if (type.scalar != ScalarType::f32) {
    return std::array{glUniform1iv, glUniform2iv, glUniform3iv, glUniform4iv}[type.rows - 1U](
        location, count, reinterpret_cast<const GLint*>(data.bits.data()));
  }
  const auto* numbers = reinterpret_cast<const float*>(data.bits.data());
  if (data.type.scalar != ScalarType::f32 || use.arb_stage != 0) {
    // An ARB parameter is read as four floats, however few of them matter.
    converted_.resize(std::max(converted_.size(), data.bits.size() + 3));
    for (std::size_t i = 0; i < data.bits.size(); ++i)
      converted_[i] = static_cast<float>(data.number(i));
    numbers = converted_.data();
  }
  if (use.arb_stage == 0) return set_floats(location, type, count, numbers);
  for (std::size_t i = 0; i < data.bits.size(); i += type.rows)
    glProgramLocalParameter4fvARB(use.arb_stage, static_cast<GLuint>(location++), numbers + i);
}

void BoundProgram::after_run() {
  // What comes next may be a draw, a read or the application's own code.
  if (resources_.mark_written() || stages_[0].layout().stage == Stage::compute)
    glMemoryBarrier(GL_ALL_BARRIER_BITS);
  flush_prints();
}

void BoundProgram::flush_prints() {
  if (prints_) deliver_prints(*prints_, stages_.back());
}

}  // namespace shale::gl::detail
