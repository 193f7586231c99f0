#include "runners/webgpu_bindings.hpp"

#include <algorithm>
#include <cstring>

#include "eval/bindings.hpp"
#include "eval/texture_data.hpp"
#include "ir/texture_formats.hpp"
#include "runners/transfer.hpp"

namespace shale::test::webgpu {
namespace {

using Json = nlohmann::json;

/// A GPUShaderStage.
int visibility_of(Stage stage) {
  return stage == Stage::vertex ? 1 : stage == Stage::fragment ? 2 : 4;
}

const char* address_mode(Wrap wrap) {
  return wrap == Wrap::repeat ? "repeat" : wrap == Wrap::clamp ? "clamp-to-edge" : "mirror-repeat";
}

std::string scalar_name(ScalarType scalar) {
  return scalar == ScalarType::f32 ? "float" : scalar == ScalarType::i32 ? "sint" : "uint";
}

std::string storage_format(resource::TexelFormat format) {
  if (format == resource::TexelFormat::rgb10_a2) return "rgb10a2unorm";
  if (format == resource::TexelFormat::r11g11b10f) return "rg11b10ufloat";
  const ir::FormatInfo& row = ir::info(format);
  const std::string_view rgba = "rgba";
  const auto lacked = static_cast<std::size_t>(std::ranges::count(row.bits, 0));
  return std::string(rgba.substr(0, 4 - lacked)) + std::to_string(row.bits[0]) +
         (row.encoding == ir::Encoding::unorm   ? "unorm"
          : row.encoding == ir::Encoding::snorm ? "snorm"
                                                : scalar_name(row.scalar));
}

/// A 1D texture is a 2D one of one row, and the faces of a cube image are layers.
const char* view_dimension(detail::ImageType type, bool is_storage) {
  if (type.is_cube && !is_storage) return type.is_array ? "cube-array" : "cube";
  if (type.is_cube || type.is_array) return "2d-array";
  return type.dimensions == 3 ? "3d" : "2d";
}

Json sampled_texture(const AnyTexture& texture) {
  const detail::ImageType type = detail::image_type(texture.kind());
  Json levels;
  for (const TextureLevel& level : levels_of(texture)) {
    levels.push_back(
        {{"size", {level.width, level.height, level.layers}}, {"bytes", to_hex(level.numbers)}});
  }
  const int samples = texture.shale_data()->holder().samples;
  // One that was given no texels has a single sample, which stands for all four.
  if (type.is_multisampled && samples != 1 && samples != 4)
    throw DeviceLacks("WebGPU's multisampled textures have 4 samples");
  return {{"kind", type.is_shadow         ? "depths"
                   : type.is_multisampled ? "samples"
                                          : "texture"},
          {"format", type.is_shadow ? "r32float" : "rgba32" + scalar_name(type.scalar)},
          {"texelSize", type.is_shadow ? 4 : 16},
          {"view", view_dimension(type, false)},
          {"levels", std::move(levels)}};
}

Json storage_image(detail::TextureData& holder, int level) {
  const std::array<std::uint8_t, 4>& bits = ir::info(holder.format).bits;
  return {{"kind", "image"},
          {"format", storage_format(holder.format)},
          {"texelSize", (bits[0] + bits[1] + bits[2] + bits[3]) / 8},
          {"view", view_dimension(detail::image_type(holder.kind), true)},
          {"levels", Json::array({{{"size", holder.size_at(level)},
                                   {"bytes", to_hex(packed_texels(holder, level))}}})}};
}

}  // namespace

std::string to_hex(std::span<const std::byte> bytes) {
  std::string text(2 * bytes.size(), ' ');
  char* next = text.data();
  for (const std::byte byte : bytes) {
    *next++ = "0123456789abcdef"[static_cast<unsigned>(byte) / 16];
    *next++ = "0123456789abcdef"[static_cast<unsigned>(byte) % 16];
  }
  return text;
}

std::vector<std::byte> from_hex(const Json& text) {
  const auto& digits = text.get_ref<const std::string&>();
  const auto value = [](char digit) { return digit <= '9' ? digit - '0' : digit - 'a' + 10; };
  std::vector<std::byte> bytes(digits.size() / 2);
  const char* next = digits.data();
  for (std::byte& byte : bytes) {
    byte = static_cast<std::byte>(16 * value(next[0]) + value(next[1]));
    next += 2;
  }
  return bytes;
}

void Bindings::add(const Layout& stage) {
  stage_ = stage.stage;
  if (stage.block.declared)
    add_uniforms(stage.block.set, stage.block.binding, stage.pack_uniforms());
  for (const Layout::BlockEntry& it : stage.blocks) add_uniforms(it.set, it.binding, it.pack());
  for (const Layout::TextureEntry& it : stage.textures)
    it.storage ? add_image(it) : add_texture(it);
  for (const Layout::SamplerEntry& it : stage.samplers)
    add_sampler(it.set, it.binding, it.sampler(), it.shadow);
  for (const Layout::BufferEntry& it : stage.buffers) add_buffer(it);
  for (const Layout::StorageEntry& it : stage.storage_buffers) add_buffer(it);
}

void Bindings::describe(Json& job) const {
  job["resources"] = resources_;
  for (const auto& [resource, receiver] : receivers_) job["resources"][resource]["written"] = true;
  job["entries"] = Json::array();
  for (const auto& [place, entry] : entries_) job["entries"].push_back(entry);
}

void Bindings::read_back(const Json& answer) const {
  for (const auto& [resource, receive] : receivers_)
    receive(from_hex(answer.at("resources").at(resource)));
}

std::size_t Bindings::add_resource(Json description) {
  resources_.push_back(std::move(description));
  return resources_.size() - 1;
}

std::size_t Bindings::resource_for(Origin origin, const std::function<Json()>& describe) {
  if (!origins_.contains(origin)) origins_[origin] = add_resource(describe());
  return origins_[origin];
}

/// `layout` is a GPUBindGroupLayoutEntry with only its kind.
void Bindings::bind(int set, int binding, std::size_t resource, Json layout) {
  Json& entry = entries_[{set, binding}];
  int visibility = visibility_of(stage_);
  if (!entry.is_null()) {
    const int earlier = entry.at("layout").at("visibility");
    if ((earlier & visibility) != 0 || !entry["layout"].contains(layout.begin().key()))
      throw DriverError("two resources share binding " + std::to_string(binding));
    visibility |= earlier;
  }
  layout.update({{"binding", binding}, {"visibility", visibility}});
  entry = {{"group", set}, {"resource", resource}, {"layout", std::move(layout)}};
}

void Bindings::add_uniforms(int set, int binding, const std::vector<std::byte>& bytes) {
  bind(set, binding, add_resource({{"kind", "buffer"}, {"bytes", to_hex(bytes)}}),
       {{"buffer", {{"type", "uniform"}}}});
}

void Bindings::add_storage(int set, int binding, Origin origin, std::span<const std::byte> bytes,
                           std::size_t stride, Receiver if_written) {
  // WebGPU binds no buffer that lacks room for one element.
  const std::size_t resource = resource_for(origin, [&] {
    return Json{{"kind", "buffer"},
                {"bytes", bytes.empty() ? to_hex(std::vector<std::byte>(stride)) : to_hex(bytes)}};
  });
  bind(set, binding, resource,
       {{"buffer", {{"type", if_written ? "storage" : "read-only-storage"}}}});
  if (if_written && !bytes.empty()) receivers_[resource] = std::move(if_written);
}

void Bindings::add_buffer(const Layout::BufferEntry& entry) {
  if (entry.index < 0) {
    add_storage(entry.set, entry.binding, {this, -1}, {}, print_buffer_size,
                [](std::span<const std::byte> /*printed*/) {});
    return;
  }
  const std::span<std::byte> host =
      std::get<HostBuffer>(arguments_.at(static_cast<std::size_t>(entry.index))).bytes;
  const Receiver receive = [host](auto bytes) { std::ranges::copy(bytes, host.begin()); };
  const void* const origin = host.empty() ? static_cast<const void*>(&entry) : host.data();
  add_storage(entry.set, entry.binding, {origin, -1}, host, entry.element_size,
              entry.written ? receive : nullptr);
}

void Bindings::add_buffer(const Layout::StorageEntry& entry) {
  const Receiver receive = [host = entry.shale_data](std::span<const std::byte> bytes) {
    std::memcpy(host->words().data(), bytes.data(), bytes.size());
    host->host_wrote();
  };
  add_storage(entry.set, entry.binding, {entry.shale_data.get(), -1},
              std::as_bytes(std::span(entry.shale_data->words())), entry.stride,
              entry.written ? receive : nullptr);
}

void Bindings::add_sampler(int set, int binding, const Sampler& sampler, bool compares) {
  const bool is_linear = sampler.filter == Filter::linear;
  const char* const filter = is_linear ? "linear" : "nearest";
  Json state{{"magFilter", filter},
             {"minFilter", filter},
             {"mipmapFilter", filter},
             {"addressModeU", address_mode(sampler.wrap)},
             {"addressModeV", address_mode(sampler.wrap_y.value_or(sampler.wrap))},
             {"addressModeW", address_mode(sampler.wrap_z.value_or(sampler.wrap))}};
  if (!sampler.mipmaps) state["lodMaxClamp"] = 0;
  if (compares) state["compare"] = "less-equal";
  const char* const type = compares ? "comparison" : is_linear ? "filtering" : "non-filtering";
  bind(set, binding, add_resource({{"kind", "sampler"}, {"state", std::move(state)}}),
       {{"sampler", {{"type", type}}}});
}

void Bindings::add_texture(const Layout::TextureEntry& entry) {
  const detail::ImageType type = detail::image_type(entry.kind);
  detail::TextureData& source = *entry.source.shale_data();
  const std::string sample_type = type.is_shadow         ? "depth"
                                  : type.is_multisampled ? "unfilterable-float"
                                                         : scalar_name(type.scalar);
  bind(entry.set, entry.binding,
       resource_for({&source.holder(), -1}, [&] { return sampled_texture(entry.source); }),
       {{"texture",
         {{"sampleType", sample_type},
          {"viewDimension", view_dimension(type, false)},
          {"multisampled", type.is_multisampled}}}});
  if (entry.sampler_binding >= 0)
    add_sampler(entry.set, entry.sampler_binding, source.sampler_in_use(), type.is_shadow);
}

void Bindings::add_image(const Layout::TextureEntry& entry) {
  detail::TextureData& holder = entry.source.shale_data()->holder();
  const int level = entry.source.shale_data()->level;
  const std::size_t resource =
      resource_for({&holder, level}, [&] { return storage_image(holder, level); });
  bind(entry.set, entry.binding, resource,
       {{"storageTexture",
         {{"access", !entry.written ? "read-only"
                     : entry.read   ? "read-write"
                                    : "write-only"},
          {"format", storage_format(entry.format)},
          {"viewDimension", view_dimension(detail::image_type(entry.kind), true)}}}});
  if (!entry.written) return;
  receivers_[resource] = [&holder, level](auto bytes) { unpack_texels(bytes, holder, level); };
}

}  // namespace shale::test::webgpu
