// Writes the blocks of main(), which must have been straightened.
//
// The IR's brackets give the merge blocks. An empty arm is left out, its edge leaving from the
// block that tests the condition. SPIR-V allows a loop one back edge, so the IR's all go through
// a continue block, unless the loop's last block can serve as that.
#include "spirv/emit.hpp"

#include "spirv/instructions.hpp"
#include "support/text.hpp"

namespace shale::spirv {
namespace {

using namespace ir;

class Emitter {
 public:
  Emitter(Module& module, const Function& function, Instructions& instructions, bool with_lines)
      : module_(module),
        code_(module.code),
        function_(function),
        instructions_(instructions),
        first_label_(module.new_ids(function.block_count())),
        edge_labels_(function.block_count()),
        edge_values_(function.operand_count()) {
    for (const FileId id : with_lines ? function.files.ids() : IdRange<FileId>{0}) {
      module.strings.add(spv::OpString, files_.emplace_back(module.new_id()));
      module.strings.extend(as_utf8(function.files[id]));
    }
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

  void open_loop(BlockId header) {
    const BlockId opener = function_[header].previous;
    const std::span<const BlockId> from = function_.predecessors(header);
    // A block cannot both be the continue target and end a selection.
    const Block& last = function_[from.back()];
    const bool body_continues = from.size() == 2 && last.exit == Exit::close_loop &&
                                function_[last.previous].exit == Exit::close_if &&
                                only_breaks(function_[last.previous].parent);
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

  void note_line(Location location) {
    if (files_.empty() || !location.is_known() || std::exchange(line_, location) == location)
      return;
    code_.add(spv::OpLine, files_[raw(location.file())], location.line(), 0);
  }

  /// Returns the next block to write.
  BlockId visit(BlockId id) {
    const Block& block = function_[id];
    instructions_.enter(id);
    if (id != function_.entry()) begin(label_of(id));
    if (function_.is_loop_header(id)) {
      open_loop(id);
    } else {
      function_.for_each_phi(id, [&](ValueId phi) { instructions_.define(phi, join(phi, 0)); });
    }
    for (const ValueId value : function_.instructions(id)) {
      if (function_[value].op == Op::phi) continue;
      note_line(function_.location(value));
      instructions_.write(value);
    }
    if (block.exit == Exit::open_if) return branch(id);

    const BlockId target = block.successors[0];
    if (target == BlockId::none) {
      code_.add(block.jump == Jump::discard       ? spv::OpKill
                : block.jump == Jump::unreachable ? spv::OpUnreachable
                                                  : spv::OpReturn);
    } else {
      prepare_edge(id);
      if (function_[target].order > block.order) {
        code_.add(spv::OpBranch, label_of(target));
      } else if (current_label_ != loops_.back().continue_label) {
        code_.add(spv::OpBranch, loops_.back().continue_label);
      }
    }
    if (block.exit == Exit::close_loop) close_loop();
    return block.exit == Exit::open_else && is_bare(block.next, Exit::close_if, Jump::none)
               ? function_[block.parent].merge
               : block.next;
  }

  Module& module_;
  Section& code_;
  const Function& function_;
  Instructions& instructions_;
  Word first_label_, current_label_ = 0;
  /// The label from which each block's edge leaves, and the id of each operand of each phi.
  IdMap<BlockId, Word> edge_labels_;
  Table<Word> edge_values_;
  std::vector<OpenLoop> loops_;
  std::vector<Word> files_;
  Location line_;
};

}  // namespace

std::vector<std::uint32_t> emit(const Function& function, const Layout& layout,
                                std::span<const lower::BufferUse> buffers,
                                const target::Capabilities& has, bool with_lines) {
  Module module;
  module.code.words.reserve(64 + 8 * std::size_t{function.value_count()});
  const Word nothing = module.new_id();
  const Word signature = module.new_id();
  const Word main = module.new_id();
  const Word label = module.new_id();
  module.globals.add(spv::OpTypeVoid, nothing);
  module.globals.add(spv::OpTypeFunction, signature, nothing);
  module.name(main, "main");
  module.code.add(spv::OpFunction, nothing, main, spv::FunctionControlMaskNone, signature);
  module.code.add(spv::OpLabel, label);

  const lower::Entries entries(function, layout, buffers);
  Globals globals(module, function, entries, has);
  Instructions instructions(module, function, entries, globals);
  Emitter(module, function, instructions, with_lines).run(label);
  module.code.add(spv::OpFunctionEnd);
  globals.declare_entry_point(main);
  return module.finish();
}

}  // namespace shale::spirv
