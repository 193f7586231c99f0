// A loop that runs in the shader. Its bound is a C++ number and it leaves by SH_BREAK, so ARB,
// which cannot loop, gets it unrolled.
#include "common/app.hpp"
#include "shale/shading.hpp"

using namespace shale;

namespace {

Vec2 complex_product(const Vec2& a, const Vec2& b) {
  return a.x() * b + a.y() * Vec2(-b.y(), b.x());
}

}  // namespace

int main(int argc, char** argv) {
  example::App app("mandelbrot", "A detail of the Mandelbrot set.", example::Kind::full_screen);
  int iterations = 250;
  app.add_flag("--iterations", iterations, 1, 10000, "How long to follow each orbit");
  return app.run(argc, argv, [&] {
    Uniform<Vec2> centre{"centre", Vec2(-0.1592, 1.0340)};
    Uniform<Float> height{"height", 0.034};
    centre.range(-2, 2);
    height.range(0.0002, 6);

    return app.render("mandelbrot", fragment_shader([&](Vec2 uv) {
                        const Vec2 c = centre + (uv - 0.5) * Vec2(app.aspect(), 1) * height;
                        Vec2 z, slope;  // slope is dz/dc
                        Float turns;
                        SH_FOR (Int i = 0, i < iterations, ++i) {
                          SH_IF (dot(z, z) > 1e4) {
                            SH_BREAK;
                          }
                          slope = 2 * complex_product(z, slope) + Vec2(1, 0);
                          z = complex_product(z, z) + c;
                          turns += 1;
                        }

                        Vec3 colour(0.002, 0.002, 0.008);
                        SH_IF (dot(z, z) > 1e4) {
                          const Float size = length(z), smooth_turns = turns - log2(log2(size));
                          const Float gap = size * log(size) / length(slope) / height;
                          const Vec3 hue =
                              0.5 + 0.5 * cos(3.2 * log(smooth_turns) + Vec3(0.3, -0.3, -1.0));
                          colour = hue * hue * 0.7 + Vec3(1, 0.75, 0.4) * exp(-700 * gap);
                        }
                        return Vec4(shading::to_srgb(colour), 1);
                      }));
  });
}
