// Prints an ARB program, and counts what it uses.
#include "arb/emit.hpp"

#include <cmath>

#include "arb/machine.hpp"
#include "support/diagnostics.hpp"

namespace shale::arb {
namespace {

using File = Place::File;
using ir::Swizzle;

constexpr int varying_slots = 8;

void check_varyings(const Layout& layout) {
  for (const Layout::Variable& varying :
       layout.stage == Stage::vertex ? layout.outputs : layout.inputs) {
    if (varying.location + varying.type.columns <= varying_slots) continue;
    throw Error(concat("ARB programs have ", varying_slots,
                       " slots of four floats for varyings, and ", in_quotes(varying.identifier),
                       " does not fit.\n  Compiling both stages together packs them; otherwise use "
                       "fewer, or a GLSL target."));
  }
}

class Printer {
 public:
  Printer(const ir::Function& function, const Layout& layout, const Machine& machine)
      : function_(function),
        layout_(layout),
        machine_(machine),
        is_vertex_(layout.stage == Stage::vertex) {}

  std::string run(ir::Origins* origins) {
    const std::size_t registers = machine_.temporaries.size();
    out_ = is_vertex_ ? "!!ARBvp1.0\n" : "!!ARBfp1.0\n";
    if (!is_vertex_ && std::ranges::any_of(layout_.outputs, &Layout::Variable::location))
      out_ += "OPTION ARB_draw_buffers;\n";
    if (std::ranges::any_of(layout_.textures, detail::is_shadow, &Layout::TextureEntry::kind))
      out_ += "OPTION ARB_fragment_program_shadow;\n";
    for (const Layout::Variable& input : layout_.inputs) {
      if (input.type.is_matrix()) continue;
      append_all(out_, "ATTRIB ", input.identifier,
                 is_vertex_ ? " = vertex.attrib[" : " = fragment.texcoord[", input.location,
                 "];\n");
    }
    declare_parameters();
    for (std::size_t i = 0; i < registers; ++i)
      append_all(out_, i == 0 ? "TEMP r" : ", r", i, i + 1 == registers ? ";\n" : "");
    if (std::ranges::any_of(machine_.code, &Instruction::uses_address)) out_ += "ADDRESS A0;\n";
    for (const Instruction& instruction : machine_.code) {
      const std::size_t start = out_.size();
      print(instruction);
      if (origins == nullptr) continue;
      for (const ir::StatementId origin : instruction.origins) {
        if (origin.exists()) origins->push_back({{start, out_.size()}, &function_, origin});
      }
    }
    return std::move(out_ += "END\n");
  }

  [[nodiscard]] int parameters() const { return parameters_; }

 private:
  void numbers(ScalarType scalar, std::span<const std::uint32_t> bits) {
    for (std::size_t i = 0; i < bits.size(); ++i) {
      const auto number = static_cast<float>(ir::to_number(scalar, bits[i]));
      if (!std::isfinite(number))
        throw Error(
            "an ARB program cannot index a table that holds an infinity or a NaN.\n  Make the "
            "table a Uniform.");
      append_float(out_ += i == 0 ? "{" : ", ", number);
    }
    out_ += '}';
    ++parameters_;
  }

  void declare_parameters() {
    for (const Layout::UniformEntry& it : layout_.uniforms) {
      const int count = static_cast<int>(std::max(1U, it.array_size)) * it.type.columns;
      parameters_ += count;
      if (it.array_size == 0 && count == 1) {
        append_all(out_, "PARAM ", it.identifier, " = program.local[", it.location, "];\n");
      } else {
        append_all(out_, "PARAM ", it.identifier, '[', count, "] = {program.local[", it.location,
                   count > 1 ? concat("..", it.location + count - 1) : "", "]};\n");
      }
    }
    for (const ir::ArrayId id : function_.arrays.ids()) {
      const ir::Array& array = function_.arrays[id];
      if (array.storage != ir::Storage::constant) continue;
      append_all(out_, "PARAM a", ir::raw(id), '[', array.size(), "] = {");
      for (std::size_t i = 0; i < array.size(); ++i) {
        if (i > 0) out_ += ", ";
        numbers(array.type.scalar,
                std::span(*array.constants).subspan(i * array.type.rows, array.type.rows));
      }
      out_ += "};\n";
    }
    for (std::size_t i = 0; i < machine_.constants.size(); ++i) {
      append_all(out_, "PARAM c", i, " = ");
      const Numbers& held = machine_.constants[i];
      numbers(ScalarType::f32, std::span(held.bits).first(held.count));
      out_ += ";\n";
    }
  }

  void name(const Place& place) {
    if (place.file == File::named) return append(out_, machine_.names[place.index]);
    append_all(out_, place.file == File::temporary ? 'r' : 'c', place.index);
  }
  void letters(Swizzle lanes) {
    out_ += '.';
    for (unsigned i = 0; i < lanes.size(); ++i) out_ += "xyzw"[lanes[i]];
  }

  /// Position n of the source must arrive in lane `wanted[n]`. A swizzle has one letter or four.
  void source(const Place& place, Swizzle wanted, bool is_scalar) {
    if (place.negated) out_ += '-';
    name(place);
    if (!is_scalar && place.lanes == wanted) return;
    if (place.lanes.is_splat()) return letters(Swizzle::splat(place.lanes[0]));
    unsigned lanes[] = {0, 1, 2, 3};
    for (unsigned i = 0; i < wanted.size(); ++i) lanes[wanted[i]] = place.lanes[i];
    Swizzle full;
    for (const unsigned lane : lanes) full.push(lane);
    letters(full);
  }

  void print(Instruction it) {
    static constexpr const char* kinds[] = {"1D", "2D", "3D", "CUBE", "SHADOW1D", "SHADOW2D"};
    const Reads reads = it.info().reads;
    const bool subtracts = it.opcode == Opcode::ADD && std::exchange(it.sources[1].negated, false);
    append_all(out_, subtracts ? "SUB" : it.info().name, it.saturates ? "_SAT " : " ");
    if (it.target.file != File::none) {
      name(it.target);
      if (it.target.lanes.size() < 4) letters(Swizzle::of(it.target.lanes.mask()));
    }
    bool needs_comma = it.target.file != File::none;
    for (const Place& place : it.sources) {
      if (place.file == File::none) break;
      if (std::exchange(needs_comma, true)) out_ += ", ";
      source(place,
             reads == Reads::by_lane ? it.target.lanes : Swizzle::identity(place.lanes.size()),
             reads == Reads::scalar);
    }
    if (it.texture != nullptr)
      append_all(out_, ", texture[", it.texture->binding, "], ", kinds[ir::raw(it.texture->kind)]);
    out_ += ";\n";
  }

  const ir::Function& function_;
  const Layout& layout_;
  const Machine& machine_;
  bool is_vertex_;
  std::string out_;
  int parameters_ = 0;
};

}  // namespace

std::string emit(const ir::Function& function, Layout& layout, ir::Origins* origins) {
  check_varyings(layout);
  const Machine machine =
      arrange(select_instructions(function, lower::Entries(function, layout)), layout.stage);
  Printer printer(function, layout, machine);
  std::string text = printer.run(origins);
  layout.arb = {
      static_cast<int>(machine.code.size()),
      static_cast<int>(std::ranges::count_if(machine.code, &Instruction::uses_texture_unit)),
      static_cast<int>(machine.temporaries.size()), printer.parameters(),
      layout.stage == Stage::fragment ? static_cast<int>(count_indirections(machine)) : 0};
  return text;
}

}  // namespace shale::arb
