// Derivatives of programs. Each is an ordinary Program, and is right, or asking for it is an error.
//
// What a derivative adds to the inputs or outputs follows the program's own: one for each port
// that is made of floats, in order. Uniforms and texels are constants; `f >> u` makes one an input.
#pragma once
#include "shale/detail/hide_macros.def"

#include "shale/program.hpp"

namespace shale {

namespace detail {
void detach_object(Object object, CallSite site);
Program attach_derivative(const Program& f, const Program& df, CallSite site);
}  // namespace detail

namespace diff {

/// How the outputs change as the inputs move in one direction.
///   f: (p, k, n) -> y        forward(f): (p, k, n, dp, dk) -> (y, dy)
/// A kernel takes a second `Ptr`, to the changes, for each `Ptr` to floats.
Program forward(const Program& f, CallSite site = {});

/// How one weighted sum of the outputs changes with every input. The weights are `y_bar`.
///   f: (p, k, n) -> y        reverse(f): (p, k, n, y_bar) -> (y, p_bar, k_bar)
/// A kernel takes an adjoint `Ptr` for each `Ptr` to floats, and leaves its own buffers as they
/// are. It takes and zeroes the adjoints of what it would write, and adds to those of what it
/// reads.
Program reverse(const Program& f, CallSite site = {});

/// The slopes of a program that has one `Float` output.
///   Vec3 normal = normalize(diff::gradient(scene).call<Vec3>(p));
Program gradient(const Program& f, CallSite site = {});

/// The same value, which derivatives take to be a constant.
///   Float rounded = x + diff::detach(round(x) - x);  // has the slope of x
template <class T>
detail::ShaderType<T> detach(T&& value, CallSite site = {}) {
  detail::ShaderType<T> detached(std::forward<T>(value));
  detail::detach_object(detail::object_of(detached), site);
  return detached;
}

/// `f`, whose derivatives in both modes come from `df`. That has the inputs and outputs of
/// `forward(f)`, and must be linear in the changes that it takes.
template <std::derived_from<Program> F>
F with_derivative(const F& f, const Program& df, CallSite site = {}) {
  return F(detail::attach_derivative(f, df, site));
}

}  // namespace diff
}  // namespace shale

#include "shale/detail/restore_macros.def"
