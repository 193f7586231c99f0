// Prints the histogram of a picture's luma.
#include "kernels/histogram.hpp"

#include <algorithm>
#include <cstdio>

#include "kernels/runner.hpp"

using namespace shale;

int main(int argc, char** argv) {
  std::string path;
  return example::run_kernels(
      argc, argv, "Counts the pixels of a picture by their luma, with atomics.", {},
      {{"image", "A PNG, JPEG, BMP, TGA, GIF, PNM or HDR file", &path}}, [&](Target target) {
        const Image image = Image::load(path);
        const gl::Buffer<Image::Pixel> pixels(
            std::vector(image.data(), image.data() + image.width() * image.height()));
        const gl::Buffer<std::uint32_t> bins(histogram::bin_count);
        gl::Kernel(histogram::kernel(), target).run(pixels.size(), pixels, bins);

        const std::vector<std::uint32_t> counts = bins.read();
        const std::size_t most = std::max(*std::max_element(counts.begin(), counts.end()), 1U);
        for (unsigned bin = 0; bin < histogram::bin_count; ++bin) {
          const std::string bar(std::size_t{60} * counts[bin] / most, '#');
          std::printf("%.3f %9u %s\n", 1.0 * bin / histogram::bin_count, counts[bin], bar.c_str());
        }
      });
}
