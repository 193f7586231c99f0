#include "ir/cloner.hpp"

namespace shale::ir {

Operand Importer::leaf(ValueId id) {
  const Instruction& original = source_[id];
  if (original.op == Op::constant) return target_.constant(source_.constant_of(source_.whole(id)));
  const std::uint32_t index =
      original.op == Op::uniform
          ? raw(target_.uniforms.intern(source_.uniforms[original.uniform()]))
          : original.index;
  return target_.leaf(original.op, original.type, index);
}

Operation Importer::operation(Operation original) {
  if (&source_ == &target_) return original;
  if (info(original.op).rule == Rule::array) {
    ArrayId& array = arrays_.grown_to(original.array(), ArrayId::none);
    if (array == ArrayId::none) array = target_.import_array(source_, original.array());
    original.index = raw(array);
  } else if (info(original.op).rule == Rule::texture) {
    original.index = raw(target_.textures.intern(source_.textures[original.texture()]));
  } else if (info(original.op).rule == Rule::storage) {
    original.index = raw(target_.buffers.intern(source_.buffers[original.buffer()]));
  } else if (original.op == Op::print) {
    original.index = raw(target_.messages.intern(source_.messages[original.message()]));
  } else if (original.op == Op::call) {
    original.index = raw(target_.callees.intern(source_.callees[original.callee()]));
  }
  return original;
}

FileId Importer::import_file(FileId original) {
  return files_.grown_to(original, FileId::none) = target_.file(source_.files[original]);
}

Cloner::Cloner(const Function& source, Builder& builder, ValueId first_mapped)
    : source_(source),
      builder_(builder),
      importer_(source, builder.function()),
      first_mapped_(raw(first_mapped)),
      copies_(first_mapped_ == 0 ? source.value_count() : 0) {}

void Cloner::map(ValueId id, Operand to) {
  copies_.grown_to(ValueId{raw(id) - first_mapped_}) = to;
}

Operand Cloner::translate(Operand operand) {
  const ValueId slot{raw(operand.value) - first_mapped_};
  if (!copies_.contains(slot) || !copies_[slot].exists()) {
    if (&source_ == &builder_.function()) return operand;
    map(operand.value, importer_.leaf(operand.value));
  }
  return builder_.function().canonical(operand.through(copies_[slot]));
}

void Cloner::clone_instruction(ValueId id) {
  copy_instruction(id);
  if (source_.names.empty()) return;
  if (const auto name = source_.names.find(id); name != source_.names.end())
    builder_.function().names.emplace(translate(source_.whole(id)).value, name->second);
}

void Cloner::take_location(ValueId id) {
  // Code with no line of its own takes that of the code before it, or of the call.
  if (const Location location = source_.location(id); location.is_known()) {
    builder_.location = importer_.location(location);
  }
}

void Cloner::copy_instruction(ValueId id) {
  take_location(id);
  if (intercept(id)) return;
  const Instruction original = source_[id];
  scratch_.clear();
  if (original.op != Op::phi) {
    for (std::uint32_t i = 0; i < original.operand_count; ++i) {
      scratch_.push_back(translate(source_.operand(id, i)));
    }
    map(id, builder_.emit(importer_.operation(original), scratch_));
    return;
  }
  const std::uint32_t edges =
      std::max<std::uint32_t>(original.operand_count, size_of(added_edges_));
  scratch_.assign(edges, builder_.function().constant(original.type, 0));
  const Operand phi = builder_.emit(original, scratch_);
  for (std::uint32_t edge = 0, next = 0; edge < edges; ++edge) {
    if (edge < added_edges_.size() && added_edges_[edge]) continue;
    pending_.push_back({phi.value, edge, source_.operand(id, next++)});
  }
  map(id, phi);
}

void Cloner::clone_blocks(BlockId first, BlockId last) {
  Progress all = start_of(first, last);
  proceed(all);
}

ValueId Cloner::proceed(Progress& at) {
  const auto end_phis = [&] {
    if (!std::exchange(at.follows_loop, false)) return;
    added_edges_.clear();
    after_loop();
  };
  for (;;) {
    for (; at.next != ValueId::none; at.next = source_[at.next].next) {
      const Op op = source_[at.next].op;
      if (op != Op::phi) end_phis();
      if (op == Op::call && pauses_at(at.next)) return at.next;
      clone_instruction(at.next);
    }
    end_phis();
    const BlockId block = at.block;
    if (source_[block].location.is_known()) {
      builder_.location = importer_.location(source_[block].location);
    }
    if (source_[block].jump != Jump::none) clone_jump(source_[block].jump);
    if (block == at.last) break;
    clone_exit(block);
    at = start_of(source_[block].next, at.last);
    at.follows_loop = source_[block].exit == Exit::close_loop;
  }
  finish_phis();
  return ValueId::none;
}

void Cloner::clone_body() {
  clone_blocks(source_.entry(), source_.last_block());
  for (const auto& [id, name] : source_.names) {
    if (source_[id].op == Op::input)
      builder_.function().names.emplace(translate(source_.whole(id)).value, name);
  }
}

void Cloner::clone_exit(BlockId block) {
  const Exit exit = source_[block].exit;
  if (exit == Exit::open_if) {
    builder_.begin_if(translate(source_[block].condition));
    return;
  }
  builder_.split(exit);
  if (exit == Exit::open_loop) loop_opened();
  if (exit == Exit::close_loop) loop_closed();
}

void Cloner::finish_phis() {
  for (const Pending& pending : pending_) {
    const Operand operand = translate(pending.original);
    builder_.function().operands(pending.phi)[pending.position] = operand;
  }
  pending_.clear();
}

}  // namespace shale::ir
