// A cbuffer's own members are placed with packoffset, but those of a struct in it cannot be, and
// HLSL packs them more tightly than std140: in `struct { float a; float3 b; }`, b is at 4, not 16.
// Nor can an array's stride be less than 16, as it is in std430's push constants.
#include "cross/hlsl.hpp"
#include "support/diagnostics.hpp"

namespace shale::translator {
namespace {

using Member = Layout::Member;

constexpr std::size_t register_size = 16, largest_cbuffer = 4096 * register_size;

std::size_t whole_registers(std::size_t bytes) {
  return (bytes + register_size - 1) / register_size * register_size;
}

std::optional<std::size_t> packed_size(const std::vector<Member>& members, bool has_packoffset);

/// With no padding after its last part, or nothing if HLSL would move one of its parts.
std::optional<std::size_t> packed_size(const Member& member) {
  std::optional<std::size_t> size = 4U * member.type.rows;
  if (!member.members.empty()) {
    size = packed_size(member.members, false);
  } else if (member.type.is_matrix()) {
    if (member.matrix_stride != register_size) return {};
    *size += register_size * (member.type.columns - 1U);
  }
  for (auto it = member.dimensions.rbegin(); size && it != member.dimensions.rend(); ++it) {
    if (it->stride != whole_registers(*size)) return {};
    *size += it->stride * (it->count - 1);
  }
  return size;
}

std::optional<std::size_t> packed_size(const std::vector<Member>& members, bool has_packoffset) {
  std::size_t end = 0;
  bool follows_struct = false;
  for (const Member& member : members) {
    const std::optional<std::size_t> size = packed_size(member);
    if (!size) return {};
    const bool starts_register = !member.members.empty() || !member.dimensions.empty() ||
                                 member.type.is_matrix() ||
                                 end % register_size + *size > register_size;
    // Compilers disagree about whether anything may share a struct's last register.
    if ((starts_register || follows_struct) && member.offset % register_size != 0) return {};
    if (!has_packoffset && member.offset != (starts_register ? whole_registers(end) : end))
      return {};
    end = member.offset + *size;
    follows_struct = !member.members.empty();
  }
  return end;
}

class WordReader {
 public:
  WordReader(Module& module, const Resource& block)
      : module_(module), block_(block), uint_(module.integer_type(false)) {}

  void run() {
    const Word storage = redeclare();
    pointer_ = module_.type(SpvOpTypePointer, {storage, uint_});
    // Shale loads only scalars, vectors and matrices from a block, each through one access chain.
    std::map<Word, Address> addresses;
    module_.rewrite([&](Instruction& it) {
      if (it.op == SpvOpAccessChain && it.words[2] == block_.variable) {
        addresses[it.words[1]] = follow(std::span(it.words).subspan(3));
        it = {};
      } else if (it.op == SpvOpLoad && addresses.contains(it.words[2])) {
        it = load(it.words[0], it.words[1], addresses[it.words[2]]);
      }
    });
  }

 private:
  /// In words.
  struct Address {
    std::size_t fixed = 0, matrix_stride = 0;
    /// The value to add, or 0.
    Word variable = 0;
  };

  Word number(std::size_t n) { return module_.constant(uint_, static_cast<Word>(n)); }

  /// Gives the block's storage class.
  Word redeclare() {
    const Instruction& old_pointer = module_.global(module_.type_of(block_.variable));
    const Word storage = old_pointer.words[1];
    const Word array = module_.new_id();
    const Word type = module_.new_id();
    module_.declare({SpvOpTypeArray,
                     {array, module_.vector_type(uint_, 4),
                      number(whole_registers(block_.size) / register_size)}});
    module_.decorate(array, SpvDecorationArrayStride, {register_size});
    module_.declare({SpvOpTypeStruct, {type, array}});
    module_.decorate(type, SpvDecorationBlock);
    module_.decorations.push_back({SpvOpMemberDecorate, {type, 0, SpvDecorationOffset, 0}});
    module_.names[type] = std::exchange(module_.names[old_pointer.words[2]], {});
    module_.member_names[{type, 0}] = "words";
    module_.declare({SpvOpVariable,
                     {module_.type(SpvOpTypePointer, {storage, type}), block_.variable, storage}});
    return storage;
  }

  Address follow(std::span<const Word> steps) {
    Address address;
    const std::vector<Member>* members = &block_.members;
    for (auto step = steps.begin(); step != steps.end();) {
      const Member& member = members->at(module_.bits_of(*step++).value_or(~0U));
      address.fixed += member.offset / 4;
      address.matrix_stride = member.matrix_stride / 4;
      for (const Member::Dimension& dimension : member.dimensions)
        advance(address, *step++, dimension.stride / 4);
      members = &member.members;
    }
    return address;
  }

  void advance(Address& address, Word index, std::size_t stride) {
    if (const std::optional<Word> known = module_.bits_of(index)) {
      address.fixed += *known * stride;
      return;
    }
    const Word part =
        module_.compute(SpvOpIMul, uint_, {module_.as_unsigned(index), number(stride)});
    address.variable =
        address.variable == 0 ? part : module_.compute(SpvOpIAdd, uint_, {address.variable, part});
  }

  Word load_word(const Address& address, std::size_t further) {
    const std::size_t fixed = address.fixed + further;
    Words steps{block_.variable, number(0), number(fixed / 4), number(fixed % 4)};
    if (address.variable != 0) {
      const Word word = module_.compute(SpvOpIAdd, uint_, {address.variable, number(fixed)});
      steps[2] = module_.compute(SpvOpShiftRightLogical, uint_, {word, number(2)});
      steps[3] = module_.compute(SpvOpBitwiseAnd, uint_, {word, number(3)});
    }
    return module_.compute(SpvOpLoad, uint_, {module_.compute(SpvOpAccessChain, pointer_, steps)});
  }

  Word load_vector(Word type, const Address& address, std::size_t further) {
    Words lanes(module_.lanes_of(type));
    for (Word& lane : lanes) lane = load_word(address, further++);
    const Word bits_type = module_.vector_type(uint_, module_.lanes_of(type));
    const Word bits =
        lanes.size() == 1 ? lanes[0] : module_.compute(SpvOpCompositeConstruct, bits_type, lanes);
    return type == bits_type ? bits : module_.compute(SpvOpBitcast, type, {bits});
  }

  Instruction load(Word type, Word id, const Address& address) {
    const Instruction& matrix = module_.global(type);
    if (matrix.op != SpvOpTypeMatrix)
      return {SpvOpCopyObject, {type, id, load_vector(type, address, 0)}};
    Instruction whole{SpvOpCompositeConstruct, {type, id}};
    for (Word column = 0; column < matrix.words[2]; ++column)
      whole.words.push_back(load_vector(matrix.words[1], address, column * address.matrix_stride));
    return whole;
  }

  Module& module_;
  const Resource& block_;
  Word uint_, pointer_ = 0;
};

}  // namespace

void keep_block_bytes(Source& source) {
  for (const Resource& block : source.resources) {
    if (block.size > largest_cbuffer) {
      throw Error(concat("the block ", in_quotes(block.binding.name), " has ", block.size,
                         " bytes, and a constant buffer of HLSL holds 65,536 at most.\n"
                         "  Use a StorageBuffer."));
    }
    if (!packed_size(block.members, true)) WordReader(source.module, block).run();
  }
}

}  // namespace shale::translator
