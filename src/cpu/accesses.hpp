// Translates the accesses to arrays and buffers, which all become a space and an offset.
#pragma once

#include "cpu/scalars.hpp"

namespace shale::cpu {

class Accesses {
 public:
  Accesses(const ir::Module& module, Code& code, Assembler& assembler);

  Scalars translate(const ir::Function& function, ir::ValueId id,
                    std::span<const Scalars> operands);

 private:
  /// An offset in words, as it is added up.
  struct Place {
    Register offset = Register::none, is_inside = Register::none;
  };

  std::uint32_t space_of(const void* identity, const Space& space);
  std::uint32_t space_of(const ir::Function& function, ir::ArrayId id);
  Register element_count_of(std::uint32_t space);
  void advance(Place& place, Register index, Register count, std::size_t stride);
  Scalars on_storage(const ir::Function& function, ir::ValueId id,
                     std::span<const Scalars> operands);
  Scalars finish(Request request, std::uint32_t space, Place place,
                 std::span<const Scalars> values);
  /// `offset` is none for an operation on the whole space.
  Scalars finish(Request request, Register space, Register offset, std::span<const Scalars> values,
                 bool is_private);

  Code& code_;
  Assembler& assembler_;
  Scalarizer scalars_;
  std::unordered_map<const void*, std::uint32_t> spaces_;
  std::unordered_map<std::uint32_t, Register> element_counts_;
  bool writes_through_pointers_;
};

}  // namespace shale::cpu
