// How arguments reach a function, and how its results come back.
#pragma once

#include "ir/function.hpp"
#include "spirv/module.hpp"

namespace shale::spirv {

/// Any number of values as one: void, the only one, or a struct of them.
class Bundle {
 public:
  Bundle(Module& module, std::span<const Port> ports);

  [[nodiscard]] Word type() const { return type_; }
  [[nodiscard]] std::size_t size() const { return members_.size(); }
  // These emit code.
  Word pack(Module& module, std::span<const Word> values) const;
  Word unpack(Module& module, Word bundle, std::size_t position) const;

 private:
  /// The types of the values, and of the inner structs if they are too many for one.
  std::vector<Word> members_, groups_;
  Word type_ = 0;
};

/// The signature of a function other than main.
class Signature {
 public:
  Signature(Module& module, const ir::Interface& function);

  /// Writes the function's heading, up to its first block.
  void begin(Module& module) const;
  /// Within the function: the value of an input, which may take code.
  Word input(Module& module, std::size_t port) const;
  /// 0 for an input that has no parameter of its own.
  [[nodiscard]] Word parameter(std::size_t port) const {
    return port < direct_count_ ? first_parameter_ + static_cast<Word>(port) : 0;
  }
  /// Returns the bundle of its results.
  Word call(Module& module, std::vector<Word> arguments) const;

  const Word id;
  const Bundle results;

 private:
  /// The inputs before this are parameters. The rest go in one more, as `overflow_`.
  std::size_t direct_count_;
  Bundle overflow_;
  std::vector<Word> parameter_types_;
  Word first_parameter_ = 0;
};

}  // namespace shale::spirv
