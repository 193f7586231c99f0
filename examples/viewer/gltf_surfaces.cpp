#include <map>

#include "shale/resources.hpp"
#include "viewer/gltf_parts.hpp"

namespace viewer {
namespace {

using namespace shale;

Wrap wrap_of(int mode) {
  switch (mode) {
    case TINYGLTF_TEXTURE_WRAP_REPEAT: return Wrap::repeat;
    case TINYGLTF_TEXTURE_WRAP_CLAMP_TO_EDGE: return Wrap::clamp;
    case TINYGLTF_TEXTURE_WRAP_MIRRORED_REPEAT: return Wrap::mirror;
    default: throw Error("glTF has no wrap mode " + std::to_string(mode));
  }
}

Sampler sampler_of(const tinygltf::Sampler& sampler) {
  return {.filter = sampler.magFilter == TINYGLTF_TEXTURE_FILTER_NEAREST ? Filter::nearest
                                                                         : Filter::linear,
          .wrap = wrap_of(sampler.wrapS),
          .mipmaps = sampler.minFilter != TINYGLTF_TEXTURE_FILTER_NEAREST &&
                     sampler.minFilter != TINYGLTF_TEXTURE_FILTER_LINEAR,
          .wrap_y = wrap_of(sampler.wrapT)};
}

Alpha alpha_of(const std::string& mode) {
  if (mode == "OPAQUE") return Alpha::opaque;
  if (mode == "MASK") return Alpha::mask;
  if (mode == "BLEND") return Alpha::blend;
  throw Error("its alpha mode is \"" + mode + "\", not OPAQUE, MASK or BLEND");
}

/// A property of an extension: a number or an array of `count` numbers.
glm::dvec4 setting(const tinygltf::ExtensionMap& extensions, const char* extension,
                   const char* property, std::size_t count, double fallback) {
  std::vector<double> numbers;
  if (extensions.contains(extension) && extensions.at(extension).Has(property)) {
    const tinygltf::Value& value = extensions.at(extension).Get(property);
    if (value.IsNumber()) numbers.push_back(value.GetNumberAsDouble());
    for (int i = 0; i < static_cast<int>(value.ArrayLen()); ++i) {
      numbers.push_back(value.Get(i).GetNumberAsDouble());
    }
  }
  return vector_of(numbers, count, glm::dvec4(fallback), property);
}

glm::mat3 transform_of(const tinygltf::ExtensionMap& extensions) {
  const glm::dvec2 offset = setting(extensions, "KHR_texture_transform", "offset", 2, 0);
  const glm::dvec2 scale = setting(extensions, "KHR_texture_transform", "scale", 2, 1);
  const double angle = setting(extensions, "KHR_texture_transform", "rotation", 1, 0).x;
  const glm::dmat3 moved(scale.x * glm::dvec3(std::cos(angle), -std::sin(angle), 0),
                         scale.y * glm::dvec3(std::sin(angle), std::cos(angle), 0),
                         glm::dvec3(offset, 1));
  // glTF's v goes down the image.
  const glm::dmat3 flip(1, 0, 0, 0, -1, 0, 0, 1, 1);
  return flip * moved * flip;
}

class SurfaceReader {
 public:
  explicit SurfaceReader(GltfFile& file) : file_(file) {}

  Surface read(const tinygltf::Material& material) {
    const tinygltf::PbrMetallicRoughness& pbr = material.pbrMetallicRoughness;
    const double strength =
        setting(material.extensions, "KHR_materials_emissive_strength", "emissiveStrength", 1, 1).x;
    return {.name = material.name,
            .colour = vector_of(pbr.baseColorFactor, 4, glm::dvec4(1), "baseColorFactor"),
            .emission =
                strength * vector_of(material.emissiveFactor, 3, glm::dvec4(0), "emissiveFactor"),
            .metallic = pbr.metallicFactor,
            .roughness = pbr.roughnessFactor,
            .normal_scale = material.normalTexture.scale,
            .occlusion_strength = material.occlusionTexture.strength,
            .cutoff = material.alphaCutoff,
            .colour_map = map(pbr.baseColorTexture, TexelFormat::srgb8_alpha8),
            .metallic_roughness_map = map(pbr.metallicRoughnessTexture, TexelFormat::rgba8),
            .normal_map = map(material.normalTexture, TexelFormat::rgba8),
            .occlusion_map = map(material.occlusionTexture, TexelFormat::rgba8),
            .emission_map = map(material.emissiveTexture, TexelFormat::srgb8_alpha8),
            .alpha = alpha_of(material.alphaMode),
            .is_double_sided = material.doubleSided,
            .is_unlit = material.extensions.contains("KHR_materials_unlit")};
  }

 private:
  template <class Info>
  std::optional<Map> map(const Info& info, TexelFormat format) {
    if (info.index == -1) return std::nullopt;
    const std::optional<Texture2D>& found = load(info.index, format);
    if (!found) return std::nullopt;
    const double set =
        setting(info.extensions, "KHR_texture_transform", "texCoord", 1, info.texCoord).x;
    if (set != 0 && set != 1) file_.warn("only TEXCOORD_0 and TEXCOORD_1 are read");
    return Map{*found, set == 1, transform_of(info.extensions)};
  }

  /// Materials share their textures, and exporters write one image as many textures.
  const std::optional<Texture2D>& load(int index, TexelFormat format) {
    const tinygltf::Texture& texture = item(file_.json.textures, index, "texture");
    const auto [entry, is_new] = textures_.try_emplace({texture.source, texture.sampler, format});
    if (!is_new || texture.source == -1) return entry->second;
    const Image image = file_.image(texture.source);
    if (image.width() == 0) return entry->second;
    const Sampler sampler =
        sampler_of(texture.sampler == -1 ? tinygltf::Sampler()
                                         : item(file_.json.samplers, texture.sampler, "sampler"));
    const std::string name = format == TexelFormat::srgb8_alpha8 ? "colour_map" : "data_map";
    entry->second.emplace(name + std::to_string(index), image, format, sampler);
    return entry->second;
  }

  GltfFile& file_;
  std::map<std::tuple<int, int, TexelFormat>, std::optional<Texture2D>> textures_;
};

}  // namespace

std::vector<Surface> read_surfaces(GltfFile& file) {
  SurfaceReader reader(file);
  std::vector<Surface> surfaces;
  for (const tinygltf::Material& material : file.json.materials) {
    const std::string place = "material " + std::to_string(surfaces.size());
    surfaces.push_back(within(place, [&] { return reader.read(material); }));
    surfaces.back().name = material.name.empty() ? place : place + ", " + material.name;
  }
  Surface& fallback = surfaces.emplace_back();
  fallback.metallic = fallback.roughness = 1;
  fallback.is_double_sided = false;
  return surfaces;
}

}  // namespace viewer
