// Runs the function symbolically, emitting straight-line code into a new one.
//
// Each path has a predicate. An edge saves its predicate and its phi operands, and a block that
// edges meet at selects among them. A loop's header is reached only by its back edges, never by
// its breaks, so a counter stays a constant however the loop may be left early, and the loop is
// finished once no back edge can be taken.
#include <map>

#include "ir/cloner.hpp"
#include "lower/lower.hpp"
#include "lower/term.hpp"
#include "support/diagnostics.hpp"

namespace shale::lower {
namespace {

using namespace ir;

/// Far beyond what any driver loads, yet reached within a moment.
constexpr std::uint32_t most_values = 250'000;
constexpr std::uint32_t most_turns = 1'000'000;
/// Instructions run, phi operands passed and elements touched, whether or not they leave code.
constexpr std::uint64_t most_steps = 2 * std::uint64_t{max_values};

class Flattener {
 public:
  Flattener(const Function& source, Stage stage)
      : source_(source),
        stage_(stage),
        builder_(result_),
        importer_(source, result_),
        values_(source.value_count()),
        elements_(source.arrays.size()),
        arrivals_(source.block_count()),
        always_(builder_, result_.constant(bool_type, 1)),
        predicate_(always_),
        discards_(!always_) {
    static_cast<Interface&>(result_) = source;
  }

  Function run() {
    for (BlockId block = source_.entry(); block != BlockId::none;) block = visit(block);
    if (!discards_.is(0)) {
      builder_.location = discard_location_;
      builder_.jump_if(discards_, Jump::discard);
    }
    builder_.location = output_location_;
    for (const auto& [builtin, value] : builtins_)
      builder_.emit({Op::set_builtin, no_type, builtin}, {value});
    for (std::uint32_t port = 0; port < source_.outputs.size(); ++port) {
      const Operand value =
          outputs_.empty() ? result_.constant(source_.outputs[port].type, 0) : outputs_[port];
      builder_.emit({Op::output, no_type, port}, {value});
    }
    return std::move(result_);
  }

 private:
  struct Edge {
    /// `chooser` tells this edge from the block's later ones, and may be simpler than `predicate`.
    Operand predicate, chooser;
    /// Which operand of the phis it passes, and how many turns of any loop came before it.
    std::uint32_t index, turn;
  };
  /// Edges in a row that pass one value to a phi. Of many breaks, few change any one variable.
  struct Run {
    ValueId phi;
    Operand value;
    std::uint32_t first, last;
  };
  /// The edges that have reached a block since it was last entered.
  struct Arrivals {
    std::vector<Edge> edges;
    /// The latest run of each phi, and the earlier ones in the order that they ended.
    std::vector<Run> open, ended;
  };
  struct OpenIf {
    Operand before, condition;
    /// The predicates with which the arms began, and whether each ran to its end unchanged.
    Operand then_start, else_start;
    bool is_whole = true;
  };
  struct OpenLoop {
    BlockId opener;
    Operand before;
    std::size_t leaves_before;
    bool has_constant_test = false, has_dynamic_exit = false;
  };

  Term term(Operand operand) { return {builder_, operand}; }
  Term value(Operand operand) {
    Operand& mapped = values_[operand.value];
    if (!mapped.exists()) mapped = importer_.leaf(operand.value);
    return through_vectors(operand.through(mapped));
  }
  /// A counter may be one lane of a vector whose other lanes are not constant.
  Term through_vectors(Operand read) {
    if (result_.op_of(read) != Op::vector) return term(read);
    Parts parts(result_);
    for (unsigned i = 0; i < read.size(); ++i)
      parts.add(lane_of_vector(result_, read.value, read.swizzle[i]));
    return term(parts.op() != Op::copy ? read : read.negated ? -parts.list()[0] : parts.list()[0]);
  }

  Operand select(Term condition, Term if_true, Term if_false) {
    Operand columns[4];
    const unsigned count = if_true.type().columns;
    for (unsigned c = 0; c < count; ++c)
      columns[c] = condition.select(if_true.column(c), if_false.column(c));
    return builder_.from_columns({columns, count});
  }

  /// Returns the next block to visit.
  BlockId visit(BlockId id) {
    const Block& block = source_[id];
    ++steps_;
    if (!predicate_.is(0)) {
      for (const ValueId instruction : source_.instructions(id)) {
        if (source_[instruction].op != Op::phi) emit(instruction);
      }
    }
    if (block.opens() && predicate_.is(0)) return block.merge;
    if (block.exit == Exit::open_if) return open_if(id);
    if (block.exit == Exit::open_loop) loops_.push_back({id, predicate_, leaves_});
    leave(id);
    switch (block.exit) {
      case Exit::open_else: predicate_ = term(ifs_.back().else_start); break;
      case Exit::close_if: close_if(block.next); break;
      case Exit::open_loop: enter(block.next, true); break;
      case Exit::close_loop: return close_loop();
      default: break;
    }
    return block.next;
  }

  void leave(BlockId id) {
    const Block& block = source_[id];
    const bool ends_arm = block.exit == Exit::open_else || block.exit == Exit::close_if;
    Operand chooser = predicate_;
    if (ends_arm) {
      OpenIf& open = ifs_.back();
      // An arm that ends with a jump is whole only if it never ran, not if it had jumped already.
      const Operand start = block.exit == Exit::open_else ? open.then_start : open.else_start;
      open.is_whole &= block.jump == Jump::none ? chooser == start : term(start).is(0);
      if (block.jump == Jump::none) chooser = open.condition;
    }
    if (predicate_.is(0) || (block.exit == Exit::next && block.jump == Jump::none)) return;
    if (block.jump == Jump::discard) {
      discards_ = discards_ || predicate_;
      discard_location_ = importer_.location(block.location);
    }
    const BlockId target = block.successors[0];
    if (target == BlockId::none) ++leaves_;
    if (!loops_.empty() && (target == BlockId::none || block.jump == Jump::break_loop))
      loops_.back().has_dynamic_exit = true;
    if (target != BlockId::none) add_edge(block, chooser);
    predicate_ = !always_;
  }

  void add_edge(const Block& from, Operand chooser) {
    Arrivals& in = arrivals_[from.successors[0]];
    const std::uint32_t number = size_of(in.edges);
    const std::uint32_t index = from.edge_index;
    if (number == 0) {
      source_.for_each_phi(from.successors[0], [&](ValueId phi) {
        in.open.push_back({phi, value(source_.operand(phi, index)), 0, 0});
      });
    } else {
      const Edge before = in.edges.back();
      // Within one turn a value stays the same, so an operand that repeats need not be looked up.
      const bool is_same_turn = before.turn == turns_;
      for (Run& run : in.open) {
        const Operands reads = source_.operands(run.phi);
        if (is_same_turn && reads[index] == reads[before.index]) continue;
        const Operand passed = value(reads[index]);
        if (passed == run.value) continue;
        run.last = number - 1;
        in.ended.push_back(std::exchange(run, {run.phi, passed, number, number}));
      }
    }
    steps_ += in.open.size();
    in.edges.push_back({predicate_, chooser, index, turns_});
  }

  /// Gives a block's phis their values, and perhaps works out its predicate from its edges'.
  void enter(BlockId block, bool needs_predicate) {
    const Arrivals in = std::exchange(arrivals_[block], {});
    for (const Edge& edge : in.edges) {
      if (needs_predicate) predicate_ = predicate_ || term(edge.predicate);
    }
    for (const Run& run : in.open) values_[run.phi] = run.value;
    const std::vector<Term> up_to = choosers_up_to_each(in);
    for (auto run = in.ended.rbegin(); run != in.ended.rend(); ++run) {
      Operand& chosen = values_[run->phi];
      builder_.location = importer_.location(source_.location(run->phi));
      if (!up_to.empty()) {
        chosen = up_to[run->last].select(term(run->value), term(chosen));
        continue;
      }
      for (std::uint32_t i = run->last + 1; i-- > run->first;)
        chosen = term(in.edges[i].chooser).select(term(run->value), term(chosen));
    }
  }

  /// For each edge but the last, whether it or an earlier one was taken, so that one select serves
  /// a whole run. Empty if these would cost more than the selects that they save.
  std::vector<Term> choosers_up_to_each(const Arrivals& in) {
    std::size_t saved = 0;
    for (const Run& run : in.ended) saved += run.last - run.first;
    std::vector<Term> up_to;
    for (std::size_t i = 0; saved > in.edges.size() && i + 1 < in.edges.size(); ++i) {
      const Term chooser = term(in.edges[i].chooser);
      up_to.push_back(i == 0 ? chooser : up_to.back() || chooser);
    }
    return up_to;
  }

  BlockId open_if(BlockId id) {
    const Block& block = source_[id];
    builder_.location = importer_.location(block.location);
    const Term condition = value(block.condition);
    if (!loops_.empty() && source_[block.next].jump == Jump::break_loop) {
      loops_.back().has_constant_test |= condition.is(0) || condition.is(1);
    }
    ifs_.push_back({predicate_, condition, predicate_ && condition, predicate_ && !condition});
    predicate_ = term(ifs_.back().then_start);
    return block.next;
  }

  void close_if(BlockId merge) {
    const OpenIf open = ifs_.back();
    ifs_.pop_back();
    enter(merge, !open.is_whole);
    if (open.is_whole) predicate_ = term(open.before);
  }

  BlockId close_loop() {
    const OpenLoop loop = loops_.back();
    const Block& opener = source_[loop.opener];
    if (!arrivals_[opener.next].edges.empty()) {
      if (result_.value_count() > most_values || ++turns_ > most_turns || steps_ > most_steps)
        refuse(loop);
      enter(opener.next, true);
      return opener.next;
    }
    loops_.pop_back();
    const bool all_come_out = leaves_ == loop.leaves_before;
    enter(opener.merge, !all_come_out);
    if (all_come_out) predicate_ = term(loop.before);
    return opener.merge;
  }

  [[noreturn]] void refuse(const OpenLoop& innermost) const {
    const auto unbounded = std::ranges::find_if(loops_, [](const OpenLoop& loop) {
      return loop.has_dynamic_exit && !loop.has_constant_test;
    });
    if (unbounded != loops_.end()) {
      fail(source_.site(source_[unbounded->opener].location),
           "ARB programs cannot loop, and this loop's count is not a constant.\n  Give it a "
           "constant "
           "bound and leave early with SH_BREAK, or use a GLSL target.");
    }
    fail(source_.site(source_[innermost.opener].location),
         "ARB programs cannot loop, and unrolling this loop makes more than 250,000 operations or "
         "never ends.\n  Give it a smaller constant bound, or use a GLSL target.");
  }

  void emit(ValueId id) {
    const Instruction& it = source_[id];
    steps_ += 1 + it.operand_count / 4U;
    builder_.location = importer_.location(source_.location(id));
    operands_.clear();
    for (const Operand operand : source_.operands(id)) operands_.push_back(value(operand));
    if (ir::info(it.op).rule == Rule::array) return access(id);
    if (it.op == Op::output) {
      output_location_ = builder_.location;
      outputs_.resize(source_.outputs.size());
      Operand& output = outputs_[it.index];
      output =
          output.exists() ? select(predicate_, term(operands_[0]), term(output)) : operands_[0];
    } else if (it.op == Op::set_builtin) {
      // lower_interface has made the first of them unconditional.
      const auto [entry, is_first] = builtins_.emplace(it.index, operands_[0]);
      if (!is_first) entry->second = predicate_.select(term(operands_[0]), term(entry->second));
    } else {
      values_[id] = compute(it);
    }
  }

  /// Folds whatever a loop's count may depend on.
  Operand compute(const Instruction& it) {
    if (it.op == Op::copy) return operands_[0];
    if (it.op == Op::column) return term(operands_[0]).column(it.index);
    if (it.op == Op::select)
      return term(operands_[0]).select(term(operands_[1]), term(operands_[2]));
    if (it.op == Op::both) return term(operands_[0]) && term(operands_[1]);
    if (it.op == Op::either) return term(operands_[0]) || term(operands_[1]);
    if (it.op == Op::vector) {
      std::vector<Operand> lanes;
      for (const Operand part : operands_) {
        for (unsigned i = 0; i < part.size(); ++i) lanes.push_back(through_vectors(part.lane(i)));
      }
      return builder_.vector(lanes);
    }
    const Operand folded = eval::fold(result_, it, operands_);
    return folded.exists() ? folded : builder_.emit(importer_.operation(it), operands_);
  }

  std::vector<Operand>& elements_of(ArrayId id) {
    std::vector<Operand>& elements = elements_[id];
    steps_ += source_.arrays[id].size() - elements.size();
    elements.resize(source_.arrays[id].size(), result_.constant(source_.arrays[id].type, 0));
    return elements;
  }

  Operand element(const Instruction& load, std::uint32_t number) {
    const ir::Array& array = source_.arrays[load.array()];
    if (array.storage == Storage::local) return elements_of(load.array())[number];
    if (array.storage == Storage::uniform)
      return builder_.emit(importer_.operation(load), result_.indices_of(array.extents, number));
    return result_.constant(array.element(number));
  }

  /// Calls `visit(element, condition)` for each element that the indices may mean.
  template <class Visit>
  void for_each_candidate(const Extents& extents, std::size_t dimension, std::uint32_t number,
                          Term condition, const Visit& visit) {
    ++steps_;
    if (dimension == extents.size()) return visit(number, condition);
    const Operand index = operands_[dimension];
    const bool is_fixed = result_.is_constant(index);
    const std::uint32_t first = is_fixed ? result_.constant_of(index).bits[0] : 0;
    for (std::uint32_t i = first; i < extents[dimension] && (!is_fixed || i == first); ++i) {
      for_each_candidate(extents, dimension + 1, number * extents[dimension] + i,
                         is_fixed ? condition : condition && term(index).equals(i), visit);
    }
  }

  void access(ValueId id) {
    const Instruction& it = source_[id];
    const ir::Array& array = source_.arrays[it.array()];
    const Operand zero = result_.constant(array.type, 0);
    if (result_.value_count() > 2 * most_values || steps_ > most_steps) {
      fail(source_.site(id),
           "ARB programs cannot index, and choosing among this array's elements makes too many "
           "operations.\n  Use a texture, or a GLSL target.");
    }
    if (it.op == Op::clear) {
      steps_ += array.size();
      for (Operand& old : elements_of(it.array())) old = predicate_.select(term(zero), term(old));
    } else if (it.op == Op::store) {
      for_each_candidate(array.extents, 0, 0, predicate_,
                         [&](std::uint32_t number, Term condition) {
                           Operand& old = elements_of(it.array())[number];
                           old = condition.select(term(operands_.back()), term(old));
                         });
    } else if (stage_ == Stage::vertex && array.is_read_only() &&
               !std::ranges::all_of(operands_,
                                    [&](Operand index) { return result_.is_constant(index); })) {
      // A vertex program can index its parameters. The load now runs unguarded, so it is checked
      // again.
      values_[id] = builder_.emit({Op::load, it.type, importer_.operation(it).index}, operands_);
    } else {
      values_[id] = zero;
      for_each_candidate(array.extents, 0, 0, always_, [&](std::uint32_t number, Term condition) {
        values_[id] = select(condition, term(element(it, number)), term(values_[id]));
      });
    }
  }

  const Function& source_;
  Stage stage_;
  Function result_;
  Builder builder_;
  Importer importer_;
  IdMap<ValueId, Operand> values_;
  IdMap<ArrayId, std::vector<Operand>> elements_;
  IdMap<BlockId, Arrivals> arrivals_;
  Term always_, predicate_, discards_;
  Location discard_location_, output_location_;
  std::vector<OpenIf> ifs_;
  std::vector<OpenLoop> loops_;
  std::vector<Operand> operands_, outputs_;
  std::map<std::uint32_t, Operand> builtins_;
  /// How many returns and discards have been passed.
  std::size_t leaves_ = 0;
  std::uint32_t turns_ = 0;
  std::uint64_t steps_ = 0;
};

/// A header's phi that is read after its loop has the value of the turn that broke out, which
/// here is not the last turn emitted. So each such use goes through a phi after the loop.
void close_loops(Function& function) {
  IdMap<ValueId, ValueId> exit_phis(function.value_count(), ValueId::none);
  const auto seen_from = [&](BlockId reader, ValueId id) {
    const BlockId header = function[id].block;
    if (function[id].op != Op::phi || !function.is_loop_header(header) ||
        function.encloses(function[header].previous, reader))
      return id;
    if (exit_phis[id] == ValueId::none) {
      const BlockId merge = function[function[header].previous].merge;
      const std::vector<Operand> operands(function[merge].predecessor_count, function.whole(id));
      exit_phis[id] =
          function.create({Op::phi, function[id].type}, operands, function.location(id));
      function.insert(exit_phis[id], merge, function[merge].first);
    }
    return exit_phis[id];
  };
  for (const BlockId block : function.blocks()) {
    for (const ValueId id : function.instructions(block)) {
      const bool is_phi = function[id].op == Op::phi;
      for (std::uint32_t i = 0; i < function[id].operand_count; ++i) {
        const ValueId read = seen_from(is_phi ? function.predecessors(block)[i] : block,
                                       function.operand(id, i).value);
        function.operands(id)[i].value = read;
      }
    }
    if (function[block].exit == Exit::open_if)
      function[block].condition.value = seen_from(block, function[block].condition.value);
  }
}

}  // namespace

bool flatten(Function& function, Stage stage) {
  function.link();
  if (!function.has_branches() && !function.has_loops() && function.arrays.empty() &&
      function.last_block() == function.entry())
    return false;
  close_loops(function);
  function = Flattener(function, stage).run();
  return true;
}

}  // namespace shale::lower
