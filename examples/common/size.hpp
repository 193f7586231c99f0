// Sizes and places in a picture, in pixels.
#pragma once

namespace example {

struct Size {
  int width, height;

  [[nodiscard]] float aspect() const {
    return static_cast<float>(width) / static_cast<float>(height);
  }
  /// Rounds up, so that it is never empty.
  Size operator/(int divisor) const {
    return {(width + divisor - 1) / divisor, (height + divisor - 1) / divisor};
  }
};

struct Corner {
  int left, bottom;
};

}  // namespace example
