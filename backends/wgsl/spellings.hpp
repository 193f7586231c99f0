// WGSL's names for types, built-in variables and families of functions.
#pragma once

#include "ir/function.hpp"
#include "printer/syntax.hpp"

namespace shale::wgsl {

using printer::Text;

const char* spelled(ir::Type type);
/// WGSL has no literal for an infinity or a NaN, so these are calls to `float_from_bits`.
void print_odd_float(Text& out, std::uint32_t bits, const target::Capabilities& has);
inline constexpr std::string_view float_from_bits = "float__from_bits";

struct BuiltinSpelling {
  /// As in `@builtin(position)`, and the identifier of the parameter or the member.
  const char *attribute, *identifier;
  /// The type that WGSL gives it. It is unsigned where Shale has an int.
  ir::Type type;
};
BuiltinSpelling spelled(ir::Builtin builtin);

const char* atomic_function(ir::Atomic atomic);
/// What follows "pack" or "unpack".
const char* packing_suffix(ir::Packing packing);
std::string subgroup_function(const ir::Operation& operation);

struct FormatSpelling {
  /// Null if no storage texture can have it.
  const char* name;
  /// The tier of formats that a device needs to write it, and to read it too. 3 is beyond all.
  int tier, read_write_tier;
};
FormatSpelling spelled(ir::TexelFormat format);

}  // namespace shale::wgsl
