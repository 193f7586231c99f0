#pragma once
#include "shale/detail/hide_macros.def"

#include <array>
#include <string>
#include <vector>

#include "shale/error.hpp"

namespace shale {

/// Red, green, blue and alpha as floats. Row 0 is the bottom one.
class Image {
 public:
  /// Red, green, blue and alpha.
  using Pixel = std::array<float, 4>;
  /// The largest width or height.
  static constexpr int max_size = 16384;

  Image() = default;
  Image(const Image& other) = default;
  Image& operator=(const Image& other) = default;
  /// Moving leaves `other` empty.
  Image(Image&& other) noexcept;
  Image& operator=(Image&& other) noexcept;
  ~Image() = default;
  /// All zero.
  Image(int width, int height, CallSite site = {});

  /// Reads PNG, JPEG, BMP, TGA, GIF, PNM or HDR. Numbers are scaled to 0..1, not linearized.
  static Image load(const std::string& path);
  /// Writes an 8-bit PNG, clamping to 0..1.
  void save(const std::string& path) const;

  /// In pixels.
  [[nodiscard]] int width() const { return width_; }
  /// In pixels.
  [[nodiscard]] int height() const { return height_; }
  /// One pixel, counting from the lower left. Outside the image it is an error.
  Pixel& at(int x, int y, CallSite site = {});
  [[nodiscard]] const Pixel& at(int x, int y, CallSite site = {}) const;
  /// Row after row, from the bottom.
  Pixel* data() { return pixels_.data(); }
  [[nodiscard]] const Pixel* data() const { return pixels_.data(); }

 private:
  int width_ = 0;
  int height_ = 0;
  std::vector<Pixel> pixels_;
};

}  // namespace shale

#include "shale/detail/restore_macros.def"
