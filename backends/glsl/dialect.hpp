// How the versions of GLSL differ in spelling. What they lack altogether is lowered beforehand.
#pragma once

#include "lower/entries.hpp"

namespace shale::glsl {

struct Dialect {
  const char* header;
  const char *attribute, *varying_out, *varying_in;
  /// Attributes and colours have locations; otherwise colours go to gl_FragData.
  bool has_locations;
  /// Varyings have locations, and resources have bindings.
  bool has_bindings;
  /// One texture() for all kinds of sampler, and bit casts.
  bool is_modern;
  bool has_precisions;
};

inline const Dialect& dialect_of(Target target) {
  // clang-format off
  static constexpr Dialect dialects[] = {
    {"#version 120\n",      "attribute", "varying", "varying", false, false, false, false},
    {"#version 330 core\n", "in",        "out",     "in",      true,  false, true,  false},
    {"#version 430 core\n", "in",        "out",     "in",      true,  true,  true,  false},
    {"#version 300 es\nprecision highp float;\nprecision highp int;\n",
                            "in",        "out",     "in",      true,  false, true,  true},
  };
  // clang-format on
  return dialects[ir::raw(target) - ir::raw(Target::glsl120)];
}

}  // namespace shale::glsl
