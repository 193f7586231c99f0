// Lays a function out compactly, in the order of its schedule. Each table is replaced before the
// next is begun, so the function is never held twice.
#include <algorithm>

#include "ir/cloner.hpp"
#include "ir/schedule.hpp"
#include "ir/ssa.hpp"

namespace shale::ir {

class Renumberer {
 public:
  explicit Renumberer(Function& source) : source_(source), importer_(source, result_) {}

  Table<ValueId> run() {
    source_.link();
    source_.leaf_table_ = {};
    Schedule schedule = find_schedule(source_);
    import_resources(schedule);
    keep_names(schedule);
    result_.summary = source_.summary;
    copy_values(schedule);
    source_.values_ = {};
    copy_operands(schedule);
    source_.operands_ = {};
    take_blocks(schedule);
    static_cast<Interface&>(result_) = std::move(source_);
    source_ = std::move(result_);
    return std::move(schedule.order);
  }

 private:
  /// Lists them as they were declared.
  void import_resources(Schedule& schedule) {
    const auto import = [](auto& ids, const auto& from, auto& to) {
      std::sort(ids.begin(), ids.end(),
                [&](auto a, auto b) { return from[a]->serial < from[b]->serial; });
      to.reserve(size_of(ids));
      for (const auto id : ids) to.intern(from[id]);
    };
    import(schedule.uniforms, source_.uniforms, result_.uniforms);
    import(schedule.textures, source_.textures, result_.textures);
  }

  void keep_names(const Schedule& schedule) {
    pass_names_to_sources(source_);
    for (auto& [id, name] : source_.names) {
      if (schedule.position[id] != ValueId::none && !name.empty())
        result_.names.emplace(schedule.position[id], std::move(name));
    }
  }

  /// Their operands stay where they are for now.
  void copy_values(const Schedule& schedule) {
    result_.values_.reserve(size_of(schedule.order));
    result_.unlisted_leaves_ = schedule.leaf_count;
    result_.constant_bits_.reserve(source_.constant_bits_.size());
    for (const ValueId old : schedule.order) {
      const ValueId id = result_.values_.add(source_[old]);
      Instruction& it = result_[id];
      if (it.op == Op::constant) {
        it.index = size_of(result_.constant_bits_);
        const unsigned count = it.type.components();
        std::copy_n(source_.constant_bits(old), count, result_.constant_bits_.extend(count));
      } else if (it.op == Op::uniform) {
        it.index = raw(result_.uniforms.intern(source_.uniforms[it.uniform()]));
      } else if (!is_leaf(it.op)) {
        if (!info(it.op).foldable) it.index = importer_.operation(it).index;
        it.location = importer_.location(it.location);
        it.block = BlockId{source_[it.block].order};
        it.previous = ValueId{raw(id) - 1};
        it.next = ValueId{raw(id) + 1};
        operand_total_ += it.operand_count;
      }
      result_.census_.add(it.op);
    }
  }

  void copy_operands(const Schedule& schedule) {
    result_.operands_.reserve(operand_total_);
    Operand* const first = result_.operands_.extend(operand_total_);
    Operand* next = first;
    for (const ValueId id : result_.value_ids()) {
      Instruction& it = result_[id];
      const Operands old(source_.operands_.begin() + it.first_operand, it.operand_count);
      it.first_operand = static_cast<std::uint32_t>(next - first);
      for (const Operand operand : old) *next++ = operand.of(schedule.position[operand.value]);
    }
  }

  void take_blocks(const Schedule& schedule) {
    const std::uint32_t count = source_[source_.last_block()].order + 1;
    bool is_ascending = true;
    std::uint32_t first = schedule.leaf_count;
    for (const BlockId id : source_.blocks()) {
      Block& block = source_[id];
      is_ascending &= id < block.next;
      const std::uint32_t end = schedule.block_end[id];
      if (first < end) {
        result_[block.first = ValueId{first}].previous = ValueId::none;
        result_[block.last = ValueId{end - 1}].next = ValueId::none;
      }
      first = end;
      block.condition = block.exit == Exit::open_if
                            ? block.condition.of(schedule.position[block.condition.value])
                            : Operand{};
      block.location = block.opens() || block.jump != Jump::none
                           ? importer_.location(block.location)
                           : Location{};
    }
    if (is_ascending && count == source_.block_count()) {
      static_cast<Blocks&>(result_) = std::move(source_);
      return;
    }
    // If blocks were only removed, the rest can close up where they are.
    IdMap<BlockId, Block> fresh(is_ascending ? 0 : count);
    IdMap<BlockId, Block>& ordered = is_ascending ? source_.blocks_ : fresh;
    for (const BlockId id : source_.blocks()) {
      Block& block = ordered[BlockId{source_[id].order}] = source_[id];
      block.previous = block.order == 0 ? BlockId::none : BlockId{block.order - 1};
      block.next = block.order + 1 == count ? BlockId::none : BlockId{block.order + 1};
    }
    ordered.truncate(count);
    result_.blocks_ = std::move(ordered);
    source_.predecessors_ = {};
    result_.link();
  }

  Function& source_;
  Function result_;
  Importer importer_;
  std::uint32_t operand_total_ = 0;
};

Table<ValueId> renumber(Function& function) { return Renumberer(function).run(); }

}  // namespace shale::ir
