// The transcendental functions and texture look-ups of random programs.
//
// Drivers round these differently, and a last bit could change a branch. So each has a form that
// takes whole numbers and gives whole numbers, which every driver within the specifications'
// precision must agree on.
#pragma once

#include <cstdint>

#include "shale/shale.hpp"

namespace shale::test {

/// One of the functions, by `choice`, in steps of an eighth. It is evaluated only at a few points,
/// and the steps are placed so that none of its values is near one.
Float stepped_function(std::uint32_t choice, const Float& a, const Float& b);
Vec3 stepped_function(std::uint32_t choice, const Vec3& a, const Vec3& b);

/// One of the functions of one argument, as it is, for programs that no driver runs.
Float plain_function(std::uint32_t choice, const Float& a);
Vec3 plain_function(std::uint32_t choice, const Vec3& a);

/// One of the functions of <shale/builtins.hpp>, by `choice`, from small whole numbers to others.
Float bit_function(std::uint32_t choice, const Float& a, const Float& b);
Vec3 bit_function(std::uint32_t choice, const Vec3& a, const Vec3& b);

/// The look-ups that a target has in a stage.
enum class LookUps : std::uint8_t {
  none,
  /// With no explicit level, gradient or offset.
  basic,
  all
};

/// One of the look-ups, by `choice`, in textures of whole numbers. It is at the centre of a texel
/// or halfway between two, and never depends on the neighbouring pixels.
Vec3 look_up(std::uint32_t choice, LookUps allowed, const Vec3& at);

}  // namespace shale::test
