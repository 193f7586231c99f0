// Makes every operand read each lane from where it was computed: through copies, swizzles,
// negations, vector and matrix construction, and phis whose lane is the same on every edge.
//
// Walking forwards, a copy's own operand is already resolved, so each look-up is short. A loop
// header's phi can be judged only at the end of its loop, and then its users need another walk.
// A source must be visible where the phi is: `if (c) { x = a + b; } else { break; }` leaves a
// phi with one operand that cannot go.
#include "ir/builder.hpp"
#include "opt/pass.hpp"

namespace shale::opt {
namespace {

using namespace ir;

class CopyPropagation {
 public:
  CopyPropagation(Function& function, const Context& context)
      : function_(function), context_(context) {}

  bool run() {
    constexpr unsigned most_walks = 8;  // a phi can wait for that of an outer loop
    unsigned walks = 0;
    do {
      walk();
    } while (std::exchange(needs_another_walk_, false) && ++walks < most_walks);
    return changed_;
  }

 private:
  using LaneSources = std::array<Operand, 4>;

  void walk() {
    for (const BlockId block : function_.blocks()) {
      if (!function_.is_loop_header(block)) visit_phis(block);
      for (const ValueId id : function_.instructions(block)) {
        if (function_[id].op != Op::phi) visit(id);
      }
      if (function_[block].exit == Exit::open_if) update(function_[block].condition, block);
      if (function_[block].exit == Exit::close_loop) {
        needs_another_walk_ |= visit_phis(function_[function_[block].parent].next);
      }
    }
  }

  [[nodiscard]] const LaneSources* sources_of(ValueId phi) const {
    return phi_slots_.contains(phi) && phi_slots_[phi] != 0 ? &phi_sources_[phi_slots_[phi] - 1]
                                                            : nullptr;
  }

  [[nodiscard]] Operand resolve_lane(Operand lane) const {
    for (;;) {
      const Op op = function_.op_of(lane);
      Operand source;
      if (op == Op::copy) {
        source = function_.operand(lane.value, 0).lane(lane.swizzle[0]);
      } else if (op == Op::vector) {
        source = lane_of_vector(function_, lane.value, lane.swizzle[0]);
      } else if (const LaneSources* sources = op == Op::phi ? sources_of(lane.value) : nullptr) {
        source = (*sources)[lane.swizzle[0]];
      }
      if (!source.exists()) return lane;
      lane = lane.negated ? -source : source;
    }
  }

  /// Whether some lane of it may only have been moved there.
  [[nodiscard]] bool is_moved(Operand operand) const {
    const Op op = function_.op_of(operand);
    return op == Op::copy || op == Op::vector ||
           (op == Op::phi && sources_of(operand.value) != nullptr);
  }

  void add_lanes(Parts& parts, Operand operand) const {
    if (!is_moved(operand)) return parts.add(operand);
    for (unsigned i = 0; i < operand.size(); ++i) parts.add(resolve_lane(operand.lane(i)));
  }

  template <class User>
  void update(Operand& operand, User user) {
    if (is_moved(operand)) redirect(operand, user);
  }

  template <class User>
  void redirect(Operand& operand, User user) {
    Operand source = function_.source_of(operand);
    // A vector that was gathered already has several sources, so it is needed whole.
    if (is_moved(source) &&
        !(function_.op_of(source) == Op::vector && function_.is_whole(source))) {
      Parts parts(function_);
      add_lanes(parts, source);
      if (parts.op() == Op::copy) source = parts.list()[0];
    }
    if (source == operand) return;
    if constexpr (std::is_same_v<User, ValueId>) function_.touch(user);
    context_.note(function_, user, "reads the source of %", raw(operand.value),
                  ", which only moves it");
    operand = function_.canonical(source);
    changed_ = true;
  }

  void visit(ValueId id) {
    const Op op = function_[id].op;
    if (op == Op::vector) {
      Parts parts(function_);
      for (const Operand part : function_.operands(id)) add_lanes(parts, part);
      if (std::ranges::equal(parts.list(), function_.operands(id))) return;
      context_.note(function_, id, "gathers its lanes from their sources");
      function_.rewrite(id, parts.op(), parts.list());
      changed_ = true;
      return;
    }
    for (Operand& operand : function_.operands(id)) update(operand, id);
    if (op == Op::column || op == Op::matrix) {
      const Operand source = op == Op::column ? column_source(id) : matrix_source(id);
      if (!source.exists()) return;
      context_.note(function_, id, "only takes a matrix apart or puts it back together");
      function_.replace(id, source);
      changed_ = true;
    }
  }

  [[nodiscard]] Operand column_source(ValueId id) const {
    const Operand matrix = function_.operand(id, 0);
    return function_.op_of(matrix) == Op::matrix
               ? function_.operand(matrix.value, function_[id].index)
               : Operand{};
  }

  [[nodiscard]] Operand matrix_source(ValueId id) const {
    Operand matrix;
    for (std::uint32_t c = 0; c < function_[id].operand_count; ++c) {
      const Operand column = function_.operand(id, c);
      if (function_.op_of(column) != Op::column || function_[column.value].index != c ||
          !function_.is_whole(column))
        return {};
      if (c > 0 && function_.operand(column.value, 0) != matrix) return {};
      matrix = function_.operand(column.value, 0);
    }
    return function_.type_of(matrix) == function_[id].type ? matrix : Operand{};
  }

  /// The one value, other than itself, that a lane of a phi has on every edge.
  Operand common_source(ValueId phi, unsigned lane) {
    const Operand self = function_.whole(phi).lane(lane);
    Operand common;
    for (const Operand operand : function_.operands(phi)) {
      const Operand source = function_.canonical(resolve_lane(operand.lane(lane)));
      if (source == self) continue;
      if (common.exists() && source != common) return {};
      common = source;
    }
    return common.exists() && function_.is_visible(common.value, function_[phi].block) ? common
                                                                                       : Operand{};
  }

  /// Returns whether any lane turned out to be a copy.
  bool visit_phis(BlockId block) {
    bool found = false;
    bool replaced = false;
    function_.for_each_phi(block, [&](ValueId phi) {
      for (Operand& operand : function_.operands(phi)) update(operand, phi);
      if (sources_of(phi) != nullptr) return;
      LaneSources sources;
      Parts parts(function_);
      unsigned copied = 0;
      for (unsigned lane = 0; lane < function_[phi].type.rows; ++lane) {
        sources[lane] = common_source(phi, lane);
        if (!sources[lane].exists()) continue;
        parts.add(sources[lane]);
        ++copied;
      }
      if (copied == 0) return;
      found = true;
      if (copied < function_[phi].type.rows) {
        phi_sources_.push_back(sources);
        phi_slots_.grown_to(phi) = size_of(phi_sources_);
        return;
      }
      context_.note(function_, phi, "has the same value on every edge");
      function_.rewrite(phi, parts.op(), parts.list());
      // It must stay visible after its loop.
      if (function_.is_loop_header(block)) function_.move(phi, function_[block].previous);
      replaced = changed_ = true;
    });
    if (replaced) function_.gather_phis(block);
    return found;
  }

  Function& function_;
  const Context& context_;
  /// For phis with some lanes that are copies: a place in `phi_sources_`, from 1.
  IdMap<ValueId, std::uint32_t> phi_slots_;
  std::vector<LaneSources> phi_sources_;
  bool changed_ = false, needs_another_walk_ = false;
};

}  // namespace

bool propagate_copies(Function& function, const Context& context) {
  return CopyPropagation(function, context).run();
}

}  // namespace shale::opt
