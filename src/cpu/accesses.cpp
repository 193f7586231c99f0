#include "cpu/accesses.hpp"

#include "eval/bindings.hpp"
#include "ir/storage_access.hpp"

namespace shale::cpu {

using ir::Op;

Accesses::Accesses(const ir::Module& module, Code& code, Assembler& assembler)
    : code_(code),
      assembler_(assembler),
      scalars_(assembler),
      writes_through_pointers_(module.has(Op::buffer_store) || module.has(Op::buffer_atomic)) {
  code.spaces.emplace_back();
  for (const Port& port : module.main().inputs) {
    if (port.pointee_size != 0 && module.entry.stage == Stage::compute)
      code.spaces.push_back({Space::Kind::argument});
  }
}

std::uint32_t Accesses::space_of(const void* identity, const Space& space) {
  const auto [entry, is_new] = spaces_.try_emplace(identity, ir::size_of(code_.spaces));
  if (is_new) code_.spaces.push_back(space);
  return entry->second;
}

std::uint32_t Accesses::space_of(const ir::Function& function, ir::ArrayId id) {
  const ir::Array& array = function.arrays[id];
  Space space{array.is_shared() ? Space::Kind::shared : Space::Kind::local,
              array.size() * array.type.components()};
  if (array.storage == ir::Storage::uniform)
    space = {Space::Kind::uniform, space.size, function.uniforms[array.uniform].get()};
  if (array.storage == ir::Storage::constant)
    space = {
        .kind = Space::Kind::constant, .size = space.size, .constants = array.constants->data()};
  return space_of(&array, space);
}

void Accesses::advance(Place& place, Register index, Register count, std::size_t stride) {
  const auto join = [&](Opcode opcode, Register& all, Register more) {
    all = all == Register::none ? more : assembler_.emit(opcode, {all, more});
  };
  if (count != Register::none)
    join(Opcode::bit_and, place.is_inside, assembler_.emit(Opcode::lt_u, {index, count}));
  join(Opcode::add_i, place.offset,
       stride == 1
           ? index
           : assembler_.emit(Opcode::mul_i,
                             {index, assembler_.constant(static_cast<std::uint32_t>(stride))}));
}

Scalars Accesses::translate(const ir::Function& function, ir::ValueId id,
                            std::span<const Scalars> operands) {
  const ir::Instruction& it = function[id];
  if (info(it.op).rule == ir::Rule::storage) return on_storage(function, id, operands);
  if (info(it.op).rule == ir::Rule::buffer) {
    const Scalars& pointer = operands[0];
    return finish({&function, id}, scalars_.plain(pointer[0]),
                  it.op == Op::buffer_words ? Register::none : scalars_.plain(pointer[1]),
                  operands.subspan(1), false);
  }
  const ir::Array& array = function.arrays[it.array()];
  const std::uint32_t rank = it.op == Op::clear ? 0 : array.rank();
  Place place;
  std::size_t stride = std::size_t{array.size()} * array.type.components();
  for (std::uint32_t i = 0; i < rank; ++i) {
    stride /= array.extents[i];
    // An offset that is the index itself is checked with the access.
    advance(place, scalars_.plain(operands[i][0]),
            rank == 1 && stride == 1 ? Register::none : assembler_.constant(array.extents[i]),
            stride);
  }
  return finish({&function, id}, space_of(function, it.array()), place, operands.subspan(rank));
}

Register Accesses::element_count_of(std::uint32_t space) {
  const auto [entry, is_new] = element_counts_.try_emplace(space);
  if (is_new) entry->second = assembler_.setting(Setting::Source::element_count, space);
  return entry->second;
}

Scalars Accesses::on_storage(const ir::Function& function, ir::ValueId id,
                             std::span<const Scalars> operands) {
  const ir::Instruction& it = function[id];
  detail::BufferData& buffer = detail::buffer_data(*function.buffers[it.buffer()]);
  const std::uint32_t space = space_of(&buffer, {.kind = Space::Kind::storage, .buffer = &buffer});
  code_.spaces[space].is_written |= it.op == Op::storage_pointer
                                        ? writes_through_pointers_
                                        : info(it.op).effect == ir::Effect::writes;
  if (it.op == Op::storage_pointer)
    return {{assembler_.constant(space), ScalarType::u32},
            {assembler_.constant(0), ScalarType::u32}};
  const Register elements = element_count_of(space);
  if (it.op == Op::storage_length) return {{elements, ScalarType::u32}};
  Place place;
  ir::follow_steps(function, id, buffer.root, [&](const ir::Cursor& at, ir::Operand step) {
    if (at.level() == ir::Cursor::Level::structure) {
      advance(place,
              assembler_.constant(
                  static_cast<std::uint32_t>(at.offset_of(function.constant_of(step).bits[0]) / 4)),
              Register::none, 1);
    } else {
      advance(place, scalars_.plain(operands[0][0]),
              at.count() == 0 ? elements : assembler_.constant(at.count()), at.offset_of(1) / 4);
    }
    operands = operands.subspan(1);
  });
  if (place.offset == Register::none) place.offset = assembler_.constant(0);
  return finish({&function, id}, space, place, operands);
}

Scalars Accesses::finish(Request request, std::uint32_t space, Place place,
                         std::span<const Scalars> values) {
  if (place.is_inside != Register::none)
    place.offset =
        assembler_.emit(Opcode::select, {place.is_inside, place.offset, assembler_.constant(~0U)});
  return finish(std::move(request), assembler_.constant(space), place.offset, values,
                code_.spaces[space].kind == Space::Kind::local);
}

Scalars Accesses::finish(Request request, Register space, Register offset,
                         std::span<const Scalars> values, bool is_private) {
  const ir::Instruction& it = request.instruction();
  const bool writes = info(it.op).effect == ir::Effect::writes,
             has_one_space = assembler_.rate_of(space) != Rate::lane;
  const bool is_narrow = !writes && !is_private && has_one_space &&
                         (offset == Register::none || assembler_.rate_of(offset) != Rate::lane);
  request.reads.push_back(space);
  if (offset != Register::none)
    request.reads.push_back(is_narrow ? offset : assembler_.wide(offset));
  for (const Scalars& value : values) {
    for (const Scalar x : value) request.reads.push_back(assembler_.wide(scalars_.plain(x)));
  }
  Step step{it.op == Op::clear          ? clear
            : it.op == Op::buffer_words ? count_words
            : ir::is_atomic(it.op)      ? atomic
            : writes                    ? store
                                        : load};
  if (has_one_space) step.from[0] = space;
  Scalars results;
  for (const Register number : assembler_.emit(
           step, std::move(request), is_narrow ? Rate::batch : Rate::lane, it.type.components()))
    results.push_back({number, it.type.scalar});
  return results;
}

}  // namespace shale::cpu
