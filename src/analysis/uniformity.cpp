// Each value, and the reaching of each block, gets the set of things that it depends on: the
// invocation itself, the reaching of the call, or parameters. So a function is analysed once, and
// `square(n)` is the same for all even if `square(local_index())` is also called.
//
// Invocations meet again after a construct, unless some may have jumped out of it. So after
//   if (x < 0) return;
// all the rest depends on x, and after a `break` all the later turns of its loop do.
#include "analysis/uniformity.hpp"

namespace shale::analysis {
namespace {

using namespace ir;

using Sources = std::uint64_t;
constexpr Sources the_invocation = 1, the_call = 2;
/// The last bit stands for all the further ones.
constexpr Sources parameter(std::uint32_t port) { return Sources{4} << std::min(port, 61U); }

struct Dependence {
  std::vector<Sources> results;
  /// What decides whether its barriers are reached.
  Sources barriers = 0;
};

class Uniformity {
 public:
  Uniformity(const Function& function, FunctionMap<Dependence>& all, const IsWritable& is_writable)
      : function_(function),
        all_(all),
        own_(all[&function]),
        is_writable_(is_writable),
        values_(function.value_count()),
        arrays_(function.arrays.size()),
        blocks_(function.block_count()) {}

  std::optional<Divergence> run() {
    own_.results.resize(function_.outputs.size());
    for (const ValueId id : function_.value_ids()) {
      const Instruction& it = function_[id];
      if (it.op == Op::input) values_[id] = parameter(it.index);
      if (it.op == Op::builtin && it.builtin() != Builtin::group_id &&
          it.builtin() != Builtin::group_count)
        values_[id] = the_invocation;
    }
    blocks_[function_.entry()].reached.sources = the_call;
    do {
      has_grown_ = false;
      for (const BlockId id : function_.blocks()) visit(id);
    } while (has_grown_);
    return check_barriers();
  }

 private:
  struct Control {
    Sources sources = 0;
    /// Where it came to depend on the invocation.
    Location cause{};
  };
  struct BlockFacts {
    Control reached;
    /// Of an opener: the jumps that leave its construct for somewhere else than its merge block,
    /// and all that are in a loop.
    Control escapes, jumps;
  };

  bool add(Sources& to, Sources more) {
    const bool grows = (more & ~to) != 0;
    to |= more;
    has_grown_ |= grows;
    return grows;
  }
  bool add(Control& to, Control more) {
    if ((more.sources & ~to.sources & the_invocation) != 0) to.cause = more.cause;
    return add(to.sources, more.sources);
  }

  void visit(BlockId id) {
    const Block& block = function_[id];
    const Control here = blocks_[id].reached;
    for (const ValueId value : function_.instructions(id))
      add(values_[value], sources_of(value, here.sources));
    if (block.exit == Exit::next) add(blocks_[block.next].reached, here);
    if (block.jump == Jump::break_loop || block.jump == Jump::continue_loop ||
        block.jump == Jump::leave)
      note_jump(block, here);
    if (!block.opens()) return;
    const BlockFacts facts = blocks_[id];
    Control& inside = blocks_[block.next].reached;
    Control& after = blocks_[block.merge].reached;
    add(inside, here);
    add(after, here);
    add(after, facts.escapes);
    if (block.exit == Exit::open_if) {
      add(inside, {values_[block.condition.value], block.location});
      add(blocks_[block.else_block()].reached, inside);
    } else {
      add(inside, facts.jumps);
      if (facts.escapes.sources != 0) add(after, facts.jumps);
    }
  }

  void note_jump(const Block& block, Control here) {
    for (BlockId around = block.parent; around != BlockId::none;
         around = function_[around].parent) {
      add(blocks_[around].jumps, here);
      if (block.jump != Jump::leave && around == block.loop) return;
      add(blocks_[around].escapes, here);
    }
  }

  /// What `sources` of a callee are at one call.
  [[nodiscard]] Sources at_call(ValueId call, Sources sources) const {
    Sources found = sources & the_invocation;
    if ((sources & the_call) != 0) found |= blocks_[function_[call].block].reached.sources;
    for (std::uint32_t port = 0; port < function_[call].operand_count; ++port) {
      if ((sources & parameter(port)) != 0) found |= values_[function_.operand(call, port).value];
    }
    return found;
  }
  [[nodiscard]] const Dependence& callee_of(ValueId call) const {
    return all_.at(&function_.callee_of(function_[call]));
  }

  Sources sources_of(ValueId id, Sources control) {
    const Instruction& it = function_[id];
    Sources sources = 0;
    for (const Operand operand : function_.operands(id)) sources |= values_[operand.value];
    if (is_atomic(it.op) || info(it.op).rule == Rule::subgroup) return the_invocation;
    switch (it.op) {
      case Op::phi:
        for (const BlockId from : function_.predecessors(it.block))
          sources |= blocks_[from].reached.sources;
        return sources;
      case Op::call: return it.type == no_type ? 0 : at_call(id, callee_of(id).results[0]);
      case Op::result: {
        const ValueId call = function_.operand(id, 0).value;
        return at_call(call, callee_of(call).results[it.index]);
      }
      case Op::output: own_.results[it.index] |= sources | control; return 0;
      case Op::store:
      case Op::clear: add(arrays_[it.array()], sources | control); return 0;
      case Op::load:
        return function_.arrays[it.array()].is_shared() ? the_invocation
                                                        : sources | arrays_[it.array()];
      case Op::buffer_load:
      case Op::storage_load:
      case Op::image_load: return is_writable_(function_, it) ? the_invocation : sources;
      default: return sources;
    }
  }

  std::optional<Divergence> check_barriers() {
    for (const BlockId block : function_.blocks()) {
      const Control here = blocks_[block].reached;
      for (const ValueId id : function_.instructions(block)) {
        const Op op = function_[id].op;
        if (op == Op::barrier) own_.barriers |= here.sources;
        if (op == Op::call) own_.barriers |= at_call(id, callee_of(id).barriers);
        if ((own_.barriers & the_invocation) != 0)
          return Divergence{function_.site(id), op == Op::call, function_.site(here.cause)};
      }
    }
    return std::nullopt;
  }

  const Function& function_;
  const FunctionMap<Dependence>& all_;
  Dependence& own_;
  const IsWritable& is_writable_;
  IdMap<ValueId, Sources> values_;
  IdMap<ArrayId, Sources> arrays_;
  IdMap<BlockId, BlockFacts> blocks_;
  bool has_grown_ = false;
};

}  // namespace

std::optional<Divergence> find_divergent_barrier(const Module& module,
                                                 const IsWritable& is_writable) {
  FunctionMap<Dependence> all;
  for (const Function& function : module.functions()) {
    if (std::optional<Divergence> found = Uniformity(function, all, is_writable).run())
      return found;
  }
  return std::nullopt;
}

}  // namespace shale::analysis
