#pragma once

#include <string>
#include <string_view>
#include <unordered_map>

#include "target/capabilities.hpp"

namespace shale::target {

/// What a function or a local variable with this name can be called in WGSL or any GLSL, if nothing
/// else is. It is never t or a with a number, which the emitter keeps for itself.
std::string local_identifier(std::string_view name, Language language);
/// Another such identifier, for when that one is taken.
std::string numbered(std::string_view identifier, unsigned number);

/// Turns users' names into distinct identifiers that every target accepts. WGSL reserves many
/// common words, which the others keep, as a host looks a uniform up by its identifier.
class Namer {
 public:
  explicit Namer(Language language) : language_(language) {}

  /// `prefix` goes in front of a name that cannot stand alone.
  std::string identifier(std::string_view name, std::string_view prefix);

 private:
  Language language_;
  /// For each identifier given out, the last suffix tried after it.
  std::unordered_map<std::string, unsigned> taken_;
};

}  // namespace shale::target
