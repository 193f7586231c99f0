// A program as a control-flow graph of basic blocks.
//
// The blocks are a list in source order, and each one's Exit opens or closes an if or a loop, so
// the list is a tree written with brackets. Edges follow from that and are never edited, so no
// pass can lose the structure that GLSL and SPIR-V need.
//
// A value may be used only inside the arm or loop body that defines it, after its definition.
// Values leave a construct through the phis of the block after it. The one exception is a loop
// header's phi, which stays visible after its loop.
//
// As recorded, any value may also be the target of `assign`, and so is a variable. to_ssa removes
// the assignments, and everything after it relies on there being none.
#pragma once

#include <algorithm>
#include <array>
#include <initializer_list>
#include <map>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <unordered_map>

#include "ir/census.hpp"
#include "ir/global.hpp"
#include "ir/hash.hpp"
#include "ir/memory.hpp"
#include "ir/operations.hpp"

namespace shale::ir {

using detail::Atomic;
using detail::Fence;
using detail::Packing;
using detail::Reduction;

inline constexpr std::uint32_t max_operations = 4'000'000;
/// Counts the copies, assignments and constants that come with the operations.
inline constexpr std::uint32_t max_values = 3 * max_operations;
inline constexpr std::uint32_t max_nesting = 1'000;
inline constexpr std::uint32_t max_call_depth = 1'000;
inline constexpr std::uint32_t max_array_elements = 1'000'000;
inline constexpr std::uint32_t max_array_rank = 4;
/// No buffer is this many words long, so a pointer's step that is cut to it still leaves the
/// buffer.
inline constexpr std::uint32_t most_buffer_words = 1U << 30;

/// A line of a user's file, in one word. One that does not fit counts as unknown.
class Location {
 public:
  static constexpr std::uint32_t max_line = (1U << 22) - 1;

  Location() = default;
  Location(FileId file, std::uint32_t line) {
    if (file != FileId::none && line <= max_line) bits_ = raw(file) << 22 | line;
  }
  [[nodiscard]] FileId file() const { return FileId{bits_ >> 22}; }
  [[nodiscard]] std::uint32_t line() const { return bits_ & max_line; }
  [[nodiscard]] bool is_known() const { return file() != FileId::none; }
  bool operator==(const Location&) const = default;

 private:
  std::uint32_t bits_ = raw(FileId::none) << 22;
};

/// An instruction apart from its operands and its position.
struct Operation {
  Operation(Op its_op = Op::copy, Type result = no_type, std::uint32_t subject = 0,
            Atomic kind = Atomic::add, bool is_in_bounds = false)
      : op(its_op), type(result), index(subject), atomic(kind), in_bounds(is_in_bounds) {}

  Op op;
  Type type;
  /// The port, resource, column, message, callee, result or built-in variable that it names. For a
  /// buffer access it is 0, until lowering has found the buffer and put its number here.
  std::uint32_t index;
  Atomic atomic : 7;
  /// The access is known to be inside its array or buffer wherever it is reached.
  bool in_bounds : 1;

  [[nodiscard]] ArrayId array() const { return ArrayId{index}; }
  [[nodiscard]] UniformId uniform() const { return UniformId{index}; }
  [[nodiscard]] TextureId texture() const { return TextureId{index}; }
  [[nodiscard]] BufferId buffer() const { return BufferId{index}; }
  [[nodiscard]] Packing packing() const { return static_cast<Packing>(index); }
  [[nodiscard]] Reduction reduction() const { return static_cast<Reduction>(index); }
  [[nodiscard]] Fence fence() const { return static_cast<Fence>(index); }
  [[nodiscard]] MessageId message() const { return MessageId{index}; }
  [[nodiscard]] CalleeId callee() const { return CalleeId{index}; }
  [[nodiscard]] Builtin builtin() const { return static_cast<Builtin>(index); }
};

/// 32 bytes, with `operand_count` in its base's padding.
struct Instruction : Operation {
  std::uint32_t operand_count : 24 = 0;
  std::uint32_t first_operand = 0;
  BlockId block = BlockId::none;  // none for a leaf, or once removed
  ValueId previous = ValueId::none;
  ValueId next = ValueId::none;
  Location location{};

  void set_operand_count(std::size_t count) { operand_count = count & 0xFF'FFFFU; }
};

/// What comes after a block in the list.
enum class Exit : std::uint8_t { next, open_if, open_else, close_if, open_loop, close_loop, end };

/// Leaves the normal order at the end of a block. A block that opens a construct has none.
enum class Jump : std::uint8_t { none, break_loop, continue_loop, leave, discard, unreachable };

struct Block {
  ValueId first = ValueId::none, last = ValueId::none;
  BlockId previous = BlockId::none, next = BlockId::none;
  Exit exit = Exit::end;
  Jump jump = Jump::none;
  Location location{};  // of the construct that it opens, or of its jump
  Operand condition{};  // of open_if

  // Function::link() derives the rest. A construct is known by the block that opens it.
  std::uint32_t order = 0;
  /// The order of the last block that can see this block's values.
  std::uint32_t scope_end = 0;
  BlockId parent = BlockId::none;  // the innermost construct around it
  BlockId loop = BlockId::none;    // the innermost loop around it
  BlockId merge = BlockId::none;   // of an opener: the block after its construct
  BlockId successors[2] = {BlockId::none, BlockId::none};
  /// Which operand of its only successor's phis this block provides.
  std::uint32_t edge_index = 0;
  std::uint32_t first_predecessor = 0, predecessor_count = 0;

  /// Of open_if.
  [[nodiscard]] BlockId else_block() const { return successors[1]; }
  [[nodiscard]] bool is_empty() const { return first == ValueId::none; }
  [[nodiscard]] bool opens() const { return exit == Exit::open_if || exit == Exit::open_loop; }
  /// Whether the program ends normally here, in which case the block writes every output.
  [[nodiscard]] bool returns() const {
    return jump == Jump::leave || (jump == Jump::none && exit == Exit::end);
  }
};

enum class Storage : std::uint8_t { local, shared, shared_uninitialized, constant, uniform };

/// Memory for elements of one type. An array of structs is an array for each member.
struct Array {
  Storage storage = Storage::local;
  Type type;
  Extents extents{};
  UniformId uniform = UniformId::none;
  std::shared_ptr<const std::vector<std::uint32_t>> constants{};
  /// It stands for a variable whose phis would cost too much, so it must not be split.
  bool stays_whole = false;

  [[nodiscard]] std::uint32_t rank() const { return size_of(extents); }
  [[nodiscard]] std::uint32_t size() const {
    return static_cast<std::uint32_t>(element_count(extents));
  }
  /// Of a constant array, counting in memory order.
  [[nodiscard]] Constant element(std::size_t number) const {
    Constant result{type, {}};
    std::copy_n(&(*constants)[number * type.rows], type.rows, result.bits);
    return result;
  }
  [[nodiscard]] bool is_read_only() const {
    return storage == Storage::constant || storage == Storage::uniform;
  }
  [[nodiscard]] bool is_shared() const { return storage != Storage::local && !is_read_only(); }
};

/// The uniforms, textures, messages or callees of a function, each listed once.
template <class Id, class Data>
class ResourceTable : public IdMap<Id, std::shared_ptr<Data>> {
 public:
  [[nodiscard]] Id find(const Data* data) const {
    for (std::uint32_t i = 0; i < std::min(this->size(), searched); ++i) {
      if ((*this)[Id{i}].get() == data) return Id{i};
    }
    const auto found = later_.find(data);
    return found == later_.end() ? Id::none : found->second;
  }
  template <class Pointer>
  Id intern(const Pointer& data) {
    Id id = find(data.get());
    if (id == Id::none) {
      id = this->add(data);
      if (raw(id) >= searched) later_.emplace(data.get(), id);
    }
    return id;
  }

 private:
  static constexpr std::uint32_t searched = 16;  // few enough that hashing would be slower
  std::unordered_map<const Data*, Id> later_;
};

/// How a function looks from outside.
struct Interface {
  /// A call to a function with no name is inlined before any pass sees it.
  std::string name;
  std::vector<Port> inputs, outputs;
};

/// What a caller may assume of a call. The defaults assume nothing; analysis/summary.hpp does
/// better.
struct Summary {
  static constexpr std::uint32_t unbounded = ~0U;

  Effect effect = Effect::writes;
  /// Buffers, which a write elsewhere could change.
  bool reads_memory = true;
  bool reads_uniforms = true;
  /// Anything but its arguments and plain uniforms: textures, built-in variables, memory,
  /// specialization constants.
  bool reads_the_rest = true;
  /// It may run with any arguments, and will end.
  bool is_speculable = false;
  /// At most how much one call costs, in the units of operations.def.
  std::uint32_t work = unbounded;
  /// How deep its control flow nests, with that of the callees that have no name.
  std::uint32_t nesting = 0;
  /// The longest chain of calls from it: of all calls, and of those to named functions.
  std::uint32_t height = 0, call_depth = 0;

  bool operator==(const Summary&) const = default;
};

using Operands = std::span<const Operand>;

/// A function's blocks, and what link() derives from them as a whole.
class Blocks {
  class Linker;

 protected:
  void relink();

  IdMap<BlockId, Block> blocks_;
  Table<BlockId> predecessors_;
  BlockId entry_{0}, last_block_{0};
  bool linked_ = false, has_branches_ = false, has_loops_ = false;
};

class Function : public Interface, private Blocks {
  friend class Renumberer;

  /// Walks a linked list. The current item may be removed or moved meanwhile.
  template <class Id>
  class List {
   public:
    struct End {};
    List(const Function& function, Id first) : function_(&function) { enter(first); }
    [[nodiscard]] List begin() const { return *this; }
    [[nodiscard]] End end() const { return {}; }
    Id operator*() const { return current_; }
    void operator++() { enter(next_); }
    bool operator!=(End /*end*/) const { return current_ != Id::none; }

   private:
    void enter(Id id) {
      current_ = id;
      if (id != Id::none) next_ = (*function_)[id].next;
    }
    const Function* function_;
    Id current_, next_ = Id::none;
  };

 public:
  /// One empty block.
  Function();
  /// A copy that passes can add to without reallocating at once.
  [[nodiscard]] std::shared_ptr<Function> copy_with_room() const;
  void reserve(std::uint32_t values, std::uint32_t operands, std::uint32_t blocks);
  void shrink_to_fit();

  ResourceTable<UniformId, Global> uniforms;
  ResourceTable<TextureId, Global> textures;
  ResourceTable<BufferId, Memory> buffers;
  IdMap<ArrayId, Array> arrays;
  /// Shared between functions, as a long one may be inlined a great many times.
  ResourceTable<MessageId, const std::string> messages;
  IdMap<FileId, std::string> files;
  ResourceTable<CalleeId, Function> callees;
  /// What the user calls some of the values, and of the inputs' leaves. Only emitters care.
  /// An empty name keeps a value from taking that of a copy of it.
  std::map<ValueId, std::string> names;
  Summary summary;

  // Adding an instruction, operands or a block invalidates references to others of its kind.
  Instruction& operator[](ValueId id) { return values_[id]; }
  const Instruction& operator[](ValueId id) const { return values_[id]; }
  Block& operator[](BlockId id) { return blocks_[id]; }
  const Block& operator[](BlockId id) const { return blocks_[id]; }
  /// Bounds on the ids, which count what has been removed since the last renumbering.
  [[nodiscard]] std::uint32_t value_count() const { return values_.size(); }
  [[nodiscard]] std::uint32_t block_count() const { return blocks_.size(); }
  [[nodiscard]] std::uint32_t operand_count() const { return size_of(operands_); }
  /// Of those that are in blocks.
  [[nodiscard]] std::uint32_t instruction_count() const;
  /// Whether a block has this operation, or there is such a leaf.
  [[nodiscard]] bool has(Op op) const { return census_.has(op); }
  template <class Predicate>
  [[nodiscard]] bool has_any(const Predicate& holds) const {
    return std::ranges::any_of(census_.seen(), [&](Op op) { return has(op) && holds(op); });
  }
  [[nodiscard]] IdRange<ValueId> value_ids() const { return values_.ids(); }

  [[nodiscard]] BlockId entry() const { return entry_; }
  [[nodiscard]] List<BlockId> blocks() const { return {*this, entry_}; }
  [[nodiscard]] List<ValueId> instructions(BlockId block) const {
    return {*this, blocks_[block].first};
  }
  /// Calls `visit` with each phi of a block.
  template <class Visit>
  void for_each_phi(BlockId block, const Visit& visit) const {
    for (const ValueId id : instructions(block)) {
      if (values_[id].op != Op::phi) break;
      visit(id);
    }
  }
  /// Calls `visit` with each instruction, in order.
  template <class Visit>
  void for_each_instruction(const Visit& visit) const {
    for (const BlockId block : blocks()) {
      for (const ValueId id : instructions(block)) visit(id);
    }
  }
  /// Calls `visit` with each operand of an instruction, and each condition, in order.
  template <class Visit>
  void for_each_use(const Visit& visit) {
    for (const BlockId block : blocks()) {
      for (const ValueId id : instructions(block)) {
        for (Operand& operand : operands(id)) {
          const Operand before = operand;
          visit(operand);
          if (operand != before) touch(id);
        }
      }
      if (blocks_[block].exit == Exit::open_if) visit(blocks_[block].condition);
    }
  }
  [[nodiscard]] bool has_phis(BlockId block) const {
    return !blocks_[block].is_empty() && values_[blocks_[block].first].op == Op::phi;
  }

  std::span<Operand> operands(ValueId id) {
    return {operands_.begin() + values_[id].first_operand, values_[id].operand_count};
  }
  [[nodiscard]] Operands operands(ValueId id) const {
    return {operands_.begin() + values_[id].first_operand, values_[id].operand_count};
  }
  [[nodiscard]] Operand operand(ValueId id, std::uint32_t position) const {
    return operands_[values_[id].first_operand + position];
  }
  [[nodiscard]] Operand whole(ValueId id) const {
    return {id, Swizzle::identity(values_[id].type.rows)};
  }
  [[nodiscard]] bool is_whole(Operand operand) const { return operand == whole(operand.value); }
  [[nodiscard]] Type type_of(Operand operand) const {
    Type type = values_[operand.value].type;
    type.rows = static_cast<std::uint8_t>(operand.size());
    return type;
  }
  [[nodiscard]] Op op_of(Operand operand) const { return values_[operand.value].op; }
  [[nodiscard]] const Function& callee_of(const Operation& call) const {
    return *callees[call.callee()];
  }
  [[nodiscard]] Effect effect_of(ValueId id) const {
    const Instruction& it = values_[id];
    return it.op == Op::call ? callee_of(it).summary.effect : info(it.op).effect;
  }
  /// Calls `visit` with each call, in order.
  template <class Visit>
  void for_each_call(const Visit& visit) const {
    if (!has(Op::call)) return;
    for_each_instruction([&](ValueId id) {
      if (values_[id].op == Op::call) visit(id);
    });
  }
  /// For an instruction that writes nothing: whether a write elsewhere could change its result.
  [[nodiscard]] bool reads_what_may_change(const Operation& it) const;
  /// Looks through copies.
  [[nodiscard]] Operand source_of(Operand read) const {
    while (op_of(read) == Op::copy) read = read.through(operand(read.value, 0));
    return read;
  }

  // Leaves are shared: asking twice gives the same value.
  Operand leaf(Op op, Type type, std::uint32_t index);
  Operand input(std::uint32_t port) { return leaf(Op::input, inputs[port].type, port); }
  Operand builtin(Builtin which) { return leaf(Op::builtin, info(which).type, raw(which)); }
  Operand uniform(const std::shared_ptr<Global>& data);
  Operand constant(const Constant& numbers);
  Operand scalar(ScalarType type, std::uint32_t bits) {
    return {intern_scalar(type, bits), Swizzle::identity(1)};
  }
  Operand constant(Type type, double number) { return constant(Constant::filled(type, number)); }
  [[nodiscard]] bool is_constant(Operand operand) const { return op_of(operand) == Op::constant; }
  [[nodiscard]] const std::uint32_t* constant_bits(ValueId id) const {
    return &constant_bits_[values_[id].index];
  }
  [[nodiscard]] Constant constant_of(Operand operand) const {
    return Constant::read(values_[operand.value].type, constant_bits(operand.value), operand);
  }
  /// Whether `operand` is a constant with `number` in every lane.
  [[nodiscard]] bool is_constant(Operand operand, double number) const;
  /// One spelling for equal constants, so that operands can be compared. Others are unchanged.
  Operand canonical(Operand operand) {
    return is_constant(operand) ? canonical_constant(operand) : operand;
  }

  /// The constant indices of an array's element, counting in memory order.
  std::vector<Operand> indices_of(const Extents& extents, std::uint32_t element);
  /// The array through which a uniform's elements are read.
  ArrayId uniform_array(const std::shared_ptr<Global>& data);
  ArrayId constant_array(Type type, const Extents& extents, std::vector<std::uint32_t> bits);
  /// Lists `array` anew, or finds its twin if it is read-only.
  ArrayId import_array(const Function& source, ArrayId array);
  /// None once there are too many.
  FileId file(std::string_view name);

  /// A new instruction, in no block yet. `operands` must not point into this function.
  [[gnu::always_inline]] ValueId create(const Operation& operation, Operands operands,
                                        Location location) {
    const std::uint32_t first = size_of(operands_);
    Operand* next = operands_.extend(operands.size());
    for (const Operand operand : operands) *next++ = operand;
    // Built in place: copying fields that were only just written stalls the processor.
    const ValueId id{values_.size()};
    Instruction& made = *new (values_.extend(1)) Instruction{operation, 0, first};
    made.set_operand_count(operands.size());
    made.location = location;
    return id;
  }
  /// Puts it before `before`, or last.
  [[gnu::always_inline]] void insert(ValueId id, BlockId block, ValueId before = ValueId::none) {
    Instruction& instruction = values_[id];
    ValueId& from_next = before == ValueId::none ? blocks_[block].last : values_[before].previous;
    census_.add(instruction.op);
    instruction.block = block;
    instruction.previous = from_next;
    instruction.next = before;
    (from_next == ValueId::none ? blocks_[block].first : values_[from_next].next) = id;
    from_next = id;
  }
  void remove(ValueId id);
  void move(ValueId id, BlockId block, ValueId before = ValueId::none) {
    remove(id);
    insert(id, block, before);
  }
  void set_operands(ValueId id, Operands operands);
  /// Changes what an instruction computes, keeping its id, type and position.
  void rewrite(ValueId id, Op op, Operands operands);
  void rewrite(ValueId id, Op op, std::initializer_list<Operand> list) {
    rewrite(id, op, Operands(list));
  }
  /// Removes `absorbed`, and rewrites its only user, in the room of both if they lie side by side.
  void fuse(ValueId absorbed, ValueId user, Op op, std::initializer_list<Operand> list);
  /// Makes an instruction a copy of `source`. If it was a phi, follow with gather_phis.
  void replace(ValueId id, Operand source) { rewrite(id, Op::copy, {source}); }
  /// Moves a block's phis back in front of its other instructions.
  void gather_phis(BlockId block);
  [[nodiscard]] ValueId first_after_phis(BlockId block) const;

  /// Must follow a direct change to an instruction or its operands. The functions above call it.
  void touch(ValueId id) {
    if (notes_changes_) [[unlikely]]
      touched_.push_back(id);
  }
  /// The instructions that have been added, removed, moved or changed since the last call, in the
  /// order of their ids. Nothing is noted before the first.
  Table<ValueId> take_changes();

  [[nodiscard]] Location location(ValueId id) const { return values_[id].location; }
  /// The file name is valid for as long as the function is unchanged.
  [[nodiscard]] CallSite site(Location location) const;
  [[nodiscard]] CallSite site(ValueId id) const { return site(location(id)); }

  /// A new empty block after `previous`, or first.
  BlockId insert_block(BlockId previous);
  void remove_block(BlockId block);
  /// Joins the next block to this one, which takes over its exit and its jump.
  void absorb_next(BlockId block);
  /// Removes the construct that `opener` opens, whose merge block must have no phis. Needs links.
  void remove_construct(BlockId opener);

  /// Must follow a direct change to a block's exit or jump.
  void structure_changed() { linked_ = false; }
  /// Derives the edges and the rest of each Block, if the structure has changed.
  void link() {
    if (!linked_) relink();
  }
  [[nodiscard]] bool is_linked() const { return linked_; }

  // These need links.
  /// In list order, which is also the order of a phi's operands.
  [[nodiscard]] std::span<const BlockId> predecessors(BlockId block) const {
    return {predecessors_.begin() + blocks_[block].first_predecessor,
            blocks_[block].predecessor_count};
  }
  [[nodiscard]] BlockId last_block() const { return last_block_; }
  [[nodiscard]] bool has_branches() const { return has_branches_; }
  [[nodiscard]] bool has_loops() const { return has_loops_; }
  [[nodiscard]] bool is_loop_header(BlockId block) const {
    const BlockId before = blocks_[block].previous;
    return before != BlockId::none && blocks_[before].exit == Exit::open_loop;
  }
  /// Whether `block` is inside the construct that `opener` opens.
  [[nodiscard]] bool encloses(BlockId opener, BlockId block) const {
    const std::uint32_t order = blocks_[block].order;
    return blocks_[opener].order < order && order < blocks_[blocks_[opener].merge].order;
  }
  /// Whether the end of `block` may use the value.
  [[nodiscard]] bool is_visible(ValueId id, BlockId block) const;

 private:
  Operand canonical_constant(Operand operand);
  ValueId intern_scalar(ScalarType type, std::uint32_t bits);
  ValueId intern_leaf(Op op, Type type, const std::uint32_t* key, unsigned key_size);

  IdMap<ValueId, Instruction> values_;
  Table<Operand> operands_;
  Census census_;

  bool notes_changes_ = false;
  /// Those from `first_new_` on have all changed, and need not be listed.
  Table<ValueId> touched_;
  std::uint32_t first_new_ = 0;

  Table<std::uint32_t> constant_bits_;
  ValueSet leaf_table_;
  /// How many of the first values are leaves that the table lacks, as all are after renumbering.
  std::uint32_t unlisted_leaves_ = 0;
  std::unordered_multimap<std::uint64_t, ArrayId> read_only_arrays_;
  std::unordered_map<std::shared_ptr<const std::vector<std::uint32_t>>, ArrayId> imported_tables_;
};

/// How many operands and conditions read each value.
IdMap<ValueId, std::uint32_t> count_uses(const Function& function);
/// Whether an instruction may run where the program would not have reached it.
bool is_speculable(const Function& function, ValueId id);
/// The element of an array that an access names, in memory order, if every index is a constant and
/// in range.
std::optional<std::uint32_t> constant_element(const Function& function, ValueId access);
/// Whether a selector with these bits matches a label of an `is_case`.
bool is_case(const Function& function, ValueId test, std::uint32_t selector);
/// A variable is a copy, and seldom lasts. This gives the name of each that has gone to what it
/// copied, if that has none, and forgets the names of the rest that have gone.
void pass_names_to_sources(Function& function);
/// Returns the first that there was, or none.
ValueId remove_prints(Function& function);

}  // namespace shale::ir
