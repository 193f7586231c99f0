#include "eval/sampler.hpp"
#include "record/recorder.hpp"
#include "support/diagnostics.hpp"

namespace shale {

AnyTexture::AnyTexture(TextureKind kind, std::string_view name, Sampler sampler)
    : data_(std::make_shared<detail::TextureData>()) {
  data_->kind = kind;
  data_->name = name;
  data_->sampler = sampler;
}

AnyTexture::AnyTexture(std::shared_ptr<detail::TextureData> data) : data_(std::move(data)) {}
bool AnyTexture::operator==(const AnyTexture& other) const = default;

const std::string& AnyTexture::name() const { return data_->name; }
TextureKind AnyTexture::kind() const { return data_->kind; }
int AnyTexture::width() const { return data_->width; }
int AnyTexture::height() const { return data_->height; }
int AnyTexture::layers() const { return data_->layer_count; }
Sampler AnyTexture::sampler() const { return data_->sampler; }
void AnyTexture::set_sampler(Sampler sampler) const { data_->sampler = sampler; }

Image AnyTexture::image(int layer) const {
  if (layer < 0 || layer >= layers()) {
    throw Error(
        concat("texture ", in_quotes(name()), " has no layer ", layer, "; it has ", layers()));
  }
  return data_->layers()[static_cast<std::size_t>(layer)];
}

void AnyTexture::update(const Image& image, CallSite site) const {
  data_->set_layers(std::vector<Image>(1, image), site);
}
void AnyTexture::update(const std::vector<Image>& layers, CallSite site) const {
  data_->set_layers(layers, site);
}

namespace detail {
namespace {

ir::Constant checked_offset(TextureKind kind, const Handle* offset) {
  if (offset == nullptr)
    return {ir::vector_type(ScalarType::i32, static_cast<unsigned>(dimensions(kind))), {}};
  const ir::Constant texels = known_value(*offset, "a texel offset");
  for (unsigned i = 0; i < texels.type.rows; ++i) {
    if (texels.as_int(i) < -8 || texels.as_int(i) > 7) {
      fail_here(concat("a texel offset must be from -8 to 7, and this is ", texels.as_int(i), '.'));
    }
  }
  return texels;
}

ValueType result_type(Op op, TextureKind kind) {
  if (op == Op::image_store) return ir::no_type;
  if (op != Op::texture_size) return ir::vector_type(ScalarType::f32, is_shadow(kind) ? 1 : 4);
  return ir::vector_type(ScalarType::i32,
                         is_cube(kind) ? 2 : static_cast<unsigned>(dimensions(kind)));
}

}  // namespace

Handle look_up(Op op, const AnyTexture& texture, const Handle* offset,
               std::initializer_list<const Handle*> operands, CallSite site) {
  Recorder* recorder = recorder_at(site);
  const TextureKind kind = texture.kind();
  ir::Operation operation{op, result_type(op, kind)};
  const bool has_offset = ir::is_sampling(op);
  unsigned count = 0;
  if (recorder != nullptr) {
    ++recorder->operations;
    ir::Operand list[4];
    if (has_offset) list[count++] = recorder->function.constant(checked_offset(kind, offset));
    for (const Handle* operand : operands) list[count++] = recorder->read(*operand);
    operation.index = raw(recorder->function.textures.intern(texture.shale_data()));
    return recorder->adopt(recorder->builder.emit(operation, ir::Operands(list, count)));
  }
  ir::Constant list[4];
  if (has_offset) list[count++] = checked_offset(kind, offset);
  for (const Handle* operand : operands) list[count++] = host_read(*operand);
  if (op != Op::image_store)
    return host_handle(eval::look_up(*texture.shale_data(), operation, list, nullptr, nullptr));
  if (thread_state.jump == ThreadState::Pending::none)
    eval::write_image(*texture.shale_data(), operation, list);
  return {};
}

}  // namespace detail
}  // namespace shale
