// Textures, and GLSL's functions on them.
#pragma once
#include "shale/detail/hide_macros.def"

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

/// A texture of any kind. A copy is the same texture.
class AnyTexture {
 public:
  explicit AnyTexture(std::shared_ptr<detail::TextureData> data);

  [[nodiscard]] const std::string& name() const;
  [[nodiscard]] TextureKind kind() const;
  [[nodiscard]] int width() const;
  [[nodiscard]] int height() const;
  /// The slices of a 3D texture, the 6 faces of a cube, or 1.
  [[nodiscard]] int layers() const;
  [[nodiscard]] Sampler sampler() const;
  /// The present contents, read back from the GPU if something was drawn to them.
  [[nodiscard]] Image image(int layer = 0) const;

  /// These take effect at the next draw, with no recompile. The size may change.
  void set_sampler(Sampler sampler) const;
  void update(const Image& image, CallSite site = {}) const;
  void update(const std::vector<Image>& layers, CallSite site = {}) const;

  bool operator==(const AnyTexture& other) const;
  [[nodiscard]] const std::shared_ptr<detail::TextureData>& shale_data() const {
    return data_.pointer();
  }

 protected:
  AnyTexture(TextureKind kind, std::string_view name, Sampler sampler);

 private:
  detail::Shared<detail::TextureData> data_;
};

namespace detail {

Handle look_up(Op op, const AnyTexture& texture, const Handle* offset,
               std::initializer_list<const Handle*> operands, CallSite site);

}  // namespace detail

template <TextureKind K>
class Texture : public AnyTexture {
 public:
  /// A depth comparison gives one number: the share of the texels that are not nearer.
  using Texel = std::conditional_t<detail::is_shadow(K), Float, Vec4>;
  using Coordinate = Vec<float, detail::coordinate_lanes(K)>;
  using Gradient = Vec<float, detail::dimensions(K)>;
  using Position = Vec<std::int32_t, detail::dimensions(K)>;
  using Size = Vec<std::int32_t, detail::is_cube(K) ? 2 : detail::dimensions(K)>;

  /// A 1D texture is an image one row high. A shadow texture's depth is the red channel.
  Texture(std::string_view name, const Image& image, Sampler sampler = {}, CallSite site = {})
    requires(detail::dimensions(K) < 3)
      : AnyTexture(K, name, sampler) {
    update(image, site);
  }
  /// The slices of a 3D texture, or the faces of a cube in the order +x -x +y -y +z -z.
  Texture(std::string_view name, const std::vector<Image>& layers, Sampler sampler = {},
          CallSite site = {})
    requires(detail::dimensions(K) == 3)
      : AnyTexture(K, name, sampler) {
    update(layers, site);
  }
};

using Texture1D = Texture<TextureKind::d1>;
using Texture2D = Texture<TextureKind::d2>;
using Texture3D = Texture<TextureKind::d3>;
using TextureCube = Texture<TextureKind::cube>;
using ShadowTexture1D = Texture<TextureKind::shadow1d>;
using ShadowTexture2D = Texture<TextureKind::shadow2d>;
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
  requires(!is_cube(K) && (N == 4 || N == coordinate_lanes(K) + 1))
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
                             BEFORE_OFFSET const typename Texture<K>::Position& offset,            \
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
                                 BEFORE_OFFSET const typename Texture<K>::Position& offset,        \
                                 AFTER_OFFSET CallSite site = {}) {                                \
    return detail::sample(detail::Op::op, t, &offset, site,                                        \
                          detail::project<K>(p, site) __VA_OPT__(,) __VA_ARGS__);                  \
  }
SHALE_LOOK_UP(, sample, , )
SHALE_LOOK_UP(, sample_bias, , SHALE_LIST(const Float& bias,), bias)
SHALE_LOOK_UP(Lod, sample_lod, SHALE_LIST(const Float& level,), , level)
SHALE_LOOK_UP(Grad, sample_grad, SHALE_LIST(const typename Texture<K>::Gradient& dx,
                                            const typename Texture<K>::Gradient& dy,), , dx, dy)
#undef SHALE_LOOK_UP
#undef SHALE_LIST
// clang-format on

/// A texel outside the texture is unspecified, as in GLSL.
template <TextureKind K>
  requires(detail::has_texels(K))
Vec4 texelFetch(const Texture<K>& t, const typename Texture<K>::Position& p, const Int& level,
                CallSite site = {}) {
  return detail::sample(detail::Op::fetch, t, nullptr, site, p, level);
}
template <TextureKind K>
  requires(detail::has_texels(K))
Vec4 texelFetchOffset(const Texture<K>& t, const typename Texture<K>::Position& p, const Int& level,
                      const typename Texture<K>::Position& offset, CallSite site = {}) {
  return texelFetch(t, p + offset, level, site);
}

template <TextureKind K>
auto textureSize(const Texture<K>& t, const Int& level, CallSite site = {}) {
  return typename Texture<K>::Size(
      detail::look_up(detail::Op::texture_size, t, nullptr, {&level.shale_handle}, site));
}

}  // namespace shale

#include "shale/detail/restore_macros.def"
