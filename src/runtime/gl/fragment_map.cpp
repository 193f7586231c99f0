// gl::map on targets with no kernels. Elements become texels, four floats to a texture, and go
// through the host a tile at a time, since ARB programs can neither read nor write a buffer.
#include "runtime/gl/buffer.hpp"
#include "runtime/gl/streams.hpp"
#include "shale/gl/pipeline.hpp"

namespace shale::gl::detail {
namespace {

constexpr std::size_t longest_side = 1024;

std::size_t count_floats(const std::vector<Port>& ports, Target target) {
  std::size_t count = 0;
  for (const Port& port : ports) {
    if (port.type.scalar != ScalarType::f32) {
      throw Error(concat("on ", target_name(target),
                         ", gl::map runs as a fragment pass and takes only floats, not ",
                         describe_port(port), ".\n  Use glsl430."));
    }
    count += port.type.components();
  }
  return count;
}

enum class Direction : std::uint8_t { to_images, to_streams };

void transfer(Streams streams, std::size_t first, std::size_t count, std::vector<Image>& images,
              Direction direction) {
  std::size_t channel = 0;
  for (const Elements& whole : streams) {
    const Elements part = slice(whole, first, count, 1);
    const std::size_t width = part.element_size / 4;
    std::vector<float> numbers(count * width);
    if (direction == Direction::to_images) read(part, numbers.data());
    for (std::size_t word = 0; word < width; ++word, ++channel) {
      Image::Pixel* pixels = images[channel / 4].data();
      for (std::size_t i = 0; i < count; ++i)
        std::swap(pixels[i][channel % 4], numbers[i * width + word]);
    }
    if (direction == Direction::to_streams) write(part, numbers.data(), count);
  }
}

}  // namespace

void map_by_fragments(const Program& program, const StreamOptions& how, Streams inputs,
                      Streams outputs) {
  check_fields(program.inputs(), describe_streams(inputs), "inputs");
  check_fields(program.outputs(), describe_streams(outputs), "outputs");
  const std::size_t total = outputs.size() == 0 ? 0 : outputs.begin()->count;
  const std::size_t width = std::clamp<std::size_t>(std::bit_ceil(total), 1, longest_side);
  const std::size_t height =
      std::clamp<std::size_t>(std::bit_ceil((total + width - 1) / width), 1, longest_side);

  std::vector<Image> images((count_floats(program.inputs(), how.target) + 3) / 4,
                            Image(static_cast<int>(width), static_cast<int>(height)));
  std::vector<Texture2D> textures;
  textures.reserve(images.size());
  for (const Image& image : images)
    textures.emplace_back("elements", image, Sampler{Filter::nearest, Wrap::clamp});
  const Program shader = map_pass(program, textures, count_floats(program.outputs(), how.target));
  if (total == 0) return;
  std::vector<Image> results(shader.outputs().size());
  const RenderTarget target(static_cast<int>(width), static_cast<int>(height),
                            static_cast<int>(results.size()));
  const Pipeline pass(shader, how.target, how.options);
  for (std::size_t first = 0; first < total; first += width * height) {
    const std::size_t count = std::min(total - first, width * height);
    transfer(inputs, first, count, images, Direction::to_images);
    for (std::size_t i = 0; i < images.size(); ++i) textures[i].update(images[i]);
    pass.draw(target);
    for (std::size_t i = 0; i < results.size(); ++i) results[i] = target.read(static_cast<int>(i));
    transfer(outputs, first, count, results, Direction::to_streams);
  }
  pass.unbind();
}

}  // namespace shale::gl::detail
