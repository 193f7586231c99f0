#include "viewer/gltf_file.hpp"

#include <algorithm>
#include <cerrno>
#include <cstring>
#include <filesystem>
#include <fstream>
#include <set>
#include <span>
#include <sstream>

namespace viewer {
namespace {

using shale::Error;
using std::to_string;
using Bytes = std::span<const unsigned char>;

/// The extensions that a file may require.
const std::set<std::string> known_extensions{"KHR_materials_emissive_strength",
                                             "KHR_materials_unlit", "KHR_mesh_quantization",
                                             "KHR_texture_transform"};

/// tinygltf's image loader. It leaves decoding until an image is used, and its range is checked.
bool keep_encoded(tinygltf::Image* image, int /*index*/, std::string* /*error*/,
                  std::string* /*warning*/, int /*width*/, int /*height*/,
                  const unsigned char* bytes, int size, void* /*user*/) {
  if (image->bufferView < 0) image->image.assign(bytes, bytes + size);
  return true;
}

/// On one line, and short, as it can quote a whole embedded buffer.
std::string brief(std::string message) {
  constexpr std::size_t longest = 300;
  message.erase(message.find_last_not_of('\n') + 1);
  std::ranges::replace(message, '\n', ' ');
  return message.size() > longest ? message.substr(0, longest) + "..." : message;
}

Bytes bytes_of(const tinygltf::Model& json, int index) {
  const tinygltf::BufferView& view = item(json.bufferViews, index, "buffer view");
  const Bytes buffer = item(json.buffers, view.buffer, "buffer").data;
  if (view.byteOffset > buffer.size() || view.byteLength > buffer.size() - view.byteOffset) {
    throw Error("buffer view " + to_string(index) + " has " + to_string(view.byteLength) +
                " bytes from " + to_string(view.byteOffset) + ", but its buffer has " +
                to_string(buffer.size()));
  }
  return buffer.subspan(view.byteOffset, view.byteLength);
}

/// Evenly spaced elements in a buffer view.
struct Run {
  int view;
  std::size_t offset, count, width;
  int component_type;
  bool is_normalized = false;
};

template <class T>
std::vector<double> read_as(const tinygltf::Model& json, const Run& run) {
  const Bytes bytes = bytes_of(json, run.view);
  const std::size_t size = run.width * sizeof(T);
  const std::size_t stride = std::max(size, item(json.bufferViews, run.view, "").byteStride);
  const std::size_t room = bytes.size() - std::min(run.offset, bytes.size());
  const std::size_t available = room < size ? 0 : (room - size) / stride + 1;
  if (run.count > available) {
    throw Error("it has " + to_string(run.count) + " elements, but buffer view " +
                to_string(run.view) + " holds " + to_string(available));
  }
  std::vector<double> numbers(run.count * run.width);
  for (std::size_t i = 0; i < numbers.size(); ++i) {
    T stored;
    std::memcpy(&stored, &bytes[run.offset + i / run.width * stride + i % run.width * sizeof(T)],
                sizeof(T));
    numbers[i] = static_cast<double>(stored);
    if (std::is_integral_v<T> && run.is_normalized) {
      numbers[i] = std::max(numbers[i] / static_cast<double>(std::numeric_limits<T>::max()), -1.0);
    }
  }
  return numbers;
}

std::vector<double> read_run(const tinygltf::Model& json, const Run& run) {
  switch (run.component_type) {
    case TINYGLTF_COMPONENT_TYPE_BYTE: return read_as<std::int8_t>(json, run);
    case TINYGLTF_COMPONENT_TYPE_UNSIGNED_BYTE: return read_as<std::uint8_t>(json, run);
    case TINYGLTF_COMPONENT_TYPE_SHORT: return read_as<std::int16_t>(json, run);
    case TINYGLTF_COMPONENT_TYPE_UNSIGNED_SHORT: return read_as<std::uint16_t>(json, run);
    case TINYGLTF_COMPONENT_TYPE_UNSIGNED_INT: return read_as<std::uint32_t>(json, run);
    case TINYGLTF_COMPONENT_TYPE_FLOAT: return read_as<float>(json, run);
    default: throw Error("glTF has no component type " + to_string(run.component_type));
  }
}

/// Every component of every element, and how many an element has.
std::pair<std::vector<double>, std::size_t> read_accessor(const tinygltf::Model& json, int index,
                                                          int fewest, int most) {
  const tinygltf::Accessor& accessor = item(json.accessors, index, "accessor");
  return within("accessor " + to_string(index), [&] {
    const int components =
        tinygltf::GetNumComponentsInType(static_cast<std::uint32_t>(accessor.type));
    if (components < fewest || components > most) {
      throw Error("its elements have " + to_string(components) + " components, not " +
                  to_string(most));
    }
    const auto width = static_cast<std::size_t>(components);
    Run run{accessor.bufferView,    accessor.byteOffset, accessor.count, width,
            accessor.componentType, accessor.normalized};
    // With no buffer view it is zeros, and nothing else limits its size.
    constexpr std::size_t most_zeros = 1 << 24;
    if (run.view < 0 && run.count > most_zeros) {
      throw Error("it has " + to_string(run.count) + " elements and no buffer view");
    }
    std::vector<double> numbers =
        run.view < 0 ? std::vector<double>(run.count * width) : read_run(json, run);
    if (const auto& sparse = accessor.sparse; sparse.isSparse) {
      run.count = static_cast<std::size_t>(sparse.count);
      run.view = sparse.values.bufferView;
      run.offset = static_cast<std::size_t>(sparse.values.byteOffset);
      const std::vector<double> values = read_run(json, run);
      const std::vector<double> places = read_run(
          json, {sparse.indices.bufferView, static_cast<std::size_t>(sparse.indices.byteOffset),
                 run.count, 1, sparse.indices.componentType});
      for (std::size_t i = 0; i < places.size(); ++i) {
        if (!(places[i] >= 0 && places[i] < static_cast<double>(accessor.count))) {
          throw Error("a sparse index is outside its " + to_string(accessor.count) + " elements");
        }
        std::copy_n(&values[i * width], width,
                    &numbers[static_cast<std::size_t>(places[i]) * width]);
      }
    }
    return std::pair{std::move(numbers), width};
  });
}

}  // namespace

glm::dvec4 vector_of(const std::vector<double>& numbers, std::size_t count, glm::dvec4 fallback,
                     const char* name) {
  if (!numbers.empty() && numbers.size() != count) {
    throw Error(std::string("its ") + name + " has " + to_string(numbers.size()) +
                " numbers, not " + to_string(count));
  }
  for (std::size_t i = 0; i < numbers.size(); ++i) fallback[static_cast<int>(i)] = numbers[i];
  return fallback;
}

GltfFile::GltfFile(const std::string& path) {
  std::error_code failure;
  const std::uintmax_t size = std::filesystem::file_size(path, failure);
  if (failure) throw Error(failure.message());
  if (size == 0) throw Error("it is empty");
  if (size > std::numeric_limits<std::int32_t>::max()) throw Error("it is larger than 2 GiB");
  // tinygltf lets the binary chunk run 8 bytes past the end of the file.
  std::string contents(size + 8, '\0');
  if (!std::ifstream(path, std::ios::binary)
           .read(contents.data(), static_cast<std::streamsize>(size))) {
    throw Error(std::strerror(errno));
  }
  const auto* bytes = reinterpret_cast<const unsigned char*>(contents.data());
  const auto length = static_cast<unsigned>(size);
  const std::string folder = std::filesystem::absolute(path).parent_path();
  tinygltf::TinyGLTF parser;
  parser.SetImageLoader(keep_encoded, nullptr);
  std::string errors, notes;
  const bool is_binary = contents.starts_with("glTF");
  const bool parsed =
      is_binary
          ? parser.LoadBinaryFromMemory(&json, &errors, &notes, bytes, length, folder)
          : parser.LoadASCIIFromString(&json, &errors, &notes, contents.data(), length, folder);

  // These two come first, as they are the cause of whatever the parser has tripped over.
  if (!json.asset.version.empty() && !json.asset.version.starts_with("2.")) {
    throw Error("it is glTF " + json.asset.version + ", and only version 2 is read");
  }
  for (const std::string& extension : json.extensionsRequired) {
    if (!known_extensions.contains(extension)) {
      throw Error("it requires the extension " + extension + "; export it again without that");
    }
  }
  if (is_binary && errors == "Invalid glTF binary.") {
    throw Error("it is cut short, or its header is not that of a version 2 .glb file");
  }
  if (!parsed) throw Error(brief(errors));
  std::istringstream lines(errors + notes);
  for (std::string line; std::getline(lines, line);) {
    // The parser misses a property here that glTF lets a file leave out.
    if (line.find("inverseBindMatrices") == std::string::npos) warn(brief(line));
  }
  for (const std::string& extension : json.extensionsUsed) {
    if (!known_extensions.contains(extension)) warn("the extension " + extension + " is ignored");
  }
}

std::vector<glm::dvec4> GltfFile::elements(int accessor, int fewest, int most) const {
  const auto [numbers, components] = read_accessor(json, accessor, fewest, most);
  const std::size_t width = std::min<std::size_t>(components, 4);
  std::vector<glm::dvec4> result(numbers.size() / width, {0, 0, 0, 1});
  for (std::size_t i = 0; i < numbers.size(); ++i) {
    result[i / width][static_cast<int>(i % width)] = numbers[i];
  }
  return result;
}

std::vector<double> GltfFile::scalars(int accessor) const {
  return read_accessor(json, accessor, 1, 1).first;
}

shale::Image GltfFile::image(int index) const {
  const tinygltf::Image& source = item(json.images, index, "image");
  return within(
      "image " + to_string(index) + (source.uri.empty() ? "" : " (" + brief(source.uri) + ')'),
      [&] {
        const Bytes bytes =
            source.bufferView < 0 ? source.image : bytes_of(json, source.bufferView);
        if (bytes.empty()) return shale::Image();
        tinygltf::Image decoded;
        std::string ignored;
        const bool is_png_or_jpeg = bytes[0] == 0x89 || bytes[0] == 0xFF;
        if (!is_png_or_jpeg ||
            !tinygltf::LoadImageData(&decoded, index, &ignored, &ignored, 0, 0, bytes.data(),
                                     static_cast<int>(bytes.size()), nullptr)) {
          throw Error("it is damaged, or is not a PNG or JPEG file");
        }
        shale::Image image(decoded.width, decoded.height);
        const unsigned char* next = decoded.image.data();
        for (int y = image.height() - 1; y >= 0; --y) {
          for (int x = 0; x < image.width(); ++x) {
            for (float& channel : image.at(x, y)) {
              auto sample = static_cast<std::uint16_t>(*next * 257);
              if (decoded.bits == 16) std::memcpy(&sample, next, 2);
              next += decoded.bits / 8;
              channel = static_cast<float>(sample) / 65535;
            }
          }
        }
        return image;
      });
}

void GltfFile::warn(const std::string& line) {
  if (warnings.find(line + '\n') == std::string::npos) warnings += line + '\n';
}

}  // namespace viewer
