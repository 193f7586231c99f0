// gl::map on targets with no kernels. Elements become texels, four floats to a texture, and go
// through the host a tile at a time, since ARB programs can neither read nor write a buffer.
#include "ir/inline.hpp"
#include "ir/verify.hpp"
#include "record/program_data.hpp"
#include "runtime/gl/buffer.hpp"
#include "runtime/gl/streams.hpp"
#include "shale/gl/pipeline.hpp"

namespace shale::gl::detail {
namespace {

using ir::Operand;

constexpr std::size_t longest_side = 1024;

std::size_t count_floats(const std::vector<Port>& ports, Target target) {
  std::size_t count = 0;
  for (const Port& port : ports) {
    if (port.type.scalar != ScalarType::f32) {
      throw Error(concat("on ", target_name(target),
                         ", gl::map runs as a fragment pass and takes only floats, not ",
                         ir::describe(port), ".\n  Use glsl430."));
    }
    count += port.type.components();
  }
  return count;
}

/// Float n of all the inputs, or outputs, together is channel n % 4 of texture n / 4.
Program make_pass(const ir::Function& body, const std::vector<Texture2D>& textures,
                  std::size_t output_floats) {
  constexpr ir::Type texel = ir::vector_type(ScalarType::f32, 4);
  ir::Function pass;
  pass.stage = Stage::fragment;
  pass.inputs = {{"", ir::vector_type(ScalarType::f32, 2)}};
  pass.outputs.assign((output_floats + 3) / 4, {"", texel});
  ir::Builder builder(pass);
  std::vector<Operand> floats;
  for (const Texture2D& texture : textures) {
    const Operand value =
        builder.emit({Op::sample, texel, ir::raw(pass.textures.intern(texture.shale_data()))},
                     {pass.constant(ir::vector_type(ScalarType::i32, 2), 0), pass.input(0)});
    for (unsigned lane = 0; lane < 4; ++lane) floats.push_back(value.lane(lane));
  }
  std::vector<Operand> values;
  ir::Operands rest = floats;
  for (const Port& port : body.inputs) {
    Operand columns[4];
    for (unsigned c = 0; c < port.type.columns; ++c, rest = rest.subspan(port.type.rows))
      columns[c] = builder.vector(rest.first(port.type.rows));
    values.push_back(builder.from_columns({columns, port.type.columns}));
  }
  floats.clear();
  for (const Operand value : ir::Inliner(body, builder).call(values)) {
    for (unsigned c = 0; c < pass.type_of(value).columns; ++c) {
      const Operand column = builder.column(value, c);
      for (unsigned lane = 0; lane < column.size(); ++lane) floats.push_back(column.lane(lane));
    }
  }
  floats.resize(4 * pass.outputs.size(), pass.constant(ir::float_type, 0));
  values.clear();
  for (std::size_t i = 0; i < floats.size(); i += 4)
    values.push_back(builder.vector(ir::Operands(floats).subspan(i, 4)));
  write_outputs(builder, values);
  ir::check_stage(pass, latest_site);
  return make_program(std::move(pass));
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
  const ir::Function& body = program.shale_data().function();
  match_fields(body.inputs, inputs, "inputs");
  match_fields(body.outputs, outputs, "outputs");
  const std::size_t total = outputs.size() == 0 ? 0 : outputs.begin()->count;
  const std::size_t width = std::clamp<std::size_t>(std::bit_ceil(total), 1, longest_side);
  const std::size_t height =
      std::clamp<std::size_t>(std::bit_ceil((total + width - 1) / width), 1, longest_side);

  std::vector<Image> images((count_floats(body.inputs, how.target) + 3) / 4,
                            Image(static_cast<int>(width), static_cast<int>(height)));
  std::vector<Texture2D> textures;
  textures.reserve(images.size());
  for (const Image& image : images)
    textures.emplace_back("elements", image, Sampler{Filter::nearest, Wrap::clamp});
  const Program shader = make_pass(body, textures, count_floats(body.outputs, how.target));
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
