// Storage images: texels that a shader of any stage may read and write.
#pragma once

#include "shale/resource/textures.hpp"

namespace shale {

namespace detail {

std::shared_ptr<TextureData> new_image(TextureKind kind, std::string_view name, TexelFormat format,
                                       std::array<int, 3> size, std::optional<BindPoint> at,
                                       CallSite site);
std::shared_ptr<TextureData> image_of_level(std::string_view name, const AnyTexture& texture,
                                            int level, std::optional<BindPoint> at, CallSite site);
Handle image_atomic(Atomic operation, const AnyTexture& image,
                    std::initializer_list<const Handle*> operands, CallSite site);

template <TextureKind K>
concept Storable = dimensions(K) > 1 && !is_shadow(K) && !image_type(K).is_multisampled;
template <TextureKind K>
concept OfIntegers = image_type(K).scalar != ScalarType::f32;

}  // namespace detail

/// An image with a format and no sampler. Use the names below. A copy is the same image.
template <TextureKind K>
  requires detail::Storable<K>
class StorageImage : public AnyTexture {
 public:
  /// Four lanes, whatever the format. Those that it lacks read as (0, 0, 0, 1).
  using Texel = typename Texture<K>::Texel;
  /// One lane of a texel, which is what atomics work on.
  using Channel = Vec<typename Texel::ShaleLane, 1>;
  /// The last lane of an array's is the layer, and of a cube's 6 * cube + face.
  using Position = typename Texture<K>::Position;

  /// All zero. A cube has 6 layers.
  StorageImage(std::string_view name, TexelFormat format, int width, int height,
               std::optional<BindPoint> at = {}, CallSite site = {})
    requires(!detail::has_layers(K))
      : AnyTexture(detail::new_image(K, name, format, {width, height, 1}, at, site)) {}
  StorageImage(std::string_view name, TexelFormat format, int width, int height, int layers,
               std::optional<BindPoint> at = {}, CallSite site = {})
    requires(detail::has_layers(K))
      : AnyTexture(detail::new_image(K, name, format, {width, height, layers}, at, site)) {}
  /// One texel, as the engine supplies the real ones.
  StorageImage(std::string_view name, TexelFormat format, std::optional<BindPoint> at = {},
               CallSite site = {})
      : AnyTexture(
            detail::new_image(K, name, format, {1, 1, detail::is_cube(K) ? 6 : 1}, at, site)) {}
  /// A level of a texture, with its format. Other shaders sample what is stored here.
  StorageImage(std::string_view name, const Texture<K>& texture, int level = 0,
               std::optional<BindPoint> at = {}, CallSite site = {})
      : AnyTexture(detail::image_of_level(name, texture, level, at, site)) {}
};

/// A picture that shaders write as well as read, by whole texels:
///   StorageImage2D heat{"heat", TexelFormat::r32f, 256, 256};
///   imageStore(heat, p, imageLoad(heat, p) + 1);
using StorageImage2D = StorageImage<TextureKind::d2>;
/// A storage image with slices, addressed by an `IVec3`.
using StorageImage3D = StorageImage<TextureKind::d3>;
/// A storage image with layers, addressed by `IVec3(x, y, layer)`.
using StorageImage2DArray = StorageImage<TextureKind::d2_array>;
/// A cube map as a storage image, addressed by `IVec3(x, y, face)`.
using StorageImageCube = StorageImage<TextureKind::cube>;
/// Several cube maps, addressed by `IVec3(x, y, 6 * cube + face)`.
using StorageImageCubeArray = StorageImage<TextureKind::cube_array>;
/// A `StorageImage2D` of `IVec4`s.
using IStorageImage2D = StorageImage<TextureKind::int2d>;
/// A `StorageImage3D` of `IVec4`s.
using IStorageImage3D = StorageImage<TextureKind::int3d>;
/// A `StorageImage2DArray` of `IVec4`s.
using IStorageImage2DArray = StorageImage<TextureKind::int2d_array>;
/// A `StorageImage2D` of `UVec4`s.
using UStorageImage2D = StorageImage<TextureKind::uint2d>;
/// A `StorageImage3D` of `UVec4`s.
using UStorageImage3D = StorageImage<TextureKind::uint3d>;
/// A `StorageImage2DArray` of `UVec4`s.
using UStorageImage2DArray = StorageImage<TextureKind::uint2d_array>;

/// Zero outside the image.
template <TextureKind K>
auto imageLoad(const StorageImage<K>& image, const typename StorageImage<K>::Position& p,
               CallSite site = {}) {
  return typename StorageImage<K>::Texel(
      detail::look_up(detail::Op::image_load, image, nullptr, {&p.shale_handle}, site));
}

/// Rounds `texel` to the format. Outside the image, does nothing.
template <TextureKind K>
void imageStore(const StorageImage<K>& image, const typename StorageImage<K>::Position& p,
                const typename StorageImage<K>::Texel& texel, CallSite site = {}) {
  detail::look_up(detail::Op::image_store, image, nullptr, {&p.shale_handle, &texel.shale_handle},
                  site);
}

/// An array's has the number of layers, or of cubes, last.
template <TextureKind K>
auto imageSize(const StorageImage<K>& image, CallSite site = {}) {
  const Int level(0, site);
  return typename Texture<K>::Size(
      detail::look_up(detail::Op::texture_size, image, nullptr, {&level.shale_handle}, site));
}

// Atomics need the format r32i or r32ui, and return the old value. Outside the image, that is zero.
#define SHALE_IMAGE_ATOMIC(name, operation)                                               \
  template <TextureKind K>                                                                \
    requires detail::OfIntegers<K>                                                        \
  auto name(const StorageImage<K>& image, const typename StorageImage<K>::Position& p,    \
            const typename StorageImage<K>::Channel& value, CallSite site = {}) {         \
    return typename StorageImage<K>::Channel(detail::image_atomic(                        \
        detail::Atomic::operation, image, {&p.shale_handle, &value.shale_handle}, site)); \
  }
/// Adds to a texel of format r32i or r32ui in one step, and returns what was there.
SHALE_IMAGE_ATOMIC(imageAtomicAdd, add)
/// Keeps the smaller in one step, and returns what was there.
SHALE_IMAGE_ATOMIC(imageAtomicMin, min)
/// Keeps the larger in one step, and returns what was there.
SHALE_IMAGE_ATOMIC(imageAtomicMax, max)
/// `&=` on a texel in one step. Returns what was there.
SHALE_IMAGE_ATOMIC(imageAtomicAnd, bit_and)
/// `|=` on a texel in one step. Returns what was there.
SHALE_IMAGE_ATOMIC(imageAtomicOr, bit_or)
/// `^=` on a texel in one step. Returns what was there.
SHALE_IMAGE_ATOMIC(imageAtomicXor, bit_xor)
/// Stores `value` in a texel, and returns what was there.
SHALE_IMAGE_ATOMIC(imageAtomicExchange, exchange)
#undef SHALE_IMAGE_ATOMIC

/// Stores `value` if the texel equals `expected`.
template <TextureKind K>
  requires detail::OfIntegers<K>
auto imageAtomicCompSwap(const StorageImage<K>& image, const typename StorageImage<K>::Position& p,
                         const typename StorageImage<K>::Channel& expected,
                         const typename StorageImage<K>::Channel& value, CallSite site = {}) {
  return typename StorageImage<K>::Channel(
      detail::image_atomic(detail::Atomic::compare_swap, image,
                           {&p.shale_handle, &expected.shale_handle, &value.shale_handle}, site));
}

}  // namespace shale
