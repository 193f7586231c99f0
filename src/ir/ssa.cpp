// Conversion to SSA in one walk. `current_` holds each variable's present value, and an undo log
// restores it at the end of an arm or a loop, so the work is proportional to the assignments and
// the phis made. The only thing needed in advance is which variables each loop assigns.
//
// Assigning a whole value needs no instruction, and the next phi takes over the assignment's slot.
#include "ir/ssa.hpp"

#include "ir/builder.hpp"
#include "ir/list_map.hpp"
#include "ir/spill.hpp"

namespace shale::ir {
namespace {

class SsaBuilder {
 public:
  explicit SsaBuilder(Function& function) : function_(function) {}

  bool run(Spilling spilling) {
    function_.link();
    if (!function_.has(Op::assign)) return false;
    const Table<ValueId> costly =
        spilling == Spilling::never ? Table<ValueId>() : find_costly_variables(function_);
    spill(function_, costly);
    changed_ = !costly.empty();
    current_ = IdMap<ValueId, ValueId>(function_.value_count(), ValueId::none);
    if (function_.block_count() > 1)
      scratch_ = IdMap<ValueId, std::uint32_t>(function_.value_count());
    if (function_.has_loops()) find_loop_variables();
    for (const BlockId block : function_.blocks()) {
      for (const ValueId id : function_.instructions(block)) visit(id);
      leave(block);
    }
    return changed_;
  }

 private:
  /// Phis in older slots would lie far from their blocks, and cost a cache miss on every walk.
  static constexpr std::size_t most_free_slots = 16;

  struct Binding {
    ValueId variable, value;
  };
  struct LoopVariable {
    ValueId variable;
    ValueId phi = ValueId::none;
  };
  struct OpenIf {
    std::size_t log_size, first_change;
  };
  struct Change {
    ValueId variable, then_value, else_value;
  };
  struct OpenLoop {
    std::size_t log_size;
    /// For each edge in turn, the value of each of the loop's variables.
    Table<ValueId> to_header, to_exit;
  };

  void find_loop_variables() {
    loop_variables_ = ListMap<BlockId, LoopVariable>(function_.block_count());
    function_.for_each_instruction([&](ValueId id) {
      if (function_[id].op != Op::assign) return;
      const ValueId variable = function_.operand(id, 0).value;
      // A loop around the declaration or the previous assignment needs nothing more.
      const std::uint32_t covered =
          std::max(scratch_[variable], function_[function_[variable].block].order);
      const Block& here = function_[function_[id].block];
      for (BlockId loop = here.loop; loop != BlockId::none && function_[loop].order >= covered;
           loop = function_[loop].loop) {
        loop_variables_.add(loop, {variable});
      }
      scratch_[variable] = here.order;
    });
  }

  [[nodiscard]] ValueId value_of(ValueId variable) const {
    const bool is_assigned = current_.contains(variable) && current_[variable] != ValueId::none;
    return is_assigned ? current_[variable] : variable;
  }
  void rename(Operand& operand) const { operand.value = value_of(operand.value); }
  void bind(ValueId variable, ValueId value) {
    if (!function_.names.empty()) pass_name_on(variable, value);
    if (!ifs_.empty() || !loops_.empty()) log_.push_back({variable, current_[variable]});
    current_[variable] = value;
  }
  void pass_name_on(ValueId variable, ValueId value) {
    const auto name = function_.names.find(variable);
    if (name != function_.names.end() && !is_leaf(function_[value].op))
      function_.names.emplace(value, name->second);
  }
  void undo_to(std::size_t log_size) {
    for (; log_.size() > log_size; log_.pop()) current_[log_.back().variable] = log_.back().value;
  }

  void visit(ValueId id) {
    if (function_[id].op == Op::phi) return;  // its operands are read on the edges
    if (function_[id].op != Op::assign) {
      for (Operand& operand : function_.operands(id)) rename(operand);
      return;
    }
    const Operand target = function_.operand(id, 0);
    Operand value = function_.operand(id, 1);
    rename(value);
    const Type type = function_[id].type = function_[target.value].type;
    changed_ = true;
    if (function_.is_whole(target) && function_.is_whole(value)) {
      function_.remove(id);
      if (free_slots_.size() == most_free_slots) free_slots_.clear();
      free_slots_.push_back(id);
      return bind(target.value, value.value);
    }
    if (function_.is_whole(target)) {
      function_.replace(id, value);
    } else {
      Operand lanes[4];
      const Operand old = function_.whole(value_of(target.value));
      for (unsigned lane = 0; lane < type.rows; ++lane) lanes[lane] = old.lane(lane);
      for (unsigned i = 0; i < target.size(); ++i) lanes[target.swizzle[i]] = value.lane(i);
      Parts parts(function_);
      for (unsigned lane = 0; lane < type.rows; ++lane) parts.add(lanes[lane]);
      function_.rewrite(id, parts.op(), parts.list());
    }
    bind(target.value, id);
  }

  void leave(BlockId id) {
    const Block& block = function_[id];
    if (block.exit == Exit::open_if) {
      rename(function_[id].condition);
      ifs_.push_back({log_.size(), changes_.size()});
      return;
    }
    if (block.successors[0] != BlockId::none) {
      // Phis made here get their operands later, and until then the first is none.
      function_.for_each_phi(block.successors[0], [&](ValueId phi) {
        if (function_.operand(phi, 0).exists()) rename(function_.operands(phi)[block.edge_index]);
      });
    }
    if (block.jump == Jump::break_loop) {
      save_edge(block.loop, loops_.back().to_exit);
    } else if (block.jump == Jump::continue_loop ||
               (block.jump == Jump::none && block.exit == Exit::close_loop)) {
      save_edge(block.loop, loops_.back().to_header);
    }
    switch (block.exit) {
      case Exit::open_else: end_arm(block.parent, &Change::then_value); break;
      case Exit::close_if: close_if(block.parent); break;
      case Exit::open_loop: open_loop(id); break;
      case Exit::close_loop: close_loop(block.parent); break;
      default: break;
    }
  }

  /// Notes what the arm did to variables from outside the if, and undoes it.
  void end_arm(BlockId opener, ValueId Change::* side) {
    const OpenIf& open = ifs_.back();
    // `scratch_` is a variable's place in `changes_`, if that place agrees.
    for (std::size_t i = open.first_change; i < changes_.size(); ++i) {
      scratch_[changes_[i].variable] = static_cast<std::uint32_t>(i);
    }
    for (std::size_t i = open.log_size; i < log_.size(); ++i) {
      const ValueId variable = log_[i].variable;
      if (function_.encloses(opener, function_[variable].block)) continue;
      std::uint32_t& place = scratch_[variable];
      if (place < open.first_change || place >= changes_.size() ||
          changes_[place].variable != variable) {
        place = size_of(changes_);
        changes_.push_back({variable, ValueId::none, ValueId::none});
      }
      changes_[place].*side = current_[variable];
    }
    undo_to(open.log_size);
  }

  void close_if(BlockId opener) {
    end_arm(opener, &Change::else_value);
    const std::size_t first_change = ifs_.back().first_change;
    ifs_.pop();
    const BlockId merge = function_[opener].merge;
    for (std::size_t i = first_change; i < changes_.size(); ++i) {
      const Change change = changes_[i];
      const ValueId before = value_of(change.variable);
      bool differs = false;
      operands_.clear();
      for (const BlockId from : function_.predecessors(merge)) {
        const ValueId value =
            function_[from].exit == Exit::open_else ? change.then_value : change.else_value;
        differs |= value != ValueId::none;
        operands_.push_back(function_.whole(value == ValueId::none ? before : value));
      }
      if (differs) bind(change.variable, add_phi(merge, change.variable, operands_));
    }
    changes_.resize(first_change);
  }

  void open_loop(BlockId opener) {
    loops_.push_back({log_.size(), {}, {}});
    save_edge(opener, loops_.back().to_header);
    loop_variables_.for_each(opener, [&](LoopVariable& entry) {
      entry.phi = add_phi(function_[opener].next, entry.variable, std::array<Operand, 2>{});
      bind(entry.variable, entry.phi);
    });
  }

  void save_edge(BlockId loop, Table<ValueId>& values) {
    loop_variables_.for_each(
        loop, [&](const LoopVariable& entry) { values.push_back(value_of(entry.variable)); });
  }

  void close_loop(BlockId opener) {
    const OpenLoop loop = std::move(loops_.back());
    loops_.pop_back();
    undo_to(loop.log_size);
    std::size_t count = 0;
    loop_variables_.for_each(opener, [&](const LoopVariable&) { ++count; });
    std::size_t position = 0;
    loop_variables_.for_each(opener, [&](const LoopVariable& entry) {
      const auto gather = [&](const Table<ValueId>& values) {
        bool differs = false;
        operands_.clear();
        for (std::size_t i = position; i < values.size(); i += count) {
          operands_.push_back(function_.whole(values[i]));
          differs |= values[i] != entry.phi;
        }
        return differs;
      };
      gather(loop.to_header);
      function_.set_operands(entry.phi, operands_);
      bind(entry.variable, gather(loop.to_exit)
                               ? add_phi(function_[opener].merge, entry.variable, operands_)
                               : entry.phi);
      ++position;
    });
  }

  ValueId add_phi(BlockId block, ValueId variable, Operands operands) {
    const ValueId phi = free_slots_.empty() ? function_.create({}, {}, {}) : free_slots_.pop();
    function_[phi].type = function_[variable].type;
    // The `if` or the loop makes the choice, so a report should charge its line.
    const BlockId before = function_[block].previous;
    const BlockId opener = function_[before].opens() ? before : function_[before].parent;
    function_[phi].location = function_[opener].location;
    function_.rewrite(phi, Op::phi, operands);
    function_.insert(phi, block, function_[block].first);
    return phi;
  }

  Function& function_;
  IdMap<ValueId, ValueId> current_;
  IdMap<ValueId, std::uint32_t> scratch_;
  ListMap<BlockId, LoopVariable> loop_variables_;
  Table<Binding> log_;
  Table<OpenIf> ifs_;
  Table<Change> changes_;
  std::vector<OpenLoop> loops_;
  Table<Operand> operands_;
  Table<ValueId> free_slots_;
  bool changed_ = false;
};

}  // namespace

bool to_ssa(Function& function, Spilling spilling) { return SsaBuilder(function).run(spilling); }

}  // namespace shale::ir
