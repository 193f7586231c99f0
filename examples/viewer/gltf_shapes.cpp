#include <algorithm>
#include <numeric>

#include "viewer/gltf_parts.hpp"

namespace viewer {
namespace {

using shale::Error;
using std::to_string;
using Values = std::vector<glm::dvec4>;

/// A primitive's attributes, each with an element for every vertex.
class Attributes {
 public:
  Attributes(const GltfFile& file, const tinygltf::Primitive& primitive,
             const std::vector<double>& weights)
      : file_(file),
        primitive_(primitive),
        weights_(weights),
        count_(item(file.json.accessors, primitive.attributes.at("POSITION"), "accessor").count) {}

  /// Empty if the primitive lacks it.
  [[nodiscard]] Values read(const std::string& name, int fewest, int most) const {
    if (!primitive_.attributes.contains(name)) return {};
    return within(name, [&] {
      Values values = checked(primitive_.attributes.at(name), fewest, most);
      for (std::size_t t = 0; t < std::min(weights_.size(), primitive_.targets.size()); ++t) {
        if (weights_[t] == 0 || !primitive_.targets[t].contains(name)) continue;
        const Values steps = checked(primitive_.targets[t].at(name), std::min(fewest, 3), most);
        for (std::size_t i = 0; i < count_; ++i) {
          values[i] += weights_[t] * glm::dvec4(glm::dvec3(steps[i]), 0);
        }
      }
      return values;
    });
  }

 private:
  [[nodiscard]] Values checked(int accessor, int fewest, int most) const {
    Values values = file_.elements(accessor, fewest, most);
    if (values.size() != count_) {
      throw Error("it has " + to_string(values.size()) + " elements, but there are " +
                  to_string(count_) + " vertices");
    }
    return values;
  }

  const GltfFile& file_;
  const tinygltf::Primitive& primitive_;
  const std::vector<double>& weights_;
  std::size_t count_;
};

/// The vertex of each corner.
std::vector<std::size_t> triangle_list(const GltfFile& file, const tinygltf::Primitive& primitive,
                                       std::size_t vertices) {
  std::vector<std::size_t> order;
  if (primitive.indices < 0) {
    order.resize(vertices);
    std::iota(order.begin(), order.end(), 0);
  } else {
    for (const double index : file.scalars(primitive.indices)) {
      if (!(index >= 0 && index < static_cast<double>(vertices))) {
        throw Error("there is no vertex " + to_string(std::llround(index)) + " among the " +
                    to_string(vertices) + " given, which are numbered from 0");
      }
      order.push_back(static_cast<std::size_t>(index));
    }
  }
  if (primitive.mode == TINYGLTF_MODE_TRIANGLES) {
    if (order.size() % 3 == 0) return order;
    throw Error("its " + to_string(order.size()) + " corners do not make whole triangles");
  }
  std::vector<std::size_t> list;
  for (std::size_t i = 0; i + 2 < order.size(); ++i) {
    if (primitive.mode == TINYGLTF_MODE_TRIANGLE_FAN) {
      list.insert(list.end(), {order[0], order[i + 1], order[i + 2]});
    } else {
      list.insert(list.end(), {order[i], order[i + 1 + i % 2], order[i + 2 - i % 2]});
    }
  }
  return list;
}

/// The four joints that pull hardest on each vertex, hardest first.
std::vector<Influence> read_influences(const Attributes& attributes) {
  std::vector<std::pair<Values, Values>> sets;
  for (;;) {
    const std::string number = to_string(sets.size());
    Values joints = attributes.read("JOINTS_" + number, 4, 4);
    Values weights = attributes.read("WEIGHTS_" + number, 4, 4);
    if (joints.empty() || weights.empty()) break;
    sets.emplace_back(std::move(joints), std::move(weights));
  }
  std::vector<Influence> influences(sets.empty() ? 0 : sets[0].first.size());
  std::vector<std::pair<double, double>> pulls;
  for (std::size_t i = 0; i < influences.size(); ++i) {
    pulls.clear();
    for (const auto& [joints, weights] : sets) {
      for (int k = 0; k < 4; ++k) {
        if (std::isnormal(weights[i][k]) && weights[i][k] > 0)
          pulls.emplace_back(weights[i][k], joints[i][k]);
      }
    }
    // Exporters leave a vertex with no weights when it was never painted.
    if (pulls.empty()) pulls.emplace_back(1, 0);
    std::ranges::sort(pulls, std::greater());
    pulls.resize(4);
    const glm::dvec4 weights(pulls[0].first, pulls[1].first, pulls[2].first, pulls[3].first);
    influences[i] = {{pulls[0].second, pulls[1].second, pulls[2].second, pulls[3].second},
                     weights / glm::dot(weights, glm::dvec4(1))};
  }
  return influences;
}

/// Gives each corner the way that u grows, averaged over the triangles that share its vertex and
/// are mirrored as its own is.
void make_tangents(std::vector<Corner>& corners, const std::vector<std::size_t>& vertex_of,
                   std::size_t vertices, bool from_second_uv) {
  std::vector<glm::dvec3> sums(2 * vertices, glm::dvec3(0));
  const auto sum_of = [&](std::size_t i) -> glm::dvec3& {
    return sums[2 * vertex_of[i] + (corners[i].tangent.w < 0 ? 1 : 0)];
  };
  for (std::size_t first = 0; first < corners.size(); first += 3) {
    const auto edge = [&](std::size_t to) {
      const glm::dvec4 uvs = corners[first + to].uvs - corners[first].uvs;
      return std::pair{glm::dvec3(corners[first + to].position - corners[first].position),
                       from_second_uv ? glm::dvec2(uvs.z, uvs.w) : glm::dvec2(uvs)};
    };
    const auto [a, a_uv] = edge(1);
    const auto [b, b_uv] = edge(2);
    const float sign = a_uv.x * b_uv.y < a_uv.y * b_uv.x ? -1 : 1;
    for (std::size_t i = first; i < first + 3; ++i) {
      corners[i].tangent.w = sign;
      sum_of(i) += double{sign} * (a * b_uv.y - b * a_uv.y);
    }
  }
  for (std::size_t i = 0; i < corners.size(); ++i) {
    if (!std::isnormal(glm::length(sum_of(i)))) continue;
    corners[i].tangent = glm::vec4(glm::normalize(sum_of(i)), corners[i].tangent.w);
  }
}

}  // namespace

Shape read_shape(GltfFile& file, const tinygltf::Primitive& primitive,
                 const std::vector<double>& weights, const std::vector<Surface>& surfaces) {
  if (primitive.mode < 0 || primitive.mode > TINYGLTF_MODE_TRIANGLE_FAN) {
    throw Error("glTF has no primitive mode " + to_string(primitive.mode));
  }
  if (primitive.mode < TINYGLTF_MODE_TRIANGLES || !primitive.attributes.contains("POSITION")) {
    file.warn("points, lines and primitives with no positions are left out");
    return {};
  }
  Shape shape;
  shape.surface = surfaces.size() - 1;
  if (primitive.material != -1) {
    item(file.json.materials, primitive.material, "material");
    shape.surface = static_cast<std::size_t>(primitive.material);
  }
  const Attributes attributes(file, primitive, weights);
  const Values positions = attributes.read("POSITION", 3, 3),
               normals = attributes.read("NORMAL", 3, 3);
  const Values tangents = attributes.read("TANGENT", 4, 4),
               colours = attributes.read("COLOR_0", 3, 4);
  const Values uvs[] = {attributes.read("TEXCOORD_0", 2, 2), attributes.read("TEXCOORD_1", 2, 2)};
  const std::vector<Influence> influences = read_influences(attributes);
  const std::vector<std::size_t> list = triangle_list(file, primitive, positions.size());

  for (std::size_t i = 0; i < list.size(); ++i) {
    const std::size_t vertex = list[i], *triangle = &list[i - i % 3];
    glm::dvec3 face = glm::cross(glm::dvec3(positions[triangle[1]] - positions[triangle[0]]),
                                 glm::dvec3(positions[triangle[2]] - positions[triangle[0]]));
    face = std::isnormal(glm::length(face)) ? glm::normalize(face) : glm::dvec3(0, 0, 1);
    const glm::dvec3 normal = normals.empty() ? glm::dvec3(0) : glm::dvec3(normals[vertex]);
    const auto uv = [&](const Values& set, glm::dvec2 fallback) {
      return set.empty() ? fallback : glm::dvec2(set[vertex].x, 1 - set[vertex].y);
    };
    const glm::dvec2 first_uv = uv(uvs[0], box_projection(positions[vertex], face));
    Corner& corner = shape.corners.emplace_back();
    corner.position = positions[vertex];
    corner.normal = std::isnormal(glm::length(normal)) ? glm::normalize(normal) : face;
    corner.uvs = glm::dvec4(first_uv, uv(uvs[1], first_uv));
    corner.face = face;
    if (!tangents.empty()) corner.tangent = tangents[vertex];
    if (!colours.empty()) corner.colour = colours[vertex];
    if (!influences.empty()) shape.influences.push_back(influences[vertex]);
  }
  const std::optional<Map>& normal_map = surfaces[shape.surface].normal_map;
  if (normal_map && (tangents.empty() || normals.empty())) {
    make_tangents(shape.corners, list, positions.size(), normal_map->uses_second_uv);
  }
  return shape;
}

}  // namespace viewer
