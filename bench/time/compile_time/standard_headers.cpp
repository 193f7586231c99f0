// The yardstick for one_shader.cpp.
#include <array>
#include <memory>
#include <stdexcept>
#include <string>
#include <tuple>
#include <vector>
