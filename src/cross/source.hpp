// A shader on its way to HLSL or Metal, and the steps that the two languages share.
#pragma once

#include "cross/module.hpp"
#include "shale/cross.hpp"

namespace shale::translator {

using Binding = Translation::Binding;

/// An entry of the layout, with the variable that declares it.
struct Resource {
  Word variable = 0;
  /// All but its bank, index and space. A table is a texture here.
  Binding binding;
  bool is_table = false, has_own_sampler = false;
  /// A buffer that no permutation can write.
  bool is_const = false;
  /// Of a block.
  std::vector<Layout::Member> members{};
  std::size_t size = 0;
};

struct Source {
  /// `function` is for the message that another target's shader gets.
  Source(const Shader& shader, const char* function);

  /// The texture or image that a value comes from.
  [[nodiscard]] const Resource& texture_behind(Word value) const;
  /// Whether it gives its points a size other than 1.
  [[nodiscard]] bool sizes_points() const;

  const Layout& layout;
  Module module;
  std::vector<Resource> resources;

 private:
  void list_resources();

  /// The variable that each pointer, texture and sampled texture comes from.
  std::map<Word, Word> origins_;
};

/// Makes every name one that both languages allow, and that hides no other.
void choose_identifiers(Module& module);
/// In both languages an invocation runs on after it has discarded, so this makes it return.
void return_after_discards(Module& module);
/// Makes each call happen where the shader has it.
void keep_calls_in_place(Module& module);
/// Keeps a vector as it is when a copy with one new lane is made.
void rebuild_changed_vectors(Module& module);
/// Their compilers may assume that signed numbers never overflow, so this computes in unsigned.
void wrap_signed_arithmetic(Module& module);

/// The rewrites that both languages need.
inline void keep_meaning(Module& module) {
  wrap_signed_arithmetic(module);
  return_after_discards(module);
  keep_calls_in_place(module);
  rebuild_changed_vectors(module);
}

}  // namespace shale::translator
