// The viewer on glTF files, which these tests write.
#include <cmath>
#include <nlohmann/json.hpp>

#include "applications/harness.hpp"

namespace shale::test::gltf {
namespace {

using nlohmann::json;
using testing::AllOf;
using testing::HasSubstr;
using Pixel = Image::Pixel;

json operator""_js(const char* text, std::size_t size) { return json::parse(text, text + size); }

std::string base64(const std::string& bytes) {
  constexpr char digits[] = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/";
  const std::string padded = bytes + '\0';
  std::string text;
  for (std::size_t bit = 0; bit < 8 * bytes.size(); bit += 6) {
    const int pair = static_cast<unsigned char>(padded[bit / 8]) * 256 +
                     static_cast<unsigned char>(padded[bit / 8 + 1]);
    text += digits[pair >> (10 - bit % 8) & 63];
  }
  return text + std::string((4 - text.size() % 4) % 4, '=');
}

/// A file that is being written. It starts as a square that faces along z, whose uvs start at its
/// top left. Seen from the front, that covers pixels 12 to 51 of 64.
struct Asset {
  json root = R"({"asset": {"version": "2.0"}, "scenes": [{"nodes": [0]}], "nodes": [{"mesh": 0}],
    "meshes": [{"primitives": [{"material": 0}]}],
    "materials": [{"pbrMetallicRoughness": {"metallicFactor": 0}}]})"_js;
  std::string bytes;

  Asset() {
    set<float>("POSITION", "VEC3", {-1, -1, 0, 1, -1, 0, 1, 1, 0, -1, 1, 0});
    set<float>("TEXCOORD_0", "VEC2", {0, 1, 1, 1, 1, 0, 0, 0});
    primitive()["indices"] = accessor<std::uint16_t>("SCALAR", {0, 1, 2, 0, 2, 3});
  }

  json& primitive() { return root["meshes"][0]["primitives"][0]; }
  json& material() { return root["materials"][0]; }
  json& pbr() { return material()["pbrMetallicRoughness"]; }
  Asset& unlit() {
    material()["extensions"]["KHR_materials_unlit"] = json::object();
    return *this;
  }

  std::size_t add(const char* list, const json& item) {
    root[list].push_back(item);
    return root[list].size() - 1;
  }
  std::size_t view(const std::string& data) {
    const json item{{"buffer", 0}, {"byteOffset", bytes.size()}, {"byteLength", data.size()}};
    bytes += data + std::string((4 - data.size() % 4) % 4, '\0');
    return add("bufferViews", item);
  }
  template <class T>
  std::size_t view(const std::vector<T>& numbers) {
    return view(
        std::string(reinterpret_cast<const char*>(numbers.data()), numbers.size() * sizeof(T)));
  }
  template <class T>
  std::size_t accessor(const std::string& type, const std::vector<T>& numbers,
                       bool normalized = false) {
    const std::size_t width = type == "SCALAR" ? 1
                              : type == "MAT4" ? 16
                                               : std::stoul(type.substr(3));
    const int component = std::is_same_v<T, float> ? 5126
                          : sizeof(T) == 4         ? 5125
                                           : 5118 + 2 * int{sizeof(T)} + std::is_unsigned_v<T>;
    return add("accessors", {{"bufferView", view(numbers)},
                             {"componentType", component},
                             {"type", type},
                             {"count", numbers.size() / width},
                             {"normalized", normalized}});
  }
  template <class T>
  json& set(const char* attribute, const std::string& type, const std::vector<T>& numbers,
            bool normalized = false) {
    primitive()["attributes"][attribute] = accessor(type, numbers, normalized);
    return root["accessors"].back();
  }

  /// Embeds an image, given from its top left, and returns a reference to its texture.
  json map(int width, const std::vector<Pixel>& pixels,
           const json& sampler = {{"magFilter", 9728}}) {
    Image image(width, static_cast<int>(pixels.size()) / width);
    int i = 0;
    for (const Pixel& pixel : pixels) {
      image.at(i % width, image.height() - 1 - i / width) = pixel;
      ++i;
    }
    const TemporaryFolder folder;
    image.save(folder / "map.png");
    const std::size_t source = add(
        "images", {{"bufferView", view(read_text(folder / "map.png"))}, {"mimeType", "image/png"}});
    return {
        {"index", add("textures", {{"source", source}, {"sampler", add("samplers", sampler)}})}};
  }

  /// With no `uri`, it is for a .glb file.
  [[nodiscard]] std::string text(const std::string& uri) const {
    json whole = root;
    whole["buffers"][0]["byteLength"] = bytes.size();
    if (!uri.empty()) whole["buffers"][0]["uri"] = uri;
    return whole.dump(1);
  }
  [[nodiscard]] std::string glb() const {
    const auto word = [](std::size_t number) {
      std::string four;
      for (int i = 0; i < 4; ++i) four += static_cast<char>(number >> 8 * i);
      return four;
    };
    std::string head = text("");
    head.resize((head.size() + 3) / 4 * 4, ' ');
    return "glTF" + word(2) + word(28 + head.size() + bytes.size()) + word(head.size()) + "JSON" +
           head + word(bytes.size()) + std::string("BIN\0", 4) + bytes;
  }
};

constexpr Pixel red{1, 0, 0, 1}, green{0, 1, 0, 1}, blue{0, 0, 1, 1}, white{1, 1, 1, 1},
    black{0, 0, 0, 1}, backdrop{0.11F, 0.12F, 0.15F, 1};

auto is(const Pixel& colour) { return testing::Pointwise(testing::FloatNear(0.015F), colour); }

/// Red and green above blue and white.
Asset quartered() {
  Asset asset;
  asset.unlit().pbr()["baseColorTexture"] = asset.map(2, {red, green, blue, white});
  return asset;
}

/// The square's top edge follows a second joint, which stands at (0, 1, 0).
Asset skinned() {
  Asset asset = quartered();
  asset.root["nodes"] = R"([{"mesh": 0, "skin": 0, "rotation": [0, 1, 0, 0]},
    {"translation": [0, 2, 0]}, {"children": [1], "translation": [0, -1, 0]}])"_js;
  asset.root["scenes"][0]["nodes"] = {0, 2};
  asset.set<std::uint8_t>("JOINTS_0", "VEC4", {0, 0, 0, 0, 0, 0, 0, 0, 0, 1, 0, 0, 1, 0, 0, 0});
  asset.set<float>("WEIGHTS_0", "VEC4", {1, 0, 0, 0, 1, 0, 0, 0, 0, 1, 0, 0, 1, 0, 0, 0});
  const std::size_t inverses =
      asset.accessor<float>("MAT4", {1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 0, 0, 1,  0, 1,  //
                                     1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 0, 0, -1, 0, 1});
  asset.add("skins", {{"joints", {2, 1}}, {"inverseBindMatrices", inverses}});
  return asset;
}

void animate(Asset& asset, const char* path, const char* interpolation,
             const std::vector<float>& values) {
  const json sampler{
      {"input", asset.accessor<float>("SCALAR", {1, 3})},
      {"output", asset.accessor(path == std::string("rotation") ? "VEC4" : "VEC3", values)},
      {"interpolation", interpolation}};
  const json channel{{"sampler", 0}, {"target", {{"node", 0}, {"path", path}}}};
  asset.add("animations",
            {{"samplers", json::array({sampler})}, {"channels", json::array({channel})}});
}

class Gltf : public testing::Test {
 protected:
  std::string file(const std::string& name, const std::string& contents) {
    write_text(folder / name, contents);
    return folder / name;
  }
  static Image view(const std::string& path, Arguments flags = {}) {
    flags.insert(flags.end(), {path, "--width", "64", "--height", "64", "--pitch", "0"});
    if (std::ranges::count(flags, "--yaw") == 0) flags.insert(flags.end(), {"--yaw", "0"});
    return picture_from("viewer", flags);
  }
  Image view(const Asset& asset, const Arguments& flags = {}) {
    return view(file("asset.glb", asset.glb()), flags);
  }
  Outcome run(Arguments flags) {
    flags.insert(flags.end(), {"--width", "8", "--height", "8", "--output", folder / "out.png"});
    return run_command(example("viewer", flags));
  }

  TemporaryFolder folder;
};

double difference(const Image& a, const Image& b) { return share_differing(a, b, 0.02F); }

TEST_F(Gltf, ReadsEachKindOfFileTheRightWayUp) {
  Asset asset = quartered();
  const Image expected = view(asset);
  EXPECT_THAT(expected.at(22, 42), is(red));
  EXPECT_THAT(expected.at(42, 42), is(green));
  EXPECT_THAT(expected.at(22, 22), is(blue));
  EXPECT_THAT(expected.at(8, 32), is(backdrop));

  const std::string embedded =
      asset.text("data:application/octet-stream;base64," + base64(asset.bytes));
  EXPECT_EQ(difference(view(file("EMBEDDED.GLTF", "\xEF\xBB\xBF" + embedded)), expected), 0);
  const json& png = asset.root["bufferViews"].back();
  file("a map.png", asset.bytes.substr(png["byteOffset"], png["byteLength"]));
  file("a mesh.bin", asset.bytes);
  asset.root["images"][0] = {{"uri", "a%20map.png"}};
  EXPECT_EQ(difference(view(file("apart.gltf", asset.text("a%20mesh.bin"))), expected), 0);
}

using Change = std::function<void(Asset&)>;

TEST_F(Gltf, ReadsOneSquareHoweverItIsStored) {
  const std::pair<const char*, Change> variants[] = {
      {"a strip",
       [](Asset& a) {
         a.primitive().update(
             {{"mode", 5}, {"indices", a.accessor<std::uint8_t>("SCALAR", {0, 1, 3, 2})}});
       }},
      {"a fan with no indices, in no scene",
       [](Asset& a) {
         a.primitive().erase("indices");
         a.primitive()["mode"] = 6;
         a.root.erase("scenes");
       }},
      {"quantized and padded",
       [](Asset& a) {
         a.root["extensionsRequired"] = {"KHR_mesh_quantization"};
         a.set<std::uint16_t>("TEXCOORD_0", "VEC2", {0, 65535, 65535, 65535, 65535, 0, 0, 0}, true);
         a.set<std::int8_t>("POSITION", "VEC4",
                            {-9, -9, 0, 7, 9, -9, 0, 7, 9, 9, 0, 7, -9, 9, 0, 7})["type"] = "VEC3";
         a.root["bufferViews"].back()["byteStride"] = 4;
       }},
      {"sparse",
       [](Asset& a) {
         const json sparse{
             {"count", 1},
             {"indices", {{"bufferView", a.view<std::uint8_t>({2})}, {"componentType", 5121}}},
             {"values", {{"bufferView", a.view<float>({1, 1, 0})}}}};
         a.set<float>("POSITION", "VEC3", {-1, -1, 0, 1, -1, 0, 0, 0, 0, -1, 1, 0})["sparse"] =
             sparse;
       }},
      {"morphed",
       [](Asset& a) {
         a.set<float>("POSITION", "VEC3", {-1, -1, 0, 1, -1, 0, 0, 0, 0, -1, 1, 0});
         a.primitive()["targets"][0]["POSITION"] =
             a.accessor<float>("VEC3", {0, 0, 0, 0, 0, 0, 2, 2, 0, 0, 0, 0});
         a.root["meshes"][0]["weights"] = {0.5};
       }},
      {"small and far away, beside another scene",
       [](Asset& a) {
         a.root.update(
             R"({"scene": 1, "scenes": [{"nodes": [0]}, {"nodes": [1]}], "nodes": [{"mesh": 0},
           {"mesh": 0, "translation": [5e6, 0, 0], "scale": [0.01, 0.01, 0.01]}]})"_js);
       }},
      {"the second uvs, transformed", [](Asset& a) {
         a.set<float>("TEXCOORD_0", "VEC2", {0, 0, 0, 0, 0, 0, 0, 0});
         a.set<float>("TEXCOORD_1", "VEC2", {0, 0, 0, 2, 0.5, 2, 0.5, 0});
         a.pbr()["baseColorTexture"].update(
             R"({"texCoord": 1, "extensions": {"KHR_texture_transform":
           {"offset": [0, 1], "rotation": 1.5707963, "scale": [2, 0.5]}}})"_js);
       }}};
  const Image expected = view(quartered());
  for (const auto& [name, change] : variants) {
    Asset asset = quartered();
    change(asset);
    EXPECT_EQ(difference(view(asset), expected), 0) << name;
  }
}

TEST_F(Gltf, ComposesTheNodesAndKeepsTheFrontOfAMirroredOne) {
  Asset asset = quartered();
  // The child mirrors x, and then its parent turns it a quarter anticlockwise.
  asset.root["nodes"] = R"([{"children": [1], "rotation": [0, 0, 0.7071068, 0.7071068]},
    {"mesh": 0, "matrix": [-1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1]}])"_js;
  const Image turned = view(asset);
  EXPECT_THAT(turned.at(22, 42), is(red));
  EXPECT_THAT(turned.at(22, 22), is(green));
  EXPECT_THAT(turned.at(42, 42), is(blue));

  // Stretching the slope (1, 0, 1) to twice its width leaves the normal (1, 0, 2).
  asset.set<float>("NORMAL", "VEC3", {1, 0, 1, 1, 0, 1, 1, 0, 1, 1, 0, 1});
  asset.root["nodes"] = R"([{"mesh": 0, "scale": [-2, 1, 1]}])"_js;
  EXPECT_THAT(view(asset, {"--shader", "normals"}).at(32, 32), is({0.276F, 0.5, 0.947F, 1}));
}

TEST_F(Gltf, ShowsTheBackOnlyOfADoubleSidedMaterial) {
  Asset asset;
  EXPECT_THAT(view(asset, {"--yaw", "180"}).at(32, 32), is(backdrop));
  const Image front = view(asset);
  EXPECT_GT(front.at(32, 32)[0], 0.6);
  asset.material()["doubleSided"] = true;
  asset.root["nodes"][0]["rotation"] = {0, 1, 0, 0};
  EXPECT_EQ(difference(view(asset), front), 0);
}

TEST_F(Gltf, FiltersAndMultipliesColoursAsLight) {
  Asset asset;
  asset.unlit().pbr()["baseColorTexture"] =
      asset.map(2, {{0, 0.6F, 1, 1}, {1, 0.6F, 1, 1}}, {{"magFilter", 9729}});
  asset.pbr()["baseColorFactor"] = {1, 1, 0.5, 1};
  asset.set<float>("COLOR_0", "VEC3", {1, 1, 0.5, 1, 1, 0.5, 1, 1, 0.5, 1, 1, 0.5});
  // Half of white's light is 0.735 in sRGB, and a quarter is 0.537.
  const Image picture = view(asset);
  EXPECT_NEAR((picture.at(31, 32)[0] + picture.at(32, 32)[0]) / 2, 0.735, 0.01);
  EXPECT_NEAR(picture.at(32, 32)[1], 0.6, 0.01);
  EXPECT_NEAR(picture.at(32, 32)[2], 0.537, 0.01);
}

TEST_F(Gltf, EachMapDoesWhatItsFactorWould) {
  Asset factors, maps;
  // 0.6 in sRGB is 0.3185 of the light.
  factors.pbr() =
      R"({"baseColorFactor": [0.3185, 1, 0, 1], "roughnessFactor": 0.4, "metallicFactor": 0.8})"_js;
  factors.material()["emissiveFactor"] = {0, 0, 0.3185};
  maps.pbr() = {{"baseColorTexture", maps.map(1, {{0.6F, 1, 0, 1}})},
                {"metallicRoughnessTexture", maps.map(1, {{0, 0.4F, 0.8F, 1}})}};
  maps.material()["emissiveTexture"] = maps.map(1, {{0, 1, 0.6F, 1}});
  maps.material().update(R"({"emissiveFactor": [0.5, 0, 0.5],
    "extensions": {"KHR_materials_emissive_strength": {"emissiveStrength": 2}}})"_js);
  const Image expected = view(factors);
  for (const char* target : {"arb", "glsl120", "glsl330", "glsl430", "glsl_es300", "spirv_gl"}) {
    EXPECT_EQ(difference(view(maps, {"--target", target}), expected), 0) << target;
  }
  for (const char* factor : {"/pbrMetallicRoughness/roughnessFactor",
                             "/pbrMetallicRoughness/metallicFactor", "/emissiveFactor/2"}) {
    Asset other = factors;
    other.material()[json::json_pointer(factor)] = 0.1;
    EXPECT_GT(difference(view(other), expected), 0.2) << factor;
  }
}

TEST_F(Gltf, OcclusionDimsTheSkyByItsStrength) {
  Asset asset;
  asset.material()["occlusionTexture"] = asset.map(2, {green, red});
  const Arguments sky_alone{"--set", "light_colour=0,0,0"};
  const Image full = view(asset, sky_alone);
  EXPECT_THAT(full.at(22, 32), is(black));
  asset.material()["occlusionTexture"]["strength"] = 0.5;
  const Image half = view(asset, sky_alone);
  EXPECT_THAT(half.at(22, 32)[2], AllOf(testing::Gt(0.1), testing::Lt(full.at(42, 32)[2] - 0.1)));
  EXPECT_THAT(half.at(42, 32), is(full.at(42, 32)));
  EXPECT_GT(view(asset).at(22, 32)[0], 0.6);
}

TEST_F(Gltf, ANormalMapLeansAsTheNormalsWould) {
  const auto leaning = [&](float x, float y) {
    Asset asset;
    asset.set<float>("NORMAL", "VEC3", {x, y, 1, x, y, 1, x, y, 1, x, y, 1});
    return view(asset);
  };
  Asset asset;
  asset.material()["normalTexture"] = asset.map(1, {{0.8F, 0.6F, 1, 1}});
  EXPECT_EQ(difference(view(asset), leaning(0.6F, 0.2F)), 0);
  asset.set<float>("TEXCOORD_0", "VEC2", {1, 1, 0, 1, 0, 0, 1, 0});
  const Image mirrored = view(asset);
  EXPECT_EQ(difference(mirrored, leaning(-0.6F, 0.2F)), 0);

  asset.set<float>("NORMAL", "VEC3", {0, 0, 1, 0, 0, 1, 0, 0, 1, 0, 0, 1});
  asset.set<float>("TANGENT", "VEC4", {0, -1, 0, -1, 0, -1, 0, -1, 0, -1, 0, -1, 0, -1, 0, -1});
  asset.material()["normalTexture"]["scale"] = 2;
  const Image given = view(asset);
  EXPECT_EQ(difference(given, leaning(-0.4F, -1.2F)), 0);
  EXPECT_GT(difference(given, mirrored), 0.3);
}

TEST_F(Gltf, WrapsEachAxisAsItsSamplerSays) {
  Asset asset;
  asset.set<float>("TEXCOORD_0", "VEC2", {0, 2, 2, 2, 2, 0, 0, 0});
  asset.unlit().pbr()["baseColorTexture"] = asset.map(
      2, {red, green, blue, white}, {{"magFilter", 9728}, {"wrapS", 33648}, {"wrapT", 33071}});
  const Image picture = view(asset);
  EXPECT_THAT(picture.at(37, 47), is(green));
  EXPECT_THAT(picture.at(47, 47), is(red));
  EXPECT_THAT(picture.at(17, 17), is(blue));
}

TEST_F(Gltf, HonoursEachAlphaMode) {
  Asset asset;
  asset.unlit().pbr()["baseColorTexture"] = asset.map(2, {{1, 0, 0, 0.4F}, {1, 0, 0, 0.6F}});
  EXPECT_THAT(view(asset).at(22, 32), is(red));
  asset.material()["alphaMode"] = "MASK";
  const Image masked = view(asset);
  EXPECT_THAT(masked.at(22, 32), is(backdrop));
  EXPECT_THAT(masked.at(42, 32), is(red));
  asset.material()["alphaCutoff"] = 0.7;
  EXPECT_THAT(view(asset).at(42, 32), is(backdrop));
}

TEST_F(Gltf, BlendsFromTheBackWhicheverWayItIsSeen) {
  Asset asset;
  asset.unlit().material().update({{"alphaMode", "BLEND"}, {"doubleSided", true}});
  asset.pbr()["baseColorFactor"] = {1, 0, 0, 0.5};
  asset.add("materials", json(asset.material()));
  asset.root["materials"][1]["pbrMetallicRoughness"]["baseColorFactor"] = {0, 1, 0, 0.5};
  asset.add("meshes", json(asset.root["meshes"][0]));
  asset.root["meshes"][1]["primitives"][0]["material"] = 1;
  asset.root["nodes"] =
      R"([{"mesh": 0, "children": [1]}, {"mesh": 1, "translation": [0, 0, -1]}])"_js;
  EXPECT_THAT(view(asset).at(30, 34), is({0.528F, 0.28F, 0.038F, 1}));
  EXPECT_THAT(view(asset, {"--yaw", "180"}).at(30, 34), is({0.278F, 0.53F, 0.038F, 1}));
}

TEST_F(Gltf, SkinsByItsJointsAndNotByItsOwnNode) {
  Asset asset = skinned();
  EXPECT_EQ(difference(view(asset), view(quartered())), 0);

  // The top left corner now follows both joints alike, through a second set of influences.
  asset.root["nodes"][1]["translation"] = {1, 2, -1};
  asset.set<std::uint8_t>("JOINTS_1", "VEC4", std::vector<std::uint8_t>(16));
  asset.set<float>("WEIGHTS_1", "VEC4", {0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 1, 0});
  Asset bent = quartered();
  bent.set<float>("POSITION", "VEC3", {-1, -1, 0, 1, -1, 0, 2, 1, -1, -0.5, 1, -0.5});
  const Image expected = view(bent);
  for (const char* target : {"glsl120", "glsl330", "glsl_es300", "spirv_gl"}) {
    EXPECT_LT(difference(view(asset, {"--target", target}), expected), 0.002) << target;
  }

  // Normals turn with the joints.
  asset = skinned();
  asset.root["nodes"][2]["rotation"] = {0, 0.3826834, 0, 0.9238795};
  EXPECT_THAT(view(asset, {"--shader", "normals"}).at(32, 32), is({0.854F, 0.5, 0.854F, 1}));
}

TEST_F(Gltf, ShowsAMomentOfAnAnimation) {
  Asset asset = quartered();
  animate(asset, "rotation", "LINEAR", {0, 0, 0, 1, 0, 0, 0.8660254F, 0.5});
  animate(asset, "scale", "STEP", {0.5, 0.5, 0.5, 1, 1, 1});
  animate(asset, "translation", "CUBICSPLINE",
          {0, 0, 0, 0, 0, 0, 4, 0, 0, 2, 0, 0, 1, 0, 0, 0, 0, 0});
  EXPECT_THAT(view(asset).at(22, 42), is(red));
  Asset turned = quartered();
  turned.root["nodes"][0]["rotation"] = {0, 0, 0.7071068, 0.7071068};
  EXPECT_EQ(difference(view(asset, {"--time", "2.5"}), view(turned)), 0);

  const Image small = view(asset, {"--animation", "1", "--time", "2.9"});
  EXPECT_THAT(small.at(23, 40), is(red));
  EXPECT_THAT(small.at(20, 40), is(backdrop));
  // Halfway, the slopes add 2 * (4 - 2) / 8 to 0.5, which brings the left edge to the middle.
  const Image moved = view(asset, {"--animation", "2", "--time", "2"});
  EXPECT_THAT(moved.at(32, 42), is(red));
  EXPECT_THAT(moved.at(31, 42), is(backdrop));
  EXPECT_THAT(run({folder / "asset.glb", "--animation", "3"}).output,
              HasSubstr("no animation 3 among the 3"));
}

TEST_F(Gltf, WarnsOfWhatItLeavesOut) {
  Asset asset = quartered();
  asset.root["images"][0] = {{"uri", "absent.png"}};
  asset.root["extensionsUsed"] = {"KHR_materials_sheen"};
  json lines = asset.primitive();
  lines["mode"] = 1;
  asset.root["meshes"][0]["primitives"].push_back(lines);
  EXPECT_THAT(view(asset).at(22, 42), is(white));
  EXPECT_THAT(run({folder / "asset.glb"}).output,
              AllOf(HasSubstr("2 triangles"), HasSubstr("warning: File not found : absent.png"),
                    HasSubstr("KHR_materials_sheen is ignored"), HasSubstr("lines")));
}

TEST_F(Gltf, NamesWhatIsWrongWithAFile) {
  const auto expect_refusal = [&](const std::string& path, const char* cause) {
    const Outcome outcome = run({path});
    EXPECT_EQ(outcome.status, 1) << cause;
    EXPECT_THAT(outcome.output, AllOf(HasSubstr(path), HasSubstr(cause)));
  };
  Asset good = skinned();
  animate(good, "scale", "LINEAR", {1, 1, 1, 2, 2, 2});
  const std::tuple<const char*, json, const char*> mistakes[] = {
      {"/asset/version", "1.0", "it is glTF 1.0"},
      {"/extensionsRequired/0", "KHR_draco_mesh_compression", "requires the extension KHR_draco"},
      {"/scene", 4, "no scene 4 among the 1"},
      {"/scenes/0/nodes/0", 7, "no node 7"},
      {"/scenes/0/nodes/0", 1, "no triangles"},
      {"/nodes/1/children/0", 2, "is its own ancestor"},
      {"/nodes/0/children/0", 1, "node 1 is a child of both node 0 and node 2"},
      {"/nodes/0/children/0", -3, "node 0: there is no node -3"},
      {"/nodes/0/mesh", 1, "node 0: there is no mesh 1"},
      {"/nodes/1/scale", {1, 1}, "node 1: its scale has 2 numbers, not 3"},
      {"/meshes/0/primitives/0/attributes/NORMAL", 99,
       "primitive 0: NORMAL: there is no accessor 99"},
      {"/meshes/0/primitives/0/attributes/NORMAL", 1, "2 components, not 3"},
      {"/meshes/0/primitives/0/material", 1, "no material 1"},
      {"/accessors/0/count", 5, "accessor 0: it has 5 elements, but buffer view 0 holds 4"},
      {"/accessors/0/byteOffset", ~std::uint64_t{3}, "holds 0"},
      {"/accessors/1/count", 3, "TEXCOORD_0: it has 3 elements, but there are 4 vertices"},
      {"/accessors/2/componentType", 5125, "buffer view 2 holds 3"},
      {"/accessors/2/bufferView", 0, "no vertex 49024 among the 4"},
      {"/accessors/2/count", 5, "5 corners do not make whole triangles"},
      {"/bufferViews/0/buffer", 1, "no buffer 1"},
      {"/bufferViews/3/byteLength", 1 << 30, "image 0: buffer view 3 has 1073741824 bytes"},
      {"/bufferViews/3/byteLength", 40, "image 0: it is damaged"},
      {"/textures/0/source", 2, "material 0: there is no image 2"},
      {"/textures/0/sampler", 2, "no sampler 2"},
      {"/materials/0/alphaMode", "blend", "\"blend\", not OPAQUE"},
      {"/skins/0/joints", json::array({2}), "a vertex names joint 1, but skin 0 has 1"},
      {"/skins/0/joints/2", 0, "3 joints, but 2 inverse bind matrices"},
      {"/animations/0/samplers/0/output", 0, "animation 0: a channel has 2 times and 4 values"}};
  for (const auto& [place, value, cause] : mistakes) {
    Asset asset = good;
    asset.root[json::json_pointer(place)] = value;
    expect_refusal(file("broken.glb", asset.glb()), cause);
  }
  expect_refusal(folder / "absent.glb", "No such file");
  expect_refusal(file("cut.glb", good.glb().substr(0, 200)), "cut short");
  expect_refusal(file("cut.gltf", good.text("a.bin").substr(0, 200)), "parse error at line");
  expect_refusal(file("alone.gltf", good.text("absent.bin")), "absent.bin");
  Asset infinite;
  infinite.set<float>("POSITION", "VEC3", {-1, -1, 0, 1, -1, 0, 1, 1, 0, -1, std::nanf(""), 0});
  expect_refusal(file("nan.glb", infinite.glb()), "a position is not a finite number");
}

}  // namespace
}  // namespace shale::test::gltf
