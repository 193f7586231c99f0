// An engine's textures: more kinds, separate samplers, tables and input attachments.
#pragma once

#include <optional>

#include "shale/resource/bind_point.hpp"
#include "shale/resource/gather.hpp"
#include "shale/texel_format.hpp"

namespace shale {

using resource::BindPoint;
using resource::SamplerState;
using resource::TexelFormat;

namespace detail {

struct SamplerData;

std::shared_ptr<TextureData> new_attachment(TextureKind kind, std::string_view name, int index,
                                            std::shared_ptr<TextureData> contents,
                                            std::optional<BindPoint> at, CallSite site);
Handle load_attachment(const AnyTexture& attachment, const Int& sample, CallSite site);

/// What tables of every kind do alike.
class AnyTable {
 public:
  [[nodiscard]] const std::string& name() const;
  [[nodiscard]] int size() const;

 protected:
  AnyTable(TextureKind kind, std::string_view name, long long count, std::optional<BindPoint> at,
           CallSite site);
  void set_element(int index, const AnyTexture& texture, CallSite site) const;
  [[nodiscard]] std::shared_ptr<TextureData> chosen(const Argument& index) const;

 private:
  Shared<TextureData> data_;
};

}  // namespace detail

/// A sampler apart from any texture: see `Texture::with`. A copy is the same sampler.
class resource::SamplerState {
 public:
  explicit SamplerState(std::string_view name, Sampler sampler = {},
                        std::optional<BindPoint> at = {}, CallSite site = {});
  SamplerState(std::string_view name, std::same_as<BindPoint> auto at, CallSite site = {})
      : SamplerState(name, Sampler{}, at, site) {}

  /// As it was declared.
  [[nodiscard]] const std::string& name() const;
  /// Its present state.
  [[nodiscard]] Sampler sampler() const;
  /// Takes effect at the next draw, with no recompile.
  void set_sampler(Sampler sampler) const;

  [[nodiscard]] const std::shared_ptr<detail::SamplerData>& shale_data() const {
    return data_.pointer();
  }

 private:
  detail::Shared<detail::SamplerData> data_;
};

/// The last lane of an array's coordinate is the layer, and a shadow array's reference follows it.
using Texture2DArray = Texture<TextureKind::d2_array>;
/// Several cube maps, read at `Vec4(direction, cube)`.
using TextureCubeArray = Texture<TextureKind::cube_array>;
/// Layers of depths, as for cascaded shadows, read at `Vec4(uv, layer, depth)`.
using ShadowTexture2DArray = Texture<TextureKind::shadow2d_array>;
/// Read with `texelFetch(t, position, sample)`.
using Texture2DMS = Texture<TextureKind::d2_multisample>;
/// Textures of integers, which are never blended: their filter is always `nearest`.
using ITexture2D = Texture<TextureKind::int2d>;
/// A picture of `UVec4`s, which are never blended.
using UTexture2D = Texture<TextureKind::uint2d>;
/// A volume of `IVec4`s, which are never blended.
using ITexture3D = Texture<TextureKind::int3d>;
/// A volume of `UVec4`s, which are never blended.
using UTexture3D = Texture<TextureKind::uint3d>;
/// Layers of `IVec4`s, which are never blended.
using ITexture2DArray = Texture<TextureKind::int2d_array>;
/// Layers of `UVec4`s, which are never blended.
using UTexture2DArray = Texture<TextureKind::uint2d_array>;

/// A multisampled texture has one level.
IVec2 textureSize(const Texture2DMS& t, CallSite site = {});

/// An array of descriptors: textures of one kind, and of any sizes and formats.
template <std::derived_from<AnyTexture> T>
class TextureTable;

template <TextureKind K>
class TextureTable<Texture<K>> : public detail::AnyTable {
 public:
  /// With no textures, as the engine supplies them. Here each reads as zero until it is set.
  template <std::integral Count>
  TextureTable(std::string_view name, Count count, std::optional<BindPoint> at = {},
               CallSite site = {})
      : AnyTable(K, name, static_cast<long long>(count), at, site) {}
  TextureTable(std::string_view name, const std::vector<Texture<K>>& textures,
               std::optional<BindPoint> at = {}, CallSite site = {})
      : TextureTable(name, textures.size(), at, site) {
    for (int index = 0; const Texture<K>& texture : textures) set(index++, texture, site);
  }

  /// Takes effect at the next draw, with no recompile.
  void set(int index, const Texture<K>& texture, CallSite site = {}) const {
    set_element(index, texture, site);
  }
  /// The index may differ between invocations. A texture outside the table reads as zero.
  Texture<K> operator[](detail::IntegerArg<1> index) const { return Texture<K>(chosen(index)); }
};

/// What an earlier subpass drew at this fragment. Outside Vulkan it is a plain texture. Use the
/// names below.
template <TextureKind K>
  requires(detail::position_lanes(K) == 2 && !detail::is_shadow(K))
class SubpassInput : public AnyTexture {
 public:
  /// `index` is its place among the subpass's input attachments.
  SubpassInput(std::string_view name, int index, std::optional<BindPoint> at = {},
               CallSite site = {})
      : AnyTexture(detail::new_attachment(K, name, index, nullptr, at, site)) {}
  /// With the texture that stands for it on the interpreter and in `shale::gl`.
  SubpassInput(std::string_view name, int index, const Texture<K>& contents,
               std::optional<BindPoint> at = {}, CallSite site = {})
      : AnyTexture(detail::new_attachment(K, name, index, contents.shale_data(), at, site)) {}
};

/// What an earlier subpass drew at this fragment. `subpassLoad` reads it.
using InputAttachment = SubpassInput<TextureKind::d2>;
/// An `InputAttachment` of `IVec4`s.
using IInputAttachment = SubpassInput<TextureKind::int2d>;
/// An `InputAttachment` of `UVec4`s.
using UInputAttachment = SubpassInput<TextureKind::uint2d>;
/// An `InputAttachment` with several samples: `subpassLoad(attachment, sample)`.
using InputAttachmentMS = SubpassInput<TextureKind::d2_multisample>;

/// Only in a fragment shader.
template <TextureKind K>
  requires(K != TextureKind::d2_multisample)
auto subpassLoad(const SubpassInput<K>& attachment, CallSite site = {}) {
  return typename Texture<K>::Texel(detail::load_attachment(attachment, Int(0, site), site));
}
Vec4 subpassLoad(const InputAttachmentMS& attachment, const Int& sample, CallSite site = {});

}  // namespace shale
