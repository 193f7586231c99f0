// A shader in HLSL or Metal, as <shale/cross.hpp> makes it. Holding one needs no SPIRV-Cross.
#pragma once
#include "shale/detail/hide_macros.def"

#include <cstdint>
#include <string>
#include <vector>

#include "shale/layout.hpp"

namespace shale {

/// A shader in HLSL or Metal, with where to bind its resources.
struct Translation {
  /// HLSL, or the Metal Shading Language.
  enum class Language : std::uint8_t { hlsl, msl };

  /// Where the engine binds one thing. A texture with a sampler of its own has two of these.
  struct Binding {
    /// What is bound.
    enum class Kind : std::uint8_t {
      block,
      push_constants,
      buffer,
      texture,
      image,
      sampler,
      /// In Metal, an argument buffer: `count` textures, and then their own samplers, if any.
      table,
      /// In HLSL, a uint3: the numbers of groups that were given to Dispatch.
      group_count,
      /// In HLSL, two ints: the draw's first vertex, and its first instance.
      draw_offsets,
      /// In Metal, uints: element n is the length in bytes of the buffer at index n.
      buffer_lengths
    };
    /// HLSL's four kinds of register, and Metal's three kinds of index.
    enum class Bank : std::uint8_t { b, t, u, s, buffer, texture, sampler };

    /// The resource's name in the layout. What the translation adds is named after its kind.
    std::string name;
    /// What is bound.
    Kind kind = Kind::block;
    /// Its bind point in the layout, or -1 where it has none.
    int set = -1, slot = -1;
    /// Which kind of register or index `index` counts.
    Bank bank = Bank::b;
    /// Metal has no spaces, so there `space` is 0.
    int index = 0, space = 0;
    /// The size of a table; otherwise 1.
    unsigned count = 1;

    bool operator==(const Binding&) const = default;
  };

  /// That of `text`.
  Language language = Language::hlsl;
  /// The source, for DXC or Metal's compiler.
  std::string text;
  /// "main" in HLSL, and "main0" in Metal.
  std::string entry_point;
  /// The oldest shader model, or version of Metal's language, that has what it uses: 51 is 5.1.
  int version = 0;
  /// Everything that the engine must bind.
  std::vector<Binding> bindings;
  /// That of the SPIR-V. Its locations, offsets and sizes hold here too; its identifiers may not.
  Layout layout;

  /// The layout's JSON, with "language", "entry_point", "version" and "bindings" added.
  [[nodiscard]] std::string to_json() const;
};

}  // namespace shale

#include "shale/detail/restore_macros.def"
