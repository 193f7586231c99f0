// Lists the accesses to each array, for the passes that work on memory.
#pragma once

#include <optional>

#include "ir/function.hpp"

namespace shale::analysis {

/// In program order.
inline ir::IdMap<ir::ArrayId, std::vector<ir::ValueId>> find_accesses(
    const ir::Function& function) {
  ir::IdMap<ir::ArrayId, std::vector<ir::ValueId>> accesses(function.arrays.size());
  function.for_each_instruction([&](ir::ValueId id) {
    if (ir::info(function[id].op).rule == ir::Rule::array)
      accesses[function[id].array()].push_back(id);
  });
  return accesses;
}

inline bool has_local_arrays(const ir::Function& function) {
  for (const ir::ArrayId id : function.arrays.ids()) {
    if (function.arrays[id].storage == ir::Storage::local) return true;
  }
  return false;
}

/// The indices of a load, a store or an atomic.
inline ir::Operands indices_of(const ir::Function& function, ir::ValueId access) {
  return function.operands(access).first(function.arrays[function[access].array()].rank());
}

}  // namespace shale::analysis
