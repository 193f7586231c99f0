// Sends the reads of a local array to the array that it was copied from, or to a table if it was
// filled with constants. The copy must be whole and must dominate the read, and neither array may
// be written in between: in `B = A; A[0] = 7; r = B[k]` the read stays with B.
//
// "In between" is the stretch of the program from the copy to the read, widened to the end of
// any loop that holds the read but not the copy.
#include "analysis/accesses.hpp"
#include "analysis/counter.hpp"
#include "analysis/dominators.hpp"
#include "opt/pass.hpp"

namespace shale::opt {
namespace {

using namespace ir;
using namespace analysis;

/// Stores that write every element of an array.
struct Fill {
  /// How many accesses it takes. Also set when it is no copy, so that a search can skip them.
  std::size_t length = 1;
  bool is_whole = false;
  ArrayId source = ArrayId::none;
  /// Constants that become the source once a read is sent to them.
  std::vector<std::uint32_t> table{};
  /// The source's leading indices, where it has more dimensions.
  std::vector<Operand> prefix{};
  /// Where the source is first read, and where the copy is complete.
  BlockId read_block = BlockId::none, done_block = BlockId::none;
  std::uint32_t read_position = ~0U, done_position = 0;
};

class ArrayCopies {
 public:
  ArrayCopies(Function& function, const Context& context)
      : function_(function),
        context_(context),
        accesses_(find_accesses(function)),
        writes_(function.arrays.size()),
        positions_(function.value_count()),
        block_starts_(function.block_count()) {
    std::uint32_t position = 0;
    for (const BlockId block : function.blocks()) {
      block_starts_[block] = position++;
      for (const ValueId id : function.instructions(block)) {
        positions_[id] = position++;
        const Instruction& it = function[id];
        if (it.op == Op::store || it.op == Op::clear) writes_[it.array()].push_back(positions_[id]);
      }
    }
  }

  bool run() {
    for (const ArrayId array : accesses_.ids()) {
      if (function_.arrays[array].storage == Storage::local) visit(array);
    }
    return changed_;
  }

 private:
  void visit(ArrayId array) {
    const std::span<const ValueId> accesses = accesses_[array];
    Fill fill;
    for (std::size_t i = 0; i < accesses.size();) {
      const ValueId id = accesses[i];
      if (function_[id].op == Op::load) {
        if (fill.source != ArrayId::none || !fill.table.empty()) forward(id, fill);
        ++i;
        continue;
      }
      const bool is_store = function_[id].op == Op::store;
      fill = !is_store                         ? Fill{}
             : constant_element(function_, id) ? match_elements(accesses.subspan(i))
                                               : match_loop(accesses, i);
      if (fill.is_whole && i > 0) remove_needless_clear(accesses[i - 1], id, fill);
      i += fill.length;
    }
  }

  void remove_needless_clear(ValueId before, ValueId first_store, const Fill& fill) {
    const BlockId start =
        constant_element(function_, first_store) ? function_[first_store].block : fill.read_block;
    if (function_[before].op != Op::clear || function_[before].block != start) return;
    context_.note(function_, before, "every element is stored before any is read");
    function_.remove(before);
    changed_ = true;
  }

  /// Whether a store writes what a load read from the same position of `fill`'s source.
  bool copies_element(ValueId store, Fill& fill, bool is_first) {
    const Operand value = function_.operands(store).back();
    if (function_.op_of(value) != Op::load || !function_.is_whole(value)) return false;
    const ArrayId from = function_[value.value].array();
    const ir::Array& source = function_.arrays[from];
    const Extents& extents = function_.arrays[function_[store].array()].extents;
    if (from == function_[store].array() || source.is_shared() || source.rank() < extents.size())
      return false;
    const Operands read = indices_of(function_, value.value);
    const Operands prefix = read.first(read.size() - extents.size());
    if (is_first) {
      fill.source = from;
      fill.prefix.assign(prefix.begin(), prefix.end());
    }
    if (positions_[value.value] < fill.read_position) {
      fill.read_position = positions_[value.value];
      fill.read_block = function_[value.value].block;
    }
    return from == fill.source && std::ranges::equal(prefix, fill.prefix) &&
           std::ranges::equal(std::span(source.extents).last(extents.size()), extents) &&
           std::ranges::equal(read.last(extents.size()), indices_of(function_, store));
  }

  Fill match_elements(std::span<const ValueId> accesses) {
    const ir::Array array = function_.arrays[function_[accesses[0]].array()];
    Fill fill{.length = 0, .done_block = function_[accesses[0]].block};
    bool is_copy = true;
    bool is_table = true;
    ++stamp_;
    if (seen_.size() < array.size()) seen_.resize(array.size());
    for (const ValueId id : accesses) {
      if (function_[id].op != Op::store || function_[id].block != fill.done_block) break;
      const std::optional<std::uint32_t> element = constant_element(function_, id);
      if (!element || std::exchange(seen_[*element], stamp_) == stamp_) break;
      is_copy = is_copy && copies_element(id, fill, fill.length == 0);
      is_table &= function_.is_constant(function_.operands(id).back());
      fill.done_position = positions_[id];
      ++fill.length;
    }
    fill.is_whole = fill.length == array.size();
    if (!fill.is_whole || !is_copy) fill.source = ArrayId::none;
    if (fill.is_whole && is_table) {
      std::vector<std::uint32_t> bits(std::size_t{array.size()} * array.type.rows);
      for (const ValueId id : accesses.first(fill.length)) {
        std::copy_n(function_.constant_of(function_.operands(id).back()).bits, array.type.rows,
                    &bits[std::size_t{*constant_element(function_, id)} * array.type.rows]);
      }
      fill.table = std::move(bits);
    }
    return fill;
  }

  /// Whether a loop runs its whole body once for each index below `extent`.
  [[nodiscard]] bool covers(const Counter& counter, std::uint32_t extent) const {
    const bool ascends =
        function_.is_constant(counter.start, 0) && function_.is_constant(counter.step, 1);
    const bool descends =
        function_.is_constant(counter.start, extent - 1) && function_.is_constant(counter.step, -1);
    return (ascends || descends) && count_turns(function_, counter, extent) == extent;
  }

  [[nodiscard]] bool is_alone_in(BlockId loop, std::span<const ValueId> accesses,
                                 std::size_t at) const {
    const auto is_inside = [&](std::size_t i) {
      return i < accesses.size() && function_.encloses(loop, function_[accesses[i]].block);
    };
    return !is_inside(at - 1) && !is_inside(at + 1);
  }

  const std::optional<Counter>& counter_of(BlockId loop) {
    const auto [entry, is_new] = counters_.try_emplace(loop);
    if (is_new) entry->second = find_counter(function_, loop);
    return entry->second;
  }

  Fill match_loop(std::span<const ValueId> accesses, std::size_t at) {
    const ValueId store = accesses[at];
    const Extents& extents = function_.arrays[function_[store].array()].extents;
    std::vector<Operand> indices;
    for (const Operand index : indices_of(function_, store)) {
      // An unsigned counter is converted on its way.
      const bool is_converted = function_.op_of(index) == Op::convert && function_.is_whole(index);
      indices.push_back(is_converted ? function_.operand(index.value, 0) : index);
    }
    BlockId inner = function_[store].block;
    if (function_[inner].loop == BlockId::none || !is_alone_in(function_[inner].loop, accesses, at))
      return {};
    for (std::size_t level = 0; level < extents.size(); ++level) {
      const BlockId loop = function_[inner].parent;
      if (loop == BlockId::none || loop != function_[inner].loop) return {};
      const std::optional<Counter>& counter = counter_of(loop);
      if (!counter || inner == counter->header) return {};
      const auto index = std::ranges::find(indices, function_.whole(counter->phi));
      if (index == indices.end() ||
          !covers(*counter, extents[static_cast<std::size_t>(index - indices.begin())]))
        return {};
      inner = loop;
    }
    const BlockId merge = function_[inner].merge;
    const std::uint32_t start = block_starts_[function_[inner].next];
    if (!is_alone_in(inner, accesses, at)) return {};
    Fill fill{.is_whole = true, .done_block = merge, .done_position = block_starts_[merge]};
    const bool is_copy =
        copies_element(store, fill, true) && std::ranges::all_of(fill.prefix, [&](Operand index) {
          return function_.is_visible(index.value, inner);
        });
    if (!is_copy) fill.source = ArrayId::none;
    fill.read_block = inner;
    fill.read_position = start;
    return fill;
  }

  /// Whether an array may be written on a path from a point in `from` to a load.
  [[nodiscard]] bool is_written(ArrayId array, BlockId from, std::uint32_t position,
                                ValueId load) const {
    if (array == ArrayId::none || function_.arrays[array].is_read_only()) return false;
    std::uint32_t end = positions_[load];
    for (BlockId loop = function_[function_[load].block].loop;
         loop != BlockId::none && !function_.encloses(loop, from); loop = function_[loop].loop) {
      end = block_starts_[function_[loop].merge];
    }
    const auto next = std::ranges::upper_bound(writes_[array], position);
    return next != writes_[array].end() && *next < end;
  }

  void forward(ValueId load, Fill& fill) {
    const BlockId block = function_[load].block;
    if (is_written(function_[load].array(), fill.done_block, fill.done_position, load) ||
        is_written(fill.source, fill.read_block, fill.read_position, load) ||
        !std::ranges::all_of(
            fill.prefix, [&](Operand index) { return function_.is_visible(index.value, block); })) {
      return;
    }
    if (!dominators_) dominators_.emplace(function_);
    if (!dominators_->dominates(fill.done_block, block)) return;
    if (fill.source == ArrayId::none) {
      const ir::Array array = function_.arrays[function_[load].array()];
      fill.source = function_.constant_array(array.type, array.extents, std::move(fill.table));
    }
    context_.note(function_, load, "reads a", raw(fill.source),
                  ", of which its array is an unchanged copy");
    std::vector<Operand> indices = fill.prefix;
    for (const Operand index : function_.operands(load)) indices.push_back(index);
    function_.set_operands(load, indices);
    function_.touch(load);
    function_[load].index = raw(fill.source);
    if (!fill.prefix.empty()) function_[load].in_bounds = false;
    changed_ = true;
  }

  Function& function_;
  const Context& context_;
  IdMap<ArrayId, std::vector<ValueId>> accesses_;
  IdMap<ArrayId, std::vector<std::uint32_t>> writes_;
  IdMap<ValueId, std::uint32_t> positions_;
  IdMap<BlockId, std::uint32_t> block_starts_;
  std::optional<Dominators> dominators_;
  std::unordered_map<BlockId, std::optional<Counter>> counters_;
  /// For each element, the last search that met it.
  std::vector<std::uint32_t> seen_;
  std::uint32_t stamp_ = 0;
  bool changed_ = false;
};

}  // namespace

bool propagate_array_copies(Function& function, const Context& context) {
  return has_local_arrays(function) &&
         (split_arrays(function, context) || ArrayCopies(function, context).run());
}

}  // namespace shale::opt
