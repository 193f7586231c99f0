// The expressions that name memory: `a0[i]`, `frame.suns[i].colour`, `lights[i].range`.
#include "ir/storage_access.hpp"
#include "printer/expressions.hpp"
#include "support/diagnostics.hpp"

namespace shale::printer {

using namespace ir;

namespace {

/// Stands for the size of a buffer, and is the first index that is negative.
constexpr std::uint32_t unsized = 0x8000'0000U;

}  // namespace

void Expressions::subscript(Operand index, std::uint32_t size) {
  out_ += '[';
  // A constant index that is negative, or past the end, does not compile, even where it is guarded.
  if (function_.is_constant(index) && function_.constant_of(index).bits[0] >= size) {
    out_ += '0';
  } else {
    operand(index);
  }
  out_ += ']';
}

void Expressions::uniform(const Global& global, Operands indices) {
  const Layout::BlockEntry* const block = globals_.block_of(global);
  if (block == nullptr) {
    if (globals_.has.loose_uniforms == target::LooseUniforms::none && !global.constant_id)
      append_all(out_, uniforms_instance, '.');
    out_ += globals_.lone_uniform(global);
    if (!indices.empty())
      subscript(indices[0].lane(0), static_cast<std::uint32_t>(element_count(global.extents)));
    return;
  }
  if (indices.size() != global.extents.size()) internal_error("a block's array has lost its rank");
  out_ += block->identifier;
  const std::vector<Member>* members = &block->members;
  auto index = indices.begin();
  for (const std::uint32_t step : global.block->part_for(global).path) {
    const Member& member = (*members)[step];
    append_all(out_, '.', member.identifier);
    for (const Member::Dimension& dimension : member.dimensions)
      subscript(*index++, dimension.count);
    members = &member.members;
  }
}

void Expressions::stored(ValueId id) {
  const Layout::StorageEntry& buffer = globals_.storage(function_, function_[id].buffer());
  out_ += buffer.identifier;
  follow_steps(function_, id, buffer.elements, [&](const Cursor& at, Operand index) {
    const std::uint32_t number =
        function_.is_constant(index) ? function_.constant_of(index).bits[0] : unsized;
    if (at.level() == Cursor::Level::structure) {
      append_all(out_, '.', at.member().members[number].identifier);
    } else if (at.level() == Cursor::Level::vector && number < at.count()) {
      append_all(out_, '.', "xyzw"[number]);
    } else {
      subscript(index, at.count() == 0 ? unsized : at.count());
    }
  });
}

void Expressions::element(ValueId id) {
  const Instruction& it = function_[id];
  if (info(it.op).rule == Rule::storage) return stored(id);
  if (info(it.op).rule == Rule::buffer) {
    out_ += globals_.buffer(it.index);
    if (it.op != Op::buffer_words) subscript(function_.operand(id, 0).lane(0), unsized);
    return;
  }
  const ir::Array& array = function_.arrays[it.array()];
  if (array.uniform != UniformId::none)
    return uniform(*function_.uniforms[array.uniform], function_.operands(id));
  append_all(out_, 'a', globals_.array_number(function_, it.array()));
  subscript(function_.operand(id, 0).lane(0), array.size());
}

}  // namespace shale::printer
