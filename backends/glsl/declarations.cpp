#include "glsl/declarations.hpp"

#include <set>

#include "glsl/resources.hpp"
#include "glsl/spellings.hpp"
#include "printer/constants.hpp"
#include "printer/discards.hpp"
#include "support/diagnostics.hpp"
#include "target/requirements.hpp"

namespace shale::glsl {

using namespace ir;

namespace {

void declare_variables(Text& out, const std::vector<Layout::Variable>& variables,
                       const char* storage, bool has_location) {
  for (const Layout::Variable& it : variables) {
    if (has_location) append_all(out, "layout(location = ", it.location, ") ");
    const auto [noperspective, centroid, per_sample] = it.interpolation;
    if (noperspective) out += "noperspective ";
    if (per_sample || centroid) out += per_sample ? "sample " : "centroid ";
    append_all(out, it.flat ? "flat " : "", storage, ' ', type_name(it.type), ' ', it.identifier,
               ";\n");
  }
}

/// With its constants, or else with zeros.
void initialise(Text& out, const ir::Array& array, const Globals& globals) {
  append_all(out, " = ", type_name(array.type), '[', array.size(), "](");
  for (std::size_t i = 0; i < array.size(); ++i) {
    if (i > 0) out += ", ";
    print_constant(out, array.constants ? array.element(i) : Constant::filled(array.type, 0),
                   globals);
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
    if (array.storage == Storage::constant) initialise(out, array, globals);
    out.end_line(";");
  }
}

void declare_zeros(Text& out, const Function& function, const Globals& globals,
                   std::set<std::string>& declared) {
  if (!function.has(Op::clear)) return;
  function.for_each_instruction([&](ValueId id) {
    if (function[id].op != Op::clear) return;
    const ir::Array& array = function.arrays[function[id].array()];
    if (array.size() > most_zeros || !declared.insert(zeros_for(array)).second) return;
    out.begin_line(0);
    append_all(out, "const ", type_name(array.type), ' ', zeros_for(array), '[', array.size(), ']');
    initialise(out, array, globals);
    out.end_line(";");
  });
}

void declare_version(Text& out, const Layout& layout, const target::Capabilities& has) {
  const bool needs_450 = std::ranges::count(layout.features, target::opengl_4_5) > 0;
  append_all(out, "#version ", needs_450 ? "450 core" : has.version, '\n');
  for (const std::string& extension : layout.extensions)
    append_all(out, "#extension ", extension, " : require\n");
  out += has.precisions ? "precision highp float;\nprecision highp int;\n\n" : "\n";
}

/// The function that stands for `op`, which GLSL gives only through an `out` parameter.
std::string wrapper(Op op, Type operand) {
  const char* const type = type_name(operand);
  if (op == Op::mul_high) {
    return concat(type, ' ', wrapper_name(op), '(', type, " x, ", type, " y) {\n  ", type,
                  " high, low;\n  ", operand.scalar == ScalarType::i32 ? 'i' : 'u',
                  "mulExtended(x, y, high, low);\n  return high;\n}\n");
  }
  const char* const ints = type_name(vector_type(ScalarType::i32, operand.rows));
  return concat(op == Op::exponent ? ints : type, ' ', wrapper_name(op), '(', type, " x) {\n  ",
                ints, " e;\n  ",
                op == Op::exponent ? "frexp(x, e);\n  return e" : "return frexp(x, e)", ";\n}\n");
}

void declare_wrappers(Text& out, const Module& module) {
  std::set<std::string> wrappers;
  for (const Function& function : module.functions()) {
    for (const Op op : {Op::mul_high, Op::significand, Op::exponent}) {
      if (!function.has(op)) continue;
      function.for_each_instruction([&](ValueId id) {
        if (function[id].op == op)
          wrappers.insert(wrapper(op, function.type_of(function.operand(id, 0))));
      });
    }
  }
  for (const std::string& text : wrappers) append_all(out, '\n', text);
}

}  // namespace

std::string zeros_for(const ir::Array& array) {
  return concat("a0_", array.size(), '_', type_name(array.type), "_zeros");
}

void declare_globals(Text& out, const Globals& globals) {
  const Layout& layout = globals.layout;
  const target::Capabilities& has = globals.has;
  declare_version(out, layout, has);
  if (layout.stage == Stage::compute) {
    const auto& [x, y, z] = layout.group_size;
    append_all(out, "layout(local_size_x = ", x, ", local_size_y = ", y, ", local_size_z = ", z,
               ") in;\n");
  } else if (layout.stage == Stage::vertex) {
    declare_variables(out, layout.inputs, has.locations ? "in" : "attribute", has.locations);
    declare_variables(out, layout.outputs, has.locations ? "out" : "varying", has.bindings);
    if (layout.invariant_position) out += "invariant gl_Position;\n";
  } else {
    if (layout.stage != Stage::fragment) internal_error("this stage has no GLSL");
    if (globals.module.has(Op::early_tests)) out += "layout(early_fragment_tests) in;\n";
    declare_variables(out, layout.inputs, has.locations ? "in" : "varying", has.bindings);
    if (has.locations) declare_variables(out, layout.outputs, "out", true);
  }
  declare_resources(out, globals);
  if (globals.flags_discards) append_all(out, "bool ", printer::discarded_flag, " = false;\n");
  std::uint32_t arrays = 0;
  std::set<std::string> zeros;
  for (const Function& function : globals.module.functions()) {
    declare_arrays(out, globals, function, arrays);
    declare_zeros(out, function, globals, zeros);
  }
  declare_wrappers(out, globals.module);
}

}  // namespace shale::glsl
