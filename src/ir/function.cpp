#include "ir/function.hpp"

#include <algorithm>

namespace shale::ir {
namespace {

std::uint32_t hash_leaf(Op op, Type type, const std::uint32_t* key, unsigned key_size) {
  std::uint64_t hash = hash_in(0, raw(op) << 2 | raw(type.scalar));
  for (unsigned i = 0; i < key_size; ++i) hash = hash_in(hash, key[i]);
  return static_cast<std::uint32_t>(hash);
}

}  // namespace

Function::Function() { blocks_.add({}); }

std::shared_ptr<Function> Function::copy_with_room() const {
  auto copy = std::make_shared<Function>();
  copy->reserve(value_count() + value_count() / 16 + 32,
                operand_count() + operand_count() / 16 + 64, block_count());
  *copy = *this;
  return copy;
}

void Function::reserve(std::uint32_t values, std::uint32_t operands, std::uint32_t blocks) {
  values_.reserve(values);
  operands_.reserve(operands);
  blocks_.reserve(blocks);
}

void Function::shrink_to_fit() {
  values_.shrink_to_fit();
  operands_.shrink_to_fit();
  blocks_.shrink_to_fit();
  constant_bits_.shrink_to_fit();
}

ValueId Function::intern_leaf(Op op, Type type, const std::uint32_t* key, unsigned key_size) {
  const auto key_of = [&](ValueId id) {
    return values_[id].op == Op::constant ? constant_bits(id) : &values_[id].index;
  };
  for (const ValueId id : IdRange<ValueId>{std::exchange(unlisted_leaves_, 0)}) {
    const Instruction& it = values_[id];
    leaf_table_.entry(
        hash_leaf(it.op, it.type, key_of(id), it.op == Op::constant ? it.type.components() : 1),
        [](ValueId /*other*/) { return false; }) = id;
  }
  ValueId& entry = leaf_table_.entry(hash_leaf(op, type, key, key_size), [&](ValueId id) {
    if (values_[id].op != op || values_[id].type != type) return false;
    const std::uint32_t* other = key_of(id);
    unsigned same = 0;
    while (same < key_size && key[same] == other[same]) ++same;
    return same == key_size;
  });
  if (entry != ValueId::none) return entry;
  std::uint32_t index = key[0];
  if (op == Op::constant) {
    index = size_of(constant_bits_);
    for (unsigned i = 0; i < key_size; ++i) constant_bits_.push_back(key[i]);
  }
  census_.add(op);
  return entry = create({op, type, index}, {}, {});
}

// Most leaves that are asked for are scalar constants that are there already.
ValueId Function::intern_scalar(ScalarType type, std::uint32_t bits) {
  const Type wanted = vector_type(type);
  const ValueId known =
      leaf_table_.find(hash_leaf(Op::constant, wanted, &bits, 1), [&](ValueId id) {
        const Instruction& it = values_[id];
        return it.op == Op::constant && it.type == wanted && constant_bits_[it.index] == bits;
      });
  return known != ValueId::none ? known : intern_leaf(Op::constant, wanted, &bits, 1);
}

Operand Function::leaf(Op op, Type type, std::uint32_t index) {
  return whole(intern_leaf(op, type, &index, 1));
}

Operand Function::uniform(const std::shared_ptr<Global>& data) {
  return leaf(Op::uniform, data->type, raw(uniforms.intern(data)));
}

Operand Function::constant(const Constant& numbers) {
  const Type type = numbers.type;
  if (!type.is_matrix() && numbers.is_uniform()) {
    return {intern_scalar(type.scalar, numbers.bits[0]), Swizzle::splat(0, type.rows)};
  }
  return whole(intern_leaf(Op::constant, type, numbers.bits, type.components()));
}

Operand Function::canonical_constant(Operand operand) {
  const bool is_scalar = values_[operand.value].type.rows == 1;
  if (!operand.negated && (is_scalar || is_whole(operand))) return operand;
  if (is_scalar) {
    const ScalarType type = values_[operand.value].type.scalar;
    return {intern_scalar(type, negate_bits(type, *constant_bits(operand.value))), operand.swizzle};
  }
  return constant(constant_of(operand));
}

bool Function::is_constant(Operand operand, double number) const {
  if (!is_constant(operand)) return false;
  const Type type = type_of(operand);
  const std::uint32_t* bits = constant_bits(operand.value);
  for (unsigned i = 0; i < type.components(); ++i) {
    const std::uint32_t lane = bits[type.is_matrix() ? i : operand.swizzle[i]];
    if (to_number(type.scalar, operand.negated ? negate_bits(type.scalar, lane) : lane) != number)
      return false;
  }
  return true;
}

std::vector<Operand> Function::indices_of(const Extents& extents, std::uint32_t element) {
  std::vector<Operand> indices(extents.size());
  for (std::size_t i = extents.size(); i-- > 0; element /= extents[i]) {
    indices[i] = constant(int_type, element % extents[i]);
  }
  return indices;
}

ArrayId Function::uniform_array(const std::shared_ptr<Global>& data) {
  const UniformId id = uniforms.intern(data);
  for (auto [entry, end] = read_only_arrays_.equal_range(raw(id)); entry != end; ++entry) {
    if (arrays[entry->second].uniform == id) return entry->second;
  }
  const ArrayId array = arrays.add({Storage::uniform, data->type, data->extents, id});
  read_only_arrays_.emplace(raw(id), array);
  return array;
}

ArrayId Function::constant_array(Type type, const Extents& extents,
                                 std::vector<std::uint32_t> bits) {
  const std::uint64_t hash = hash_leaf(Op::constant, type, bits.data(), size_of(bits));
  for (auto [entry, end] = read_only_arrays_.equal_range(hash); entry != end; ++entry) {
    const Array& other = arrays[entry->second];
    if (other.storage == Storage::constant && other.type == type && other.extents == extents &&
        *other.constants == bits) {
      return entry->second;
    }
  }
  const ArrayId array = arrays.add({Storage::constant, type, extents, UniformId::none,
                                    std::make_shared<std::vector<std::uint32_t>>(std::move(bits))});
  read_only_arrays_.emplace(hash, array);
  return array;
}

ArrayId Function::import_array(const Function& source, ArrayId array) {
  const Array& original = source.arrays[array];
  if (original.storage == Storage::uniform) {
    // Lowering may have changed how the shader sees the uniform.
    const ArrayId id = uniform_array(source.uniforms[original.uniform]);
    arrays[id].type = original.type;
    arrays[id].extents = original.extents;
    return id;
  }
  if (original.storage == Storage::constant) {
    // By its address first, or each call of a program would copy and hash all of its tables.
    const auto [entry, is_new] = imported_tables_.try_emplace(original.constants);
    if (is_new)
      entry->second = constant_array(original.type, original.extents, *original.constants);
    return entry->second;
  }
  return arrays.add(original);
}

FileId Function::file(std::string_view name) {
  for (const FileId id : files.ids()) {
    if (files[id] == name) return id;
  }
  return files.size() < raw(FileId::none) ? files.add(std::string(name)) : FileId::none;
}

CallSite Function::site(Location location) const {
  if (!location.is_known()) return {{}, nullptr, 0};
  return {{}, files[location.file()].c_str(), static_cast<int>(location.line())};
}

bool Function::reads_what_may_change(const Operation& it) const {
  if (it.op == Op::call) return callee_of(it).summary.reads_memory;
  switch (info(it.op).space) {
    case Space::none:
    case Space::resource: return false;
    case Space::array: return !arrays[it.array()].is_read_only();
    case Space::variable:
    case Space::buffer:
    case Space::image:
    case Space::output: break;
  }
  return true;
}

Table<ValueId> Function::take_changes() {
  Table<ValueId> changes = std::exchange(touched_, {});
  for (std::uint32_t id = first_new_; notes_changes_ && id < value_count(); ++id) {
    if (!is_leaf(values_[ValueId{id}].op)) changes.push_back(ValueId{id});
  }
  std::sort(changes.begin(), changes.end());
  changes.resize(
      static_cast<std::size_t>(std::unique(changes.begin(), changes.end()) - changes.begin()));
  notes_changes_ = true;
  first_new_ = value_count();
  return changes;
}

void Function::remove(ValueId id) {
  touch(id);
  Instruction& instruction = values_[id];
  Block& block = blocks_[instruction.block];
  const ValueId previous = instruction.previous;
  const ValueId next = instruction.next;
  (previous == ValueId::none ? block.first : values_[previous].next) = next;
  (next == ValueId::none ? block.last : values_[next].previous) = previous;
  instruction.block = BlockId::none;
  census_.remove(instruction.op);
}

void Function::set_operands(ValueId id, Operands operands) {
  touch(id);
  Instruction& instruction = values_[id];
  if (operands.size() > instruction.operand_count) {
    instruction.first_operand = size_of(operands_);
    for (const Operand operand : operands) operands_.push_back(operand);
  } else {
    for (std::uint32_t i = 0; i < operands.size(); ++i) {
      operands_[instruction.first_operand + i] = operands[i];
    }
  }
  instruction.set_operand_count(operands.size());
}

void Function::rewrite(ValueId id, Op op, Operands operands) {
  if (values_[id].block != BlockId::none) {
    census_.remove(values_[id].op);
    census_.add(op);
  }
  static_cast<Operation&>(values_[id]) = {op, values_[id].type};
  set_operands(id, operands);
}

void Function::fuse(ValueId absorbed, ValueId user, Op op, std::initializer_list<Operand> list) {
  remove(absorbed);
  Instruction& gone = values_[absorbed];
  Instruction& it = values_[user];
  if (gone.first_operand + gone.operand_count == it.first_operand) {
    it.first_operand = gone.first_operand;
    it.set_operand_count(std::size_t{gone.operand_count} + it.operand_count);
    gone.set_operand_count(0);
  }
  rewrite(user, op, list);
}

void Function::gather_phis(BlockId block) {
  const ValueId boundary = first_after_phis(block);
  for (const ValueId id : List<ValueId>(*this, boundary)) {
    if (values_[id].op == Op::phi) move(id, block, boundary);
  }
}

ValueId Function::first_after_phis(BlockId block) const {
  ValueId id = blocks_[block].first;
  while (id != ValueId::none && values_[id].op == Op::phi) id = values_[id].next;
  return id;
}

IdMap<ValueId, std::uint32_t> count_uses(const Function& function) {
  IdMap<ValueId, std::uint32_t> uses(function.value_count());
  for (const BlockId block : function.blocks()) {
    for (const ValueId id : function.instructions(block)) {
      for (const Operand operand : function.operands(id)) ++uses[operand.value];
    }
    if (function[block].exit == Exit::open_if) ++uses[function[block].condition.value];
  }
  return uses;
}

bool is_speculable(const Function& function, ValueId id) {
  const Instruction& it = function[id];
  // SPIR-V leaves the whole program undefined if an integer is divided by zero.
  if ((it.op == Op::div || it.op == Op::rem) && is_integer(it.type.scalar))
    return function.is_constant(function.operand(id, 1));
  if (it.op == Op::load) return function.arrays[it.array()].is_read_only() && !it.in_bounds;
  if (it.op == Op::call) return function.callee_of(it).summary.is_speculable;
  return info(it.op).foldable || it.op == Op::buffer_words || it.op == Op::result;
}

std::optional<std::uint32_t> constant_element(const Function& function, ValueId access) {
  const Extents& extents = function.arrays[function[access].array()].extents;
  std::uint32_t element = 0;
  for (std::uint32_t i = 0; i < extents.size(); ++i) {
    const Operand index = function.operand(access, i);
    if (!function.is_constant(index) || function.constant_of(index).bits[0] >= extents[i])
      return std::nullopt;
    element = element * extents[i] + function.constant_of(index).bits[0];
  }
  return element;
}

bool is_case(const Function& function, ValueId test, std::uint32_t selector) {
  return std::ranges::any_of(function.operands(test).subspan(1), [&](Operand label) {
    return function.constant_of(label).bits[0] == selector;
  });
}

void pass_names_to_sources(Function& function) {
  constexpr unsigned longest_chain = 8;
  const auto exists = [&](ValueId id) {
    return function[id].block != BlockId::none || function[id].op == Op::input;
  };
  for (const auto& [id, name] : function.names) {
    Operand value = function.whole(id);
    for (unsigned step = 0;
         step < longest_chain && !exists(value.value) && function.op_of(value) == Op::copy;
         ++step) {
      value = value.through(function.operand(value.value, 0));
    }
    if (exists(value.value) && function.is_whole(value)) function.names.emplace(value.value, name);
  }
  std::erase_if(function.names, [&](const auto& entry) { return !exists(entry.first); });
}

ValueId remove_prints(Function& function) {
  ValueId first = ValueId::none;
  if (function.messages.empty()) return first;
  function.for_each_instruction([&](ValueId id) {
    if (function[id].op != Op::print) return;
    function.remove(id);
    if (first == ValueId::none) first = id;
  });
  function.messages = {};
  return first;
}

std::uint32_t Function::instruction_count() const {
  std::uint32_t count = 0;
  for (const Op op : census_.seen()) count += is_leaf(op) ? 0 : census_.count(op);
  return count;
}

}  // namespace shale::ir
