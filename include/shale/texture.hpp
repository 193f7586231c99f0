// Textures, and GLSL's functions on them.
#pragma once
#include "shale/detail/hide_macros.def"

#include <concepts>
#include <memory>
#include <string_view>
#include <vector>

#include "shale/detail/shared.hpp"
#include "shale/functions.hpp"
#include "shale/image.hpp"
#include "shale/sampler.hpp"

namespace shale {

namespace detail {
struct TextureData;
}
// These are defined by <shale/resources.hpp>.
namespace resource {
struct BindPoint;
enum class TexelFormat : std::uint8_t;
class SamplerState;
}  // namespace resource

/// A texture of any kind. A copy is the same texture.
class AnyTexture {
 public:
  explicit AnyTexture(std::shared_ptr<detail::TextureData> data);

  /// As it was declared. A `Layout` has the identifier that stands for it in a shader.
  [[nodiscard]] const std::string& name() const;
  /// Which `Texture<K>` it is.
  [[nodiscard]] TextureKind kind() const;
  /// Of the largest level, in texels.
  [[nodiscard]] int width() const;
  /// Of the largest level, in texels.
  [[nodiscard]] int height() const;
  /// The slices of a 3D texture, the layers of an array, 6 for each cube, the samples, or 1.
  [[nodiscard]] int layers() const;
  /// How many mip levels it has, counting the largest.
  [[nodiscard]] int levels() const;
  /// How its texels are stored.
  [[nodiscard]] resource::TexelFormat format() const;
  /// How it is read at present.
  [[nodiscard]] Sampler sampler() const;
  /// The present contents, read back from the GPU if something was drawn to them.
  [[nodiscard]] Image image(int layer = 0) const;
  [[nodiscard]] Image image(int layer, int level, CallSite site = {}) const;

  /// Takes effect at the next draw, with no recompile.
  void set_sampler(Sampler sampler) const;
  /// Replaces the pixels, for the next draw and with no recompile. The size may change.
  void update(const Image& image, CallSite site = {}) const;
  void update(const std::vector<Image>& layers, CallSite site = {}) const;
  /// Supplies the mip levels, largest first, each half the size of the last. Turns `mipmaps` on.
  void update_levels(const std::vector<Image>& levels, CallSite site = {}) const;
  void update_levels(const std::vector<std::vector<Image>>& levels, CallSite site = {}) const;
  /// Replaces the texels that `part` covers when its lower left corner is at (x, y).
  void update_part(const Image& part, int x, int y, int layer = 0, int level = 0,
                   CallSite site = {}) const;

  bool operator==(const AnyTexture& other) const;
  [[nodiscard]] const std::shared_ptr<detail::TextureData>& shale_data() const {
    return data_.pointer();
  }

 protected:
  AnyTexture(TextureKind kind, std::string_view name, Sampler sampler);
  AnyTexture(TextureKind kind, std::string_view name, Sampler sampler,
             const resource::TexelFormat* format, const resource::BindPoint* at, CallSite site);
  [[nodiscard]] std::shared_ptr<detail::TextureData> view(const resource::SamplerState& sampler,
                                                          CallSite site) const;

 private:
  detail::Shared<detail::TextureData> data_;
};

namespace detail {

Handle look_up(Op op, const AnyTexture& texture, const Handle* offset,
               std::initializer_list<const Handle*> operands, CallSite site);

}  // namespace detail

/// A texture of one kind. Use it by a name such as `Texture2D`.
template <TextureKind K>
class Texture : public AnyTexture {
  static constexpr ScalarType scalar = detail::image_type(K).scalar;
  using Lane = std::conditional_t<
      scalar == ScalarType::f32, float,
      std::conditional_t<scalar == ScalarType::i32, std::int32_t, std::uint32_t>>;

 public:
  /// A depth comparison gives one number: the share of the texels that are not nearer.
  using Texel = Vec<Lane, detail::is_shadow(K) ? 1 : 4>;
  /// What `texture` takes: the position from 0 to 1, then any layer, then any depth to compare.
  using Coordinate = Vec<float, detail::coordinate_lanes(K)>;
  /// What `textureGrad` takes: the change of position from one pixel to the next.
  using Gradient = Vec<float, detail::dimensions(K)>;
  /// A constant step in texels, from -8 to 7.
  using Offset = Vec<std::int32_t, detail::dimensions(K)>;
  /// What `texelFetch` takes: a texel's column and row, and any slice or layer.
  using Position = Vec<std::int32_t, detail::position_lanes(K)>;
  /// What `textureSize` gives.
  using Size = Vec<std::int32_t, detail::size_lanes(K)>;
  /// One image; or the slices of a 3D texture, the layers of an array, the samples of a
  /// multisampled texture, or the faces of each cube in the order +x -x +y -y +z -z.
  using Pixels = std::conditional_t<detail::has_layers(K), std::vector<Image>, Image>;

  /// A 1D texture is an image one row high. A shadow texture's depth is the red channel.
  Texture(std::string_view name, const Pixels& pixels, Sampler sampler = {}, CallSite site = {})
      : AnyTexture(K, name, sampler) {
    update(pixels, site);
  }

  // The new arguments are deduced, so that braces go on meaning an Image or a Sampler.

  /// With a TexelFormat, to which the pixels are rounded, or a BindPoint, or both.
  template <std::same_as<resource::TexelFormat> F>
  Texture(std::string_view name, const Pixels& pixels, F format, Sampler sampler = {},
          CallSite site = {})
      : AnyTexture(K, name, sampler, &format, nullptr, site) {
    update(pixels, site);
  }
  template <std::same_as<resource::BindPoint> B>
  Texture(std::string_view name, const Pixels& pixels, Sampler sampler, B at, CallSite site = {})
      : AnyTexture(K, name, sampler, nullptr, &at, site) {
    update(pixels, site);
  }
  template <std::same_as<resource::TexelFormat> F, std::same_as<resource::BindPoint> B>
  Texture(std::string_view name, const Pixels& pixels, F format, Sampler sampler, B at,
          CallSite site = {})
      : AnyTexture(K, name, sampler, &format, &at, site) {
    update(pixels, site);
  }
  template <std::same_as<resource::BindPoint> B>
  Texture(std::string_view name, const Pixels& pixels, B at, CallSite site = {})
      : Texture(name, pixels, Sampler{}, at, site) {}
  template <std::same_as<resource::TexelFormat> F, std::same_as<resource::BindPoint> B>
  Texture(std::string_view name, const Pixels& pixels, F format, B at, CallSite site = {})
      : Texture(name, pixels, format, Sampler{}, at, site) {}

  /// With no pixels, as the engine supplies them. Here it reads as zero until it is updated.
  explicit Texture(std::string_view name) : AnyTexture(K, name, {}) {}
  template <std::same_as<resource::BindPoint> B>
  Texture(std::string_view name, B at, CallSite site = {})
      : AnyTexture(K, name, {}, nullptr, &at, site) {}

  explicit Texture(std::shared_ptr<detail::TextureData> data) : AnyTexture(std::move(data)) {}

  /// The same texels, read through a separate sampler.
  [[nodiscard]] Texture with(const resource::SamplerState& sampler, CallSite site = {}) const {
    return Texture(view(sampler, site));
  }
};

/// A row of texels, read at a `Float`.
using Texture1D = Texture<TextureKind::d1>;
/// A picture that shaders can read:
///   Texture2D bricks{"bricks", Image::load("bricks.png"), {.mipmaps = true}};
///   Vec4 colour = texture(bricks, uv);
using Texture2D = Texture<TextureKind::d2>;
/// A stack of slices, read at a `Vec3`.
using Texture3D = Texture<TextureKind::d3>;
/// Six square faces (+x, -x, +y, -y, +z, -z), read in a direction.
using TextureCube = Texture<TextureKind::cube>;
/// A row of depths. A look-up at `Vec3(x, 0, depth)` gives 1 where lit, and 0 in shadow.
using ShadowTexture1D = Texture<TextureKind::shadow1d>;
/// A shadow map. A look-up at `Vec3(uv, depth)` gives 1 where lit, and 0 in shadow.
using ShadowTexture2D = Texture<TextureKind::shadow2d>;
/// A point light's shadow map, read at `Vec4(direction, depth)`.
using ShadowTextureCube = Texture<TextureKind::shadow_cube>;

namespace detail {

template <TextureKind K, class... T>
typename Texture<K>::Texel sample(Op op, const Texture<K>& texture, const Value* offset,
                                  CallSite site, const T&... operands) {
  return typename Texture<K>::Texel(look_up(op, texture,
                                            offset == nullptr ? nullptr : &offset->shale_handle,
                                            {&operands.shale_handle...}, site));
}

/// Divides a projective coordinate by its last lane.
template <TextureKind K, int N>
  requires(!is_cube(K) && !is_array(K) && (N == 4 || N == coordinate_lanes(K) + 1))
typename Texture<K>::Coordinate project(const Vec<float, N>& p, CallSite site) {
  return typename Texture<K>::Coordinate(p, site) / p[{N - 1, site}];
}

}  // namespace detail

// Each look-up comes plain, with a constant offset (-8 to 7 texels), projective, and with both.
// clang-format off
#define SHALE_LIST(...) __VA_ARGS__
#define SHALE_LOOK_UP(Name, op, BEFORE_OFFSET, AFTER_OFFSET, ...)                                  \
  template <TextureKind K>                                                                         \
  auto texture##Name(const Texture<K>& t, const typename Texture<K>::Coordinate& p,                \
                     BEFORE_OFFSET AFTER_OFFSET CallSite site = {}) {                              \
    return detail::sample(detail::Op::op, t, nullptr, site, p __VA_OPT__(,) __VA_ARGS__);          \
  }                                                                                                \
  template <TextureKind K> requires(!detail::is_cube(K))                                           \
  auto texture##Name##Offset(const Texture<K>& t, const typename Texture<K>::Coordinate& p,        \
                             BEFORE_OFFSET const typename Texture<K>::Offset& offset,              \
                             AFTER_OFFSET CallSite site = {}) {                                    \
    return detail::sample(detail::Op::op, t, &offset, site, p __VA_OPT__(,) __VA_ARGS__);          \
  }                                                                                                \
  template <TextureKind K, int N>                                                                  \
  auto textureProj##Name(const Texture<K>& t, const Vec<float, N>& p,                              \
                         BEFORE_OFFSET AFTER_OFFSET CallSite site = {}) {                          \
    return detail::sample(detail::Op::op, t, nullptr, site,                                        \
                          detail::project<K>(p, site) __VA_OPT__(,) __VA_ARGS__);                  \
  }                                                                                                \
  template <TextureKind K, int N>                                                                  \
  auto textureProj##Name##Offset(const Texture<K>& t, const Vec<float, N>& p,                      \
                                 BEFORE_OFFSET const typename Texture<K>::Offset& offset,          \
                                 AFTER_OFFSET CallSite site = {}) {                                \
    return detail::sample(detail::Op::op, t, &offset, site,                                        \
                          detail::project<K>(p, site) __VA_OPT__(,) __VA_ARGS__);                  \
  }
/// `texture(t, p)` is the filtered texel at `p`. `textureOffset` moves that by whole texels, and
/// the
/// `textureProj` forms first divide `p` by its last component.
SHALE_LOOK_UP(, sample, , )
/// The same, with `bias` added to the mip level.
SHALE_LOOK_UP(, sample_bias, , SHALE_LIST(const Float& bias,), bias)
/// `textureLod(t, p, level)` reads the mip level that you give. It has `Offset` and `Proj` forms
/// too.
SHALE_LOOK_UP(Lod, sample_lod, SHALE_LIST(const Float& level,), , level)
/// `textureGrad(t, p, dx, dy)` chooses the mip level from how `p` changes between pixels. It has
/// `Offset` and `Proj` forms too.
SHALE_LOOK_UP(Grad, sample_grad, SHALE_LIST(const typename Texture<K>::Gradient& dx,
                                            const typename Texture<K>::Gradient& dy,), , dx, dy)
#undef SHALE_LOOK_UP
#undef SHALE_LIST
// clang-format on

/// One texel by its column and row, with no filtering.
/// A texel outside the texture is unspecified, as in GLSL. A multisampled texture takes the number
/// of a sample for `level`.
template <TextureKind K>
  requires(detail::has_texels(K))
auto texelFetch(const Texture<K>& t, const typename Texture<K>::Position& p, const Int& level,
                CallSite site = {}) {
  return detail::sample(detail::Op::fetch, t, nullptr, site, p, level);
}
/// `texelFetch` at `p + offset`.
template <TextureKind K>
  requires(detail::has_texels(K))
auto texelFetchOffset(const Texture<K>& t, const typename Texture<K>::Position& p, const Int& level,
                      const typename Texture<K>::Offset& offset, CallSite site = {}) {
  if constexpr (detail::is_array(K)) {
    return texelFetch(t, p + typename Texture<K>::Position(offset, 0, site), level, site);
  } else {
    return texelFetch(t, p + offset, level, site);
  }
}

/// The size of a mip level in texels. An array's layers come last.
template <TextureKind K>
auto textureSize(const Texture<K>& t, const Int& level, CallSite site = {}) {
  return typename Texture<K>::Size(
      detail::look_up(detail::Op::texture_size, t, nullptr, {&level.shale_handle}, site));
}

}  // namespace shale

#include "shale/detail/restore_macros.def"
