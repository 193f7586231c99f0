#include "common/kernels.hpp"

namespace shale::bench {
namespace {

constexpr unsigned tile = 8;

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

}  // namespace

std::vector<KernelSample> kernel_samples() {
  std::string steps;
  for (unsigned step = 32; step > 0; step /= 2) {
    steps += "  if (own < " + std::to_string(step) + "u) partial[own] += partial[own + " +
             std::to_string(step) + "u];\n  groupMemoryBarrier(); barrier();\n";
  }
  std::vector<KernelSample> samples{
      {"saxpy",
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
  for (KernelSample& sample : samples) {
    sample.glsl = "layout(local_size_x = " + std::to_string(sample.group[0]) +
                  ", local_size_y = " + std::to_string(sample.group[1]) + ") in;" +
                  kernel_preamble + sample.glsl;
  }
  return samples;
}

}  // namespace shale::bench
