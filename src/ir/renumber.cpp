// Schedules each block by a depth-first walk from what must happen, then copies it compactly.
// An instruction stays in its block. Reads and writes keep their order with respect to writes.
#include <algorithm>

#include "ir/cloner.hpp"
#include "ir/ssa.hpp"

namespace shale::ir {
namespace {

class Renumberer {
 public:
  explicit Renumberer(const Function& source)
      : source_(source),
        importer_(source, result_),
        slots_(source.value_count()),
        schedules_(source.block_count()) {
    stack_.reserve(32);
  }

  Function run() {
    static_cast<Interface&>(result_) = source_;
    schedule_all();
    result_.reserve(scheduled_ + size_of(leaves_) + 8, operand_total_ + 8, source_.block_count());
    import_resources();
    for (const ValueId leaf : leaves_) slots_[leaf].copy = importer_.leaf(leaf);
    copy_blocks();
    result_.link();
    return std::move(result_);
  }

 private:
  struct Slot {
    Operand copy;
    ValueId next = ValueId::none;  // in its block's schedule
    bool seen = false;
  };
  struct Chain {
    ValueId first = ValueId::none, last = ValueId::none;
  };
  struct Schedule {
    Chain phis, others;
  };

  void schedule_all() {
    std::vector<ValueId> reads;
    for (const BlockId block : source_.blocks()) {
      reads.clear();
      for (const ValueId id : source_.instructions(block)) {
        const Effect effect = info(source_[id].op).effect;
        if (effect == Effect::reads) reads.push_back(id);
        if (effect != Effect::writes) continue;
        for (const Operand operand : source_.operands(id)) schedule(operand.value);
        for (const ValueId read : reads) schedule(read);
        reads.clear();
        schedule(id);
      }
      if (source_[block].exit == Exit::open_if) schedule(source_[block].condition.value);
    }
    // Last, as they may refer forward, to reads whose writes were not yet in place.
    schedule_phi_operands();
    source_.for_each_instruction([&](ValueId id) {
      if (slots_[id].seen) return;
      schedule(id);
      schedule_phi_operands();
    });
  }

  void schedule_phi_operands() {
    for (; phis_done_ < phis_.size(); ++phis_done_) {
      for (const Operand operand : source_.operands(phis_[phis_done_])) schedule(operand.value);
    }
  }

  void schedule(ValueId root) {
    enter(root);
    while (!stack_.empty()) {
      auto& [id, position] = stack_.back();
      if (position < source_[id].operand_count) {
        enter(source_.operand(id, position++).value);
      } else {
        place(id, schedules_[source_[id].block].others);
        stack_.pop_back();
      }
    }
  }

  void enter(ValueId id) {
    if (std::exchange(slots_[id].seen, true)) return;
    const Instruction& instruction = source_[id];
    if (is_leaf(instruction.op)) {
      leaves_.push_back(id);
    } else if (instruction.op == Op::phi) {
      phis_.push_back(id);
      place(id, schedules_[instruction.block].phis);
    } else {
      stack_.emplace_back(id, 0);
    }
  }

  void place(ValueId id, Chain& chain) {
    (chain.last == ValueId::none ? chain.first : slots_[chain.last].next) = id;
    chain.last = id;
    ++scheduled_;
    const Instruction& instruction = source_[id];
    operand_total_ += instruction.operand_count;
    const Rule rule = info(instruction.op).rule;
    if (rule == Rule::texture) textures_.push_back(instruction.texture());
    if (rule == Rule::array && source_.arrays[instruction.array()].storage == Storage::uniform) {
      uniforms_.push_back(source_.arrays[instruction.array()].uniform);
    }
  }

  /// Lists them as they were declared.
  void import_resources() {
    for (const ValueId leaf : leaves_) {
      if (source_[leaf].op == Op::uniform) uniforms_.push_back(source_[leaf].uniform());
    }
    const auto import = [](auto& ids, const auto& from, auto& to) {
      std::sort(ids.begin(), ids.end(),
                [&](auto a, auto b) { return from[a]->serial < from[b]->serial; });
      to.reserve(size_of(ids));
      for (const auto id : ids) to.intern(from[id]);
    };
    import(uniforms_, source_.uniforms, result_.uniforms);
    import(textures_, source_.textures, result_.textures);
  }

  void copy_blocks() {
    BlockId copy = BlockId::none;
    for (const BlockId block : source_.blocks()) {
      copy = copy == BlockId::none ? result_.entry() : result_.insert_block(copy);
      for (const Chain& chain : {schedules_[block].phis, schedules_[block].others}) {
        for (ValueId id = chain.first; id != ValueId::none; id = slots_[id].next) {
          const ValueId made =
              result_.create(importer_.operation(source_[id]), source_.operands(id),
                             importer_.location(source_.location(id)));
          result_.insert(made, copy);
          slots_[id].copy = result_.whole(made);
        }
      }
      const Block& original = source_[block];
      Block& made = result_[copy];
      made.exit = original.exit;
      made.jump = original.jump;
      if (original.exit == Exit::open_if) made.condition = original.condition;
      if (original.opens() || original.jump != Jump::none) {
        made.location = importer_.location(original.location);
      }
    }
    result_.for_each_use(
        [&](Operand& operand) { operand = operand.through(slots_[operand.value].copy); });
  }

  const Function& source_;
  Function result_;
  Importer importer_;
  IdMap<ValueId, Slot> slots_;
  IdMap<BlockId, Schedule> schedules_;
  std::vector<std::pair<ValueId, std::uint32_t>> stack_;
  std::vector<ValueId> leaves_, phis_;
  std::vector<UniformId> uniforms_;
  std::vector<TextureId> textures_;
  std::size_t phis_done_ = 0;
  std::uint32_t scheduled_ = 0, operand_total_ = 0;
};

}  // namespace

Function renumbered(const Function& function) { return Renumberer(function).run(); }

}  // namespace shale::ir
