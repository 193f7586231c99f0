#include "renderer/scene.hpp"

#include <glm/gtc/matrix_transform.hpp>

namespace renderer {
namespace {

void add_ring(Scene& scene) {
  constexpr std::uint32_t along = 65, around = 17;
  for (std::uint32_t i = 0; i < along * around; ++i) {
    const glm::uvec2 step(i / around, i % around);
    const glm::vec2 uv = glm::vec2(step) / glm::vec2(along - 1, around - 1);
    const glm::vec2 cosine = cos(glm::two_pi<float>() * uv), sine = sin(glm::two_pi<float>() * uv);
    const glm::vec3 centre(cosine.x, sine.x, 0);
    const glm::vec3 normal = cosine.y * centre + glm::vec3(0, 0, sine.y);
    scene.vertices.push_back({centre + 0.3F * normal, normal, uv});
    if (step.x + 1 == along || step.y + 1 == around) continue;
    scene.indices.insert(scene.indices.end(),
                         {i, i + around, i + 1, i + 1, i + around, i + around + 1});
  }
}

/// So few texels that it shows which sampler reads them.
shale::Image tile(shale::Image::Pixel ground, shale::Image::Pixel corner) {
  shale::Image image(2, 2);
  image.at(0, 0) = image.at(0, 1) = image.at(1, 0) = ground;
  image.at(1, 1) = corner;
  return image;
}

Draw placed(glm::vec3 origin, float degrees, float gloss, glm::vec3 tint,
            std::uint32_t first_light) {
  const glm::mat4 turn = glm::rotate(glm::mat4(1), glm::radians(degrees), glm::vec3(1, 0, 0));
  return {glm::mat3x4(turn), origin, gloss, tint, first_light};
}

}  // namespace

Scene make_scene(float aspect) {
  Scene scene;
  const glm::vec3 eye(3.4F, 1.9F, 4.6F);
  // Vulkan's clip space has y down, and z from 0 to w.
  glm::mat4 projection = glm::perspectiveRH_ZO(glm::radians(36.0F), aspect, 1.0F, 20.0F);
  projection[1][1] *= -1;
  const glm::mat4 view = glm::lookAt(eye, glm::vec3(0.4F, -0.1F, 0), glm::vec3(0.1F, 1, 0));
  scene.frame = {.camera = {projection * view, eye, 0.8F},
                 .fog = {{0.1F, 0.13F, 0.19F}, 0.14F},
                 .suns = {{normalize(glm::vec3(-1, 3, 2)), {0.8F, 0.75F, 0.65F}},
                          {normalize(glm::vec3(3, -1, 1)), {0.12F, 0.16F, 0.28F}},
                          {normalize(eye), {4, 0, 4}}},
                 .tiling = {9, 3}};
  // Neither the shader's default nor the whole array, so a constant that is ignored shows.
  scene.sun_count = 2;
  scene.lights = {{{2.2F, 0.2F, 1.4F}, 2.8F, {3, 0.8F, 0.2F}},
                  {{0, 1.3F, 1.2F}, 2.6F, {0.3F, 2.2F, 0.8F}},
                  {{-1.4F, -0.2F, 1.6F}, 3, {0.6F, 0.9F, 3}}};
  add_ring(scene);
  scene.albedo = tile({1, 1, 0.9F, 1}, {0.05F, 0, 0.1F, 1});
  scene.mask = tile({1, 1, 1, 1}, {0, 0, 0, 1});
  scene.draws = {placed({-1.35F, 0, 0}, -10, 20, {0.75F, 0.3F, 0.2F}, 2),
                 placed({0, 0, 0}, 95, 90, {0.8F, 0.65F, 0.3F}, 1),
                 placed({1.35F, 0, 0}, 5, 40, {0.3F, 0.55F, 0.7F}, 0)};
  return scene;
}

}  // namespace renderer
