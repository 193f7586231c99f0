#include "common/app.hpp"

#include <filesystem>
#include <fstream>
#include <iostream>

namespace example {

using namespace shale;

namespace {

/// Averages each square of `factor` x `factor` pixels.
Image shrink(const Image& large, int factor) {
  Image small(large.width() / factor, large.height() / factor);
  const auto count = static_cast<float>(factor * factor);
  for (int y = 0; y < small.height() * factor; ++y) {
    for (int x = 0; x < small.width() * factor; ++x) {
      for (std::size_t c = 0; c < 4; ++c) {
        small.at(x / factor, y / factor)[c] += large.at(x, y)[c] / count;
      }
    }
  }
  return small;
}

void write_file(const std::filesystem::path& path, const std::string& text) {
  std::ofstream file(path);
  if (!(file << text << std::flush)) throw Error("cannot write " + path.string());
}

}  // namespace

App::App(const std::string& name, std::string description, Kind kind)
    : description_(std::move(description)), kind_(kind) {
  flags_.output = name + ".png";
}

void App::add_flag(const std::string& name, int& value, int low, int high,
                   const std::string& help) {
  numbers_.push_back({name, help, &value, low, high});
}

int App::run(int argc, char** argv, const std::function<Image()>& draw) {
  std::vector<std::string> targets{"arb",     "glsl120",    "glsl330",
                                   "glsl430", "glsl_es300", "spirv_gl"};
  if (kind_ == Kind::full_screen) targets.emplace_back("cpu");
  if (const auto status = parse_flags(argc, argv, description_, targets, numbers_, flags_)) {
    return *status;
  }
  try {
    std::optional<gl::Context> context;
    if (!on_cpu() && kind_ != Kind::own_context) context = gl::Context::headless();
    shrink(draw(), flags_.supersample).save(flags_.output);
    std::cout << "wrote " << flags_.output << '\n';
    return 0;
  } catch (const std::exception& error) {
    std::cerr << "error: " << error.what() << '\n';
    return 1;
  }
}

float App::aspect() const { return static_cast<float>(width()) / static_cast<float>(height()); }

gl::Pipeline App::pipeline(const std::string& name, const Program& vertex,
                           const Program& fragment) const {
  gl::Pipeline result(vertex, fragment, target(), options_for(name));
  dump_text(name, result);
  return result;
}

gl::Pipeline App::pipeline(const std::string& name, const Program& fragment) const {
  gl::Pipeline result(fragment, target(), options_for(name));
  dump_text(name, result);
  return result;
}

Image App::render(const std::string& name, const Program& fragment) const {
  if (on_cpu()) return cpu::render(optimize(fragment, options_for(name)), width(), height());
  const gl::RenderTarget picture(width(), height());
  pipeline(name, fragment).draw(picture);
  return picture.read();
}

Options App::options_for(const std::string& name) const {
  if (flags_.dump.empty()) return {};
  const std::filesystem::path folder = std::filesystem::path(flags_.dump) / name;
  std::filesystem::create_directories(folder);
  return {.dump_dir = folder};
}

void App::dump_text(const std::string& name, const gl::Pipeline& pipeline) const {
  if (flags_.dump.empty()) return;
  const std::filesystem::path folder = std::filesystem::path(flags_.dump) / name;
  write_file(folder / "vertex.txt", pipeline.vertex().text());
  write_file(folder / "fragment.txt", pipeline.fragment().text());
}

}  // namespace example
