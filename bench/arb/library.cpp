// Writes a fragment shader for each function of the library to a folder, as IR text.
// scripts/bench-arb builds this against the first release, so it uses nothing newer.
#include <fstream>
#include <iostream>

#include "shale/noise.hpp"
#include "shale/shading.hpp"
#include "shale/shale.hpp"

using namespace shale;
using namespace shale::shading;

namespace {

Vec4 colour_of(const Float& number) { return Vec4(number); }
Vec4 colour_of(const Vec3& rgb) { return {rgb, 1}; }
Vec4 colour_of(const Vec4& rgba) { return rgba; }
Vec4 colour_of(const noise::Worley& found) { return {found.nearest, found.second, found.id, 1}; }

/// Its arguments come from varyings.
struct Arguments {
  Vec3 a, b, c, d;
  Float s, t;
};
using In = const Arguments&;

class Writer {
 public:
  explicit Writer(std::string folder) : folder_(std::move(folder)) {}

  template <class Body>
  void operator()(const std::string& name, const Body& body) const {
    const Program shader = fragment_shader([&](Vec3 a, Vec3 b, Vec3 c, Vec3 d, Vec2 st) {
      return colour_of(body(Arguments{a, b, c, d, st.x(), st.y()}));
    });
    if (!(std::ofstream(folder_ + '/' + name + ".shale") << to_text(shader) << std::flush))
      throw Error("cannot write to " + folder_);
  }

 private:
  std::string folder_;
};

void write_noise(const Writer& write) {
  write("hash", [](In x) { return noise::hash(x.a); });
  write("value-2d", [](In x) { return noise::value(Vec2(x.a.xy())); });
  write("value-3d", [](In x) { return noise::value(x.a); });
  write("perlin-2d", [](In x) { return noise::perlin(Vec2(x.a.xy())); });
  write("perlin-3d", [](In x) { return noise::perlin(x.a); });
  write("perlin-four-octaves", [](In x) { return noise::fbm(noise::perlin, x.a, 4); });
  write("simplex-2d", [](In x) { return noise::simplex(Vec2(x.a.xy())); });
  write("simplex-3d", [](In x) { return noise::simplex(x.a); });
  write("worley-2d", [](In x) { return noise::worley(Vec2(x.a.xy())); });
  write("worley-3d", [](In x) { return noise::worley(x.a); });
}

void write_lighting(const Writer& write) {
  const Uniform<Vec3> place{"place"}, aim{"aim"}, power{"power"}, gloss{"gloss"};
  const Uniform<Vec2> cone{"cone"};
  const Program point = point_light() << place << power;
  const Program sun = directional_light() << aim << power;
  const Program spot = spot_light() << place << aim << cone.x() << cone.y() << power;
  const auto lit = [&](const std::string& name, const Program& light, const Program& surface,
                       const auto& parameters) {
    write(name, [&](In x) {
      const auto [way, irradiance] = light.call<std::tuple<Vec3, Vec3>>(x.a);
      return std::apply(
          [&](const auto&... each) {
            return surface.call<Vec3>(each..., way, irradiance, x.b, x.c);
          },
          parameters(x));
    });
  };
  const auto glossy = [&](In x) { return std::tuple{x.d, Vec3(gloss), x.s}; };
  lit("lambert", spot, lambert(), [](In x) { return std::tuple{x.d}; });
  lit("phong", point, phong(), glossy);
  lit("blinn-phong", sun, blinn_phong(), glossy);
  lit("gooch", sun, gooch(), [&](In x) { return std::tuple{x.d, Vec3(gloss)}; });
  lit("ggx", point, ggx(), [](In x) { return std::tuple{x.d, x.s, x.t}; });
  lit("ashikhmin-shirley", point, ashikhmin_shirley(),
      [&](In x) { return std::tuple{x.d, Vec3(gloss), Vec2(x.s, x.t), Vec3(aim)}; });
}

void write_geometry_and_colour(const Writer& write) {
  write("normal-map", [](In x) { return normal_map(x.a, x.b, x.c); });
  write("bump", [](In x) { return bump(x.a, x.b); });
  write("rotation", [](In x) { return rotation(x.a, x.s) * Vec4(x.b, 1); });
  write("look-at", [](In x) { return look_at(x.a, x.b, x.c) * Vec4(x.d, 1); });
  write("slerp", [](In x) { return slerp(Vec4(x.a, x.d.x()), Vec4(x.b, x.d.y()), x.t); });
  write("hermite", [](In x) { return hermite(x.a, x.b, x.c, x.d, x.t); });
  write("to-srgb", [](In x) { return to_srgb(x.a); });
  write("from-srgb", [](In x) { return from_srgb(x.a); });
  write("reinhard", [](In x) { return reinhard(x.a); });
  write("aces", [](In x) { return aces(x.a); });
  write("halftone", [](In x) { return halftone(x.s, Vec2(x.a.xy()), x.t); });
}

}  // namespace

int main(int argc, char** argv) try {
  if (argc != 2) throw Error("give the folder to write to");
  const Writer write(argv[1]);
  write_noise(write);
  write_lighting(write);
  write_geometry_and_colour(write);
} catch (const std::exception& error) {
  std::cerr << error.what() << '\n';
  return 1;
}
