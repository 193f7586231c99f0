// Walks the blocks in order, and picks the form that a person would for each construct: `else if`,
// `switch`, `for`, `while` or `do`. A phi's variable is declared before its construct, unless it
// shares one, and is assigned on the edges.
#include "printer/control_flow.hpp"

#include "analysis/switch_chain.hpp"
#include "printer/constants.hpp"
#include "printer/discards.hpp"
#include "support/diagnostics.hpp"

namespace shale::printer {
namespace {

using namespace ir;

class ControlFlow {
 public:
  explicit ControlFlow(Statements& statements)
      : out_(statements.plan.out),
        globals_(statements.plan.globals),
        function_(statements.plan.function),
        is_c_(globals_.syntax.c_statements),
        statements_(statements),
        inlining_(statements.plan.inlining),
        variables_(statements.plan.variables),
        locals_(statements.plan.locals),
        credits_(statements.plan.credits),
        print_(statements.print),
        next_head_(variables_.loop_heads().begin()) {}

  void run() {
    for (BlockId block = function_.entry(); block != BlockId::none;) block = visit(block);
  }

 private:
  enum class Form : std::uint8_t {
    branch,
    short_branch,    // one block and no else, so perhaps one line
    chained_branch,  // an `else if`, whose closing brace is the outer if's
    selection,
    loop,
    single_turn,  // what is left of an inlined function that returns early
  };
  struct Open {
    Form form;
    /// Of a short branch: where its line starts, and how many variables there were then.
    std::size_t start = 0;
    std::uint32_t variables = 0;
    /// Of a do-while: the block that opens its closing test.
    BlockId closing_test = BlockId::none;
  };
  struct OpenSwitch {
    analysis::SwitchChain chain;
    std::size_t present = 0;
    bool has_braces = false;
  };

  /// Returns the next block to print.
  BlockId visit(BlockId id) {
    for (const ValueId value : function_.instructions(id)) {
      if (inlining_.is_statement(value)) statements_.instruction(value);
    }
    const Block& block = function_[id];
    if (block.exit == Exit::open_if) return open_if(id);
    if (block.exit == Exit::open_loop) return open_loop(id);
    if (block.exit != Exit::next && !open_.empty() && open_.back().form == Form::selection)
      return end_case(id);
    moves_.clear();
    for_each_move(id, [&](Move move) { moves_.push_back(move); });
    statements_.moves(moves_, id);
    jump(id);
    if (block.exit == Exit::next || block.exit == Exit::end) return block.next;
    if (block.exit == Exit::open_else && !is_silent(block.next)) return open_else(block.next);
    // Without do-while, an invocation that has discarded would take a second turn.
    if (!is_c_ && open_.back().form == Form::single_turn && block.jump != Jump::break_loop &&
        !block.returns() && globals_.module.entry.stage == Stage::fragment &&
        discards_in(block.parent))
      statements_.line("break;");
    close();
    return function_[block.parent].merge;
  }

  [[nodiscard]] bool discards_in(BlockId opener) const {
    for (BlockId id = opener; id != function_[opener].merge; id = function_[id].next) {
      if (function_[id].jump == Jump::discard) return true;
    }
    return false;
  }

  template <class Visit>
  void for_each_move(BlockId from, const Visit& visit) const {
    const Block& block = function_[from];
    if (block.successors[0] == BlockId::none) return;
    function_.for_each_phi(block.successors[0], [&](ValueId phi) {
      if (variables_.is_assigned_on(phi, block.edge_index))
        visit(Move{phi, function_.operand(phi, block.edge_index)});
    });
  }
  [[nodiscard]] bool has_code(BlockId id) const {
    bool moves = false;
    for_each_move(id, [&](Move /*move*/) { moves = true; });
    return moves || inlining_.has_statements(id);
  }
  [[nodiscard]] bool has_declarations(BlockId id) const {
    for (const ValueId value : function_.instructions(id)) {
      const Instruction& it = function_[value];
      if (inlining_.is_statement(value) &&
          (it.op == Op::call || (it.type != no_type && variables_.declares(value))))
        return true;
    }
    return false;
  }
  /// Whether the block ends an arm or a loop, and has nothing to print.
  [[nodiscard]] bool is_silent(BlockId id) const {
    const Block& block = function_[id];
    return !block.opens() && block.exit != Exit::next &&
           (block.jump == Jump::none || block.jump == Jump::unreachable) && !has_code(id);
  }

  void leave() {
    const std::string_view result = statements_.main_result();
    statements_.line(result.empty() ? "return;" : concat("return ", result, ';'));
  }
  void jump(BlockId id) {
    const std::size_t start = out_.size();
    print_jump(id);
    if (out_.size() > start) credits_.give(start, inlining_.returned_in(id), id);
  }
  void print_jump(BlockId id) {
    const Block& block = function_[id];
    if (const Operand result = inlining_.returned_by(id); result.exists()) {
      statements_.begin_line();
      out_ += "return ";
      print_.operand(result);
      return out_.end_line(";");
    }
    switch (block.jump) {
      case Jump::break_loop:
        if (is_c_ && block.exit == Exit::close_loop && open_.back().form == Form::single_turn)
          return;
        return statements_.line("break;");
      case Jump::continue_loop: return statements_.line("continue;");
      case Jump::leave: return block.exit == Exit::end ? void() : leave();
      case Jump::discard:
        if (globals_.flags_discards) statements_.line(concat(discarded_flag, " = true;"));
        return statements_.line("discard;");
      case Jump::none:
      case Jump::unreachable: return;
    }
  }

  void open(Open construct, std::string_view tail) {
    out_.end_line(tail);
    ++statements_.depth;
    open_.push_back(construct);
  }
  void close() {
    const Open closed = open_.pop();
    if (closed.form == Form::chained_branch) return;
    --statements_.depth;
    if (closed.form == Form::short_branch && closed.variables == locals_.count() &&
        out_.join_lines(closed.start, !is_c_))
      return credits_.trim();
    statements_.line(is_c_ && closed.form == Form::single_turn ? "} while (false);" : "}");
  }

  /// Declares the new variables of a block's phis, and lists the early moves into old ones.
  void declare_phis(BlockId block, BlockId opener, ValueId except = ValueId::none) {
    function_.for_each_phi(block, [&](ValueId phi) {
      const Operand initial = variables_.initial_value(phi);
      if (phi == except) return;
      if (variables_.declares(phi)) {
        declare(phi, initial, opener);
      } else if (initial.exists() && !variables_.is_in_place(phi, initial)) {
        moves_.push_back({phi, initial});
      }
    });
  }
  void declare(ValueId phi, Operand initial, BlockId opener) {
    statements_.begin_line();
    locals_.declare(phi, locals_.scope_from(opener),
                    initial.exists() ? Locals::Start::with_value : Locals::Start::unset);
    if (initial.exists()) {
      out_ += " = ";
      print_.operand(initial);
    }
    out_.end_line(";");
    credits_.give(out_.line_start(), phi, initial);
  }

  BlockId open_if(BlockId id) {
    const Block& block = function_[id];
    if (function_.op_of(block.condition) == Op::is_case) return open_switch(id);
    if (!open_.empty() && open_.back().closing_test == id) {
      open_.pop();
      --statements_.depth;
      statements_.begin_line();
      out_ += "} while (";
      print_.operand(-block.condition);
      out_.end_line(");");
      credits_.give(out_.line_start(), id, block.next);
      return function_[block.parent].merge;
    }
    declare_phis(block.merge, id);
    statements_.begin_line();
    return print_test(id, Form::branch);
  }

  /// Leaves out a first arm that has nothing to do.
  BlockId print_test(BlockId id, Form form) {
    const Block& block = function_[id];
    const bool has_else = !is_silent(block.else_block());
    const bool is_inverted = has_else && is_silent(block.next);
    const BlockId arm = is_inverted ? block.else_block() : block.next;
    const bool is_short = (is_inverted || !has_else) && !function_[arm].opens();
    const Open branch{form == Form::branch && is_short ? Form::short_branch : form,
                      out_.line_start(), locals_.count()};
    out_ += "if (";
    print_.operand(is_inverted ? -block.condition : block.condition);
    open(branch, ") {");
    credits_.give(out_.line_start(), id);
    return arm;
  }

  BlockId open_else(BlockId arm) {
    const Block& block = function_[arm];
    bool is_chained = block.exit == Exit::open_if &&
                      function_.op_of(block.condition) != Op::is_case &&
                      !inlining_.has_statements(arm) && is_silent(block.merge);
    if (is_chained)
      function_.for_each_phi(block.merge,
                             [&](ValueId phi) { is_chained &= !variables_.declares(phi); });
    --statements_.depth;
    statements_.begin_line();
    out_ += "} else ";
    if (is_chained) return print_test(arm, Form::chained_branch);
    out_.end_line("{");
    ++statements_.depth;
    return arm;
  }

  BlockId open_switch(BlockId id) {
    std::optional<analysis::SwitchChain> chain = analysis::find_switch(function_, id);
    if (!chain) internal_error("a case test is not part of a switch");
    // Each case assigns to the outermost phis, but may compute in an inner one's variable.
    for (std::size_t i = 0; i + 1 < chain->cases.size(); ++i) {
      const BlockId tester = function_[chain->cases[i].first].previous;
      function_.for_each_phi(function_[tester].merge, [&](ValueId phi) {
        if (variables_.declares(phi))
          declare(phi, i == 0 ? variables_.initial_value(phi) : Operand{}, id);
      });
    }
    statements_.begin_line();
    out_ += "switch (";
    print_.operand(chain->selector);
    open({Form::selection}, ") {");
    credits_.give(out_.line_start(), id);
    switches_.push_back({std::move(*chain)});
    return begin_case();
  }

  void list_case_moves(const OpenSwitch& open) {
    const analysis::SwitchChain::Case& it = open.chain.cases[open.present];
    moves_.clear();
    if (!it.reaches_merge) return;
    const Operand* source = it.incoming.data();
    const std::uint32_t edge = open.present == 0 ? 0 : 1;
    function_.for_each_phi(open.chain.merge, [&](ValueId phi) {
      const bool is_early = variables_.initial_value(phi).exists() &&
                            !variables_.is_assigned_on(phi, edge) &&
                            variables_.initial_value(phi) == *source;
      if (!is_early && !variables_.is_in_place(phi, *source)) moves_.push_back({phi, *source});
      ++source;
    });
  }

  BlockId begin_case() {
    OpenSwitch& open = switches_.back();
    const analysis::SwitchChain::Case& it = open.chain.cases[open.present];
    list_case_moves(open);
    const bool is_plain = it.first == it.last && !inlining_.has_statements(it.first);
    if (it.labels.empty() && is_plain && moves_.empty() && function_[it.last].jump == Jump::none) {
      if (!is_c_) statements_.line("default: {}");
      return close_switch();
    }
    // Moves may need a temporary.
    open.has_braces =
        !is_c_ || it.first != it.last || has_declarations(it.first) || moves_.size() > 1;
    const std::size_t start = out_.size();
    statements_.begin_line();
    out_ += it.labels.empty() ? "default" : "case ";
    for (std::size_t i = 0; i < it.labels.size(); ++i) {
      if (i > 0 && is_c_) {
        out_.end_line(":");
        statements_.begin_line();
      }
      if (i > 0) out_ += is_c_ ? "case " : ", ";
      print_constant(out_, {function_.type_of(open.chain.selector), {it.labels[i]}}, globals_);
    }
    out_.end_line(open.has_braces ? ": {" : ":");
    credits_.give(start, function_[it.first].parent);
    ++statements_.depth;
    return it.first;
  }

  BlockId end_case(BlockId last) {
    OpenSwitch& open = switches_.back();
    list_case_moves(open);
    statements_.moves(moves_, last);
    const Jump kind = function_[last].jump;
    is_c_ && (kind == Jump::none || kind == Jump::unreachable) ? statements_.line("break;")
                                                               : jump(last);
    --statements_.depth;
    if (open.has_braces) statements_.line("}");
    return ++open.present < open.chain.cases.size() ? begin_case() : close_switch();
  }

  BlockId close_switch() {
    const BlockId merge = switches_.back().chain.merge;
    switches_.pop_back();
    close();
    return merge;
  }

  /// The opener of `if (c) break;` if that ends the loop's only way round, and `c` can be read
  /// outside the loop's braces. Otherwise none.
  [[nodiscard]] BlockId closing_test_of(BlockId opener) const {
    const BlockId header = function_[opener].next;
    const BlockId merge = function_[opener].merge;
    const BlockId last = function_[merge].previous;
    const BlockId else_arm = function_[last].previous;
    if (function_[header].predecessor_count != 2 || function_[last].jump != Jump::none ||
        function_[else_arm].exit != Exit::close_if || !is_silent(last) || function_.has_phis(last))
      return BlockId::none;
    const BlockId id = function_[else_arm].parent;
    const Block& test = function_[id];
    bool fits = test.else_block() == else_arm && is_silent(else_arm) &&
                function_[test.next].exit == Exit::open_else &&
                function_[test.next].jump == Jump::break_loop && !has_code(test.next) &&
                function_.op_of(test.condition) != Op::is_case;
    inlining_.for_each_read(test.condition, [&](ValueId value) {
      const Instruction& owner = function_[variables_.variable_of(value)];
      fits &= is_leaf(owner.op) || owner.block <= opener ||
              (owner.op == Op::phi && (owner.block == header || owner.block >= merge));
    });
    return fits ? id : BlockId::none;
  }

  BlockId open_loop(BlockId id) {
    const LoopHead head = *next_head_++;
    const BlockId header = function_[id].next;
    const BlockId merge = function_[id].merge;
    const bool has_counter = head.counter != ValueId::none;
    const Operand start = has_counter ? function_.operand(head.counter, 0) : Operand{};
    moves_.clear();
    declare_phis(header, id, head.owns_counter ? head.counter : ValueId::none);
    declare_phis(merge, id);
    // The moves may overwrite what the counter starts from.
    const bool declares_counter =
        head.owns_counter && (moves_.empty() || function_.is_constant(start));
    if (head.owns_counter && !declares_counter) declare(head.counter, start, id);
    statements_.moves(moves_, id);

    statements_.begin_line();
    if (has_counter) {
      out_ += "for (";
      if (declares_counter) {
        locals_.declare_counter(head.counter, {id, function_[merge].previous});
        out_ += " = ";
        print_.operand(start);
      }
      out_ += head.stay.exists() ? "; " : ";";
      if (head.stay.exists()) print_.operand(head.stay);
      out_ += "; ";
      statements_.update(head.counter, head.step);
      open({Form::loop}, ") {");
    } else if (head.stay.exists()) {
      out_ += "while (";
      print_.operand(head.stay);
      open({Form::loop}, ") {");
    } else if (function_[header].predecessor_count == 1) {
      open({Form::single_turn}, is_c_ ? "do {" : "while (true) {");
    } else {
      const BlockId test = is_c_ ? closing_test_of(id) : BlockId::none;
      open({.form = Form::loop, .closing_test = test},
           test == BlockId::none ? "while (true) {" : "do {");
    }
    credits_.give(out_.line_start(), id, head.counter, head.step,
                  declares_counter ? start : Operand{});
    if (head.stay.exists())
      credits_.give(out_.line_start(), header, function_[header].next,
                    function_[header].else_block());
    if (globals_.flags_discards && may_be_endless(function_, id))
      statements_.line(concat("if (", discarded_flag, is_c_ ? ") break;" : ") { break; }"));
    return head.stay.exists() ? function_[header].merge : header;
  }

  Text& out_;
  const Globals& globals_;
  const Function& function_;
  bool is_c_;
  Statements& statements_;
  const Inlining& inlining_;
  const Variables& variables_;
  Locals& locals_;
  Credits& credits_;
  Expressions& print_;
  const LoopHead* next_head_;
  Table<Open> open_;
  std::vector<OpenSwitch> switches_;
  Table<Move> moves_;
};

}  // namespace

void print_blocks(Statements& statements) { ControlFlow(statements).run(); }

}  // namespace shale::printer
