#include "spirv/place.hpp"

namespace shale::spirv {

Pointer Place::point(Module& module, std::span<const Word> steps) const {
  if (!member && !element && steps.empty()) return {variable, type};
  Word first[2];
  std::size_t count = 0;
  for (const std::optional<std::uint32_t>& step : {member, element}) {
    if (step) first[count++] = module.constant(ir::int_type, *step);
  }
  const Word id = module.compute(spv::OpAccessChain,
                                 module.pointer(storage_class, module.type(type)), variable);
  module.code.extend(std::span(first, count));
  module.code.extend(steps);
  return {id, type};
}

}  // namespace shale::spirv
