// Multiplies an orthogonal matrix by its transpose, which should give the identity.
#include "kernels/matrix_product.hpp"

#include <cstdio>
#include <numbers>

#include "kernels/runner.hpp"

using namespace shale;

int main(int argc, char** argv) {
  int order = 300;
  return example::run_kernels(
      argc, argv, "Multiplies the cosine transform's matrix by its transpose, in shared memory.",
      {{"--order", "The rows and columns of each matrix", &order, 1, 4096}}, {},
      [&](Target target) {
        const auto n = static_cast<std::size_t>(order);
        std::vector<float> transform(n * n), transposed(n * n);
        for (std::size_t row = 0; row < n; ++row) {
          for (std::size_t column = 0; column < n; ++column) {
            const double turns = static_cast<double>(row * (2 * column + 1)) / (2 * order);
            transform[row * n + column] = transposed[column * n + row] = static_cast<float>(
                std::sqrt((row == 0 ? 1.0 : 2.0) / order) * std::cos(std::numbers::pi * turns));
          }
        }
        const gl::Buffer<float> a(transform), b(transposed), c(n * n);
        gl::Kernel(matrix_product::kernel(), target).run({n, n}, a, b, c, order, order, order);

        const std::vector<float> product = c.read();
        float worst = 0;
        for (std::size_t i = 0; i < product.size(); ++i) {
          worst = std::max(worst, std::abs(product[i] - (i / n == i % n ? 1.0F : 0.0F)));
        }
        std::printf("%d x %d: largest difference from the identity %.1e\n", order, order, worst);
      });
}
