#include "viewer/scene.hpp"

#include <algorithm>
#include <filesystem>
#include <sstream>
#include <utility>

#include "viewer/gltf.hpp"
#include "viewer/obj.hpp"
#include "viewer/surface_shader.hpp"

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

std::string extension_of(const std::string& path) {
  std::string extension = std::filesystem::path(path).extension();
  for (char& c : extension) c = static_cast<char>(std::tolower(static_cast<unsigned char>(c)));
  return extension;
}

Model read_model(const std::string& path) try {
  return is_gltf(path) ? load_gltf(path) : load_obj(path);
} catch (const std::exception& error) {
  throw Error("cannot read \"" + path + "\" as a mesh: " + error.what());
}

/// Orders the mesh's triangles from the furthest to the nearest. Returns their mean distance.
double sort_triangles(gl::Mesh& mesh, const std::vector<glm::dvec3>& corners, glm::dvec3 eye) {
  std::vector<std::pair<double, std::uint32_t>> triangles;
  double sum = 0;
  for (std::uint32_t i = 0; i < corners.size(); i += 3) {
    const double distance =
        glm::distance((corners[i] + corners[i + 1] + corners[i + 2]) / 3.0, eye);
    triangles.emplace_back(std::isnan(distance) ? 0 : distance, i);
    sum += triangles.back().first;
  }
  std::ranges::sort(triangles, std::greater());
  std::vector<std::uint32_t> indices;
  for (const auto& [distance, i] : triangles) indices.insert(indices.end(), {i, i + 1, i + 2});
  mesh.set_indices(indices);
  return sum / static_cast<double>(triangles.size());
}

}  // namespace

bool is_obj(const std::string& path) { return extension_of(path) == ".obj"; }

bool is_gltf(const std::string& path) {
  return extension_of(path) == ".gltf" || extension_of(path) == ".glb";
}

Scene::Scene()
    : image_("image", chequers(), {.mipmaps = true}),
      materials_(make_materials(studio_, image_)),
      studio_uniforms_(surface_shader(studio_, {}).uniforms()) {
  show(model_of(example::knot()));
}

void Scene::show(Model model) {
  std::vector<gl::Buffer<Corner>> corners;
  for (const Shape& shape : model.shapes) corners.emplace_back(shape.corners);
  std::vector<gl::Mesh> meshes;
  for (const Part& part : model.parts) {
    gl::Mesh& mesh = meshes.emplace_back().add(corners[part.shape]);
    if (part.is_skinned) mesh.add(model.shapes[part.shape].influences);
  }
  meshes_ = std::move(meshes);
  model_ = std::move(model);
  pose = {};
  compiled_.reset();
}

std::string Scene::load_mesh(const std::string& path) {
  show(read_model(path));
  std::size_t corners = 0;
  for (const Part& part : model_.parts) corners += model_.shapes[part.shape].corners.size();
  std::string note = std::to_string(corners / 3) + " triangles\n";
  std::istringstream warnings(model_.warnings);
  for (std::string line; std::getline(warnings, line);) note += "warning: " + line + '\n';
  try {
    if (!model_.image_path.empty()) note += load_image(model_.image_path);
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

std::string Scene::load_material(const Program& shade) {
  const std::vector<Material> before = materials_;
  const Choice chosen = choice;
  const auto last = std::ranges::find(before, watched_material, &Material::name);
  std::erase_if(materials_, [](const Material& it) { return it.name == watched_material; });
  materials_.push_back({watched_material, shade});
  choice.shader = watched_material;
  compiled_.reset();
  try {
    if (shaders().empty()) throw Error(refusal_);
  } catch (const Error&) {
    materials_ = before;
    choice = chosen;
    compiled_.reset();
    throw;
  }

  auto old_defaults = std::exchange(watched_defaults_, {});
  const std::vector<UniformInfo> old_uniforms =
      last == before.end() ? std::vector<UniformInfo>() : last->shade.uniforms();
  for (const UniformInfo& uniform : shade.uniforms()) {
    watched_defaults_[uniform.name()] = uniform.get();
    const auto old = std::ranges::find(old_uniforms, uniform.name(), &UniformInfo::name);
    if (old != old_uniforms.end() && old->type() == uniform.type() &&
        old->array_size() == uniform.array_size() && old->get() != old_defaults[old->name()])
      uniform.set(old->get());
  }
  return "rebuilt\n";
}

std::vector<std::string> Scene::shader_names() const {
  std::vector<std::string> names;
  for (const Material& material : materials_) names.push_back(material.name);
  names.push_back(own_materials);
  return names;
}

void Scene::check_pose() const { static_cast<void>(model_.rig.matrices(pose)); }

const Material& Scene::material() const {
  const auto found = std::ranges::find(materials_, choice.shader, &Material::name);
  if (found != materials_.end()) return *found;
  std::string names;
  for (const std::string& name : shader_names()) names += ' ' + name;
  throw Error("there is no shader called \"" + choice.shader + "\"; there are:" + names);
}

std::vector<UniformInfo> Scene::uniforms() const {
  return choice.shader == own_materials ? studio_uniforms_ : material().shade.uniforms();
}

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
  if (pose.animation) flags << " --animation " << *pose.animation << " --time " << pose.seconds;
  for (const UniformInfo& uniform : uniforms()) {
    flags << " --set " << uniform.name();
    char separator = '=';
    for (const double number : uniform.get()) flags << std::exchange(separator, ',') << number;
  }
  return flags.str();
}

const Surface& Scene::surface_of(const Part& part) const {
  static const Surface plain;
  return choice.shader == own_materials ? model_.surfaces[model_.shapes[part.shape].surface]
                                        : plain;
}

std::string Scene::shader_name(const Part& part) const {
  return (part.is_skinned ? "skinned " : "") + surface_of(part).name;
}

const std::map<std::string, gl::Pipeline>& Scene::shaders() {
  if (compiled_ == choice) return shaders_;
  const std::optional<Program> for_all =
      choice.shader == own_materials ? std::nullopt : std::optional(plain_shader(material().shade));
  compiled_ = choice;
  shaders_.clear();
  try {
    for (const Part& part : model_.parts) {
      if (shaders_.contains(shader_name(part))) continue;
      const Surface& surface = surface_of(part);
      const Program shade = for_all ? *for_all : surface_shader(studio_, surface);
      shaders_.try_emplace(shader_name(part), stages_.vertex(part.is_skinned),
                           Stages::fragment(shade, surface, part.is_skinned),
                           target_named(choice.target),
                           Options{.level = choice.level, .disabled = choice.disabled});
    }
  } catch (const Error& error) {
    refusal_ = error.what();
    shaders_.clear();
  }
  return shaders_;
}

void Scene::draw_part(std::size_t index, const std::vector<glm::dmat4>& nodes,
                      const gl::RenderTarget& picture) {
  const Part& part = model_.parts[index];
  const std::vector<glm::dmat4> joints = model_.joint_matrices(part, nodes);
  stages_.place(joints, part.is_skinned);
  const gl::Pipeline& pipeline = shaders_.at(shader_name(part));
  pipeline.draw(meshes_[index], picture,
                Stages::state(surface_of(part), glm::determinant(joints[0]) < 0));
  pipeline.unbind();
}

void Scene::draw(const gl::RenderTarget& picture) {
  picture.clear({0.11F, 0.12F, 0.15F, 1});
  if (shaders().empty()) return;
  const float yaw = glm::radians(orbit.yaw), pitch = glm::radians(orbit.pitch);
  const float aspect = static_cast<float>(picture.width()) / static_cast<float>(picture.height());
  const example::Camera camera{
      .eye = orbit.distance * glm::vec3(std::sin(yaw) * std::cos(pitch), std::sin(pitch),
                                        std::cos(yaw) * std::cos(pitch)),
      // The whole mesh stays in a narrow picture too.
      .vertical_degrees = glm::degrees(2 * std::atan(0.32F / std::min(aspect, 1.0F))),
      .near_plane = orbit.distance / 50};
  stages_.look(camera, aspect);

  const std::vector<glm::dmat4> nodes = model_.rig.matrices(pose);
  // What blends goes last, from the back.
  std::multimap<double, std::size_t, std::greater<>> blending;
  for (std::size_t i = 0; i < model_.parts.size(); ++i) {
    const Part& part = model_.parts[i];
    if (surface_of(part).alpha == Alpha::blend) {
      const auto corners = model_.positions(part, model_.joint_matrices(part, nodes));
      blending.emplace(sort_triangles(meshes_[i], corners, camera.eye), i);
    } else {
      draw_part(i, nodes, picture);
    }
  }
  for (const auto& [distance, i] : blending) draw_part(i, nodes, picture);
}

}  // namespace viewer
