// A parsed glTF file. tinygltf leaves indices and byte ranges unchecked, so all reading goes
// through here.
#pragma once

#include <tiny_gltf.h>

#include <glm/glm.hpp>

#include "shale/image.hpp"

namespace viewer {

/// `list[index]`, or an Error.
template <class T>
const T& item(const std::vector<T>& list, int index, const char* noun) {
  if (index >= 0 && static_cast<std::size_t>(index) < list.size()) {
    return list[static_cast<std::size_t>(index)];
  }
  throw shale::Error(std::string("there is no ") + noun + ' ' + std::to_string(index) +
                     " among the " + std::to_string(list.size()) +
                     " given, which are numbered from 0");
}

/// Calls `read`, and starts any Error that it throws with `place`.
template <class Read>
auto within(const std::string& place, const Read& read) {
  try {
    return read();
  } catch (const shale::Error& error) {
    throw shale::Error(place + ": " + error.what());
  }
}

/// An array such as a node's translation, over as much of `fallback` as it must fill. It may be
/// absent.
glm::dvec4 vector_of(const std::vector<double>& numbers, std::size_t count, glm::dvec4 fallback,
                     const char* name);

class GltfFile {
 public:
  /// Takes the text form or the binary one.
  explicit GltfFile(const std::string& path);

  /// The elements of an accessor of `fewest` to `most` components. The rest of each is (0, 0, 0,
  /// 1). A matrix gives its four columns.
  [[nodiscard]] std::vector<glm::dvec4> elements(int accessor, int fewest, int most) const;
  /// The elements of an accessor of scalars.
  [[nodiscard]] std::vector<double> scalars(int accessor) const;
  /// Empty if the image's own file is missing, which has been warned of.
  [[nodiscard]] shale::Image image(int index) const;

  void warn(const std::string& line);

  tinygltf::Model json;
  std::string warnings;
};

}  // namespace viewer
