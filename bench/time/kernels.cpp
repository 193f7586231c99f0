// The time that kernels take, beside hand-written ones.
#include <GL/glew.h>

#include "common/kernels.hpp"
#include "time/bench.hpp"

namespace shale::bench {
namespace {

void compare_kernels(const Comparison& comparison, const KernelSample& sample) {
  std::vector<float> numbers(element_count);
  for (std::size_t i = 0; i < numbers.size(); ++i) numbers[i] = static_cast<float>(i % 7);
  const gl::Buffer<float> a(numbers);
  const gl::Buffer<float> b(numbers);
  const gl::Buffer<float> results[] = {gl::Buffer<float>(element_count),
                                       gl::Buffer<float>(element_count)};
  const gl::Kernel kernel(sample.program);
  const GLuint program = link_by_hand({{GL_COMPUTE_SHADER, "#version 430\n" + sample.glsl}});
  const GLint location = glGetUniformLocation(program, "n");
  const auto launch = [&](bool hand) {
    if (hand) {
      glUseProgram(program);
      glUniform1ui(location, matrix_side);
      GLuint binding = 0;
      for (const gl::Buffer<float>& buffer : {a, b, results[1]})
        glBindBufferBase(GL_SHADER_STORAGE_BUFFER, binding++, buffer.gl_name());
      glDispatchCompute(sample.groups[0], sample.groups[1], 1);
      glMemoryBarrier(GL_ALL_BARRIER_BITS);
    } else {
      kernel.run({sample.group[0] * sample.groups[0], sample.group[1] * sample.groups[1]}, a, b,
                 results[0], matrix_side);
    }
    glFinish();
  };
  launch(false);
  launch(true);
  if (results[0].read() != results[1].read())
    throw Error("the two versions of " + sample.name + " give different results");
  comparison.time(Clock::wall,
                  {{"shale", [&] { launch(false); }}, {"hand", [&] { launch(true); }}});
  glDeleteProgram(program);
}

}  // namespace

void add_kernel_benchmarks() {
  for (const KernelSample& sample : kernel_samples()) {
    const std::string name = "kernel/" + sample.name;
    add(name, 15, [=](const Comparison& comparison) { compare_kernels(comparison, sample); });
    add_row("Kernel time over hand-written: " + sample.name,
            [=] { return ratio(name, "shale", "hand"); });
  }
}

}  // namespace shale::bench
