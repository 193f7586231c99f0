// Runs the executor on the widest and the narrowest vectors that Highway has here.
#pragma once

#include <algorithm>

#include "shale/executor.hpp"
#include "support/common.hpp"

namespace shale::test {

/// An Executor that `body` makes, and uses, has each instruction set in turn.
void with_each_instruction_set(const std::function<void()>& body);

/// The interpreter's picture, after expecting the executor's to be the same.
Image render_both_ways(const Program& fragment, int width, int height, float tolerance = 1e-5F);

/// The same for a kernel whose only effect is on its one buffer.
template <class T>
void run_both_ways(const Program& kernel, Extent extent, std::vector<T>& buffer) {
  const std::vector<T> before = buffer;
  cpu::run(kernel, extent, buffer);
  with_each_instruction_set([&] {
    std::vector<T> again = before;
    cpu::Executor{kernel}.run(extent, again);
    EXPECT_TRUE(
        std::ranges::equal(std::as_bytes(std::span(again)), std::as_bytes(std::span(buffer))))
        << "the executor gives " << testing::PrintToString(again);
  });
}

}  // namespace shale::test
