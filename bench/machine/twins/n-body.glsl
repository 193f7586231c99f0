layout(local_size_x = 64) in;
struct Body { vec4 position, velocity; };
layout(std430, binding = 0) buffer Bodies { Body bodies[]; };
layout(std430, binding = 1) buffer Moved { Body moved[]; };
uniform float dt;

void main() {
  uint i = gl_GlobalInvocationID.x, count = uint(bodies.length());
  if (i >= count) return;
  Body self = bodies[i];
  vec3 acceleration = vec3(0);
  for (uint j = 0u; j < count; ++j) {
    vec4 other = bodies[j].position;
    vec3 towards = other.xyz - self.position.xyz;
    float nearness = inversesqrt(dot(towards, towards) + 0.01);
    acceleration += towards * (other.w * nearness * nearness * nearness);
  }
  self.velocity.xyz += acceleration * dt;
  self.position.xyz += self.velocity.xyz * dt;
  if (i < uint(moved.length())) moved[i] = self;
}
