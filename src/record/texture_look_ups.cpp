// Records an operation on a texture or an image, or performs it on the host.
#include "eval/sampler.hpp"
#include "record/recorder.hpp"
#include "shale/resource/images.hpp"
#include "support/diagnostics.hpp"

namespace shale {
namespace detail {
namespace {

/// Gradients from a table: an offset, a coordinate, two gradients and an index.
constexpr std::size_t most_texture_operands = 5;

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

ir::Constant checked_channel(const Handle& channel) {
  const ir::Constant number = known_value(channel, "a gather's channel");
  if (number.bits[0] > 3)
    fail_here(
        concat("a gather's channel must be from 0 to 3, and this is ", number.as_int(0), '.'));
  return number;
}

ValueType result_type(Op op, TextureKind kind) {
  if (op == Op::image_store) return ir::no_type;
  if (op == Op::texture_size)
    return ir::vector_type(ScalarType::i32, static_cast<unsigned>(size_lanes(kind)));
  const bool is_one_number = op == Op::image_atomic || (is_shadow(kind) && op != Op::gather);
  return ir::vector_type(image_type(kind).scalar, is_one_number ? 1 : 4);
}

void check_use(Op op, const TextureData& texture) {
  const auto refuse = [&](std::string_view reason) {
    fail_here(concat(texture.is_image ? "image " : "texture ", in_quotes(texture.name), reason));
  };
  if (ir::is_sampling(op) && image_type(texture.kind).is_multisampled)
    refuse(" is multisampled, and cannot be filtered. Use texelFetch.");
  if (op == Op::image_atomic && !ir::has_atomics(texture.format))
    refuse(concat(" has the format ", ir::info(texture.format).name,
                  ", and atomics need r32i or r32ui."));
  if (op != Op::image_store || texture.is_image) return;
  if (texture.choice || texture.base)
    refuse(" is reached through a table or a sampler, and cannot be stored to.");
  if (!ir::is_storable(texture.format))
    refuse(concat(" has the format ", ir::info(texture.format).name,
                  ", which imageStore cannot write."));
}

Handle access_texture(ir::Operation operation, const AnyTexture& texture, const Handle* offset,
                      std::initializer_list<const Handle*> given, CallSite site) {
  Recorder* recorder = recorder_at(site);
  const std::optional<TextureData::Choice>& choice = texture.shale_data()->choice;
  const std::shared_ptr<TextureData>& named = choice ? choice->table : texture.shale_data();
  check_use(operation.op, *texture.shale_data());
  operation.type = result_type(operation.op, named->kind);

  const Handle* operands[most_texture_operands];
  unsigned count = 0;
  Handle known_offset;
  Handle known_channel;
  if (ir::is_sampling(operation.op)) {
    known_offset = host_handle(checked_offset(named->kind, offset));
    operands[count++] = &known_offset;
  }
  for (const Handle* operand : given) operands[count++] = operand;
  if (operation.op == Op::gather) {
    known_channel = host_handle(checked_channel(*operands[2]));
    operands[2] = &known_channel;
  }
  if (choice) operands[count++] = &choice->index;

  if (recorder != nullptr) {
    ++recorder->operations;
    ir::Operand list[most_texture_operands];
    for (unsigned i = 0; i < count; ++i) list[i] = recorder->read(*operands[i]);
    operation.index = raw(recorder->function.textures.intern(named));
    return recorder->adopt(recorder->builder.emit(operation, ir::Operands(list, count)));
  }
  ir::Constant list[most_texture_operands];
  for (unsigned i = 0; i < count; ++i) list[i] = host_read(*operands[i]);
  if (ir::info(operation.op).effect != ir::Effect::writes)
    return host_handle(eval::look_up(*named, operation, list, nullptr, nullptr));
  return host_handle(thread_state.jump == ThreadState::Pending::none
                         ? eval::write_image(*named, operation, list)
                         : ir::Constant{operation.type, {}});
}

}  // namespace

Handle look_up(Op op, const AnyTexture& texture, const Handle* offset,
               std::initializer_list<const Handle*> operands, CallSite site) {
  return access_texture({op}, texture, offset, operands, site);
}

Handle image_atomic(Atomic operation, const AnyTexture& image,
                    std::initializer_list<const Handle*> operands, CallSite site) {
  return access_texture({Op::image_atomic, ir::no_type, 0, operation}, image, nullptr, operands,
                        site);
}

Handle load_attachment(const AnyTexture& attachment, const Int& sample, CallSite site) {
  require_recorder(site, "subpassLoad()");
  const IVec2 position(frag_coord(site), site);
  return look_up(Op::fetch, attachment, nullptr, {&position.shale_handle, &sample.shale_handle},
                 site);
}

}  // namespace detail

IVec2 textureSize(const Texture2DMS& t, CallSite site) {
  return textureSize(t, Int(0, site), site);
}

Vec4 subpassLoad(const InputAttachmentMS& attachment, const Int& sample, CallSite site) {
  return Vec4(detail::load_attachment(attachment, sample, site));
}

}  // namespace shale
