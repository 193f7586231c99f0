// Turns loads and stores through pointers into indexed accesses to buffers. A pointer's first lane
// is a buffer's number, which only ever moves, so its possible values can be listed. Where there
// are several, the access is repeated for each, under a test of that lane.
//
// Where it can, the range check compares an element's index with the number of elements. That is
// the test that `i < p.size()` makes, so a branch or a loop on that leaves nothing to check.
#include "analysis/module_lanes.hpp"
#include "lower/element_address.hpp"
#include "lower/lower.hpp"
#include "lower/term.hpp"
#include "support/diagnostics.hpp"

namespace shale::lower {
namespace {

using namespace ir;
using namespace analysis;

constexpr std::uint32_t most_buffers = 63;

/// Bit n says that the value may be n. Bit 0, no buffer, also stands for any other number.
struct Numbers {
  using Set = std::uint64_t;
  static constexpr Set anything = 1;
  static Set of_constant(std::uint32_t bits) {
    return bits <= most_buffers ? Set{1} << bits : anything;
  }
  static Set of_negation(Set /*set*/) { return anything; }
  static Set of(const LaneAnalysis<Numbers>& /*sets*/, ValueId /*id*/, unsigned /*lane*/) {
    return anything;
  }
};

struct Access {
  Function* function;
  ValueId id;
  Numbers::Set buffers;
};

class PointerLowering {
 public:
  PointerLowering(std::span<const std::uint32_t> strides, Numbers::Set empty_buffers)
      : strides_(strides), uses_(strides.size() + 1), empty_buffers_(empty_buffers) {}

  std::vector<BufferUse> run(Module& module, std::vector<Access> accesses) {
    const ModuleLanes<Numbers> numbers(module);
    for (Access& access : accesses) {
      enter(*access.function);
      access.buffers = numbers[*function_](function_->operand(access.id, 0), 0);
      if (access.buffers != 0 && buffers_in(access).empty()) {
        fail(function_->site(access.id),
             "this pointer has no buffer behind it.\n  Derive it from one of the kernel's Ptr "
             "parameters.");
      }
      if ((*function_)[access.id].op != Op::buffer_words) note_use(access);
    }
    for (std::span<const Access> rest = accesses; !rest.empty();) {
      enter(*rest[0].function);
      const std::size_t run = rewrite_run(rest);
      if (run == 0) rewrite(rest[0]);
      rest = rest.subspan(std::max<std::size_t>(run, 1));
    }
    std::vector<BufferUse> used;
    std::ranges::copy_if(uses_, std::back_inserter(used),
                         [](const BufferUse& use) { return use.number != 0; });
    return used;
  }

 private:
  void enter(Function& function) {
    function_ = &function;
    builder_.emplace(function);
  }

  [[nodiscard]] std::vector<std::uint32_t> buffers_in(const Access& access) const {
    std::vector<std::uint32_t> numbers;
    for (std::uint32_t number = 1; number < uses_.size(); ++number) {
      if ((access.buffers >> number & 1U) != 0) numbers.push_back(number);
    }
    return numbers;
  }

  [[nodiscard]] Type moved_type(ValueId id) const {
    return (*function_)[id].op == Op::buffer_store ? function_->type_of(function_->operand(id, 1))
                                                   : (*function_)[id].type;
  }

  /// A buffer takes the type of its accesses. Where they differ it is an integer, since only those
  /// have atomics and surely keep every bit pattern; a signed minimum or maximum must have its way.
  void note_use(const Access& access) {
    const Instruction& it = (*function_)[access.id];
    const ScalarType scalar = moved_type(access.id).scalar;
    const bool compares =
        it.op == Op::buffer_atomic && (it.atomic == Atomic::min || it.atomic == Atomic::max);
    for (const std::uint32_t number : buffers_in(access)) {
      BufferUse& use = uses_[number];
      const bool is_fixed = (fixed_types_ >> number & 1U) != 0;
      if (compares && is_fixed && use.scalar != scalar) {
        fail(function_->site(access.id),
             "one buffer cannot have both signed and unsigned atomicMin or atomicMax.\n  Pass it "
             "twice, as two parameters.");
      }
      if (use.number == 0 || compares || (use.scalar == ScalarType::f32 && !is_fixed))
        use.scalar = scalar;
      if (compares) fixed_types_ |= Numbers::Set{1} << number;
      use.number = number;
      use.is_written |= it.op != Op::buffer_load;
    }
  }

  Term size_of_buffer(std::uint32_t number) {
    uses_[number].number = number;
    if ((empty_buffers_ >> number & 1U) != 0) return {*builder_, function_->constant(uint_type, 0)};
    return {*builder_, builder_->emit({Op::buffer_words, uint_type, number},
                                      {function_->constant(uint_type, number)})};
  }

  /// The scalar accesses, for a pointer that is known to be inside the buffer.
  Operand move_words(ValueId id, std::uint32_t number, Term word) {
    const Instruction it = (*function_)[id];
    const Type type = moved_type(id);
    // An addition of floats stays one, and swap_float_atomics makes it fit the buffer.
    const ScalarType stored = it.op == Op::buffer_atomic && it.type == float_type
                                  ? ScalarType::f32
                                  : uses_[number].scalar;
    Operand lanes[4];
    for (unsigned lane = 0; lane < type.rows; ++lane) {
      std::vector<Operand> operands{Operand(lane == 0 ? word : word + lane).spread(2)};
      for (std::uint32_t i = 1; i < it.operand_count; ++i)
        operands.push_back(word.with(function_->operand(id, i))[lane].bits_as(stored));
      lanes[lane] = builder_->emit(
          {it.op, it.type == no_type ? no_type : vector_type(stored), number, it.atomic, true},
          operands);
    }
    return it.type == no_type
               ? Operand{}
               : word.with(builder_->vector({lanes, type.rows})).bits_as(type.scalar);
  }

  [[nodiscard]] std::optional<ElementAddress> element_of(const Access& access) const {
    const Instruction& it = (*function_)[access.id];
    if (it.op == Op::buffer_words || !std::has_single_bit(access.buffers)) return std::nullopt;
    const std::uint32_t stride = strides_[buffers_in(access)[0] - 1];
    const auto element = find_element(*function_, function_->operand(access.id, 0), stride);
    return element && element->word + moved_type(access.id).rows <= stride ? element : std::nullopt;
  }

  /// Whether only arithmetic lies between two loads, or two stores, of one element.
  [[nodiscard]] bool continues_run(const Access& last, const Access& next, Operand index) const {
    if (next.function != function_ || next.buffers != last.buffers) return false;
    const Instruction &a = (*function_)[last.id], &b = (*function_)[next.id];
    if (a.op != b.op || a.op == Op::buffer_atomic || a.block != b.block ||
        a.in_bounds != b.in_bounds)
      return false;
    for (ValueId id = a.next; id != next.id; id = (*function_)[id].next) {
      if (function_->effect_of(id) != Effect::pure || (*function_)[id].op == Op::call) return false;
    }
    const std::optional<ElementAddress> element = element_of(next);
    return element && element->index == index;
  }

  /// Puts the first accesses under one test, if they are to one element. Returns how many it took.
  std::size_t rewrite_run(std::span<const Access> accesses) {
    const std::optional<ElementAddress> first = element_of(accesses[0]);
    if (!first) return 0;
    std::vector<std::uint32_t> words{first->word};
    for (std::size_t i = 1;
         i < accesses.size() && continues_run(accesses[i - 1], accesses[i], first->index); ++i)
      words.push_back(element_of(accesses[i]).value_or(*first).word);
    const std::span<const Access> run = accesses.first(words.size());
    const Instruction it = (*function_)[run[0].id];
    // Loads are needed from the first on, and stores have all their values only at the last.
    builder_->move_before(it.op == Op::buffer_store ? run.back().id : run[0].id);
    const std::uint32_t number = buffers_in(run[0])[0], stride = strides_[number - 1];
    const Term index = Term(*builder_, first->index).as(ScalarType::u32);
    const Term count = size_of_buffer(number) / stride;
    builder_->begin_if(it.in_bounds ? function_->constant(bool_type, 1) : Operand(index < count));
    std::vector<Operand> values;
    for (std::size_t i = 0; i < run.size(); ++i) {
      builder_->location = function_->location(run[i].id);
      values.push_back(move_words(run[i].id, number, index * stride + words[i]));
    }
    builder_->begin_else();
    builder_->end_if();
    for (Operand& value : values) {
      if (!value.exists()) continue;
      const Type type = function_->type_of(value);
      value = builder_->emit({Op::phi, type}, {value, function_->constant(type, 0)});
    }
    for (std::size_t i = 0; i < run.size(); ++i)
      values[i].exists() ? function_->replace(run[i].id, values[i]) : function_->remove(run[i].id);
    return run.size();
  }

  void rewrite(const Access& access) {
    const ValueId id = access.id;
    const Instruction it = (*function_)[id];
    builder_->move_before(id);
    const Term pointer(*builder_, function_->operand(id, 0));
    Operand result = it.type == no_type ? Operand{} : function_->constant(it.type, 0);
    for (const std::uint32_t number : buffers_in(access)) {
      Term applies = std::has_single_bit(access.buffers)
                         ? pointer.with(function_->constant(bool_type, 1))
                         : pointer[0].equals(number);
      const Term size = size_of_buffer(number);
      if (it.op == Op::buffer_words) {
        result = applies.select(size, size.with(result));
        continue;
      }
      if (!it.in_bounds) applies = applies && pointer[1] < size;
      if (const unsigned lanes = moved_type(id).rows; lanes > 1 && !it.in_bounds)
        applies = applies && pointer[1] + (lanes - 1) < size;
      builder_->begin_if(applies);
      const Operand value = move_words(id, number, pointer[1]);
      builder_->begin_else();
      builder_->end_if();
      if (value.exists()) result = builder_->emit({Op::phi, it.type}, {value, result});
    }
    result.exists() ? function_->replace(id, result) : function_->remove(id);
  }

  Function* function_ = nullptr;
  std::optional<Builder> builder_;
  std::span<const std::uint32_t> strides_;
  std::vector<BufferUse> uses_;
  Numbers::Set empty_buffers_, fixed_types_ = 0;
};

}  // namespace

bool lower_pointers(Module& module, std::span<const std::uint32_t> strides,
                    std::uint64_t empty_buffers, std::vector<BufferUse>& used) {
  if (strides.size() > most_buffers)
    throw Error(concat("a kernel takes at most ", most_buffers - 1, " pointers"));
  bool scaled = false;
  std::vector<Access> accesses;
  for (Function& function : module.functions()) {
    scaled |= scale_byte_offsets(function);
    function.for_each_instruction([&](ValueId id) {
      if (ir::info(function[id].op).rule == Rule::buffer) accesses.push_back({&function, id, 0});
    });
  }
  if (accesses.empty()) return scaled;
  used = PointerLowering(strides, empty_buffers).run(module, std::move(accesses));
  return true;
}

}  // namespace shale::lower
