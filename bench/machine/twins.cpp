#include "machine/twins.hpp"

#include <cmath>
#include <glm/gtc/matrix_transform.hpp>

#include "common/kernels.hpp"
#include "common/samples.hpp"
#include "gallery/deferred/courtyard.hpp"
#include "gallery/deferred/lighting.hpp"
#include "kernels/histogram.hpp"
#include "peer/peer.hpp"
#include "support/common.hpp"
#include "viewer/surface_shader.hpp"

namespace shale::bench {

struct Body {
  Vec4 position, velocity;
};

}  // namespace shale::bench

SH_STRUCT(shale::bench::Body, position, velocity);

namespace shale::bench {
namespace {

constexpr int side = 16;
constexpr int light_words = 8;

/// The files of `twins/`, one after another.
std::string glsl_of(std::initializer_list<std::string> names) {
  std::string text;
  for (const std::string& name : names)
    text += test::read_text(SHALE_SOURCE_DIR "/bench/machine/twins/" + name + ".glsl");
  return text;
}

/// Gives these the bindings from 0 on. The rest follow in the order of their declarations.
std::vector<Placement> bound_in_order(std::initializer_list<std::string> names = {}) {
  std::vector<Placement> all{
      {.name = "uniforms", .slot = loose_uniforms_binding, .optional = true}};
  for (const std::string& name : names)
    all.push_back({.name = name, .slot = static_cast<int>(all.size()) - 1, .optional = true});
  return all;
}

/// From 0.1 to 0.9.
template <class Number = float>
std::vector<Number> assorted(std::size_t count, double seed = 0) {
  std::vector<Number> numbers(count);
  for (Number& number : numbers) number = static_cast<Number>(0.5 + 0.4 * std::sin(seed += 2.4));
  return numbers;
}

Image assorted_image(double seed) {
  Image image(4, 4);
  for (int i = 0; i < 16; ++i) std::ranges::copy(assorted(4, seed + i), image.data()[i].begin());
  return image;
}

template <class Number>
std::vector<double> as_doubles(const std::vector<Number>& numbers) {
  return {numbers.begin(), numbers.end()};
}

Twins drawn(const std::string& name, Stage measured, test::Draw draw, const std::string& glsl,
            std::vector<Placement> placements = bound_in_order()) {
  if (!draw.vertex) draw = test::covering_the_picture(draw);
  draw.width = draw.height = side;
  const bool is_vertex = measured == Stage::vertex;
  return {name,
          is_vertex ? *draw.vertex : draw.fragment,
          glsl,
          is_vertex ? draw.fragment : *draw.vertex,
          std::move(placements),
          [draw](test::Runner& runner, const Options& options) mutable {
            draw.options = options;
            return runner.draw(draw).numbers();
          }};
}

Twins clouds() {
  const Uniform<Float> time{"time", 2}, scale{"scale", 3};
  const Program shader = fragment_shader([&](Vec2 uv) {
    const Float cover = noise::fbm(noise::simplex, Vec3(uv * scale, 0.3 * time), 4);
    return Vec4(mix(Vec3(0.1, 0.3, 0.7), Vec3(1), smoothstep(-0.2, 0.6, cover)), 1);
  });
  return drawn("noise", Stage::fragment, {shader}, glsl_of({"simplex", "noise"}));
}

Twins blur() {
  const Texture2D source{"source", assorted_image(0)};
  const Uniform<Vec2> direction{"direction", Vec2(0.3, 0)};
  const Uniform<Float> sigma{"sigma", 2.5};
  const Program shader = fragment_shader([&](Vec2 uv) {
    const Vec2 texel = direction / Vec2(textureSize(source, 0));
    Vec4 sum = texture(source, uv);
    Float total = 1;
    SH_FOR (Int i = 1, i <= 6, ++i) {
      const Float weight = exp(-0.5 * Float(i * i) / (sigma * sigma));
      const Vec2 offset = texel * Float(i);
      sum += weight * (texture(source, uv + offset) + texture(source, uv - offset));
      total += 2 * weight;
    }
    return sum / total;
  });
  return drawn("blur", Stage::fragment, {shader}, glsl_of({"blur"}));
}

/// A triangle, with the attributes of the viewer's corners, and those of its influences.
test::Geometry viewer_triangle(bool is_skinned) {
  test::Geometry triangle{.attributes = {{{-2, -2, 0, 3, -2, 0.3, -2, 3, 0.2}}}};
  for (const std::size_t lanes : {3U, 4U, 4U, 4U, 3U}) {
    const auto seed = static_cast<double>(triangle.attributes.size());
    triangle.attributes.push_back({assorted<double>(3 * lanes, seed)});
  }
  if (is_skinned) {
    triangle.attributes.push_back({{0, 1, 2, 0, 1, 2, 0, 1, 2, 0, 1, 2}});
    triangle.attributes.push_back({assorted<double>(12)});
  }
  return triangle;
}

viewer::Stages posed_stages(bool is_skinned) {
  viewer::Stages stages;
  stages.look({.eye = {1, 1, 4}, .centre = {0, 0, 0}}, 1);
  stages.place({glm::dmat4(1), glm::rotate(glm::dmat4(1), 0.3, {0, 1, 0}),
                glm::translate(glm::dmat4(1), {0.2, 0.1, 0})},
               is_skinned);
  return stages;
}

Twins skinning() {
  const Program sum = fragment_shader([](viewer::Varyings in) {
    return Vec4(in.position + in.normal + in.to_eye, in.side) + in.uvs + in.tangent + in.colour;
  });
  return drawn("skinning", Stage::vertex,
               {.fragment = sum,
                .vertex = posed_stages(true).vertex(true),
                .geometry = viewer_triangle(true)},
               glsl_of({"skinning"}));
}

Twins gltf() {
  viewer::Surface surface{.colour = {0.9, 0.8, 0.7, 1},
                          .emission = {0.1, 0.2, 0.3},
                          .metallic = 0.7,
                          .roughness = 0.6,
                          .normal_scale = 0.8,
                          .occlusion_strength = 0.9};
  double seed = 0;
  for (auto* map : {&surface.colour_map, &surface.metallic_roughness_map, &surface.normal_map,
                    &surface.occlusion_map, &surface.emission_map})
    *map = viewer::Map{Texture2D("map", assorted_image(++seed))};
  const Program shade = viewer::surface_shader(viewer::Studio(), surface);
  // The twin's uniforms are the fragment shader's alone, so this stage has none.
  const Program corners =
      vertex_shader([](Vec3 position, Vec3 normal, Vec4 uvs, Vec4 tangent, Vec4 colour, Vec3 face) {
        return std::tuple{Vec4(position, 1), viewer::Varyings{position, normal, face, uvs, tangent,
                                                              colour, position.x()}};
      });
  return drawn("gltf", Stage::fragment,
               {.fragment = viewer::Stages::fragment(shade, surface, false),
                .vertex = corners,
                .geometry = viewer_triangle(false)},
               glsl_of({"lighting", "gltf"}));
}

/// A G-buffer with rows of sky, water and stone, and lights in front of it.
deferred::Resources courtyard_corner() {
  Image bits(side, side);
  for (int y = 0; y < side; ++y) {
    for (int x = 0; x < side; ++x) {
      const auto depth = std::bit_cast<std::uint32_t>(y < 4 ? 0 : 3 + static_cast<float>(x) / 8);
      bits.at(x, y) = {y < 8 ? 0x8060A0p0F : 0x7080A000.0p0F, 0x20001000.0p0F, 0x30003400.0p0F,
                       static_cast<float>(depth)};
    }
  }
  deferred::Resources r{
      .g_buffer{"g_buffer", bits, resource::TexelFormat::rgba32ui},
      .shadows{"shadows", std::vector(deferred::cascade_count, assorted_image(0))}};
  r.view.to_view = r.view.to_world = Mat4(1);
  r.view.spread = Vec2(0.5);
  r.view.pixels = Vec2(side);
  r.sun.direction = Vec3(0.48, 0.8, -0.36);
  r.sun.to_sun = shading::scaling(Vec3(1, 1, -0.1));
  for (int i = 0; i < deferred::cascade_count; ++i)
    r.sun.cascades[i] = deferred::Cascade{Vec2(0.1 * i), 0.5 + i};
  std::vector<deferred::Lantern> lights(40);
  float across = -6;
  for (deferred::Lantern& light : lights) light = {{across += 0.3F, 1, -2}, 3, 0x4080C0FF, 0.5F};
  r.lights.write(lights);
  r.tiles.write(std::vector<std::uint32_t>(light_words, 0x00F0F0F0));
  return r;
}

std::vector<Placement> deferred_bindings() {
  return bound_in_order({"g_buffer", "view", "lights", "tiles", "sun", "shadows", "mirrored"});
}

Twins deferred_lighting() {
  const Texture2D mirrored{"mirrored", assorted_image(1)};
  return drawn("deferred", Stage::fragment,
               {deferred::lighting(courtyard_corner(), mirrored, light_words)},
               glsl_of({"simplex", "lighting", "g-buffer", "deferred"}), deferred_bindings());
}

/// `run` gets the launch to make.
template <class Run>
Twins launched(const std::string& name, const Program& kernel, Extent extent,
               const std::string& glsl, const Run& run,
               std::vector<Placement> placements = bound_in_order({"buffer0", "buffer1",
                                                                   "buffer2"})) {
  return {name,
          kernel,
          glsl,
          {},
          std::move(placements),
          [=](test::Runner& runner, const Options& options) {
            return as_doubles(run(runner, test::Launch{kernel, extent, options}));
          }};
}

Twins light_culling() {
  const deferred::Resources r = courtyard_corner();
  const auto run = [r](test::Runner& runner, const test::Launch& launch) {
    r.tiles.write(std::vector<std::uint32_t>(light_words));
    runner.run(launch);
    return r.tiles.read<std::uint32_t>();
  };
  return launched("light-culling", deferred::culling_kernel(r, light_words), {side, side},
                  glsl_of({"g-buffer", "light-culling"}), run, deferred_bindings());
}

Twins n_body() {
  const Program step = compute_shader({64, 1, 1}, [](Ptr<Body> bodies, Ptr<Body> moved, Float dt) {
    const UInt i = global_id().x();
    SH_IF (i >= bodies.size()) SH_RETURN();
    Body self = bodies[i];
    Vec3 acceleration;
    SH_FOR (UInt j = 0, j < bodies.size(), ++j) {
      const Vec4 other = bodies[j].position;
      const Vec3 towards = other.xyz() - self.position.xyz();
      const Float nearness = inversesqrt(dot(towards, towards) + 0.01);
      acceleration += towards * (other.w() * nearness * nearness * nearness);
    }
    self.velocity.xyz() += acceleration * dt;
    self.position.xyz() += self.velocity.xyz() * dt;
    moved[i] = self;
  });
  return launched("n-body", step, 100, glsl_of({"n-body"}),
                  [](test::Runner& runner, const test::Launch& launch) {
                    std::vector<float> bodies = assorted(800), moved(720);
                    runner.run(launch, bodies, moved, 0.01);
                    return moved;
                  });
}

Twins luma_histogram() {
  return launched("histogram", histogram::kernel(), 300, glsl_of({"histogram"}),
                  [](test::Runner& runner, const test::Launch& launch) {
                    std::vector<float> pixels = assorted(1200);
                    std::vector<std::uint32_t> bins(histogram::bin_count);
                    runner.run(launch, pixels, bins);
                    return bins;
                  });
}

}  // namespace

std::vector<Twins> all_twins() {
  std::vector<Twins> all;
  for (const Sample& sample : real_shaders())
    all.push_back(drawn(sample.name, Stage::fragment, {sample.record()}, sample.glsl));
  all.insert(all.end(), {deferred_lighting(), gltf(), skinning(), blur(), clouds()});
  for (const KernelSample& sample : kernel_samples()) {
    const auto run = [](test::Runner& runner, const test::Launch& launch) {
      std::vector<float> a = assorted(element_count), b = assorted(element_count, 1), c = b;
      runner.run(launch, a, b, c, matrix_side);
      return c;
    };
    const Extent extent{sample.group[0] * sample.groups[0], sample.group[1] * sample.groups[1]};
    all.push_back(launched(sample.name, sample.program, extent, sample.glsl, run));
  }
  all.insert(all.end(), {n_body(), luma_histogram(), light_culling()});
  return all;
}

}  // namespace shale::bench
