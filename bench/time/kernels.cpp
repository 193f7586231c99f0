// Kernels beside hand-written GLSL that makes the same bounds checks.
#include <GL/glew.h>

#include "time/bench.hpp"

namespace shale::bench {
namespace {

constexpr unsigned tile = 8;
constexpr unsigned matrix_side = 192;
constexpr unsigned element_count = 1 << 19;

/// Each takes two buffers to read, one to write, and a number.
struct KernelSample {
  std::string name;
  Program program;
  std::string glsl;
  std::array<unsigned, 2> group, groups;
};

constexpr const char* kernel_preamble = R"(
layout(std430, binding = 0) buffer A { float a[]; };
layout(std430, binding = 1) buffer B { float b[]; };
layout(std430, binding = 2) buffer C { float c[]; };
layout(location = 0) uniform uint n;
#define READ(x, i) ((i) < uint(x.length()) ? x[i] : 0.0)
)";

using In = const Ptr<Float>&;

void saxpy(In a, In /*b*/, In c, const UInt& n) {
  const UInt i = global_id().x();
  SH_IF (i >= c.size()) SH_RETURN();
  c[i] = Float(n) * a[i] + c[i];
}

void sum_groups(In a, In /*b*/, In c, const UInt& /*n*/) {
  SharedArray<Float, 64> partial{Uninitialized{}};
  const UInt own = local_index();
  partial[own] = a[global_id().x()];
  barrier();
  for (unsigned step = 32; step > 0; step /= 2) {
    SH_IF (own < step) partial[own] += partial[own + step];
    barrier();
  }
  SH_IF (own == 0) c[group_id().x()] = partial[0];
}

void multiply(In a, In b, In c, const UInt& n) {
  SharedArray<Array<Float, tile>, tile> left{Uninitialized{}};
  SharedArray<Array<Float, tile>, tile> right{Uninitialized{}};
  const UVec3 own = local_id();
  const UVec3 at = global_id();
  Float sum;
  SH_FOR (UInt start = 0, start < n, start += tile) {
    left[own.y()][own.x()] = a[at.y() * n + start + own.x()];
    right[own.y()][own.x()] = b[(start + own.y()) * n + at.x()];
    barrier();
    SH_FOR (UInt k = 0, k < tile, ++k) sum += left[own.y()][k] * right[k][own.x()];
    barrier();
  }
  c[at.y() * n + at.x()] = sum;
}

std::vector<KernelSample> kernel_samples() {
  std::string steps;
  for (unsigned step = 32; step > 0; step /= 2) {
    steps += "  if (own < " + std::to_string(step) + "u) partial[own] += partial[own + " +
             std::to_string(step) + "u];\n  groupMemoryBarrier(); barrier();\n";
  }
  return {{"saxpy",
           compute_shader({64, 1, 1}, saxpy),
           R"(void main() {
  uint i = gl_GlobalInvocationID.x;
  if (i >= uint(c.length())) return;
  c[i] = float(n) * READ(a, i) + c[i];
})",
           {64, 1},
           {element_count / 64, 1}},
          {"reduction",
           compute_shader({64, 1, 1}, sum_groups),
           R"(shared float partial[64];
void main() {
  uint own = gl_LocalInvocationIndex;
  partial[own] = READ(a, gl_GlobalInvocationID.x);
  groupMemoryBarrier(); barrier();
)" + steps +
               "  if (own == 0u && gl_WorkGroupID.x < uint(c.length())) c[gl_WorkGroupID.x] = "
               "partial[0];\n}",
           {64, 1},
           {element_count / 64, 1}},
          {"matrix-product",
           compute_shader({tile, tile, 1}, multiply),
           R"(shared float left[8][8], right[8][8];
void main() {
  uvec3 own = gl_LocalInvocationID, at = gl_GlobalInvocationID;
  float sum = 0.0;
  for (uint start = 0u; start < n; start += 8u) {
    left[own.y][own.x] = READ(a, at.y * n + start + own.x);
    right[own.y][own.x] = READ(b, (start + own.y) * n + at.x);
    groupMemoryBarrier(); barrier();
    for (uint k = 0u; k < 8u; ++k) sum += left[own.y][k] * right[k][own.x];
    groupMemoryBarrier(); barrier();
  }
  if (at.y * n + at.x < uint(c.length())) c[at.y * n + at.x] = sum;
})",
           {tile, tile},
           {matrix_side / tile, matrix_side / tile}}};
}

void compare_kernels(const Comparison& comparison, const KernelSample& sample) {
  std::vector<float> numbers(element_count);
  for (std::size_t i = 0; i < numbers.size(); ++i) numbers[i] = static_cast<float>(i % 7);
  const gl::Buffer<float> a(numbers);
  const gl::Buffer<float> b(numbers);
  const gl::Buffer<float> results[] = {gl::Buffer<float>(element_count),
                                       gl::Buffer<float>(element_count)};
  const gl::Kernel kernel(sample.program);
  const GLuint program =
      link_by_hand({{GL_COMPUTE_SHADER,
                     "#version 430\nlayout(local_size_x = " + std::to_string(sample.group[0]) +
                         ", local_size_y = " + std::to_string(sample.group[1]) + ") in;" +
                         kernel_preamble + sample.glsl}});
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
