#include "viewer/obj.hpp"

#include <tiny_obj_loader.h>

#include <algorithm>
#include <cerrno>
#include <cstdlib>
#include <cstring>
#include <filesystem>
#include <fstream>
#include <numeric>
#include <set>
#include <sstream>
#include <utility>

#include "viewer/polygon.hpp"

namespace viewer {
namespace {

using shale::Error;

/// An index in a face, as it is written, and counted from 0. The latter is past the end of its
/// list if it is absent or wrong.
struct Index {
  int written;
  std::size_t place;

  Index(int index, std::size_t given_so_far)
      : written(index),
        place(static_cast<std::size_t>(index) + (index < 0 ? given_so_far : ~std::size_t{0})) {}
};

struct Indices {
  Index position, uv, normal;
};

struct Face {
  std::size_t line;
  std::vector<Indices> corners{};
};

struct Contents {
  std::vector<glm::dvec3> positions, normals;
  std::vector<glm::dvec2> uvs;
  std::vector<Face> faces;
  std::set<std::string> diffuse_maps;
  /// The line that is being read.
  std::size_t line = 0;
};

std::string on_line(std::size_t line, const std::string& text) {
  return "line " + std::to_string(line) + ": " + text;
}

bool is_corner(const std::string& word) {
  for (const char* part = word.c_str();; ++part) {
    char* end = nullptr;
    if (!std::in_range<int>(std::strtoll(part, &end, 10))) return false;
    part = end;
    if (*part != '/') return *part == 0;
  }
}

/// tinyobjloader reads a number that is missing or misspelt, such as "1,5", as something else.
void check_numbers(const std::string& statement, std::size_t line) {
  std::istringstream words(statement);
  std::string keyword;
  words >> keyword;
  if (keyword != "v" && keyword != "vn" && keyword != "vt" && keyword != "f") return;
  int count = 0;
  for (std::string word; words >> word; ++count) {
    if (keyword == "f") {
      if (is_corner(word)) continue;
      throw Error(on_line(line, '"' + word + "\" is not a corner such as 1, 1/2 or 1/2/3"));
    }
    char* end = nullptr;
    // Exporters write "nan" for the normal of a face with no area; it is then made up.
    const bool is_usable = std::isfinite(std::strtod(word.c_str(), &end)) || keyword != "v";
    if (*end != 0 || !is_usable) {
      throw Error(on_line(line, '"' + word + "\" is not a finite number such as -1.5"));
    }
  }
  if (count >= 3 || keyword == "vt") return;
  throw Error(on_line(line, keyword == "f"   ? "a face needs at least 3 corners"
                            : keyword == "v" ? "a vertex needs 3 numbers"
                                             : "a normal needs 3 numbers"));
}

/// tinyobjloader's own meshes hold no face of over 255 corners, so it gets these instead.
tinyobj::callback_t callbacks() {
  tinyobj::callback_t on;
  on.vertex_cb = [](void* to, double x, double y, double z, double /*w*/) {
    static_cast<Contents*>(to)->positions.emplace_back(x, y, z);
  };
  on.normal_cb = [](void* to, double x, double y, double z) {
    static_cast<Contents*>(to)->normals.emplace_back(x, y, z);
  };
  on.texcoord_cb = [](void* to, double u, double v, double /*w*/) {
    static_cast<Contents*>(to)->uvs.emplace_back(u, v);
  };
  on.index_cb = [](void* to, tinyobj::index_t* indices, int count) {
    Contents& contents = *static_cast<Contents*>(to);
    contents.faces.push_back({contents.line});
    for (const tinyobj::index_t* index = indices; index != indices + count; ++index) {
      contents.faces.back().corners.push_back({{index->vertex_index, contents.positions.size()},
                                               {index->texcoord_index, contents.uvs.size()},
                                               {index->normal_index, contents.normals.size()}});
    }
  };
  on.mtllib_cb = [](void* to, const tinyobj::material_t* materials, int count) {
    for (int i = 0; i < count; ++i) {
      std::string name = materials[i].diffuse_texname;
      std::replace(name.begin(), name.end(), '\\', '/');
      if (!name.empty()) static_cast<Contents*>(to)->diffuse_maps.insert(name);
    }
  };
  return on;
}

/// Like std::getline, for lines that end in LF, CRLF or CR.
bool read_line(std::istream& file, std::string& line) {
  line.clear();
  for (char c = 0; file.get(c); line += c) {
    if (c == '\r' && file.peek() == '\n') file.ignore();
    if (c == '\r' || c == '\n') return true;
  }
  return !line.empty();
}

/// Gives tinyobjloader one statement at a time, as it does not count lines, and knows neither a
/// comment after a face nor a line that a backslash continues.
Contents read_contents(const std::string& path, const std::string& folder, std::string& warnings) {
  std::ifstream file(path, std::ios::binary);
  const tinyobj::callback_t on = callbacks();
  tinyobj::MaterialFileReader materials(folder);
  Contents contents;
  std::string statement;
  for (std::string line; read_line(file, line);) {
    if (++contents.line == 1 && line.starts_with("\xEF\xBB\xBF")) line.erase(0, 3);
    line.erase(std::min(line.find('#'), line.size()));
    line.erase(line.find_last_not_of(" \t") + 1);
    statement += line;
    if (line.ends_with('\\') && file.peek() != EOF) {
      statement.back() = ' ';
      continue;
    }
    check_numbers(statement, contents.line);
    std::istringstream text(std::exchange(statement, {}));
    tinyobj::LoadObjWithCallback(text, on, &contents, &materials, &warnings, nullptr);
  }
  if (!file.eof()) throw Error(std::strerror(errno));
  if (contents.faces.empty())
    throw Error("it has no faces; an OBJ file is UTF-8 text with \"f\" lines");
  return contents;
}

/// tinyobjloader passes on any index. This names the furthest out on the first line that has one.
void check_indices(const Contents& contents, Index Indices::* list, std::size_t count,
                   const std::string& noun, std::string& warnings) {
  const bool is_needed = list == &Indices::position;
  for (const Face& face : contents.faces) {
    const Index index = std::ranges::max(face.corners, {},
                                         [&](const Indices& corner) {
                                           return is_needed || (corner.*list).written != 0
                                                      ? std::optional((corner.*list).place)
                                                      : std::nullopt;
                                         }).*
                        list;
    if (index.place < count || (index.written == 0 && !is_needed)) continue;
    if (count > 0 || is_needed) {
      throw Error(on_line(face.line, "there is no " + noun + ' ' + std::to_string(index.written) +
                                         " among the " + std::to_string(count) +
                                         " given, which are numbered from 1"));
    }
    // Tools that strip normals or texture coordinates often leave their indices in the faces.
    warnings += on_line(
        face.line, "a face names a " + noun + ", but the file has none, so they are made up\n");
    return;
  }
}

/// Moves and scales the faces into the unit sphere while they are still doubles. Vertices that no
/// face uses do not count.
void fit(Contents& contents) {
  std::vector<glm::dvec3> used;
  for (const Face& face : contents.faces) {
    for (const Indices& corner : face.corners)
      used.push_back(contents.positions[corner.position.place]);
  }
  const glm::dmat4 matrix = fit_of(used);
  for (glm::dvec3& p : contents.positions) p = matrix * glm::dvec4(p, 1);
}

struct Triangle {
  Indices corners[3];
  /// Its normal, as long as twice its area.
  glm::dvec3 area;
};

std::vector<Triangle> triangles_of(const Contents& contents) {
  std::vector<Triangle> triangles;
  std::vector<glm::dvec3> points;
  for (const auto& [line, face] : contents.faces) {
    points.clear();
    for (const Indices& corner : face) points.push_back(contents.positions[corner.position.place]);
    const std::vector<std::size_t> order = triangulate(points);
    for (std::size_t i = 0; i < order.size(); i += 3) {
      const std::size_t a = order[i], b = order[i + 1], c = order[i + 2];
      const glm::dvec3 area = glm::cross(points[b] - points[a], points[c] - points[a]);
      if (glm::length(area) > 0) triangles.push_back({{face[a], face[b], face[c]}, area});
    }
  }
  if (triangles.empty()) throw Error("none of its faces has an area");
  return triangles;
}

/// Averages the triangles around a vertex, by area, but not across a crease.
glm::dvec3 smoothed(glm::dvec3 own, const std::vector<const Triangle*>& around) {
  constexpr double crease_cosine = 0.75;
  constexpr std::size_t most_triangles = 256;  // keeps the hub of a large fan from being quadratic
  if (around.size() > most_triangles) return own;
  glm::dvec3 sum(0);
  for (const Triangle* other : around) {
    const double cosine = glm::dot(glm::normalize(own), glm::normalize(other->area));
    if (cosine >= crease_cosine) sum += other->area;
  }
  return sum;
}

example::Geometry geometry_of(const Contents& contents) {
  const std::vector<Triangle> triangles = triangles_of(contents);
  std::vector<std::vector<const Triangle*>> around(contents.positions.size());
  for (const Triangle& triangle : triangles) {
    for (const Indices& corner : triangle.corners)
      around[corner.position.place].push_back(&triangle);
  }
  example::Geometry geometry;
  for (const Triangle& triangle : triangles) {
    for (const Indices& corner : triangle.corners) {
      const glm::dvec3 position = contents.positions[corner.position.place];
      glm::dvec3 normal(0);
      if (corner.normal.place < contents.normals.size())
        normal = contents.normals[corner.normal.place];
      if (!std::isnormal(glm::length(normal)))
        normal = smoothed(triangle.area, around[corner.position.place]);
      const glm::dvec2 uv = corner.uv.place < contents.uvs.size()
                                ? contents.uvs[corner.uv.place]
                                : box_projection(position, triangle.area);
      geometry.vertices.push_back({position, glm::normalize(normal), uv});
    }
  }
  geometry.indices.resize(geometry.vertices.size());
  std::iota(geometry.indices.begin(), geometry.indices.end(), 0U);
  return geometry;
}

}  // namespace

Model load_obj(const std::string& path) {
  const std::filesystem::path folder = std::filesystem::absolute(path).parent_path();
  std::string warnings;
  Contents contents = read_contents(path, folder, warnings);
  check_indices(contents, &Indices::position, contents.positions.size(), "vertex", warnings);
  check_indices(contents, &Indices::uv, contents.uvs.size(), "texture coordinate", warnings);
  check_indices(contents, &Indices::normal, contents.normals.size(), "normal", warnings);
  fit(contents);
  Model model = model_of(geometry_of(contents));
  model.warnings = warnings;
  if (contents.diffuse_maps.size() == 1) model.image_path = folder / *contents.diffuse_maps.begin();
  return model;
}

}  // namespace viewer
