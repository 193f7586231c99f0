// The IR's brackets give the merge blocks. An empty arm is left out, its edge leaving from the
// block that tests the condition. SPIR-V allows a loop one back edge, so the IR's all go through
// a continue block, unless the loop's last block can serve as that. A chain of case tests
// is one OpSwitch, whose cases all branch straight to the chain's last merge block.
#include "spirv/blocks.hpp"

#include "analysis/switch_chain.hpp"
#include "support/diagnostics.hpp"

namespace shale::spirv {
namespace {

using namespace ir;

constexpr std::size_t most_labels = 16'383;

class BlockWriter {
 public:
  BlockWriter(Module& module, const Function& function, Instructions& instructions, bool with_lines,
              Origins* origins)
      : module_(module),
        code_(module.code),
        function_(function),
        instructions_(instructions),
        origins_(origins),
        first_label_(module.new_ids(function.block_count())),
        edge_labels_(function.block_count()),
        edge_values_(function.operand_count()) {
    for (const FileId id : with_lines ? function.files.ids() : IdRange<FileId>{0})
      files_.push_back(module.file(function.files[id]));
  }

  /// `label` is that of the first block, which has been begun.
  void run(Word label) {
    current_label_ = label;
    for (BlockId block = function_.entry(); block != BlockId::none;) block = visit(block);
  }

 private:
  struct OpenLoop {
    BlockId header;
    Word continue_label;
    /// Where each phi's operand for the back edge is in the code.
    std::vector<std::size_t> holes;
  };
  struct OpenSwitch {
    analysis::SwitchChain chain;
    /// The case that is being written.
    std::size_t position = 0;
    /// The label of each edge to the merge block, and for each edge in turn its value for each phi.
    std::vector<Word> labels{}, values{};
  };

  [[nodiscard]] Word label_of(BlockId block) const { return first_label_ + raw(block); }
  void begin(Word label) {
    code_.add(spv::OpLabel, current_label_ = label);
    line_ = {};
  }
  Word& edge_value(ValueId phi, std::uint32_t edge) {
    return edge_values_[function_[phi].first_operand + edge];
  }

  /// Emits, in the present block, the operands that `from` gives its successor's phis.
  void prepare_edge(BlockId from) {
    edge_labels_[from] = current_label_;
    const Block& block = function_[from];
    function_.for_each_phi(block.successors[0], [&](ValueId phi) {
      edge_value(phi, block.edge_index) =
          instructions_.operand(function_.operand(phi, block.edge_index));
    });
  }

  /// A phi over the edges from `first` on, or the value itself if there is only one.
  Word join(ValueId phi, std::uint32_t first) {
    const std::span<const BlockId> from = function_.predecessors(function_[phi].block);
    if (from.size() <= first + 1)
      return from.size() == first ? module_.constant(function_[phi].type, 0)
                                  : edge_value(phi, first);
    const Word type = module_.type(function_[phi].type);
    const Word id = module_.new_id();
    code_.add(spv::OpPhi, type, id);
    for (std::uint32_t i = first; i < from.size(); ++i)
      code_.extend({edge_value(phi, i), edge_labels_[from[i]]});
    return id;
  }

  [[nodiscard]] bool is_bare(BlockId arm, Exit exit, Jump jump) const {
    return function_[arm].is_empty() && function_[arm].exit == exit && function_[arm].jump == jump;
  }
  /// `if (c) break;`, which needs no selection of its own.
  [[nodiscard]] bool only_breaks(BlockId id) const {
    const Block& block = function_[id];
    return block.exit == Exit::open_if && is_bare(block.next, Exit::open_else, Jump::break_loop) &&
           is_bare(block.else_block(), Exit::close_if, Jump::none) &&
           !function_.has_phis(block.merge);
  }

  [[nodiscard]] bool has_call(BlockId block) const {
    if (!function_.has(Op::call)) return false;
    for (const ValueId id : function_.instructions(block)) {
      if (function_[id].op == Op::call) return true;
    }
    return false;
  }

  void open_loop(BlockId header) {
    const BlockId opener = function_[header].previous;
    const std::span<const BlockId> from = function_.predecessors(header);
    // A block cannot both be the continue target and end a selection. Nor should it call: drivers
    // inline, and a callee that discards is not allowed there.
    const Block& last = function_[from.back()];
    const bool body_continues = from.size() == 2 && last.exit == Exit::close_loop &&
                                function_[last.previous].exit == Exit::close_if &&
                                only_breaks(function_[last.previous].parent) &&
                                !has_call(from.back());
    OpenLoop& loop = loops_.emplace_back(
        OpenLoop{header, body_continues ? label_of(from[1]) : module_.new_id(), {}});
    function_.for_each_phi(header, [&](ValueId phi) {
      const Word type = module_.type(function_[phi].type);
      instructions_.define(phi, module_.new_id());
      code_.add(spv::OpPhi, type, instructions_.result(phi), edge_value(phi, 0),
                edge_labels_[opener], 0, loop.continue_label);
      loop.holes.push_back(code_.words.size() - 2);
    });
    if (only_breaks(header)) return;  // the test ends the header, and declares the loop there
    declare_loop();
    const Word body = module_.new_id();
    code_.add(spv::OpBranch, body);
    begin(body);
  }

  void declare_loop() {
    const OpenLoop& loop = loops_.back();
    code_.add(spv::OpLoopMerge, label_of(function_[function_[loop.header].previous].merge),
              loop.continue_label, spv::LoopControlMaskNone);
  }

  void close_loop() {
    const OpenLoop& loop = loops_.back();
    if (current_label_ != loop.continue_label) begin(loop.continue_label);
    auto hole = loop.holes.begin();
    function_.for_each_phi(loop.header, [&](ValueId phi) {
      const Word value = join(phi, 1);
      code_.words[*hole++] = value;
    });
    code_.add(spv::OpBranch, label_of(loop.header));
    loops_.pop_back();
  }

  BlockId branch(BlockId id) {
    const Block& block = function_[id];
    const Word condition =
        instructions_.operand(block.condition.negated ? -block.condition : block.condition);
    Word targets[] = {label_of(block.next), label_of(block.else_block())};
    const bool breaks = only_breaks(id);
    const bool has_no_else = is_bare(block.else_block(), Exit::close_if, Jump::none);
    if (has_no_else) {
      prepare_edge(block.else_block());
      targets[1] = label_of(block.merge);
    }
    if (breaks) {
      prepare_edge(block.next);
      targets[0] = label_of(function_[block.next].successors[0]);
      if (function_.is_loop_header(id)) declare_loop();
    } else {
      code_.add(spv::OpSelectionMerge, label_of(block.merge), spv::SelectionControlMaskNone);
    }
    if (block.condition.negated) std::swap(targets[0], targets[1]);
    code_.add(spv::OpBranchConditional, condition, targets[0], targets[1]);
    return breaks ? block.merge : block.next;
  }

  BlockId open_switch(BlockId opener) {
    OpenSwitch& open =
        switches_.emplace_back(OpenSwitch{analysis::find_switch(function_, opener).value()});
    std::vector<analysis::SwitchChain::Case>& cases = open.chain.cases;
    const Word selector = instructions_.operand(open.chain.selector);
    const Word merge = label_of(open.chain.merge);
    Word otherwise = label_of(cases.back().first);
    if (cases.back().reaches_merge && is_bare(cases.back().first, Exit::close_if, Jump::none)) {
      prepare_edge(open, cases.back());
      cases.pop_back();
      otherwise = merge;
    }
    std::vector<Word> targets;
    for (const analysis::SwitchChain::Case& each : cases) {
      for (const std::uint32_t label : each.labels)
        targets.insert(targets.end(), {label, label_of(each.first)});
    }
    if (targets.size() / 2 > most_labels) {
      fail(function_.site(function_[opener].location),
           "SPIR-V limits a switch to 16,383 labels.\n  Look the case up in a table or a texture.");
    }
    code_.add(spv::OpSelectionMerge, merge, spv::SelectionControlMaskNone);
    code_.add(spv::OpSwitch, selector, otherwise);
    code_.extend(targets);
    return cases[0].first;
  }

  void prepare_edge(OpenSwitch& open, const analysis::SwitchChain::Case& from) {
    open.labels.push_back(current_label_);
    for (const Operand value : from.incoming) open.values.push_back(instructions_.operand(value));
  }

  BlockId close_case(BlockId last) {
    OpenSwitch& open = switches_.back();
    const analysis::SwitchChain::Case& ended = open.chain.cases[open.position++];
    if (ended.reaches_merge) {
      prepare_edge(open, ended);
      code_.add(spv::OpBranch, label_of(open.chain.merge));
    } else if (function_[last].jump == Jump::none) {
      code_.add(spv::OpUnreachable);
    } else {
      leave(last);
    }
    return open.position < open.chain.cases.size() ? open.chain.cases[open.position].first
                                                   : open.chain.merge;
  }

  void close_switch() {
    const OpenSwitch& open = switches_.back();
    const std::size_t edges = open.labels.size();
    std::size_t position = 0;
    function_.for_each_phi(open.chain.merge, [&](ValueId phi) {
      if (edges == 0) return instructions_.define(phi, module_.constant(function_[phi].type, 0));
      const Word type = module_.type(function_[phi].type);
      instructions_.define(phi, module_.new_id());
      code_.add(spv::OpPhi, type, instructions_.result(phi));
      const std::size_t phis = open.values.size() / edges;
      for (std::size_t i = 0; i < edges; ++i)
        code_.extend({open.values[i * phis + position], open.labels[i]});
      ++position;
    });
    switches_.pop_back();
  }

  /// Ends a block that has at most one successor.
  void leave(BlockId id) {
    const Block& block = function_[id];
    const BlockId target = block.successors[0];
    if (block.returns()) return instructions_.write_return();
    if (target == BlockId::none)
      return code_.add(block.jump == Jump::discard ? spv::OpKill : spv::OpUnreachable);
    prepare_edge(id);
    if (function_[target].order > block.order) {
      code_.add(spv::OpBranch, label_of(target));
    } else if (current_label_ != loops_.back().continue_label) {
      code_.add(spv::OpBranch, loops_.back().continue_label);
    }
  }

  void note_line(Location location) {
    if (files_.empty() || !location.is_known() || std::exchange(line_, location) == location)
      return;
    code_.add(spv::OpLine, files_[raw(location.file())], location.line(), 0);
  }

  /// The code from word `start` to here comes from `statement`.
  void credit(std::size_t start, StatementId statement) {
    if (origins_ == nullptr || start == code_.words.size()) return;
    origins_->push_back(
        {{sizeof(Word) * start, sizeof(Word) * code_.words.size()}, &function_, statement});
  }

  /// Returns the next block to write.
  BlockId visit(BlockId id) {
    const Block& block = function_[id];
    instructions_.enter(id);
    if (id != function_.entry()) begin(label_of(id));
    std::size_t start = code_.words.size();
    if (function_.is_loop_header(id)) {
      open_loop(id);
      credit(start, block.previous);
    } else if (!switches_.empty() && switches_.back().chain.merge == id) {
      close_switch();
      credit(start, function_[block.previous].parent);
    } else {
      function_.for_each_phi(id, [&](ValueId phi) {
        instructions_.define(phi, join(phi, 0));
        credit(std::exchange(start, code_.words.size()), phi);
      });
    }
    const ValueId test =
        function_.has(Op::is_case) ? analysis::case_test_of(function_, id) : ValueId::none;
    for (const ValueId value : function_.instructions(id)) {
      if (function_[value].op == Op::phi || value == test) continue;
      note_line(function_.location(value));
      start = code_.words.size();
      instructions_.write(value);
      credit(start, value);
    }
    start = code_.words.size();
    const BlockId next = end(id, test);
    // The branch that ends an arm or a turn belongs to the construct.
    const BlockId cause = block.opens() || block.jump != Jump::none ? id : block.parent;
    if (cause != BlockId::none) credit(start, cause);
    return next;
  }

  /// Writes the branch that ends a block, and returns the next block to write.
  BlockId end(BlockId id, ValueId test) {
    const Block& block = function_[id];
    if (test != ValueId::none) return open_switch(id);
    if (block.exit == Exit::open_if) return branch(id);
    if (!switches_.empty() && switches_.back().chain.cases[switches_.back().position].last == id)
      return close_case(id);
    leave(id);
    if (block.exit == Exit::close_loop) close_loop();
    return block.exit == Exit::open_else && is_bare(block.next, Exit::close_if, Jump::none)
               ? function_[block.parent].merge
               : block.next;
  }

  Module& module_;
  Section& code_;
  const Function& function_;
  Instructions& instructions_;
  Origins* origins_;
  Word first_label_, current_label_ = 0;
  /// The label from which each block's edge leaves, and the id of each operand of each phi.
  IdMap<BlockId, Word> edge_labels_;
  Table<Word> edge_values_;
  std::vector<OpenLoop> loops_;
  std::vector<OpenSwitch> switches_;
  std::vector<Word> files_;
  Location line_;
};

}  // namespace

void write_blocks(Module& module, const Function& function, Instructions& instructions, Word label,
                  bool with_lines, Origins* origins) {
  BlockWriter(module, function, instructions, with_lines, origins).run(label);
}

}  // namespace shale::spirv
