// The built-in functions and variables that GLSL gained after 3.30, and subgroup operations.
#pragma once
#include "shale/detail/hide_macros.def"

#include "shale/builtins/numbers.hpp"
#include "shale/builtins/subgroups.hpp"
#include "shale/kernel.hpp"
#include "shale/resource/gather.hpp"

namespace shale {

namespace detail {

/// `Vec2` for a `Centroid<NoPerspective<Vec2>>`.
template <class T>
struct BareOf {
  using Type = T;
};
template <class T>
  requires requires { typename T::ShaleBare; }
struct BareOf<T> {
  using Type = typename T::ShaleBare;
};

template <class Marked, class T, bool resource::Interpolation::* Mark>
struct ReflectVarying {
  static void* part(void* object, unsigned column) {
    return Reflect<T>::part(static_cast<T*>(static_cast<Marked*>(object)), column);
  }
  static constexpr Shape shape = [] {
    Shape marked = Reflect<T>::shape;
    marked.interpolation.*Mark = true;
    marked.part = part;
    return marked;
  }();
};

}  // namespace detail

#define SHALE_VARYING(Name, mark)                                        \
  template <class T>                                                     \
  class Name : public T {                                                \
   public:                                                               \
    using ShalePlain = Name;                                             \
    using ShaleBare = typename detail::BareOf<T>::Type;                  \
    Name(CallSite site = {}) : T(site) {}                                \
    Name(const ShaleBare& value, CallSite site = {}) : T(value, site) {} \
    using T::operator=;                                                  \
  };                                                                     \
  template <class T>                                                     \
  Name(const T&) -> Name<detail::Plain<T>>;                              \
  template <class T>                                                     \
  struct detail::Reflect<Name<T>>                                        \
      : detail::ReflectVarying<Name<T>, T, &resource::Interpolation::mark> {};
// These mark a varying as `Flat` does, in either stage. They nest, and mean nothing on a flat one.
/// Interpolated linearly on the screen.
SHALE_VARYING(NoPerspective, noperspective)
/// Interpolated at a point of the pixel that the primitive covers.
SHALE_VARYING(Centroid, centroid)
/// Interpolated at each sample, for each of which the fragment shader then runs.
SHALE_VARYING(PerSample, per_sample)
#undef SHALE_VARYING

#define SHALE_DERIVATIVES(Grain, grain)                                       \
  template <int N>                                                            \
  Vec<float, N> dFdx##Grain(const Vec<float, N>& a, CallSite site = {}) {     \
    return detail::call<Vec<float, N>>(detail::Op::ddx_##grain, site, a);     \
  }                                                                           \
  template <int N>                                                            \
  Vec<float, N> dFdy##Grain(const Vec<float, N>& a, CallSite site = {}) {     \
    return detail::call<Vec<float, N>>(detail::Op::ddy_##grain, site, a);     \
  }                                                                           \
  template <int N>                                                            \
  Vec<float, N> fwidth##Grain(const Vec<float, N>& a, CallSite site = {}) {   \
    return abs(dFdx##Grain(a, site), site) + abs(dFdy##Grain(a, site), site); \
  }
/// dFdxFine, dFdyFine and fwidthFine use the fragment's own row or column of its quad.
SHALE_DERIVATIVES(Fine, fine)
/// dFdxCoarse, dFdyCoarse and fwidthCoarse may give one value for the whole quad.
SHALE_DERIVATIVES(Coarse, coarse)
#undef SHALE_DERIVATIVES

/// In a vertex shader: the primitive is cut where `distance` is negative. `plane` is from 0 to 7.
/// Where no call is reached, it is 0, which cuts nothing.
void set_clip_distance(int plane, detail::Arg<float, 1> distance);
/// In a vertex shader: the layer of the target to draw to. Where no call is reached, it is 0.
void set_layer(detail::Arg<std::int32_t, 1> layer);
/// In a vertex or fragment shader: the view of a multiview pass.
Int view_index(CallSite site = {});

// The rest of the variables belong to fragment shaders.
/// The layer that is being drawn to.
Int layer_id(CallSite site = {});
/// Counts the primitives of each instance of a draw from 0.
Int primitive_id(CallSite site = {});
/// Reading it makes the shader run for each sample.
Int sample_id(CallSite site = {});
/// Within the pixel, from 0 to 1. Reading it makes the shader run for each sample.
Vec2 sample_position(CallSite site = {});
/// A bit for each sample that this invocation covers.
Int sample_mask_in(CallSite site = {});
/// Keeps only the samples whose bits are set. Where no call is reached, all are kept.
void set_sample_mask(detail::Arg<std::int32_t, 1> mask);
/// Whether this invocation was started only for its neighbours' derivatives.
Boolean helper_invocation(CallSite site = {});
/// Wherever this stands, the depth and stencil tests and their writes come before the shader.
void early_fragment_tests(CallSite site = {});

/// Others see this invocation's earlier writes before its later ones. Nobody waits.
void memoryBarrier(CallSite site = {});
/// `memoryBarrier` for buffers alone.
void memoryBarrierBuffer(CallSite site = {});
/// `memoryBarrier` for images alone.
void memoryBarrierImage(CallSite site = {});
/// In a kernel: `memoryBarrier` for shared arrays alone.
void memoryBarrierShared(CallSite site = {});
/// In a kernel: `memoryBarrier`, as far as the invocations of this group can tell.
void groupMemoryBarrier(CallSite site = {});

}  // namespace shale

#include "shale/detail/restore_macros.def"
