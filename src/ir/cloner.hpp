// Copies blocks, from another function or from the same one, to a builder's position.
#pragma once

#include "ir/builder.hpp"

namespace shale::ir {

/// Finds or makes, in one function, what stands for each leaf and resource of another.
class Importer {
 public:
  Importer(const Function& source, Function& target) : source_(source), target_(target) {}

  Operand leaf(ValueId id);
  /// With its array, texture, message or callee renamed.
  Operation operation(Operation original);
  Location location(Location original) {
    if (&source_ == &target_ || !original.is_known()) return original;
    const FileId file = original.file();
    const bool is_imported = files_.contains(file) && files_[file] != FileId::none;
    return {is_imported ? files_[file] : import_file(file), original.line()};
  }
  /// Makes the source's `array` stand for an array that the target has already.
  void map(ArrayId array, ArrayId to) { arrays_.grown_to(array, ArrayId::none) = to; }

 private:
  FileId import_file(FileId original);

  const Function& source_;
  Function& target_;
  IdMap<ArrayId, ArrayId> arrays_;
  IdMap<FileId, FileId> files_;
};

class Cloner {
 public:
  /// Within one function, values below `first_mapped` are never cloned, which keeps the table
  /// small.
  Cloner(const Function& source, Builder& builder, ValueId first_mapped = ValueId{0});
  Cloner(const Cloner&) = delete;
  Cloner& operator=(const Cloner&) = delete;
  virtual ~Cloner() = default;

  void map(ValueId id, Operand to);
  void map(ArrayId array, ArrayId to) { importer_.map(array, to); }
  /// Within one function, a value that has no copy stands for itself.
  Operand translate(Operand operand);
  void clone_instruction(ValueId id);
  /// Copies a whole function, with its returns.
  void clone_body();
  /// Copies `first` to `last`, which are in one arm or body, but not the exit of `last`.
  void clone_blocks(BlockId first, BlockId last);

 protected:
  /// How far a copy of some blocks has got.
  struct Progress {
    BlockId block, last;
    ValueId next;
    bool follows_loop = false;
  };
  [[nodiscard]] Progress start_of(BlockId first, BlockId last) const {
    return {first, last, source_[first].first};
  }
  /// Copies up to an instruction at which it pauses, and returns that; or to the end.
  ValueId proceed(Progress& at);
  /// Gives the builder the instruction's line, if it has one.
  void take_location(ValueId id);

  [[nodiscard]] virtual bool pauses_at(ValueId /*call*/) const { return false; }
  /// Returns whether it has dealt with the instruction.
  virtual bool intercept(ValueId /*id*/) { return false; }
  virtual void clone_jump(Jump jump) { builder_.jump(jump); }
  virtual void loop_opened() {}
  virtual void loop_closed() {}
  /// Follows the phis of the block after a loop.
  virtual void after_loop() {}

  const Function& source_;
  Builder& builder_;
  /// For the block after a loop, if it has gained edges: which of its edges are the new ones.
  std::vector<bool> added_edges_;

 private:
  void copy_instruction(ValueId id);
  void clone_exit(BlockId block);
  void finish_phis();

  Importer importer_;
  std::uint32_t first_mapped_;
  IdMap<ValueId, Operand> copies_;
  std::vector<Operand> scratch_;
  /// Operands that may refer forward: a copied phi, its position, and the original operand.
  struct Pending {
    ValueId phi;
    std::uint32_t position;
    Operand original;
  };
  std::vector<Pending> pending_;
};

}  // namespace shale::ir
