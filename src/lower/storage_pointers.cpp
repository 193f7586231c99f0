// A Ptr counts words, but a storage buffer is declared as an array of typed elements. So each word
// that is reached through one is found again by dividing: by the stride for an array, and by a
// chain of ifs for a struct. The buffer has no padding, or it could not have become a Ptr.
#include "lower/resources.hpp"
#include "lower/term.hpp"
#include "support/diagnostics.hpp"

namespace shale::lower {

using namespace ir;

namespace {

class WordFinder {
 public:
  WordFinder(Builder& builder, ValueId access, const std::shared_ptr<Memory>& buffer,
             bool reinterprets)
      : reinterprets_(reinterprets),
        builder_(builder),
        function_(builder.function()),
        id_(access),
        it_(function_[access]),
        buffer_(*buffer),
        number_(raw(function_.buffers.intern(buffer))) {}

  Operand run() {
    builder_.move_before(id_);
    if (it_.op == Op::buffer_words) {
      const Term length(builder_, builder_.emit({Op::storage_length, uint_type, number_}, {}));
      return length * static_cast<double>(buffer_.size >> 2);
    }
    if (it_.op != Op::buffer_load && buffer_.use == Memory::Use::read_only_buffer) {
      fail(function_.site(id_), concat("this writes to the buffer ", in_quotes(buffer_.name),
                                       ", which is read-only.\n  Declare it without const."));
    }
    return descend(Cursor(buffer_.root), {builder_, function_.operand(id_, 0).lane(1)}, {});
  }

 private:
  /// `word` counts from the start of `at`.
  Operand descend(const Cursor& at, Term word, std::vector<Operand> steps) {
    if (at.level() == Cursor::Level::scalar)
      return access(at.type().scalar, word, std::move(steps));
    if (at.level() == Cursor::Level::structure) return choose_member(at, 0, word, steps);
    const auto stride = static_cast<double>(at.offset_of(1) >> 2);
    const Term index = stride == 1 ? word : word / stride;
    steps.push_back(index.as(ScalarType::i32));
    return descend(at.child(), stride == 1 ? word.number(0) : word - index * stride,
                   std::move(steps));
  }

  Operand choose_member(const Cursor& at, std::uint32_t member, Term word,
                        const std::vector<Operand>& steps) {
    const auto word_of = [&](std::uint32_t which) {
      return static_cast<double>(at.offset_of(which) >> 2);
    };
    const auto enter = [&] {
      std::vector<Operand> further = steps;
      further.push_back(function_.constant(int_type, member));
      return descend(at.child(member), word - word_of(member), std::move(further));
    };
    if (member + 1 == at.count()) return enter();
    builder_.begin_if(word < word_of(member + 1));
    const Operand here = enter();
    builder_.begin_else();
    const Operand later = choose_member(at, member + 1, word, steps);
    builder_.end_if();
    return here.exists() ? builder_.emit({Op::phi, it_.type}, {here, later}) : Operand{};
  }

  Operand access(ScalarType stored, Term any, std::vector<Operand> operands) {
    if (it_.op == Op::buffer_atomic && stored != it_.type.scalar) {
      const bool compares = it_.atomic == Atomic::min || it_.atomic == Atomic::max;
      if (stored == ScalarType::f32 || it_.type.scalar == ScalarType::f32 || compares) {
        // A typed pointer never reaches this member.
        if (!reinterprets_) return function_.constant(it_.type, 0);
        fail(function_.site(id_),
             concat("this atomic operation on a ", type_name(it_.type),
                    " goes through a Ptr that pointer_to() may have made, into the buffer ",
                    in_quotes(buffer_.name), ", which also holds a ",
                    type_name(vector_type(stored)), ".\n  Index the buffer itself."));
      }
    }
    for (std::uint32_t i = 1; i < it_.operand_count; ++i)
      operands.push_back(any.with(function_.operand(id_, i)).bits_as(stored));
    const Op op = it_.op == Op::buffer_load    ? Op::storage_load
                  : it_.op == Op::buffer_store ? Op::storage_store
                                               : Op::storage_atomic;
    const Operand result = builder_.emit(
        {op, it_.type == no_type ? no_type : vector_type(stored), number_, it_.atomic, true},
        operands);
    return it_.type == no_type ? Operand{} : any.with(result).bits_as(it_.type.scalar);
  }

  bool reinterprets_;
  Builder& builder_;
  Function& function_;
  ValueId id_;
  Instruction it_;
  const Memory& buffer_;
  std::uint32_t number_;
};

}  // namespace

std::vector<std::shared_ptr<Memory>> number_storage_pointers(Module& module,
                                                             std::uint32_t buffer_count) {
  std::vector<std::shared_ptr<Memory>> buffers;
  for (Function& function : module.functions()) {
    if (!function.has(Op::storage_pointer)) continue;
    function.for_each_instruction([&](ValueId id) {
      if (function[id].op != Op::storage_pointer) return;
      const std::shared_ptr<Memory>& buffer = function.buffers[function[id].buffer()];
      const auto position =
          static_cast<std::uint32_t>(std::ranges::find(buffers, buffer) - buffers.begin());
      if (position == buffers.size()) buffers.push_back(buffer);
      function.replace(id,
                       function.constant({function[id].type, {buffer_count + 1 + position, 0}}));
    });
  }
  return buffers;
}

void access_by_members(Module& module, std::uint32_t buffer_count,
                       std::span<const std::shared_ptr<Memory>> buffers, bool reinterprets) {
  for (Function& function : module.functions()) {
    std::vector<ValueId> accesses;
    function.for_each_instruction([&](ValueId id) {
      if (ir::info(function[id].op).rule == Rule::buffer && function[id].index > buffer_count)
        accesses.push_back(id);
    });
    Builder builder(function);
    for (const ValueId id : accesses) {
      const Operand result =
          WordFinder(builder, id, buffers[function[id].index - buffer_count - 1], reinterprets)
              .run();
      result.exists() ? function.replace(id, result) : function.remove(id);
    }
  }
}

}  // namespace shale::lower
