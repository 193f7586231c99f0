#include "glsl/declarations.hpp"

#include <set>

#include "support/diagnostics.hpp"

namespace shale::glsl {

using namespace ir;

namespace {

void declare_variables(Text& out, const std::vector<Layout::Variable>& variables,
                       const char* storage, bool has_location) {
  for (const Layout::Variable& it : variables) {
    if (has_location) append_all(out, "layout(location = ", it.location, ") ");
    append_all(out, it.flat ? "flat " : "", storage, ' ', type_name(it.type), ' ', it.identifier,
               ";\n");
  }
}

void declare_uniforms(Text& out, const Layout& layout, const target::Capabilities& has) {
  const Layout::Block& block = layout.block;
  if (block.declared)
    append_all(out, "layout(std140", has.bindings ? concat(", binding = ", block.binding) : "",
               ") uniform ", block.identifier, " {\n");
  for (const Layout::UniformEntry& it : layout.uniforms) {
    append_all(out, block.declared ? "  " : "uniform ", type_name(it.type), ' ', it.identifier);
    if (it.array_size > 0) append_all(out, '[', it.array_size, ']');
    out += ";\n";
  }
  if (block.declared) out += "};\n";
  for (const Layout::TextureEntry& it : layout.textures) {
    if (has.bindings)
      append_all(out, "layout(binding = ", it.binding, it.storage ? ", rgba32f) writeonly " : ") ");
    append_all(out, "uniform ", has.precisions ? "highp " : "",
               it.storage ? "image2D" : type_name(it.kind), ' ', it.identifier, ";\n");
  }
}

void declare_buffers(Text& out, const Function& function, const lower::Entries& entries) {
  const bool has_barrier = function.has(Op::barrier);
  // None is `restrict`, since two arguments may be the same buffer.
  for (std::size_t i = 0; i < entries.buffers.size(); ++i) {
    const Layout::BufferEntry& it = entries.layout.buffers[i];
    append_all(out, "layout(std430, binding = ", it.binding, ") ", has_barrier ? "coherent " : "",
               "buffer f", it.binding, " { ", type_name(vector_type(entries.buffers[i].scalar)),
               ' ', it.identifier, "[]; };\n");
  }
}

/// With its constants, or else with zeros.
void initialise(Text& out, const ir::Array& array, Expressions& expressions) {
  append_all(out, " = ", type_name(array.type), '[', array.size(), "](");
  for (std::size_t i = 0; i < array.size(); ++i) {
    out += i == 0 ? "" : i * array.type.rows % 12 == 0 ? ",\n    " : ", ";
    expressions.constant(array.constants ? array.element(i) : Constant::filled(array.type, 0));
  }
  out += ')';
}

void declare_arrays(Text& out, const Function& function, Expressions& expressions) {
  for (const ArrayId id : function.arrays.ids()) {
    const ir::Array& array = function.arrays[id];
    if (array.storage == Storage::local || array.storage == Storage::uniform) continue;
    append_all(out, array.is_shared() ? "shared " : "const ", type_name(array.type), " a", raw(id),
               '[', array.size(), ']');
    if (array.storage == Storage::constant) initialise(out, array, expressions);
    out += ";\n";
  }
}

void declare_zeros(Text& out, const Function& function, Expressions& expressions) {
  if (!function.has(Op::clear)) return;
  std::set<std::string> declared;
  function.for_each_instruction([&](ValueId id) {
    if (function[id].op != Op::clear) return;
    const ir::Array& array = function.arrays[function[id].array()];
    if (array.size() > most_zeros || !declared.insert(zeros_for(array)).second) return;
    append_all(out, "const ", type_name(array.type), ' ', zeros_for(array), '[', array.size(), ']');
    initialise(out, array, expressions);
    out += ";\n";
  });
}

}  // namespace

std::string zeros_for(const ir::Array& array) {
  return concat("a0_", array.size(), '_', type_name(array.type), "_zeros");
}

void declare_globals(Text& out, const Function& function, const lower::Entries& entries,
                     const target::Capabilities& has, Expressions& expressions) {
  const Layout& layout = entries.layout;
  append_all(out, "#version ", has.version,
             has.precisions ? "\nprecision highp float;\nprecision highp int;" : "", "\n\n");
  if (layout.stage == Stage::compute) {
    const auto& [x, y, z] = layout.group_size;
    append_all(out, "layout(local_size_x = ", x, ", local_size_y = ", y, ", local_size_z = ", z,
               ") in;\n");
  } else if (layout.stage == Stage::vertex) {
    declare_variables(out, layout.inputs, has.locations ? "in" : "attribute", has.locations);
    declare_variables(out, layout.outputs, has.locations ? "out" : "varying", has.bindings);
  } else {
    if (layout.stage != Stage::fragment) internal_error("this stage has no GLSL");
    declare_variables(out, layout.inputs, has.locations ? "in" : "varying", has.bindings);
    if (has.locations) declare_variables(out, layout.outputs, "out", true);
  }
  declare_uniforms(out, layout, has);
  declare_buffers(out, function, entries);
  declare_arrays(out, function, expressions);
  declare_zeros(out, function, expressions);
}

}  // namespace shale::glsl
