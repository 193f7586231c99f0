// Running a check on many random programs, and what the checks share.
#pragma once

#include <optional>
#include <string>

#include "random/script.hpp"

namespace shale::test {

using Numbers = std::vector<double>;
/// What went wrong, or an empty string. Unset for a program that does not suit the check, and so
/// does not count.
using Verdict = std::optional<std::string>;
using Check = std::function<Verdict(const Script&, std::uint32_t seed)>;

/// The number in an environment variable.
std::uint32_t setting(const char* name, std::uint32_t usual);
/// A share of SHALE_RANDOM_PROGRAMS.
std::uint32_t one_in(std::uint32_t share);

/// Checks `count` programs, from the seed SHALE_RANDOM_SEED on. The first to fail is shrunk. If
/// SHALE_RANDOM_SHRINK is 0, up to ten are reported as they are.
void for_random_programs(std::uint32_t count, const std::function<Dialect(std::uint32_t)>& dialect,
                         const Check& check);

/// Empty if the numbers are the same.
std::string difference(const std::string& what, const Numbers& actual, const Numbers& expected);

Numbers inputs_for(std::uint32_t seed);
Options random_options(std::uint32_t seed);
LookUps look_ups_on(Target target, Stage stage);
/// Spilled for one seed in eleven.
Program varied(const Program& program, std::uint32_t seed);

/// Some inputs vary by pixel, and some are uniform.
std::tuple<Float, Vec3, Int> shader_inputs(const Float& column, const Numbers& inputs);
/// Of the row of pixels that `record_fragment`'s shader is for.
inline constexpr int width = 4;
Program record_fragment(const Script& script, const Numbers& inputs);
Numbers pixels_of(const Image& image);

}  // namespace shale::test
