// Reads the instructions of a SPIR-V module.
#pragma once

#include <spirv/unified1/spirv.hpp>

#include <span>
#include <string>
#include <vector>

#include "shale/compile.hpp"

namespace shale::test {

class SpirvListing {
 public:
  using Operands = std::vector<std::uint32_t>;

  explicit SpirvListing(const Shader& shader) : words_(shader.words()) {}

  /// The operands of each such instruction, in order.
  [[nodiscard]] std::vector<Operands> all(spv::Op op) const {
    std::vector<Operands> found;
    for (std::size_t at = 5; at < words_.size(); at += words_[at] >> spv::WordCountShift) {
      const auto whole = std::span(words_).subspan(at, words_[at] >> spv::WordCountShift);
      if ((whole[0] & spv::OpCodeMask) == op) found.emplace_back(whole.begin() + 1, whole.end());
    }
    return found;
  }
  [[nodiscard]] std::size_t count(spv::Op op) const { return all(op).size(); }

  /// The name of each result of an operation that has a result type, or "" where it has none.
  [[nodiscard]] std::vector<std::string> names_of(spv::Op op) const {
    std::vector<std::string> names;
    const std::vector<Operands> namings = all(spv::OpName);
    for (const Operands& operands : all(op)) {
      std::string& name = names.emplace_back();
      for (const Operands& naming : namings) {
        if (naming[0] == operands[1]) name += reinterpret_cast<const char*>(&naming[1]);
      }
    }
    return names;
  }

 private:
  std::vector<std::uint32_t> words_;
};

}  // namespace shale::test
