#include "viewer/obj.hpp"

#include <tiny_obj_loader.h>

#include <algorithm>
#include <cerrno>
#include <charconv>
#include <cstring>
#include <filesystem>
#include <fstream>
#include <iterator>
#include <numeric>
#include <set>
#include <sstream>
#include <utility>

#include "viewer/polygon.hpp"

namespace viewer {
namespace {

using shale::Error;

template <class Number>
bool parse(std::string_view word, Number& number) {
  if (word.starts_with('+')) word.remove_prefix(1);
  const auto [end, failure] = std::from_chars(word.data(), word.data() + word.size(), number);
  return failure == std::errc() && end == word.data() + word.size();
}

/// tinyobjloader reads a bad number as zero and passes on any index. This refuses both, and can
/// name the line.
class Checker {
 public:
  void check(const std::string& statement, std::size_t line) {
    line_ = line;
    std::istringstream stream(statement);
    std::string keyword;
    stream >> keyword;
    const std::vector<std::string> words{std::istream_iterator<std::string>(stream), {}};
    if (keyword == "f") check_face(words);
    for (List& list : lists_) {
      if (keyword == list.keyword) check_numbers(words, list);
    }
  }

  /// Checks the indices, since a face may come before its vertices. Returns any warnings.
  std::string finish() {
    std::string warnings;
    for (const List& list : lists_) {
      const Use& bad = list.first_too_low.line != 0 ? list.first_too_low : list.highest;
      if (bad.line == 0 || (bad.index > 0 && bad.index <= list.count)) continue;
      line_ = bad.line;
      // Tools that strip normals or texture coordinates often leave their indices in the faces.
      if (list.count > 0 || &list == &lists_[0]) refuse_index(list, bad.index);
      warnings += "line " + std::to_string(line_) + ": a face names a " + list.noun +
                  ", but the file has none, so they are made up\n";
    }
    return warnings;
  }

 private:
  /// An index in a face. Its line is 0 if there has been none.
  struct Use {
    long long index = 0;
    std::size_t line = 0;
  };
  struct List {
    const char *keyword, *noun;
    std::size_t numbers_needed;
    long long count = 0;
    Use highest{}, first_too_low{};
  };

  [[noreturn]] void refuse(const std::string& cause) const {
    throw Error("line " + std::to_string(line_) + ": " + cause);
  }
  [[noreturn]] void refuse_index(const List& list, long long index) const {
    refuse(std::string("there is no ") + list.noun + ' ' + std::to_string(index) + " among the " +
           std::to_string(list.count) + " given, which are numbered from 1");
  }

  void check_numbers(const std::vector<std::string>& words, List& list) const {
    // Exporters write "nan" for the normal of a face with no area; it is then made up.
    const bool is_position = &list == &lists_[0];
    for (const std::string& word : words) {
      double number = 0;
      if (!parse(word, number) || (is_position && !std::isfinite(number))) {
        refuse('"' + word + "\" is not a finite number such as -1.5");
      }
    }
    if (words.size() < list.numbers_needed) {
      refuse(std::string("a ") + list.noun + " needs " + std::to_string(list.numbers_needed) +
             " numbers");
    }
    ++list.count;
  }

  void check_face(const std::vector<std::string>& corners) {
    if (corners.size() < 3) refuse("a face needs at least 3 corners");
    for (const std::string& corner : corners) {
      std::istringstream parts(corner);
      for (List& list : lists_) {
        std::string part;
        std::getline(parts, part, '/');
        if (part.empty() && &list != &lists_[0]) continue;
        long long index = 0;
        if (!parse(part, index))
          refuse('"' + corner + "\" is not a corner such as 1, 1/2 or 1/2/3");
        const bool is_too_low = index == 0 || index < -list.count;
        if (is_too_low && list.first_too_low.line == 0) list.first_too_low = {index, line_};
        if (index > list.highest.index) list.highest = {index, line_};
      }
    }
  }

  List lists_[3] = {{"v", "vertex", 3}, {"vt", "texture coordinate", 1}, {"vn", "normal", 3}};
  std::size_t line_ = 0;
};

/// Like std::getline, for lines that end in LF, CRLF or CR.
bool read_line(std::istream& file, std::string& line) {
  line.clear();
  for (char c = 0; file.get(c); line += c) {
    if (c == '\r' && file.peek() == '\n') file.ignore();
    if (c == '\r' || c == '\n') return true;
  }
  return !line.empty();
}

/// The file's statements, checked, one to a line. tinyobjloader knows neither a comment after a
/// face nor a line that a backslash continues.
std::string read_statements(const std::string& path, std::string& warnings) {
  std::ifstream file(path, std::ios::binary);
  Checker checker;
  std::string text, statement;
  std::size_t number = 0;
  for (std::string line; read_line(file, line);) {
    if (++number == 1 && line.starts_with("\xEF\xBB\xBF")) line.erase(0, 3);
    line.erase(std::min(line.find('#'), line.size()));
    line.erase(line.find_last_not_of(" \t") + 1);
    statement += line;
    if (line.ends_with('\\') && file.peek() != EOF) {
      statement.back() = ' ';
      continue;
    }
    checker.check(statement, number);
    text += std::exchange(statement, {}) + '\n';
  }
  if (!file.eof()) throw Error(std::strerror(errno));
  warnings += checker.finish();
  return text;
}

/// Indices from 0. A uv or a normal that the file lacks is past the end of its list.
struct Corner {
  static constexpr std::size_t absent = ~std::size_t{0};
  std::size_t position, uv, normal;
};

struct Contents {
  std::vector<glm::dvec3> positions, normals;
  std::vector<glm::dvec2> uvs;
  std::vector<std::vector<Corner>> faces;
  std::set<std::string> diffuse_maps;
};

std::size_t resolve(int index, std::size_t count) {
  if (index == 0) return Corner::absent;
  return index > 0 ? static_cast<std::size_t>(index - 1) : count - static_cast<std::size_t>(-index);
}

/// Goes through tinyobjloader's callbacks, as its meshes hold no face of over 255 corners.
Contents read_contents(const std::string& path, const std::string& folder, std::string& warnings) {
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
    std::vector<Corner>& face = contents.faces.emplace_back();
    for (const tinyobj::index_t* index = indices; index != indices + count; ++index) {
      face.push_back({resolve(index->vertex_index, contents.positions.size()),
                      resolve(index->texcoord_index, contents.uvs.size()),
                      resolve(index->normal_index, contents.normals.size())});
    }
  };
  on.mtllib_cb = [](void* to, const tinyobj::material_t* materials, int count) {
    for (int i = 0; i < count; ++i) {
      std::string name = materials[i].diffuse_texname;
      std::replace(name.begin(), name.end(), '\\', '/');
      if (!name.empty()) static_cast<Contents*>(to)->diffuse_maps.insert(name);
    }
  };

  std::istringstream text(read_statements(path, warnings));
  tinyobj::MaterialFileReader materials(folder);
  Contents contents;
  std::string failure;
  if (!tinyobj::LoadObjWithCallback(text, on, &contents, &materials, &warnings, &failure)) {
    throw Error(failure);
  }
  if (contents.faces.empty())
    throw Error("it has no faces; an OBJ file is UTF-8 text with \"f\" lines");
  return contents;
}

/// Moves and scales the faces into the unit sphere. Vertices that no face uses do not count.
void fit(Contents& contents) {
  std::vector<glm::dvec3> used;
  for (const std::vector<Corner>& face : contents.faces) {
    for (const Corner& corner : face) used.push_back(contents.positions.at(corner.position));
  }
  glm::dvec3 low = used[0], high = used[0];
  for (const glm::dvec3& p : used) {
    low = glm::min(low, p);
    high = glm::max(high, p);
  }
  const glm::dvec3 centre = low / 2.0 + high / 2.0;
  double radius = 0;
  for (const glm::dvec3& p : used) {
    radius = std::max(radius, std::hypot(p.x - centre.x, p.y - centre.y, p.z - centre.z));
  }
  if (radius == 0) throw Error("all its corners are at one point");
  for (glm::dvec3& p : contents.positions) p = (p - centre) / radius;
}

struct Triangle {
  Corner corners[3];
  /// Its normal, as long as twice its area.
  glm::dvec3 area;
};

std::vector<Triangle> triangles_of(const Contents& contents) {
  std::vector<Triangle> triangles;
  std::vector<glm::dvec3> points;
  for (const std::vector<Corner>& face : contents.faces) {
    points.clear();
    for (const Corner& corner : face) points.push_back(contents.positions[corner.position]);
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

/// Projects along the axis that the face is most nearly across.
glm::dvec2 box_projection(glm::dvec3 p, glm::dvec3 normal) {
  const glm::dvec3 n = glm::abs(normal);
  const glm::dvec2 across = n.z >= std::max(n.x, n.y) ? glm::dvec2(p.x, p.y)
                            : n.x >= n.y              ? glm::dvec2(-p.z, p.y)
                                                      : glm::dvec2(p.x, -p.z);
  return 0.5 + 0.5 * across;
}

example::Geometry geometry_of(const Contents& contents) {
  const std::vector<Triangle> triangles = triangles_of(contents);
  std::vector<std::vector<const Triangle*>> around(contents.positions.size());
  for (const Triangle& triangle : triangles) {
    for (const Corner& corner : triangle.corners) around[corner.position].push_back(&triangle);
  }
  example::Geometry geometry;
  for (const Triangle& triangle : triangles) {
    for (const Corner& corner : triangle.corners) {
      const glm::dvec3 position = contents.positions[corner.position];
      glm::dvec3 normal(0);
      if (corner.normal < contents.normals.size()) normal = contents.normals[corner.normal];
      if (!std::isnormal(glm::length(normal)))
        normal = smoothed(triangle.area, around[corner.position]);
      const glm::dvec2 uv = corner.uv < contents.uvs.size()
                                ? contents.uvs[corner.uv]
                                : box_projection(position, triangle.area);
      geometry.vertices.push_back({position, glm::normalize(normal), uv});
    }
  }
  geometry.indices.resize(geometry.vertices.size());
  std::iota(geometry.indices.begin(), geometry.indices.end(), 0U);
  return geometry;
}

}  // namespace

Model load_obj(const std::string& path) try {
  const std::filesystem::path folder = std::filesystem::absolute(path).parent_path();
  Model model;
  Contents contents = read_contents(path, folder, model.warnings);
  fit(contents);
  model.geometry = geometry_of(contents);
  if (contents.diffuse_maps.size() == 1) model.image_path = folder / *contents.diffuse_maps.begin();
  return model;
} catch (const std::exception& error) {
  throw Error("cannot read \"" + path + "\" as a mesh: " + error.what());
}

}  // namespace viewer
