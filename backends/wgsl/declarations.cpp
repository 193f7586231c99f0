#include "wgsl/declarations.hpp"

#include "printer/constants.hpp"
#include "printer/discards.hpp"
#include "support/diagnostics.hpp"
#include "wgsl/ports.hpp"
#include "wgsl/resources.hpp"

namespace shale::wgsl {

using namespace ir;

namespace {

bool has_derivatives(const Function& function) {
  return function.has_any([](Op op) { return info(op).effect == Effect::convergent; });
}

void declare_directives(Text& out, const Globals& globals) {
  const Layout& layout = globals.layout;
  const auto needs = [&](const char* feature) {
    return std::ranges::count(layout.features, feature) > 0;
  };
  if (needs("clip-distances")) out += "enable clip_distances;\n";
  if (needs("primitive-index")) out += "enable primitive_index;\n";
  if (needs("subgroups")) out += "enable subgroups;\ndiagnostic(off, subgroup_uniformity);\n";
  for (const std::string& extension : layout.extensions)
    append_all(out, "requires ", extension, ";\n");
  // As in GLSL, a derivative is right wherever its neighbours do reach it, with no need of proof.
  const auto functions = globals.module.functions();
  if (layout.stage == Stage::fragment &&
      std::ranges::any_of(functions, [](const Function& it) { return it.block_count() > 1; }) &&
      std::ranges::any_of(functions, has_derivatives))
    out += "diagnostic(off, derivative_uniformity);\n";
  if (out.size() > 0) out += '\n';
}

void declare_table(Text& out, const Globals& globals, const ir::Array& array,
                   std::uint32_t number) {
  // Reading a `const` would be a constant expression, which may not give an infinity.
  const bool holds_bits = globals.holds_bits(array);
  const Type type = holds_bits ? vector_type(ScalarType::u32, array.type.rows) : array.type;
  append_all(out, holds_bits ? "var<private> a" : "const a", number, " = array<", spelled(type),
             ", ", array.size(), ">(");
  for (std::size_t i = 0; i < array.size(); ++i) {
    Constant element = array.element(i);
    element.type = type;
    if (i > 0) out += ", ";
    print_constant(out, element, globals);
  }
  out += ')';
}

/// `declared` counts the global arrays, which are numbered as they first appear.
void declare_arrays(Text& out, const Globals& globals, const Function& function,
                    std::uint32_t& declared) {
  for (const ArrayId id : function.arrays.ids()) {
    const ir::Array& array = function.arrays[id];
    if (array.storage == Storage::local || array.storage == Storage::uniform ||
        globals.array_number(function, id) != declared)
      continue;
    out.begin_line(0);
    if (array.is_shared()) {
      append_all(out, "var<workgroup> a", declared, ": array<",
                 element_type(array.type, globals.is_atomic(id)), ", ", array.size(), '>');
    } else {
      declare_table(out, globals, array, declared);
    }
    out.end_line(";");
    ++declared;
  }
}

}  // namespace

void declare_globals(Text& out, const Globals& globals) {
  declare_directives(out, globals);
  declare_outputs(out, globals);
  declare_resources(out, globals);
  if (globals.flags_discards)
    append_all(out, "var<private> ", printer::discarded_flag, " = false;\n");
  std::uint32_t arrays = 0;
  for (const Function& function : globals.module.functions())
    declare_arrays(out, globals, function, arrays);
  if (globals.needs_float_from_bits)
    append_all(out, "\nfn ", float_from_bits,
               "(bits: u32) -> f32 { return bitcast<f32>(bits); }\n");
}

}  // namespace shale::wgsl
