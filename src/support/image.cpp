#include "shale/image.hpp"

#include <stb/stb_image.h>
#include <stb/stb_image_write.h>

#include <algorithm>
#include <climits>
#include <cmath>
#include <cstdint>
#include <filesystem>
#include <memory>
#include <utility>

#include "support/diagnostics.hpp"
#include "support/files.hpp"

namespace shale {
namespace {

/// Takes over stb's pixels, whose first row is the top one.
template <class Sample>
void copy_flipped(Sample* samples, float full_scale, Image& image) {
  const std::unique_ptr<Sample, void (*)(void*)> owner(samples, stbi_image_free);
  for (int y = image.height() - 1; y >= 0; --y) {
    for (int x = 0; x < image.width(); ++x) {
      for (float& channel : image.at(x, y)) channel = static_cast<float>(*samples++) / full_scale;
    }
  }
}

}  // namespace

Image::Image(int width, int height, CallSite site) : width_(width), height_(height) {
  if (width < 0 || height < 0 || width > max_size || height > max_size) {
    fail(site, concat("an image cannot be ", width, " x ", height, ": each side must be from 0 to ",
                      max_size, " pixels"));
  }
  pixels_.resize(static_cast<std::size_t>(width) * static_cast<std::size_t>(height));
}

const Image::Pixel& Image::at(int x, int y, CallSite site) const {
  if (x < 0 || y < 0 || x >= width_ || y >= height_) {
    fail(site, concat("pixel (", x, ", ", y, ") is outside an image of ", width_, " x ", height_));
  }
  return pixels_[static_cast<std::size_t>(y) * static_cast<std::size_t>(width_) +
                 static_cast<std::size_t>(x)];
}

Image::Pixel& Image::at(int x, int y, CallSite site) {
  return const_cast<Pixel&>(std::as_const(*this).at(x, y, site));
}

Image Image::load(const std::string& path) {
  const std::string contents = read_file(path);
  const auto refuse = [&](std::string_view reason) {
    return Error(concat("cannot read ", in_quotes(path), " as an image: ", reason));
  };
  if (contents.size() > INT_MAX) throw refuse("it is larger than 2 GiB");
  const auto* bytes = reinterpret_cast<const stbi_uc*>(contents.data());
  const int size = static_cast<int>(contents.size());
  int width = 0;
  int height = 0;
  if (stbi_info_from_memory(bytes, size, &width, &height, nullptr) == 0) {
    throw refuse("it is not a whole PNG, JPEG, BMP, TGA, GIF, PNM or HDR file");
  }
  height = std::abs(height);  // a BMP stored top row first
  if (width > max_size || height > max_size) {
    throw refuse(concat("it is ", width, " x ", height, ", and the limit is ", max_size));
  }
  const auto decoded = [&](auto* samples, float full_scale) {
    if (samples == nullptr) throw refuse(concat("it is damaged (", stbi_failure_reason(), ")"));
    Image image(width, height);
    copy_flipped(samples, full_scale, image);
    return image;
  };
  if (stbi_is_hdr_from_memory(bytes, size) != 0) {
    return decoded(stbi_loadf_from_memory(bytes, size, &width, &height, nullptr, 4), 1);
  }
  return decoded(stbi_load_16_from_memory(bytes, size, &width, &height, nullptr, 4), 65535);
}

void Image::save(const std::string& path) const {
  if (pixels_.empty())
    throw Error(concat("cannot write ", in_quotes(path), ": the image is empty"));
  std::string extension = std::filesystem::path(path).extension();
  std::ranges::transform(extension, extension.begin(),
                         [](unsigned char c) { return static_cast<char>(std::tolower(c)); });
  for (const char* other : {".jpg", ".jpeg", ".bmp", ".tga", ".gif", ".hdr", ".exr", ".ppm"}) {
    if (extension == other)
      throw Error(concat("cannot write ", in_quotes(path), ": an image is saved as PNG"));
  }
  std::vector<std::uint8_t> samples;
  samples.reserve(pixels_.size() * 4);
  for (int y = height_ - 1; y >= 0; --y) {
    for (int x = 0; x < width_; ++x) {
      for (const float channel : at(x, y)) {
        const float clamped = channel > 0 ? std::min(channel, 1.0F) : 0;  // NaN gives 0
        samples.push_back(static_cast<std::uint8_t>(std::lround(clamped * 255)));
      }
    }
  }
  std::string png;
  const auto collect = [](void* to, void* data, int size) {
    static_cast<std::string*>(to)->append(static_cast<char*>(data), static_cast<std::size_t>(size));
  };
  if (stbi_write_png_to_func(collect, &png, width_, height_, 4, samples.data(), 0) == 0) {
    throw Error(concat("cannot write ", in_quotes(path), ": out of memory"));
  }
  write_file(path, png);
}

}  // namespace shale
