// A kernel may both read and write a buffer only if each invocation keeps to words of its own:
// every access is at one offset, which differs between invocations, plus a constant below the step.
#include "diff/buffers.hpp"
#include "ir/ssa.hpp"
#include "support/diagnostics.hpp"

namespace shale::diff {
namespace {

using namespace ir;

/// A constant, plus multiples of lanes that are not themselves sums.
struct Offset {
  std::map<std::uint64_t, std::int64_t> multiples;
  std::int64_t constant = 0;
};

class OffsetReader {
 public:
  explicit OffsetReader(const Function& function) : function_(function) {}

  Offset of(Operand pointer) {
    Offset offset;
    steps_left_ = most_steps;
    add(offset, pointer.lane(1), 1);
    return offset;
  }

  /// The least distance between the offsets of two invocations, or 0 if they may be the same.
  std::int64_t step_of(const Offset& offset) {
    std::vector<std::int64_t> steps;
    unsigned ids = 0;
    for (const auto& [key, multiple] : offset.multiples) {
      steps_left_ = most_steps;
      const auto lane = std::bit_cast<Operand>(key);
      if (is_shared_by_all(lane)) continue;
      if (const Id id = id_in(lane); id != none) {
        ids |= id;
        // Two ids with the same constant factor meet.
        if (function_.op_of(lane) == Op::builtin &&
            std::ranges::count(steps, std::abs(multiple)) > 0)
          return 0;
        steps.push_back(std::abs(multiple));
      } else {
        return 0;
      }
    }
    return (ids & global) != 0 || ids == (local | group) ? std::ranges::min(steps) : 0;
  }

 private:
  enum Id : std::uint8_t { none = 0, global = 1, local = 2, group = 4 };
  static constexpr unsigned most_steps = 200;

  [[nodiscard]] Operand part(Operand lane, std::uint32_t position) const {
    return function_.operand(lane.value, position).swizzled(lane.swizzle);
  }
  [[nodiscard]] std::int64_t number(Operand lane) const {
    return function_.constant_of(lane).as_int(0);
  }

  void add(Offset& offset, Operand lane, std::int64_t factor) {
    if (lane.negated) return add(offset, -lane, -factor);
    const auto is_fixed = [&](std::uint32_t position) {
      return function_.is_constant(part(lane, position));
    };
    const bool goes_on = steps_left_ > 0 && std::abs(factor) < most_buffer_words;
    steps_left_ -= goes_on ? 1 : 0;
    switch (goes_on ? function_.op_of(lane) : Op::phi) {
      case Op::constant: offset.constant += factor * number(lane); return;
      case Op::vector:
        return add(offset, lane_of_vector(function_, lane.value, lane.swizzle[0]), factor);
      case Op::add: add(offset, part(lane, 0), factor); return add(offset, part(lane, 1), factor);
      case Op::mul:
        if (!is_fixed(0) && !is_fixed(1)) break;
        return add(offset, part(lane, is_fixed(0) ? 1 : 0),
                   factor * number(part(lane, is_fixed(0) ? 0 : 1)));
      case Op::convert:
        if (!is_integer(function_.type_of(part(lane, 0)).scalar)) break;
        return add(offset, part(lane, 0), factor);
      case Op::min:
      case Op::clamp:
        // This is how the recorder cuts an index, to one that is outside every buffer.
        if (!is_fixed(1) || std::abs(number(part(lane, 1))) !=
                                most_buffer_words / std::max<std::int64_t>(std::abs(factor), 1))
          break;
        return add(offset, part(lane, 0), factor);
      default: break;
    }
    offset.multiples[lane.key()] += factor;
  }

  bool is_shared_by_all(Operand operand) {
    const Instruction& it = function_[operand.value];
    if (it.op == Op::builtin) return it.builtin() == Builtin::group_count;
    if (is_leaf(it.op)) return true;
    if (steps_left_ == 0 || (!info(it.op).foldable && it.op != Op::buffer_words)) return false;
    --steps_left_;
    return std::ranges::all_of(function_.operands(operand.value),
                               [&](Operand each) { return is_shared_by_all(each); });
  }

  /// An id, perhaps times a width, as in `y * width + x`.
  Id id_in(Operand lane) {
    const Instruction& it = function_[lane.value];
    if (it.op == Op::convert && is_integer(function_.type_of(part(lane, 0)).scalar))
      return id_in(part(lane, 0));
    for (std::uint32_t side = 0; it.op == Op::mul && side < 2; ++side) {
      if (steps_left_ > 0 && is_shared_by_all(part(lane, side))) {
        steps_left_ /= 2;
        return id_in(part(lane, 1 - side));
      }
    }
    if (it.op != Op::builtin) return none;
    if (it.builtin() == Builtin::local_id || it.builtin() == Builtin::local_index) return local;
    return it.builtin() == Builtin::global_id  ? global
           : it.builtin() == Builtin::group_id ? group
                                               : none;
  }

  const Function& function_;
  unsigned steps_left_ = 0;
};

class WriteRemover {
 public:
  WriteRemover(Function& function, const Buffers& buffers)
      : function_(function), buffers_(buffers), builder_(function), offsets_(function) {}

  void run() {
    const IdMap<ValueId, std::uint32_t> uses = count_uses(function_);
    std::vector<ValueId> accesses;
    Buffers::Set written = 0;
    function_.for_each_instruction([&](ValueId id) {
      const OpInfo& row = info(function_[id].op);
      const bool writes = row.effect == Effect::writes;
      if (writes && (row.rule == Rule::storage || row.rule == Rule::texture ||
                     (row.rule == Rule::buffer && (buffers_.reached_by(id) & 1U) != 0)))
        refuse(id, "writes to an image, or to a buffer that is not a kernel's Ptr parameter");
      if (row.rule != Rule::buffer || function_[id].op == Op::buffer_words) return;
      if (uses[id] > 0 && writes)
        refuse(id, "uses the result of an atomic operation, which depends on other invocations");
      accesses.push_back(id);
      written |= writes ? buffers_.reached_by(id) : 0;
    });
    for (Buffers::Set rest = written; rest != 0; rest &= rest - 1) {
      std::vector<ValueId> own = accesses;
      std::erase_if(own,
                    [&](ValueId id) { return (buffers_.reached_by(id) & rest & (0 - rest)) == 0; });
      check(own);
    }
    to_ssa(function_);
    function_.link();
  }

 private:
  /// What an invocation has written to one word, if it has.
  struct Word {
    Operand value, is_written;
  };

  [[noreturn]] void refuse(ValueId id, std::string_view why) const {
    fail(function_.site(id),
         concat("reverse mode cannot undo this line, which ", why,
                ".\n  Have the kernel read from one Ptr and write to another."));
  }

  [[nodiscard]] Type moved_type(ValueId id) const {
    return function_[id].op == Op::buffer_store ? function_.type_of(function_.operand(id, 1))
                                                : function_[id].type;
  }

  /// Takes the accesses to one buffer that is written, in order.
  void check(const std::vector<ValueId>& accesses) {
    const auto first_with = [&](Op op) {
      return std::ranges::find(accesses, op, [&](ValueId id) { return function_[id].op; });
    };
    const auto store = first_with(Op::buffer_store), atomic = first_with(Op::buffer_atomic);
    const bool is_read = first_with(Op::buffer_load) != accesses.end();
    if (atomic != accesses.end() && (is_read || store != accesses.end()))
      refuse(*atomic, "changes atomically what is also read or written plainly");
    if (!is_read) return;

    const Offset first = offsets_.of(function_.operand(accesses[0], 0));
    std::vector<std::int64_t> words;
    std::int64_t low = first.constant, high = low;
    bool is_own = true, reads_back = false;
    for (auto access = accesses.begin(); access != accesses.end(); ++access) {
      const Offset offset = offsets_.of(function_.operand(*access, 0));
      is_own &=
          offset.multiples == first.multiples && std::has_single_bit(buffers_.reached_by(*access));
      words.push_back(offset.constant);
      low = std::min(low, offset.constant);
      high = std::max(high, offset.constant + moved_type(*access).rows);
      reads_back |= function_[*access].op == Op::buffer_load &&
                    (access > store || function_[function_[*access].block].loop != BlockId::none);
    }
    if (!is_own || high - low > offsets_.step_of(first))
      refuse(*store, "overwrites what another invocation may read");
    if (!reads_back) return;
    words_.clear();
    for (std::size_t i = 0; i < accesses.size(); ++i) go_through_variables(accesses[i], words[i]);
  }

  Word word_at(std::int64_t offset, ValueId access) {
    const Type type = vector_type(moved_type(access).scalar);
    const auto [entry, is_new] = words_.try_emplace(offset);
    const auto variable = [&](Type of) {
      const ValueId id =
          function_.create({Op::copy, of}, std::array{function_.constant(of, 0)}, {});
      function_.insert(id, function_.entry(), function_[function_.entry()].first);
      return function_.whole(id);
    };
    if (is_new) entry->second = {variable(type), variable(bool_type)};
    if (function_.type_of(entry->second.value) != type)
      refuse(access, "reads or writes one word as two types");
    return entry->second;
  }

  void go_through_variables(ValueId access, std::int64_t offset) {
    builder_.move_before(access);
    const Operand pointer = function_.operand(access, 0);
    const unsigned lanes = moved_type(access).rows;
    if (function_[access].op == Op::buffer_store) {
      // Outside the buffer a write is dropped, and a read still gives zero.
      const Operand takes_effect = is_inside(builder_, pointer, lanes);
      for (unsigned lane = 0; lane < lanes; ++lane) {
        const Word word = word_at(offset + lane, access);
        builder_.assign(word.value, function_.operand(access, 1).lane(lane));
        builder_.assign(word.is_written, takes_effect);
      }
      return;
    }
    const Operand loaded = builder_.emit(Operation(function_[access]), {pointer});
    Operand parts[4];
    for (unsigned lane = 0; lane < lanes; ++lane) {
      const Word word = word_at(offset + lane, access);
      parts[lane] = builder_.lanewise(Op::select, {word.is_written, word.value, loaded.lane(lane)});
    }
    function_.replace(access, builder_.vector({parts, lanes}));
  }

  Function& function_;
  const Buffers& buffers_;
  Builder builder_;
  OffsetReader offsets_;
  std::map<std::int64_t, Word> words_;
};

}  // namespace

void do_without_writes(Function& function, const Buffers& buffers) {
  WriteRemover(function, buffers).run();
}

}  // namespace shale::diff
