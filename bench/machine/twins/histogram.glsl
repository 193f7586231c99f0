layout(local_size_x = 256) in;
layout(std430, binding = 0) buffer Pixels { vec4 pixels[]; };
layout(std430, binding = 1) buffer Bins { uint bins[]; };
shared uint counts[32];

void main() {
  uint i = gl_GlobalInvocationID.x, bin = gl_LocalInvocationIndex;
  if (bin < 32u) counts[bin] = 0u;
  groupMemoryBarrier(); barrier();
  if (i < uint(pixels.length())) {
    float luma = dot(pixels[i].rgb, vec3(0.2126, 0.7152, 0.0722));
    int at = int(clamp(luma * 32.0, 0.0, 31.0));
    if (uint(at) < 32u) atomicAdd(counts[at], 1u);
  }
  groupMemoryBarrier(); barrier();
  if (bin < 32u && bin < uint(bins.length())) atomicAdd(bins[bin], counts[bin]);
}
