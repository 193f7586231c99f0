#include "glsl/declarations.hpp"

#include <set>

#include "glsl/constants.hpp"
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
    out.begin_line(0);
    if (has.bindings)
      append_all(out, "layout(binding = ", it.binding, it.storage ? ", rgba32f) writeonly " : ") ");
    append_all(out, "uniform ", has.precisions ? "highp " : "",
               it.storage ? "image2D" : type_name(it.kind), ' ', it.identifier);
    out.end_line(";");
  }
}

void declare_buffers(Text& out, const Globals& globals) {
  // None is `restrict`, since two arguments may be the same buffer.
  for (std::size_t i = 0; i < globals.buffers.size(); ++i) {
    const Layout::BufferEntry& it = globals.layout.buffers[i];
    out.begin_line(0);
    append_all(out, "layout(std430, binding = ", it.binding, ") ",
               globals.module.has(Op::barrier) ? "coherent " : "", "buffer f", it.binding, " { ",
               type_name(vector_type(globals.buffers[i].scalar)), ' ', it.identifier);
    out.end_line("[]; };");
  }
}

/// With its constants, or else with zeros.
void initialise(Text& out, const ir::Array& array, const target::Capabilities& has) {
  append_all(out, " = ", type_name(array.type), '[', array.size(), "](");
  for (std::size_t i = 0; i < array.size(); ++i) {
    if (i > 0) out += ", ";
    print_constant(out, array.constants ? array.element(i) : Constant::filled(array.type, 0), has);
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
    append_all(out, array.is_shared() ? "shared " : "const ", type_name(array.type), " a",
               declared++, '[', array.size(), ']');
    if (array.storage == Storage::constant) initialise(out, array, globals.has);
    out.end_line(";");
  }
}

void declare_zeros(Text& out, const Function& function, const target::Capabilities& has,
                   std::set<std::string>& declared) {
  if (!function.has(Op::clear)) return;
  function.for_each_instruction([&](ValueId id) {
    if (function[id].op != Op::clear) return;
    const ir::Array& array = function.arrays[function[id].array()];
    if (array.size() > most_zeros || !declared.insert(zeros_for(array)).second) return;
    out.begin_line(0);
    append_all(out, "const ", type_name(array.type), ' ', zeros_for(array), '[', array.size(), ']');
    initialise(out, array, has);
    out.end_line(";");
  });
}

}  // namespace

std::string zeros_for(const ir::Array& array) {
  return concat("a0_", array.size(), '_', type_name(array.type), "_zeros");
}

void declare_globals(Text& out, const Globals& globals) {
  const Layout& layout = globals.layout;
  const target::Capabilities& has = globals.has;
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
  declare_buffers(out, globals);
  std::uint32_t arrays = 0;
  std::set<std::string> zeros;
  for (const Function& function : globals.module.functions()) {
    declare_arrays(out, globals, function, arrays);
    declare_zeros(out, function, has, zeros);
  }
}

}  // namespace shale::glsl
