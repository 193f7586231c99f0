// Turns loads and stores through pointers into indexed accesses to buffers. A pointer's first lane
// is a buffer's number, which only ever moves, so its possible values can be listed. Where there
// are several, the access is repeated for each, under a test of that lane.
#include "analysis/module_lanes.hpp"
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
  PointerLowering(std::uint32_t buffer_count, Numbers::Set empty_buffers)
      : uses_(buffer_count + 1), empty_buffers_(empty_buffers) {}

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
    for (const Access& access : accesses) {
      enter(*access.function);
      rewrite(access);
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
  std::vector<BufferUse> uses_;
  Numbers::Set empty_buffers_, fixed_types_ = 0;
};

}  // namespace

bool lower_pointers(Module& module, std::uint32_t buffer_count, std::uint64_t empty_buffers,
                    std::vector<BufferUse>& used) {
  if (buffer_count > most_buffers)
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
  used = PointerLowering(buffer_count, empty_buffers).run(module, std::move(accesses));
  return true;
}

}  // namespace shale::lower
