#pragma once

#include <string>
#include <string_view>
#include <unordered_map>

namespace shale::target {

/// What a function or a local variable with this name can be called in any GLSL, if nothing else
/// is. It is never t or a with a number, which the emitter keeps for itself.
std::string glsl_identifier(std::string_view name);
/// Another such identifier, for when that one is taken.
std::string numbered(std::string_view identifier, unsigned number);

/// Turns users' names into distinct identifiers that every target accepts.
class Namer {
 public:
  /// `prefix` goes in front of a name that cannot stand alone.
  std::string identifier(std::string_view name, std::string_view prefix);

 private:
  /// For each identifier given out, the last suffix tried after it.
  std::unordered_map<std::string, unsigned> taken_;
};

}  // namespace shale::target
