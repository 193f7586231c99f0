#include "viewer/gltf.hpp"

#include <algorithm>
#include <glm/gtc/type_ptr.hpp>
#include <map>

#include "viewer/gltf_parts.hpp"

namespace viewer {
namespace {

using shale::Error;
using std::to_string;

Node node_of(const tinygltf::Node& source) {
  Node node;
  node.translation = vector_of(source.translation, 3, node.translation, "translation");
  node.rotation = vector_of(source.rotation, 4, node.rotation, "rotation");
  node.scale = vector_of(source.scale, 3, node.scale, "scale");
  if (source.matrix.size() == 16) {
    node.matrix = glm::make_mat4(source.matrix.data());
  } else if (!source.matrix.empty()) {
    throw Error("its matrix has " + to_string(source.matrix.size()) + " numbers, not 16");
  }
  return node;
}

Interpolation interpolation_of(const std::string& name) {
  if (name == "STEP") return Interpolation::step;
  if (name == "LINEAR") return Interpolation::linear;
  if (name == "CUBICSPLINE") return Interpolation::cubic;
  throw Error("its interpolation is \"" + name + "\", not STEP, LINEAR or CUBICSPLINE");
}

class Reader {
 public:
  explicit Reader(const std::string& path) : file_(path) {}

  Model read() && {
    read_nodes();
    model_.surfaces = read_surfaces(file_);
    const std::vector<bool> shown = nodes_in_scene();
    for (std::size_t i = 0; i < order_.size(); ++i) {
      if (shown[i]) within("node " + to_string(order_[i]), [&] { read_parts(i); });
    }
    for (const tinygltf::Animation& animation : json_.animations) {
      const std::string place = "animation " + to_string(model_.rig.animations.size());
      model_.rig.animations.push_back(
          {place + ' ' + animation.name, within(place, [&] { return read_channels(animation); })});
    }
    if (model_.parts.empty()) throw Error("its scene has no triangles");
    const std::vector<glm::dmat4> nodes = model_.rig.matrices();
    std::vector<glm::dvec3> points;
    for (const Part& part : model_.parts) {
      const auto placed = model_.positions(part, model_.joint_matrices(part, nodes));
      points.insert(points.end(), placed.begin(), placed.end());
    }
    model_.fit = fit_of(points);
    model_.warnings = file_.warnings;
    return std::move(model_);
  }

 private:
  /// Where one of the file's nodes is in the rig.
  [[nodiscard]] std::size_t place_of(int node) const { return item(places_, node, "node"); }

  /// Puts parents before their children. A node that this never reaches is on or under a cycle.
  void read_nodes() {
    const std::size_t count = json_.nodes.size();
    std::vector<std::optional<std::size_t>> parents(count);
    for (std::size_t node = 0; node < count; ++node) {
      for (const int child : json_.nodes[node].children) {
        const auto& other =
            within("node " + to_string(node), [&] { return item(parents, child, "node"); });
        if (other) {
          throw Error("node " + to_string(child) + " is a child of both node " + to_string(*other) +
                      " and node " + to_string(node));
        }
        parents[static_cast<std::size_t>(child)] = node;
      }
    }
    for (std::size_t node = 0; node < count; ++node) {
      if (!parents[node]) order_.push_back(node);
    }
    places_.assign(count, count);
    for (std::size_t i = 0; i < order_.size(); ++i) {
      const std::size_t node = order_[i];
      const tinygltf::Node& source = json_.nodes[node];
      places_[node] = i;
      model_.rig.nodes.push_back(
          within("node " + to_string(node), [&] { return node_of(source); }));
      if (parents[node]) model_.rig.nodes.back().parent = places_[*parents[node]];
      for (const int child : source.children) order_.push_back(static_cast<std::size_t>(child));
    }
    if (order_.size() == count) return;
    auto node = static_cast<std::size_t>(std::ranges::find(places_, count) - places_.begin());
    for (std::size_t step = 0; step < count; ++step) node = *parents[node];
    throw Error("node " + to_string(node) + " is its own ancestor");
  }

  /// A file with no scenes shows all its nodes.
  [[nodiscard]] std::vector<bool> nodes_in_scene() const {
    std::vector<bool> shown(order_.size(), json_.scenes.empty());
    if (json_.scenes.empty()) return shown;
    for (const int root : item(json_.scenes, std::max(json_.defaultScene, 0), "scene").nodes) {
      shown[place_of(root)] = true;
    }
    for (std::size_t i = 0; i < shown.size(); ++i) {
      const std::optional<std::size_t>& parent = model_.rig.nodes[i].parent;
      if (parent && shown[*parent]) shown[i] = true;
    }
    return shown;
  }

  void read_parts(std::size_t place) {
    const tinygltf::Node& node = json_.nodes[order_[place]];
    if (node.mesh == -1) return;
    const std::vector<Joint> joints = node.skin == -1 ? std::vector<Joint>() : read_skin(node.skin);
    for (const std::size_t shape : shapes_of(node)) {
      const std::vector<Influence>& influences = model_.shapes[shape].influences;
      const bool is_skinned = !joints.empty() && !influences.empty();
      for (std::size_t i = 0; is_skinned && i < 4 * influences.size(); ++i) {
        const float joint = influences[i / 4].joints[static_cast<int>(i % 4)];
        if (joint >= 0 && joint < static_cast<float>(joints.size())) continue;
        throw Error("a vertex names joint " + to_string(std::llround(joint)) + ", but skin " +
                    to_string(node.skin) + " has " + to_string(joints.size()));
      }
      model_.parts.push_back({shape, is_skinned ? joints : std::vector{Joint{place}}, is_skinned});
    }
  }

  /// Nodes that morph a mesh alike share its shapes.
  const std::vector<std::size_t>& shapes_of(const tinygltf::Node& node) {
    const tinygltf::Mesh& mesh = item(json_.meshes, node.mesh, "mesh");
    const std::vector<double>& weights = node.weights.empty() ? mesh.weights : node.weights;
    const auto [entry, is_new] = shapes_.try_emplace({node.mesh, weights});
    for (std::size_t i = 0; is_new && i < mesh.primitives.size(); ++i) {
      Shape shape = within("mesh " + to_string(node.mesh) + ", primitive " + to_string(i), [&] {
        return read_shape(file_, mesh.primitives[i], weights, model_.surfaces);
      });
      if (shape.corners.empty()) continue;
      entry->second.push_back(model_.shapes.size());
      model_.shapes.push_back(std::move(shape));
    }
    return entry->second;
  }

  [[nodiscard]] std::vector<Joint> read_skin(int index) const {
    const tinygltf::Skin& skin = item(json_.skins, index, "skin");
    return within("skin " + to_string(index), [&] {
      std::vector<Joint> joints;
      for (const int node : skin.joints) joints.push_back({place_of(node)});
      if (skin.inverseBindMatrices == -1) return joints;
      const std::vector<glm::dvec4> columns = file_.elements(skin.inverseBindMatrices, 16, 16);
      if (columns.size() < 4 * joints.size()) {
        throw Error("it has " + to_string(joints.size()) + " joints, but " +
                    to_string(columns.size() / 4) + " inverse bind matrices");
      }
      for (std::size_t i = 0; i < 4 * joints.size(); ++i) {
        joints[i / 4].inverse_bind[static_cast<int>(i % 4)] = columns[i];
      }
      return joints;
    });
  }

  std::vector<Channel> read_channels(const tinygltf::Animation& animation) {
    static const std::map<std::string, glm::dvec4 Node::*> properties{
        {"translation", &Node::translation},
        {"rotation", &Node::rotation},
        {"scale", &Node::scale}};
    std::vector<Channel> channels;
    for (const tinygltf::AnimationChannel& source : animation.channels) {
      if (!properties.contains(source.target_path)) {
        file_.warn("animations of \"" + source.target_path + "\" are ignored");
        continue;
      }
      const tinygltf::AnimationSampler& keys = item(animation.samplers, source.sampler, "sampler");
      const int width = source.target_path == "rotation" ? 4 : 3;
      Channel channel{place_of(source.target_node), properties.at(source.target_path),
                      interpolation_of(keys.interpolation), file_.scalars(keys.input),
                      file_.elements(keys.output, width, width)};
      const std::vector<double>& times = channel.times;
      const std::size_t needed =
          times.size() * (channel.interpolation == Interpolation::cubic ? 3 : 1);
      if (times.empty() || channel.values.size() != needed) {
        throw Error("a channel has " + to_string(times.size()) + " times and " +
                    to_string(channel.values.size()) + " values");
      }
      if (!std::ranges::all_of(times, [](double time) { return std::isfinite(time); }) ||
          !std::ranges::is_sorted(times)) {
        throw Error("a channel's times are not in order");
      }
      channels.push_back(std::move(channel));
    }
    return channels;
  }

  GltfFile file_;
  const tinygltf::Model& json_ = file_.json;
  Model model_;
  /// The file's node at each place in the rig, and the other way round.
  std::vector<std::size_t> order_, places_;
  std::map<std::pair<int, std::vector<double>>, std::vector<std::size_t>> shapes_;
};

}  // namespace

Model load_gltf(const std::string& path) { return Reader(path).read(); }

}  // namespace viewer
