#include "shale/image.hpp"

// stb's settings are global, so Shale has a private copy that the application's cannot reach.
#define STB_IMAGE_STATIC
#define STB_IMAGE_IMPLEMENTATION
#define STBI_FAILURE_USERMSG
#define STBI_NO_PNM
#define STBI_NO_STDIO
#include <stb_image.h>
#define STB_IMAGE_WRITE_STATIC
#define STB_IMAGE_WRITE_IMPLEMENTATION
#define STBI_WRITE_NO_STDIO
#include <stb_image_write.h>

#include <algorithm>
#include <cctype>
#include <climits>
#include <cmath>
#include <cstdint>
#include <memory>
#include <sstream>
#include <utility>

#include "support/diagnostics.hpp"
#include "support/files.hpp"

namespace shale {
namespace {

/// Fills an image from a file's samples, whose first row is the top one.
template <class NextSample>
Image from_samples(int width, int height, int channels, const NextSample& next) {
  Image image(width, height);
  for (int y = height - 1; y >= 0; --y) {
    for (int x = 0; x < width; ++x) {
      Image::Pixel& pixel = image.at(x, y) = {0, 0, 0, 1};
      std::generate_n(pixel.begin(), channels, next);
      if (channels == 1) pixel[1] = pixel[2] = pixel[0];
    }
  }
  return image;
}

void check_image_size(int width, int height) {
  if (width > Image::max_size || height > Image::max_size)
    throw Error(concat("it is ", width, " x ", height, ", and the limit is ", Image::max_size));
}

/// stb ignores a PNM's full scale and byte order, and overruns its buffer on one of 16 bits.
Image decode_pnm(const std::string& contents) {
  if (contents[1] != '5' && contents[1] != '6')
    throw Error(concat("it is a PNM of type P", contents[1],
                       ", and only binary P5 and P6 are read, not ASCII or bitmaps"));
  std::istringstream in(contents);
  in.imbue(std::locale::classic());
  in.ignore(2);
  int width = 0, height = 0, full_scale = 0;
  for (int* number : {&width, &height, &full_scale}) {
    while ((in >> std::ws).peek() == '#') in.ignore(INT_MAX, '\n');
    in >> *number;
  }
  if (!in.ignore() || std::min({width, height, full_scale}) < 1 || full_scale > 65535)
    throw Error("its PNM header is damaged");
  check_image_size(width, height);
  const int channels = contents[1] == '5' ? 1 : 3;
  const int bytes = full_scale > 255 ? 2 : 1;
  if (in.rdbuf()->in_avail() < std::streamsize{width} * height * channels * bytes)
    throw Error("it is cut short");
  return from_samples(width, height, channels, [&] {
    const int high = bytes == 2 ? in.get() : 0;
    return static_cast<float>(256 * high + in.get()) / static_cast<float>(full_scale);
  });
}

Image decode_image(const std::string& contents) {
  if (contents.size() > INT_MAX) throw Error("it is larger than 2 GiB");
  if (contents.size() > 2 && contents[0] == 'P' && contents[1] >= '1' && contents[1] <= '7')
    return decode_pnm(contents);
  const auto* bytes = reinterpret_cast<const stbi_uc*>(contents.data());
  const int size = static_cast<int>(contents.size());
  int width = 0;
  int height = 0;
  // The height of a BMP that is stored top row first is negative.
  if (stbi_info_from_memory(bytes, size, &width, &height, nullptr) != 0)
    check_image_size(width, std::abs(height));
  const auto decoded = [&](auto* samples, float full_scale) {
    if (samples == nullptr) {
      throw Error(
          concat("it is damaged, or is not a PNG, JPEG, BMP, TGA, GIF, PNM or HDR file of a kind "
                 "that is read (",
                 stbi_failure_reason(), ')'));
    }
    const std::unique_ptr<void, void (*)(void*)> owner(samples, stbi_image_free);
    return from_samples(width, height, 4,
                        [&] { return static_cast<float>(*samples++) / full_scale; });
  };
  if (stbi_is_hdr_from_memory(bytes, size) != 0)
    return decoded(stbi_loadf_from_memory(bytes, size, &width, &height, nullptr, 4), 1);
  return decoded(stbi_load_16_from_memory(bytes, size, &width, &height, nullptr, 4), 65535);
}

}  // namespace

Image::Image(Image&& other) noexcept { *this = std::move(other); }

Image& Image::operator=(Image&& other) noexcept {
  width_ = std::exchange(other.width_, 0);
  height_ = std::exchange(other.height_, 0);
  pixels_ = std::exchange(other.pixels_, {});
  return *this;
}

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
  try {
    return decode_image(contents);
  } catch (const Error& reason) {
    throw Error(concat("cannot read ", in_quotes(path), " as an image: ", reason.what()));
  }
}

void Image::save(const std::string& path) const {
  if (pixels_.empty())
    throw Error(concat("cannot write ", in_quotes(path), ": the image is empty"));
  std::string extension = from_path(to_path(path).extension());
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
