// What the renderer draws, in structs that are laid out by hand to match material.glsl.
#pragma once

#include <cstddef>
#include <cstdint>
#include <glm/glm.hpp>
#include <vector>

#include "shale/image.hpp"

namespace renderer {

struct Vertex {
  glm::vec3 position, normal;
  glm::vec2 uv;
};

/// std140.
struct Frame {
  struct Camera {
    glm::mat4 view_projection;
    glm::vec3 eye;
    float time;
  } camera;
  struct Fog {
    glm::vec3 colour;
    float density;
  } fog;
  struct Sun {
    alignas(16) glm::vec3 direction;
    alignas(16) glm::vec3 colour;
  } suns[3];
  glm::vec2 tiling;
};
static_assert(offsetof(Frame, suns) == 96 && offsetof(Frame, tiling) == 192);

/// std430.
struct alignas(16) Light {
  glm::vec3 position;
  float range;
  glm::vec3 colour;
};
static_assert(sizeof(Light) == 32);

/// The push constants, in std430, where each column of a mat3 takes four floats.
struct Draw {
  glm::mat3x4 basis;
  glm::vec3 origin;
  float gloss;
  glm::vec3 tint;
  std::uint32_t first_light;
};
static_assert(sizeof(Draw) == 80);

struct Scene {
  Frame frame{};
  /// How many of the frame's suns shine: the specialization constant.
  std::int32_t sun_count = 0;
  std::vector<Light> lights;
  std::vector<Vertex> vertices;
  std::vector<std::uint32_t> indices;
  shale::Image albedo, mask;
  /// Each draws the one mesh.
  std::vector<Draw> draws;
};

/// Three linked rings.
Scene make_scene(float aspect);

}  // namespace renderer
