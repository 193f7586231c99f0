// Prints the statements of main(). Each phi is a variable that is declared before its construct
// and assigned on the edges. An edge's assignments are parallel, so one whose variable a later
// one reads waits in a temporary.
#include "glsl/emit.hpp"

#include "glsl/declarations.hpp"
#include "support/diagnostics.hpp"

namespace shale::glsl {
namespace {

using namespace ir;

/// It stops growing, or deep nesting would make the text quadratic.
std::size_t indentation(std::size_t depth) { return 2 * std::min<std::size_t>(depth, 12); }

/// Seldom too little, so that a large text is written only once.
std::size_t expected_size(const Function& function) {
  std::size_t size = 1024;
  std::size_t depth = 1;
  for (const BlockId id : function.blocks()) {
    const Block& block = function[id];
    const std::size_t lines = block.is_empty() ? 1 : 2 + raw(block.last) - raw(block.first);
    size += lines * (indentation(depth) + 20);
    if (block.opens()) ++depth;
    if (block.exit == Exit::close_if || block.exit == Exit::close_loop) --depth;
  }
  return size;
}

class Emitter {
 public:
  Emitter(Text& out, const Function& function, const lower::Entries& entries,
          const target::Capabilities& has)
      : out_(out),
        function_(function),
        entries_(entries),
        has_(has),
        plan_(function),
        print_(out_, function, plan_, entries, has) {}

  void run() {
    declare_globals(out_, function_, entries_, has_, print_);
    out_ += "\nvoid main() {\n";
    for (const ValueId id : function_.value_ids()) {
      if (!is_leaf(function_[id].op) || !has_.precisions) break;
      if (function_[id].op == Op::builtin && function_[id].builtin() == Builtin::point_coord)
        append_all(out_, "  highp vec2 ", precise_point_coord, " = gl_PointCoord;\n");
    }
    for (const ArrayId id : function_.arrays.ids()) {
      const ir::Array& array = function_.arrays[id];
      if (array.storage == Storage::local)
        append_all(out_, "  ", type_name(array.type), " a", raw(id), '[', array.size(), "];\n");
    }
    if (has_.precisions && (may_discard() || !function_.has(Op::output))) {
      // WebGL will not draw unless each colour is assigned, even by a shader that always discards.
      for (const Layout::Variable& colour : entries_.layout.outputs)
        append_all(out_, "  ", colour.identifier, " = ", type_name(colour.type), "(0);\n");
    }
    for (BlockId block = function_.entry(); block != BlockId::none;) block = visit(block);
    out_ += "}\n";
  }

 private:
  [[nodiscard]] bool may_discard() const {
    for (const BlockId id : function_.blocks()) {
      if (function_[id].jump == Jump::discard) return true;
    }
    return false;
  }
  void indent() { out_.append(indentation(depth_), ' '); }
  void line(std::string_view text) {
    indent();
    out_ += text;
  }
  void declare(ValueId id) {
    append_all(out_, type_name(function_[id].type), ' ');
    print_.variable(id);
  }
  void finish_with(Operand value) {
    out_ += " = ";
    print_.operand(value);
    out_ += ";\n";
  }

  /// Returns the next block to print.
  BlockId visit(BlockId id) {
    for (const ValueId value : function_.instructions(id)) {
      if (function_[value].op != Op::phi && !plan_.is_inlined(value)) statement(value);
    }
    const Block& block = function_[id];
    if (block.exit == Exit::open_if) return open_if(id);
    if (block.exit == Exit::open_loop) return open_loop(id);
    if (block.successors[0] != BlockId::none) assign_phis(id);
    static constexpr const char* jumps[] = {nullptr,     "break;\n",   "continue;\n",
                                            "return;\n", "discard;\n", nullptr};
    if (const char* jump = jumps[raw(block.jump)]) line(jump);
    if (block.exit == Exit::next || block.exit == Exit::end) return block.next;
    const bool has_else = block.exit == Exit::open_else && !is_idle(block.next);
    --depth_;
    line(has_else ? "} else {\n" : "}\n");
    depth_ += has_else ? 1 : 0;
    if (block.exit == Exit::close_loop) counters_.pop_back();
    return has_else ? block.next : function_[block.parent].merge;
  }

  /// An else that only hands on values from before its if.
  [[nodiscard]] bool is_idle(BlockId arm) const {
    return function_[arm].is_empty() && function_[arm].exit == Exit::close_if &&
           function_[arm].jump == Jump::none;
  }

  void declare_phis(BlockId block, BlockId initial_edge, ValueId except = ValueId::none) {
    function_.for_each_phi(block, [&](ValueId phi) {
      if (phi == except || plan_.variable_of(phi) != phi) return;
      indent();
      declare(phi);
      if (initial_edge == BlockId::none) return append(out_, ";\n");
      finish_with(function_.operand(phi, function_[initial_edge].edge_index));
    });
  }

  BlockId open_if(BlockId id) {
    const Block& block = function_[id];
    declare_phis(block.merge, is_idle(block.else_block()) ? block.else_block() : BlockId::none);
    line("if (");
    print_.operand(block.condition);
    out_ += ") {\n";
    ++depth_;
    return block.next;
  }

  BlockId open_loop(BlockId id) {
    const auto [guard, counter] = plan_.shape_loop(id);
    const ValueId own =
        counter && !plan_.is_read_after_its_loop(counter->phi) ? counter->phi : ValueId::none;
    declare_phis(function_[id].next, id, own);
    declare_phis(function_[id].merge, BlockId::none);
    line(counter ? "for (" : guard ? "while (" : "while (true");
    if (own != ValueId::none) {
      declare(own);
      out_ += " = ";
      print_.operand(counter->start);
    }
    if (counter) out_ += "; ";
    if (guard) print_.operand(guard->stay);
    if (counter) {
      out_ += "; ";
      print_.variable(counter->phi);
      const bool descends = function_.constant_of(counter->step).as_int(0) < 0;
      out_ += descends ? " -= " : " += ";
      print_.operand(descends ? -counter->step : counter->step);
    }
    out_ += ") {\n";
    ++depth_;
    counters_.push_back(counter ? counter->phi : ValueId::none);
    return guard ? guard->body : function_[id].next;
  }

  void note_reads(Operand operand, std::uint32_t reader) {
    if (!plan_.is_inlined(operand.value)) {
      last_reader_.grown_to(plan_.variable_of(operand.value)) = reader;
      return;
    }
    for (const Operand inner : function_.operands(operand.value)) note_reads(inner, reader);
  }

  void assign_phis(BlockId from) {
    const Block& block = function_[from];
    const auto for_each_assignment = [&](const auto& visit) {
      function_.for_each_phi(block.successors[0], [&](ValueId phi) {
        const Operand value = function_.operand(phi, block.edge_index);
        const bool is_in_place =
            function_.is_whole(value) && plan_.variable_of(value.value) == plan_.variable_of(phi);
        if (!is_in_place && (counters_.empty() || counters_.back() != phi)) visit(phi, value);
      });
    };
    std::uint32_t position = assignments_;
    for_each_assignment([&](ValueId /*phi*/, Operand value) { note_reads(value, ++position); });
    waiting_.clear();
    for_each_assignment([&](ValueId phi, Operand value) {
      indent();
      if (last_reader_.grown_to(plan_.variable_of(phi)) > ++assignments_) {
        waiting_.emplace_back(phi, print_.new_number());
        append_all(out_, type_name(function_[phi].type), " t", waiting_.back().second);
      } else {
        print_.variable(phi);
      }
      finish_with(value);
    });
    for (const auto& [phi, number] : waiting_) {
      indent();
      print_.variable(phi);
      append_all(out_, " = t", number, ";\n");
    }
  }

  void output(const Instruction& it, Operand value) {
    const Layout::Variable* variable = entries_.output(it.index);
    if (variable == nullptr) {
      out_ += "gl_Position";
    } else if (entries_.layout.stage == Stage::vertex || has_.locations) {
      out_ += variable->identifier;
    } else {
      append_all(out_, "gl_FragData[", variable->location, ']',
                 value.size() < 4 ? std::string_view(".xyz", 1 + value.size()) : "");
    }
    finish_with(value);
  }

  void clear(ArrayId id) {
    const ir::Array& array = function_.arrays[id];
    if (array.size() <= most_zeros)
      return append_all(out_, 'a', raw(id), " = ", zeros_for(array), ";\n");
    // The stretches overlap a little, so that the last ends with the array.
    constexpr std::uint32_t stretches = 256;
    const std::uint32_t turns = (array.size() + stretches - 1) / stretches;
    append_all(out_, "for (int i0 = 0; i0 < ", turns, "; ++i0) {\n");
    for (std::uint32_t i = 0; i < stretches; ++i) {
      indent();
      append_all(out_, "  a", raw(id), "[i0 + ", std::min(i * turns, array.size() - turns), "] = ");
      print_.constant(Constant::filled(array.type, 0));
      out_ += ";\n";
    }
    line("}\n");
  }

  void statement(ValueId id) {
    const Instruction& it = function_[id];
    indent();
    switch (it.op) {
      case Op::output: return output(it, function_.operand(id, 0));
      case Op::set_builtin:
        out_ += builtin_name(it.builtin());
        return finish_with(function_.operand(id, 0));
      case Op::store:
      case Op::buffer_store: print_.element(id); return finish_with(function_.operand(id, 1));
      case Op::clear: return clear(it.array());
      case Op::barrier: out_ += "groupMemoryBarrier(); barrier()"; break;
      default:
        if (it.type != no_type) {
          declare(id);
          out_ += " = ";
        }
        print_.value(id);
    }
    out_ += ";\n";
  }

  Text& out_;
  const Function& function_;
  const lower::Entries& entries_;
  const target::Capabilities& has_;
  Plan plan_;
  Expressions print_;
  std::size_t depth_ = 1;
  /// For each open loop, the phi that its `for` steps, or none.
  std::vector<ValueId> counters_;
  /// Assignments are numbered through the whole function.
  IdMap<ValueId, std::uint32_t> last_reader_;
  std::uint32_t assignments_ = 0;
  std::vector<std::pair<ValueId, std::uint32_t>> waiting_;
};

}  // namespace

std::string emit(const Function& function, const Layout& layout,
                 std::span<const lower::BufferUse> buffers, const target::Capabilities& has) {
  const lower::Entries entries(function, layout, buffers);
  Text text(expected_size(function));
  Emitter(text, function, entries, has).run();
  return std::move(text).finish();
}

}  // namespace shale::glsl
