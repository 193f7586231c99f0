#include "cross/msl.hpp"
#include "support/diagnostics.hpp"

namespace shale::translator {
namespace {

/// Metal orders memory only where a whole group waits, and SPIRV-Cross makes every barrier wait.
/// That is safe in a block that has such a wait already.
void check_barriers(const Module& module) {
  bool orders = false;
  bool waits = false;
  for (const Instruction& it : module.code) {
    orders |= it.op == SpvOpMemoryBarrier;
    waits |= it.op == SpvOpControlBarrier && module.bits_of(it.words[0]) == Word{SpvScopeWorkgroup};
    if (it.op != SpvOpLabel && it.op != SpvOpFunctionEnd) continue;
    if (orders && !waits) {
      throw Error(
          "Metal has no memory barrier that stands alone.\n"
          "  Put it next to a barrier() in a kernel, or leave it out.");
    }
    orders = waits = false;
  }
}

}  // namespace

void edit_metal_operations(Source& source) {
  if (source.module.has_builtin(SpvBuiltInViewIndex))
    throw Error("Metal has no view_index().\n  Draw an instance for each view, with set_layer.");
  check_barriers(source.module);
  for (Instruction& it : source.module.code) {
    // SPIRV-Cross would call fast::min and the like, which may mistake an infinity or a NaN.
    if (it.function() == GLSLstd450FMin) it.words[3] = GLSLstd450NMin;
    if (it.function() == GLSLstd450FMax) it.words[3] = GLSLstd450NMax;
    if (it.function() == GLSLstd450FClamp) it.words[3] = GLSLstd450NClamp;
    if (it.op == SpvOpImageTexelPointer) {
      throw Error(concat("the image ", in_quotes(source.texture_behind(it.words[2]).binding.name),
                         " has an atomic operation, which Metal 2.3 allows only on a buffer.\n"
                         "  Use a StorageBuffer."));
    }
    if (it.op >= SpvOpGroupNonUniformSMin && it.op <= SpvOpGroupNonUniformLogicalXor &&
        it.words[3] != SpvGroupOperationReduce)
      throw Error("Metal has inclusive and exclusive subgroup operations only for Add and Mul");
  }
}

void add_image_fences(std::string& text) {
  for (std::size_t at = 0; (at = text.find(".write(", at)) != std::string::npos;) {
    const std::size_t line = text.rfind('\n', at) + 1;
    const std::size_t name = text.find_first_not_of(' ', line);
    const bool is_read = text.find(concat("access::read_write> ", text.substr(name, at - name),
                                          " [[")) != std::string::npos;
    const std::string fence = is_read ? text.substr(line, at - line) + ".fence();\n" : "";
    at = text.find('\n', at) + 1;
    text.insert(at, fence);
  }
}

}  // namespace shale::translator
