#include "common/app.hpp"

#include <algorithm>
#include <cctype>
#include <filesystem>
#include <fstream>
#include <iostream>

#include "common/page.hpp"
#include "shale/executor.hpp"

namespace example {

using namespace shale;

namespace {

constexpr Sampler clamped{.wrap = Wrap::clamp};

void add_to(Image& sum, const Image& image) {
  for (int y = 0; y < sum.height(); ++y) {
    for (int x = 0; x < sum.width(); ++x) {
      for (std::size_t c = 0; c < 4; ++c) sum.at(x, y)[c] += image.at(x, y)[c];
    }
  }
}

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

/// "Path tracer" for path_tracer.
std::string title_of(std::string name) {
  std::ranges::replace(name, '_', ' ');
  name.at(0) = static_cast<char>(std::toupper(name.at(0)));
  return name;
}

void write_file(const std::filesystem::path& path, const std::string& text) {
  std::ofstream file(path);
  if (!(file << text << std::flush)) throw Error("cannot write " + path.string());
}

}  // namespace

App::App(const std::string& name, std::string description, Kind kind)
    : name_(name), description_(std::move(description)), kind_(kind) {
  flags_.output = name + ".png";
  if (kind == Kind::kernels) flags_.target = "glsl430";
}

void App::add_flag(const std::string& name, int& value, int low, int high,
                   const std::string& help) {
  numbers_.push_back({name, help, &value, low, high});
}

int App::run(int argc, char** argv, const std::function<Image()>& draw) {
  std::vector<std::string> targets{"arb",     "glsl120",    "glsl330",
                                   "glsl430", "glsl_es300", "spirv_gl"};
  if (kind_ == Kind::full_screen) targets.emplace_back("reference");
#ifdef SHALE_HAS_CPU
  if (kind_ == Kind::full_screen) targets.emplace_back("cpu");
#endif
  if (kind_ == Kind::kernels) targets = {"glsl430", "spirv_gl"};
  if (const auto status = parse_flags(argc, argv, description_, targets, numbers_, flags_)) {
    return *status;
  }
  try {
    if (flags_.page.empty()) {
      if (!on_cpu() && kind_ != Kind::own_context) context_ = gl::Context::headless();
      shrink(draw(), flags_.supersample).save(flags_.output);
    } else {
      page_ = std::make_shared<Page>(title_of(name_), description_, size());
      draw();
      page_->save(flags_.page);
    }
    std::cout << "wrote " << (page_ ? flags_.page : flags_.output) << '\n';
    return 0;
  } catch (const std::exception& error) {
    std::cerr << "error: " << error.what() << '\n';
    return 1;
  }
}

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
  const Texture2D picture = pass(name, fragment, size());
  if (page_) page_->show(picture);
  return picture.image();
}

Image App::grid(int columns, int rows,
                const std::function<Texture2D(std::size_t, Size)>& draw) const {
  Image whole(width(), height());
  for (int index = 0; index < columns * rows; ++index) {
    const int column = index % columns, row = rows - 1 - index / columns;
    const int left = width() * column / columns, bottom = height() * row / rows;
    const Size cell{width() * (column + 1) / columns - left, height() * (row + 1) / rows - bottom};
    if (cell.width == 0 || cell.height == 0) continue;
    const Texture2D picture = draw(static_cast<std::size_t>(index), cell);
    if (page_) page_->show(picture, {left, bottom});
    const Image part = picture.image();
    for (int y = 0; y < cell.height; ++y) {
      for (int x = 0; x < cell.width; ++x) whole.at(left + x, bottom + y) = part.at(x, y);
    }
  }
  return whole;
}

std::function<Image()> App::renderer_on_cpu(const std::string& name, const Program& fragment,
                                            Size size) const {
#ifdef SHALE_HAS_CPU
  if (flags_.target == "cpu") {
    return [=, executor = cpu::Executor(fragment, options_for(name))] {
      return executor.render(size.width, size.height);
    };
  }
#endif
  return [=, optimized = optimize(fragment, options_for(name))] {
    return cpu::render(optimized, size.width, size.height);
  };
}

Texture2D App::pass(const std::string& name, const Program& fragment, Size size) const {
  if (page_) return page_->pass(name, fragment, size);
  if (on_cpu()) return {name, renderer_on_cpu(name, fragment, size)(), clamped};
  const gl::RenderTarget target(size.width, size.height);
  pipeline(name, fragment).draw(target);
  return target.colour();
}

TextureCube App::cube(const std::string& name, const std::vector<Texture2D>& faces) const {
  std::vector<Image> images;
  images.reserve(faces.size());
  for (const Texture2D& face : faces) images.push_back(face.image());
  TextureCube whole{name, images, clamped};
  if (page_) page_->join(faces, whole);
  return whole;
}

Texture2D App::accumulate(const std::string& name, const Program& fragment, int count,
                          const std::function<void(int)>& prepare) const {
  if (page_) return page_->accumulate(name, fragment, count, prepare);
  if (on_cpu()) {
    const std::function<Image()> render = renderer_on_cpu(name, fragment, size());
    Image sum(width(), height());
    for (int done = 0; done < count; ++done) {
      prepare(done);
      add_to(sum, render());
    }
    return {name, sum, clamped};
  }
  const gl::RenderTarget sum(width(), height());
  const gl::Pipeline adder = pipeline(name, fragment);
  for (int done = 0; done < count; ++done) {
    prepare(done);
    adder.draw(sum, gl::Blend::add);
    context_->finish();
  }
  return sum.colour();
}

Options App::options_for(const std::string& name) const {
  if (flags_.dump.empty()) return {};
  const std::filesystem::path folder = std::filesystem::path(flags_.dump) / name;
  std::filesystem::create_directories(folder);
  return {.dump_dir = folder.string()};
}

void App::dump_text(const std::string& name, const gl::Pipeline& pipeline) const {
  if (flags_.dump.empty()) return;
  const std::filesystem::path folder = std::filesystem::path(flags_.dump) / name;
  write_file(folder / "vertex.txt", pipeline.vertex().text());
  write_file(folder / "fragment.txt", pipeline.fragment().text());
}

}  // namespace example
