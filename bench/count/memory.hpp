#pragma once

#include "count/shapes.hpp"

namespace shale::bench {

/// The peak of the heap while a shape is recorded and compiled, over its operations.
double bytes_for_each_operation(const Shape& shape, int size, Target target);

}  // namespace shale::bench
