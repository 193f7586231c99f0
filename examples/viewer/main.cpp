// Shows a mesh under Shale's shaders, with the generated code beside it.
#include <CLI/CLI.hpp>
#include <iostream>

#include "viewer/panels.hpp"
#include "viewer/rebuild.hpp"
#include "viewer/window.hpp"

using namespace shale;

namespace {

struct Flags {
  std::string mesh, image, output, screenshot = "viewer.png";
  std::string watched, compiler = SHALE_COMPILER;
  viewer::Choice choice;
  viewer::Orbit orbit;
  viewer::Pose pose;
  std::vector<std::string> uniforms;
  int width = 1400, height = 760;
};

void declare(CLI::App& parser, Flags& flags) {
  parser.option_defaults()->always_capture_default();
  parser.add_option("mesh", flags.mesh, "An OBJ or glTF file; the default is a knot");
  parser.add_option("--image", flags.image, "A picture for the shader called textured");
  parser.add_option("--shader", flags.choice.shader, "The shader; a wrong name lists them");
  parser
      .add_option("--watch", flags.watched,
                  "A C++ file with shale::Program material(), rebuilt when it is saved")
      ->excludes("--shader");
  parser.add_option("--compiler", flags.compiler, "What builds that file");
  parser.add_option("--target", flags.choice.target, "What it is compiled for")
      ->check(CLI::IsMember(viewer::target_names));
  parser.add_option("--level", flags.choice.level, "How much to optimize")->check(CLI::Range(0, 2));
  parser.add_option("--disable", flags.choice.disabled, "A pass to skip")
      ->allow_extra_args(false)
      ->check(CLI::IsMember(pass_names()));
  parser.add_option("--set", flags.uniforms, "A uniform's value, such as colour=1,0.5,0")
      ->allow_extra_args(false);
  parser.add_option("--yaw", flags.orbit.yaw, "The camera's angle around the mesh")
      ->check(CLI::Range(-360.0, 360.0));
  parser.add_option("--pitch", flags.orbit.pitch, "The camera's angle above it")
      ->check(CLI::Range(-89.0, 89.0));
  parser
      .add_option("--distance", flags.orbit.distance, "The camera's distance, in the mesh's radii")
      ->check(CLI::Range(0.1, 50.0));
  parser.add_option("--animation", flags.pose.animation, "A glTF file's animation, counted from 0");
  parser.add_option("--time", flags.pose.seconds, "The moment of it to show, in seconds")
      ->check(CLI::Range(0.0, 1e9));
  parser.add_option("--width", flags.width, "Of the window or picture")->check(CLI::Range(1, 8192));
  parser.add_option("--height", flags.height, "Of the window or picture")
      ->check(CLI::Range(1, 8192));
  parser.add_option("--output", flags.output, "Write the picture to this PNG file, with no window");
  parser.add_option("--screenshot", flags.screenshot, "Where F12 saves the window");
}

void set_up(viewer::Scene& scene, const Flags& flags) {
  scene.choice = flags.choice;
  scene.orbit = flags.orbit;
  if (!flags.mesh.empty()) std::cerr << scene.load_mesh(flags.mesh);
  scene.pose = flags.pose;
  scene.check_pose();
  if (!flags.image.empty()) std::cerr << scene.load_image(flags.image);
}

void set_uniforms(const viewer::Scene& scene, const Flags& flags) {
  for (const std::string& assignment : flags.uniforms) scene.set_uniform(assignment);
}

void write_picture(const Flags& flags) {
  const gl::Context context = gl::Context::headless();
  viewer::Scene scene;
  set_up(scene, flags);
  if (!flags.watched.empty())
    scene.load_material(viewer::rebuild(flags.watched, flags.compiler, [] { return false; }));
  set_uniforms(scene, flags);
  if (scene.shaders().empty()) throw Error(scene.refusal());
  const gl::RenderTarget picture(flags.width, flags.height);
  scene.draw(picture);
  picture.read().save(flags.output);
  std::cout << "wrote " << flags.output << '\n';
}

void show_window(const Flags& flags) {
  viewer::Window window(flags.width, flags.height);
  const gl::Context context = gl::Context::current();
  viewer::Scene scene;
  set_up(scene, flags);
  viewer::Panels panels(scene);
  std::optional<viewer::Watcher> watcher;
  if (!flags.watched.empty())
    panels.adopt(*watcher.emplace(flags.watched, flags.compiler, viewer::Window::wake).take());
  set_uniforms(scene, flags);
  window.run(scene, panels, watcher ? &*watcher : nullptr, flags.screenshot);
}

}  // namespace

int main(int argc, char** argv) {
  if (argc == 4 && argv[1] == viewer::record_flag) return viewer::record_material(argv[2], argv[3]);
  CLI::App parser("Shows a mesh under Shale's shaders, with the generated code beside it.");
  Flags flags;
  declare(parser, flags);
  CLI11_PARSE(parser, argc, argv);
  if (parser.count("--shader") == 0) {
    if (viewer::is_gltf(flags.mesh)) flags.choice.shader = viewer::own_materials;
    if (!flags.image.empty()) flags.choice.shader = "textured";
  }
  if (parser.count("--time") > 0 && !flags.pose.animation) flags.pose.animation = 0;
  try {
    flags.output.empty() ? show_window(flags) : write_picture(flags);
    return 0;
  } catch (const std::exception& error) {
    std::cerr << "error: " << error.what() << '\n';
    return 1;
  }
}
