// Checks that the interpreter and the GL runtime share, so that they refuse the same things.
#pragma once

#include "ir/function.hpp"
#include "shale/cpu.hpp"

namespace shale::detail {

/// Fails unless the program takes nothing or one Vec2, and returns a Vec4.
void check_renderable(const Program& program);

void check_kernel(const Program& program);

/// Checks a kernel's arguments against its parameters, and gives the components of all of them.
/// A pointer is its buffer's number among the buffers, from 1, and an offset of 0.
void flatten_arguments(const std::vector<Port>& parameters,
                       std::span<const KernelArgument> arguments,
                       std::vector<std::uint32_t>& components);

/// How many groups cover an extent.
std::array<std::uint32_t, 3> count_groups(Extent extent, std::array<unsigned, 3> group_size);

}  // namespace shale::detail
