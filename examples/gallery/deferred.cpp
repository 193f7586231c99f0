// A deferred renderer. Each view packs its surfaces into a G-buffer, has a kernel find the lights
// of each tile, and lights every pixel once. The sun's shadows are cascades in a texture array.
#include <algorithm>
#include <bit>
#include <glm/gtc/matrix_transform.hpp>
#include <iostream>

#include "common/app.hpp"
#include "gallery/deferred/lighting.hpp"
#include "gallery/deferred/surfaces.hpp"

using namespace deferred;

namespace {

/// Gives each cascade the sphere around one slice of what the camera sees.
void aim_sun(Resources& r, const example::Camera& camera, glm::vec2 spread) {
  const glm::vec3 direction = glm::normalize(glm::vec3(-0.72, 0.29, -0.63));
  constexpr float range = 120;
  const glm::mat4 to_sun = glm::scale(glm::mat4(1), {1, 1, -0.5F / range}) *
                           glm::lookAt(range * direction, glm::vec3(0), {0, 1, 0});
  r.sun.direction = direction;
  r.sun.to_sun = to_sun;
  constexpr float splits[cascade_count + 1] = {0, 7, 16, 34, 70};
  for (int i = 0; i < cascade_count; ++i) {
    const float middle = (splits[i] + splits[i + 1]) / 2, end = splits[i + 1];
    const glm::vec3 centre = camera.eye + middle * glm::normalize(camera.centre - camera.eye);
    r.sun.cascades[i] = Cascade{glm::vec2(to_sun * glm::vec4(centre, 1)),
                                glm::length(glm::vec3(end * spread, end - middle))};
  }
}

Image draw(const example::App& app, int light_count, bool culls, bool has_shadows) {
  const auto [width, height] = app.size();
  const example::Camera camera{
      .eye = {3.6, 2, 5}, .centre = {0.3, 3.9, -20}, .vertical_degrees = 46, .far_plane = 500};
  const glm::mat4 projection = camera.projection(app.aspect());
  const glm::vec2 spread(1 / projection[0][0], 1 / projection[1][1]);
  Resources r;
  r.view.projection = projection;
  r.view.spread = spread;
  r.view.pixels = Vec2(width, height);
  aim_sun(r, camera, spread);
  r.lights.write(lanterns(light_count));
  const gl::Mesh stonework = courtyard(), paper = lantern();

  const int map_size = std::clamp(2 * height, 256, 2048);
  gl::allocate(r.shadows, TexelFormat::depth32f, map_size, map_size, cascade_count);
  r.shadows.set_sampler({.wrap = Wrap::clamp});
  const gl::Pipeline casting = app.pipeline("shadow", shadow_vertex(r), fragment_shader([] {}));
  for (int layer = 0; layer < cascade_count; ++layer) {
    const auto map = gl::RenderTarget::onto({}, gl::Attachment{r.shadows, layer});
    map.clear();
    r.layer = layer;
    if (has_shadows)
      casting.draw(stonework, map,
                   {.depth_clamp = true, .polygon_offset = {.slope = 1.5, .units = 1}});
  }

  // Without culling every light's bit stays set. That draws the same picture, slowly.
  const int words = (light_count + 31) / 32;
  const example::Size tiles = app.size() / tile_size;
  std::vector<std::uint32_t> all_lights;
  for (int i = 0; i < tiles.width * tiles.height * words; ++i) {
    all_lights.push_back(~0U >> std::max(32 * (i % words + 1) - light_count, 0));
  }
  r.tiles.write(all_lights);
  const gl::Kernel culling(culling_kernel(r, words), app.target(), app.options_for("culling"));

  const ShadowTexture2D depth{"depth"};
  gl::allocate(depth, TexelFormat::depth24, width, height);
  gl::allocate(r.g_buffer, TexelFormat::rgba32ui, width, height);
  const auto g_buffer = gl::RenderTarget::onto({{r.g_buffer}}, gl::Attachment{depth});
  const gl::Pipeline stone = app.pipeline("courtyard", courtyard_vertex(r), courtyard_fragment());
  const gl::Pipeline lamps = app.pipeline("lanterns", lantern_vertex(r), lantern_fragment());

  const gl::TargetFormats bright{.colours = {TexelFormat::rgba16f}, .depth = std::nullopt};
  const gl::RenderTarget lit(width, height, bright), mirrored(width, height, bright);
  const gl::Pipeline light = app.pipeline("lighting", lighting(r, mirrored.colour(), words));
  const auto draw_view = [&](const glm::mat4& to_view) {
    r.view.to_view = to_view;
    r.view.to_world = glm::inverse(to_view);
    gl::DrawState state{.cull_back_faces = true, .clockwise_front = glm::determinant(to_view) < 0};
    g_buffer.clear();
    stone.draw(stonework, g_buffer, state);
    state.instances = static_cast<std::size_t>(light_count);
    lamps.draw(paper, g_buffer, state);
    if (culls) culling.run({static_cast<unsigned>(width), static_cast<unsigned>(height)});
    light.draw(lit);
  };
  // The water shows the scene turned upside down.
  draw_view(glm::scale(camera.view(), {1, -1, 1}));
  app.pipeline("mirror", fragment_shader([&](Vec2 uv) { return texture(lit.colour(), uv); }))
      .draw(mirrored);
  draw_view(camera.view());

  int kept = 0;
  for (const std::uint32_t word : r.tiles.read<std::uint32_t>()) kept += std::popcount(word);
  std::cout << "a tile has " << static_cast<double>(kept) / (tiles.width * tiles.height)
            << " of the " << light_count << " lights, on average\n";

  lit.colour().set_sampler({.wrap = Wrap::clamp, .mipmaps = true});
  return app.render("develop", developing(lit.colour()));
}

}  // namespace

int main(int argc, char** argv) {
  example::App app("deferred", "A deferred renderer with hundreds of lights.",
                   example::Kind::kernels);
  int lights = 448, culling = 1, shadows = 1;
  app.add_flag("--lights", lights, 1, most_lights, "How many lanterns there are");
  app.add_flag("--culling", culling, 0, 1, "0 tries every light at every pixel");
  app.add_flag("--shadows", shadows, 0, 1, "0 leaves the cascades empty");
  return app.run(argc, argv, [&] { return draw(app, lights, culling != 0, shadows != 0); });
}
