#pragma once

#include <string>
#include <string_view>
#include <unordered_map>

namespace shale::target {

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
