layout(location = 0) in vec3 position;
layout(location = 1) in vec3 normal;
layout(location = 2) in vec4 uvs;
layout(location = 3) in vec4 tangent;
layout(location = 4) in vec4 colour;
layout(location = 5) in vec3 face;
layout(location = 6) in vec4 indices;
layout(location = 7) in vec4 weights;
layout(location = 0) out vec3 v_position;
layout(location = 1) out vec3 v_normal;
layout(location = 2) out vec3 v_to_eye;
layout(location = 3) out vec4 v_uvs;
layout(location = 4) out vec4 v_tangent;
layout(location = 5) out vec4 v_colour;
layout(location = 6) out float v_side;
layout(binding = 0) uniform sampler2D joints;
uniform mat4 view_projection;
uniform vec3 eye;
uniform float joint_count;

mat4 joint(float row) {
  return mat4(textureLod(joints, vec2(0.125, row), 0.0), textureLod(joints, vec2(0.375, row), 0.0),
              textureLod(joints, vec2(0.625, row), 0.0), textureLod(joints, vec2(0.875, row), 0.0));
}

void main() {
  vec4 rows = (indices + 0.5) / joint_count;
  mat4 skin = weights.x * joint(rows.x) + weights.y * joint(rows.y) + weights.z * joint(rows.z) +
              weights.w * joint(rows.w);
  mat3 basis = mat3(skin);
  float handedness = determinant(basis) < 0.0 ? -1.0 : 1.0;
  mat3 for_normals = handedness * mat3(cross(basis[1], basis[2]), cross(basis[2], basis[0]),
                                       cross(basis[0], basis[1]));
  vec4 world = skin * vec4(position, 1);
  vec3 to_eye = eye - world.xyz;
  gl_Position = view_projection * world;
  gl_PointSize = 1.0;
  v_position = world.xyz;
  v_normal = normalize(for_normals * normal);
  v_to_eye = to_eye;
  v_uvs = uvs;
  v_tangent = vec4(normalize(basis * tangent.xyz), handedness * tangent.w);
  v_colour = colour;
  v_side = dot(for_normals * face, to_eye);
}
