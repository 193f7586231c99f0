#include "wgsl/ports.hpp"

#include "support/diagnostics.hpp"
#include "wgsl/resources.hpp"

namespace shale::wgsl {

using namespace ir;

namespace {

void declare_port(Text& out, const Layout::Variable& port, unsigned column, unsigned lanes) {
  append_all(out, "@location(", port.location + static_cast<int>(column), ") ");
  const auto [noperspective, centroid, per_sample] = port.interpolation;
  if (port.flat) {
    out += "@interpolate(flat) ";
  } else if (noperspective || centroid || per_sample) {
    append_all(out, "@interpolate(", noperspective ? "linear" : "perspective",
               per_sample ? ", sample"
               : centroid ? ", centroid"
                          : "",
               ") ");
  }
  port.type.is_matrix() ? append(out, column_of(port, column)) : append(out, port.identifier);
  append_all(out, ": ", spelled(vector_type(port.type.scalar, lanes)));
}

void declare_builtin(Text& out, Builtin builtin) {
  const BuiltinSpelling it = spelled(builtin);
  append_all(out, "@builtin(", it.attribute, ") ", it.identifier, ": ");
}

void print_stage(Text& out, const Globals& globals) {
  const Layout& layout = globals.layout;
  append_all(out, '@', stage_names[raw(layout.stage)]);
  if (layout.stage != Stage::compute) return;
  out += " @workgroup_size(";
  for (std::size_t axis = 0; axis < 3; ++axis) {
    if (axis > 0) out += ", ";
    if (const auto& constant = globals.module.entry.group_constants[axis]) {
      append_all(out, "u32(", group_constant_identifier(layout, *constant), ')');
    } else {
      append(out, layout.group_size[axis]);
    }
  }
  out += ')';
}

}  // namespace

std::string column_of(const Layout::Variable& port, unsigned column) {
  return port.type.is_matrix() ? concat(port.identifier, "__", column) : port.identifier;
}

void declare_outputs(Text& out, const Globals& globals) {
  const Layout& layout = globals.layout;
  if (!globals.has_outputs()) return;
  out += "struct Outputs {\n";
  if (layout.stage == Stage::vertex)
    append_all(out, "  @builtin(position) ", layout.invariant_position ? "@invariant " : "",
               clip_position, ": vec4f,\n");
  for (const Layout::Variable& port : layout.outputs) {
    for (unsigned column = 0; column < port.type.columns; ++column) {
      out += "  ";
      declare_port(out, port, column, layout.stage == Stage::fragment ? 4 : port.type.rows);
      out += ",\n";
    }
  }
  unsigned planes = 0;
  globals.written.for_each([&](Builtin builtin) {
    if (std::ranges::count(clip_distances, builtin) > 0) {
      ++planes;
      return;
    }
    out += "  ";
    declare_builtin(out, builtin);
    append_all(out, spelled(spelled(builtin).type), ",\n");
  });
  if (planes > 0) {
    out += "  ";
    declare_builtin(out, Builtin::clip_distance0);
    append_all(out, "array<f32, ", planes, ">,\n");
  }
  out += "}\n";
  if (globals.callee_writes_builtin)
    append_all(out, "var<private> ", outputs_instance, ": Outputs;\n");
}

void print_main_signature(Text& out, const Globals& globals) {
  print_stage(out, globals);
  out += '\n';
  const Builtins& builtins = globals.read_in(globals.module.main());
  unsigned count = 0;
  builtins.for_each([&](Builtin /*builtin*/) { ++count; });
  for (const Layout::Variable& port : globals.layout.inputs) count += port.type.columns;
  const auto begin_parameter = [&] { out += count > 1 ? "\n  " : ""; };
  const auto end_parameter = [&] { out += count > 1 ? "," : ""; };
  out.begin_line(0);
  out += "fn main(";
  for (const Layout::Variable& port : globals.layout.inputs) {
    for (unsigned column = 0; column < port.type.columns; ++column) {
      begin_parameter();
      declare_port(out, port, column, port.type.rows);
      end_parameter();
    }
  }
  builtins.for_each([&](Builtin builtin) {
    begin_parameter();
    declare_builtin(out, builtin);
    out += spelled(spelled(builtin).type);
    end_parameter();
  });
  if (count > 1) {
    out += '\n';
    out.begin_line(0);
  }
  out += globals.has_outputs() ? ") -> Outputs" : ")";
}

}  // namespace shale::wgsl
