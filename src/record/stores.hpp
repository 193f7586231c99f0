#pragma once

#include <map>

#include "ir/function.hpp"

namespace shale::detail {

/// Finds the writes to an array that may have reached an element, without walking past all the
/// rest. It catches up with a recording when it is asked, so it costs other recordings nothing.
class StoreIndex {
 public:
  /// The last write before `limit` that may touch `element`, counted in memory order, or none.
  ir::ValueId last_before(const ir::Function& function, ir::ArrayId array, std::uint32_t element,
                          ir::ValueId limit) {
    catch_up(function);
    ir::ValueId last = ir::ValueId::none;
    for (const std::uint32_t key : {element, any_element}) {
      const std::vector<ir::ValueId>& writes = writes_[{array, key}];
      const auto after = std::ranges::lower_bound(writes, limit);
      if (after != writes.begin() && (last == ir::ValueId::none || after[-1] > last))
        last = after[-1];
    }
    return last;
  }

 private:
  static constexpr std::uint32_t any_element = ~0U;

  void catch_up(const ir::Function& function) {
    for (; listed_ < function.value_count(); ++listed_) {
      const ir::ValueId id{listed_};
      const ir::Instruction& it = function[id];
      if (ir::info(it.op).rule != ir::Rule::array || it.op == ir::Op::load) continue;
      const std::optional<std::uint32_t> element =
          it.op == ir::Op::clear ? std::nullopt : ir::constant_element(function, id);
      writes_[{it.array(), element.value_or(any_element)}].push_back(id);
    }
  }

  std::map<std::pair<ir::ArrayId, std::uint32_t>, std::vector<ir::ValueId>> writes_;
  std::uint32_t listed_ = 0;
};

}  // namespace shale::detail
