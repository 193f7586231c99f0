#include "viewer/scene.hpp"

#include <sstream>
#include <utility>

#include "viewer/obj.hpp"

namespace viewer {

using namespace shale;

namespace {

Image chequers() {
  Image image(256, 256);
  for (int y = 0; y < 256; ++y) {
    for (int x = 0; x < 256; ++x) {
      const bool is_light = (x / 32 + y / 32) % 2 == 0;
      image.at(x, y) =
          is_light ? Image::Pixel{0.92F, 0.9F, 0.85F, 1} : Image::Pixel{0.15F, 0.4F, 0.6F, 1};
    }
  }
  return image;
}

/// A vertex of one triangle alone. `face` is perpendicular to it, on the side of `normal`.
struct SidedVertex {
  glm::vec3 position, normal;
  glm::vec2 uv;
  glm::vec3 face;
};

/// Meshes are often open, or have their winding or their normals inside out, so both sides are lit.
/// Only the face can tell which is seen: near an outline, a smoothed normal turns from the eye on
/// both. ARB has no `front_facing()`, so the face goes in an attribute.
gl::Mesh two_sided_mesh(const example::Geometry& geometry) {
  std::vector<SidedVertex> vertices;
  for (std::size_t first = 0; first < geometry.indices.size(); first += 3) {
    const auto corner = [&](std::size_t i) {
      return geometry.vertices[geometry.indices[first + i]];
    };
    const glm::vec3 face = glm::cross(corner(1).position - corner(0).position,
                                      corner(2).position - corner(0).position);
    for (const auto& [position, normal, uv] : {corner(0), corner(1), corner(2)}) {
      vertices.push_back({position, glm::dot(normal, face) < 0 ? -normal : normal, uv, face});
    }
  }
  return gl::Mesh().add(vertices);
}

}  // namespace

Scene::Scene()
    : image_("image", chequers(), {.mipmaps = true}),
      materials_(make_materials(image_)),
      mesh_(two_sided_mesh(example::knot())) {}

std::string Scene::load_mesh(const std::string& path) {
  const Model model = load_obj(path);
  mesh_ = two_sided_mesh(model.geometry);
  std::string note = std::to_string(model.geometry.indices.size() / 3) + " triangles\n";
  std::istringstream warnings(model.warnings);
  for (std::string line; std::getline(warnings, line);) note += "warning: " + line + '\n';
  try {
    if (!model.image_path.empty()) note += load_image(model.image_path);
  } catch (const Error& error) {
    note += std::string("warning: ") + error.what() + '\n';
  }
  return note;
}

std::string Scene::load_image(const std::string& path) {
  const Image image = Image::load(path);
  image_.update(image);
  return std::to_string(image.width()) + " x " + std::to_string(image.height()) + " pixels\n";
}

const Material& Scene::material() const {
  std::string names;
  for (const Material& material : materials_) {
    if (material.name == choice.shader) return material;
    names += ' ' + material.name;
  }
  throw Error("there is no shader called \"" + choice.shader + "\"; there are:" + names);
}

std::vector<UniformInfo> Scene::uniforms() const { return material().shade.uniforms(); }

void Scene::set_uniform(const std::string& assignment) const {
  std::istringstream stream(assignment);
  std::string name, names;
  std::getline(stream, name, '=');
  std::vector<double> numbers;
  for (char comma = ','; comma == ',' && !stream.eof();) {
    if (!(stream >> numbers.emplace_back())) break;
    if (!stream.eof()) stream >> comma;
  }
  if (stream.fail() || !stream.eof() || numbers.empty()) {
    throw Error('"' + assignment + "\" is not a setting such as colour=1,0.5,0");
  }
  for (const UniformInfo& uniform : uniforms()) {
    if (uniform.name() == name) return uniform.set(numbers);
    names += ' ' + uniform.name();
  }
  throw Error(choice.shader + " has no uniform called \"" + name + "\"; it has:" + names);
}

std::string Scene::settings() const {
  std::ostringstream flags;
  flags << "--shader " << choice.shader << " --target " << choice.target << " --level "
        << choice.level;
  for (const std::string& pass : choice.disabled) flags << " --disable " << pass;
  flags << " --yaw " << orbit.yaw << " --pitch " << orbit.pitch << " --distance " << orbit.distance;
  for (const UniformInfo& uniform : uniforms()) {
    flags << " --set " << uniform.name();
    char separator = '=';
    for (const double number : uniform.get()) flags << std::exchange(separator, ',') << number;
  }
  return flags.str();
}

const std::optional<gl::Pipeline>& Scene::pipeline() {
  if (compiled_ == choice) return pipeline_;
  const Program shade = material().shade;
  const Program vertex = vertex_shader([&](Vec3 position, Vec3 normal, Vec2 uv, Vec3 face) {
    const Vec3 to_eye = eye_ - position, seen = select(dot(face, to_eye) < 0, -normal, normal);
    return std::tuple{view_projection_ * Vec4(position, 1), position, seen, to_eye, uv};
  });
  const Program fragment = fragment_shader([&](Vec3 position, Vec3 normal, Vec3 to_eye, Vec2 uv) {
    return Vec4(shade.call<Vec3>(position, normalize(normal), normalize(to_eye), uv), 1);
  });
  compiled_ = choice;
  pipeline_.reset();
  try {
    pipeline_.emplace(vertex, fragment, target_named(choice.target),
                      Options{.level = choice.level, .disabled = choice.disabled});
  } catch (const Error& error) {
    refusal_ = error.what();
  }
  return pipeline_;
}

void Scene::draw(const gl::RenderTarget& picture) {
  picture.clear({0.11F, 0.12F, 0.15F, 1});
  if (!pipeline()) return;
  const float yaw = glm::radians(orbit.yaw), pitch = glm::radians(orbit.pitch);
  const float aspect = static_cast<float>(picture.width()) / static_cast<float>(picture.height());
  const example::Camera camera{
      .eye = orbit.distance * glm::vec3(std::sin(yaw) * std::cos(pitch), std::sin(pitch),
                                        std::cos(yaw) * std::cos(pitch)),
      // The whole mesh stays in a narrow picture too.
      .vertical_degrees = glm::degrees(2 * std::atan(0.32F / std::min(aspect, 1.0F))),
      .near_plane = orbit.distance / 50};
  eye_ = camera.eye;
  view_projection_ = camera.view_projection(aspect);
  pipeline_->draw(mesh_, picture);
  pipeline_->unbind();
}

}  // namespace viewer
