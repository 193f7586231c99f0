// The sections of a SPIR-V module, and its shared types and constants.
#pragma once

#include <spirv/unified1/spirv.hpp>

#include <map>
#include <span>
#include <string_view>
#include <vector>

#include "ir/hash.hpp"
#include "ir/operand.hpp"

namespace shale::spirv {

/// A result id, or any other word of an instruction.
using Word = std::uint32_t;

class Section {
 public:
  explicit Section(std::size_t expected_words = 0) { words.reserve(expected_words); }

  template <class... Operands>
  void add(spv::Op op, Operands... operands) {
    constexpr Word length = 1 + sizeof...(operands);
    last_ = words.size();
    Word* next = words.extend(length);
    *next = length << spv::WordCountShift | op;
    ((*++next = static_cast<Word>(operands)), ...);
  }
  /// These lengthen the last instruction.
  void extend(std::span<const Word> more);
  void extend(std::initializer_list<Word> more) { extend(std::span(more)); }
  /// Any text will do: it is made a string that SPIR-V allows.
  void extend(std::string_view text);

  Table<Word> words;

 private:
  void update_length();
  std::size_t last_ = 0;
};

/// A table from 64-bit keys, for lookups that are too many to allocate a node for each.
template <class T>
class FlatMap {
 public:
  /// The entry for `key`, which starts as T{}. The reference lasts until the next call.
  T& operator[](std::uint64_t key) {
    if (2 * ++used_ > slots_.size()) grow();
    Slot& slot = find(key);
    used_ -= std::exchange(slot.is_used, true) ? 1U : 0U;
    slot.key = key;
    return slot.value;
  }
  [[nodiscard]] std::size_t size() const { return used_; }

 private:
  struct Slot {
    std::uint64_t key = 0;
    T value{};
    bool is_used = false;
  };
  Slot& find(std::uint64_t key) {
    std::size_t at = ir::hash_in(0, key);
    while (slots_[at &= slots_.size() - 1].is_used && slots_[at].key != key) ++at;
    return slots_[at];
  }
  void grow() {
    for (const Slot& slot :
         std::exchange(slots_, Table<Slot>(std::max<std::size_t>(32, 4 * slots_.size())))) {
      if (slot.is_used) find(slot.key) = slot;
    }
  }
  Table<Slot> slots_;
  std::size_t used_ = 0;
};

class Module {
 public:
  Word new_id() { return next_id_++; }
  /// The first of `count` new ids in a row.
  Word new_ids(Word count) { return std::exchange(next_id_, next_id_ + count); }

  Word type(ir::Type wanted) {
    Word& id = value_types_[ir::raw(wanted.scalar)][wanted.rows - 1][wanted.columns - 1];
    return id != 0 ? id : id = declare_type(wanted);
  }
  Word void_type();
  /// A struct for values, with no layout in memory.
  Word structure(std::span<const Word> members) { return listed_type(spv::OpTypeStruct, members); }
  Word function_type(Word result, std::span<const Word> parameters);
  Word pointer(spv::StorageClass storage, Word pointee);
  /// With a stride, it is a type apart, for use in a block.
  Word array(Word element, std::uint32_t length, std::size_t stride = 0);
  /// With a format, it is a storage image.
  Word image(TextureKind kind, spv::ImageFormat format = spv::ImageFormatUnknown);
  Word sampled_image(TextureKind kind);
  Word input_attachment(TextureKind kind);
  Word sampler();
  Word constant(const ir::Constant& value);
  Word constant(ir::Type type, double number) {
    return constant(ir::Constant::filled(type, number));
  }
  Word null(Word of_type);
  Word variable(spv::StorageClass storage, Word of_type, std::string_view name, Word initial = 0);
  /// `path` must outlive the module.
  Word file(std::string_view path);
  Word instruction_set();
  /// Also declares the extension or the version that it came with.
  void require(spv::Capability capability);
  /// Those beyond Shader.
  [[nodiscard]] std::span<const spv::Capability> capabilities() const { return capabilities_; }
  /// Notes a feature of a Vulkan device that no capability stands for.
  void require(std::string_view feature) { features_.push_back(feature); }
  [[nodiscard]] std::span<const std::string_view> features() const { return features_; }
  void name(Word id, std::string_view text);
  template <class... Operands>
  void decorate(Word id, spv::Decoration decoration, Operands... operands) {
    decorations.add(spv::OpDecorate, id, decoration, operands...);
  }
  /// Adds an instruction with a result to the code.
  template <class... Operands>
  Word compute(spv::Op op, Word of_type, Operands... operands) {
    const Word id = new_id();
    code.add(op, of_type, id, operands...);
    return id;
  }

  std::vector<Word> finish();

  Section entry{32}, strings, names{64}, decorations{64}, globals{192}, code;

 private:
  /// Declares something that has no result type, unless an equal one is there.
  template <class... Operands>
  Word shared_type(std::uint64_t key, spv::Op op, Operands... operands);
  Word declare_type(ir::Type wanted);
  Word listed_type(spv::Op op, std::span<const Word> operands);
  Word scalar(ScalarType type, Word bits);

  Word next_id_ = 1;
  Word instruction_set_ = 0;
  Word value_types_[4][4][4] = {};
  FlatMap<Word> declared_, scalars_;
  std::map<std::pair<spv::Op, std::vector<Word>>, Word> listed_types_;
  std::map<std::string_view, Word> files_;
  std::vector<spv::Capability> capabilities_;
  std::vector<std::string_view> features_;
};

}  // namespace shale::spirv
