// Builds programs out of programs. A result has the stage of its operands, which must not differ.
#pragma once

#include "shale/program.hpp"

namespace shale {

/// An input or output, by name or by position.
class PortId {
 public:
  PortId(const char* name);
  PortId(std::string name);
  PortId(int index);

  /// Null if it is a position.
  [[nodiscard]] const std::string* shale_name() const { return by_name_ ? &name_ : nullptr; }
  [[nodiscard]] int shale_index() const { return index_; }
  [[nodiscard]] std::string shale_describe() const;

 private:
  std::string name_;
  int index_ = 0;
  bool by_name_ = true;
};

/// Feeds `f`'s outputs to `g`'s inputs in order. Inputs of `g` left over follow `f`'s inputs;
/// outputs of `f` left over follow `g`'s outputs.
Program connect(const Program& f, const Program& g, CallSite site = {});
/// Side by side: inputs and outputs are concatenated.
Program combine(const Program& f, const Program& g, CallSite site = {});
/// Feeds each input of `g` from the output of `f` with its name. The rest are left over as in
/// `connect`, except that an input of `g` named like an input of `f` shares it.
Program connect_by_name(const Program& f, const Program& g, CallSite site = {});
/// Like `combine`, but inputs with the same name become one.
Program combine_by_name(const Program& f, const Program& g, CallSite site = {});

/// Names the first inputs, in order: `name_inputs(f, {"position", "uv"})`.
Program name_inputs(const Program& f, const std::vector<std::string>& names, CallSite site = {});
/// Names the first outputs, in order.
Program name_outputs(const Program& f, const std::vector<std::string>& names, CallSite site = {});
/// Renames one input, which is given by its name or its index.
Program rename_input(const Program& f, const PortId& port, std::string name, CallSite site = {});
/// Renames one output, which is given by its name or its index.
Program rename_output(const Program& f, const PortId& port, std::string name, CallSite site = {});
/// Moves these inputs to the front, in this order.
Program reorder_inputs(const Program& f, const std::vector<PortId>& first, CallSite site = {});
/// Moves these outputs to the front, in this order.
Program reorder_outputs(const Program& f, const std::vector<PortId>& first, CallSite site = {});
/// Removes these inputs, which then read as zero.
Program drop_inputs(const Program& f, const std::vector<PortId>& ports, CallSite site = {});
/// Removes these outputs. The work that only they needed goes when it is optimized.
Program drop_outputs(const Program& f, const std::vector<PortId>& ports, CallSite site = {});

namespace detail {

struct ProgramArg {
  ProgramArg(const Program& operand, CallSite where = {}) : program(operand), site(where) {}
  const Program& program;
  CallSite site;
};

/// The program with no inputs whose outputs are `value`: a uniform, or a constant.
Program source_of(Object value, CallSite site);
/// Binds the first input to a host number, converted to that input's type.
Program bind_number(const Program& f, double number, CallSite site);
Program bind_first(const Program& f, const Program& source, CallSite site);
Program replace_uniform(const Program& f, Object uniform, const UniformParts& parts, bool by_input);

/// Ends a recording with `copies` of its only input, `value`, as outputs of the same names.
Program finish_passing_on(Recording& recording, Object value, int copies, CallSite site);

template <class T>
Program pass_on(int copies, std::string_view name, CallSite site) {
  Recording recording(Stage::none, site);
  return finish_passing_on(recording, object_of(input<T>(name, site)), copies, site);
}

}  // namespace detail

inline Program operator<<(detail::ProgramArg g, const Program& f) {
  return connect(f, g.program, g.site);
}
inline Program operator&(detail::ProgramArg f, const Program& g) {
  return combine(f.program, g, f.site);
}

/// Binds the first input to a uniform or a constant; a struct or an array binds as many as it has.
template <detail::Reflected T>
Program operator<<(detail::ProgramArg f, const T& value) {
  return detail::bind_first(f.program, detail::source_of(detail::object_of(value), f.site), f.site);
}
template <detail::HostNumber T>
Program operator<<(detail::ProgramArg f, T number) {
  return detail::bind_number(f.program, static_cast<double>(number), f.site);
}

/// Turns the uniform into a last input.
template <class T>
Program operator>>(const Program& f, const Uniform<T>& uniform) {
  return detail::replace_uniform(f, detail::object_of(uniform), uniform.shale_parts, true);
}

/// Bakes in the uniform's present value.
template <class T>
Program freeze(const Program& f, const Uniform<T>& uniform) {
  return detail::replace_uniform(f, detail::object_of(uniform), uniform.shale_parts, false);
}

/// The program that takes a `T` and gives it back. `keep<Vec3>() & f` passes a value by `f`.
template <class T>
Program keep(std::string_view name = {}, CallSite site = {}) {
  return detail::pass_on<T>(1, name, site);
}
/// The program that takes a `T` and gives nothing: `(keep<Vec3>() & lose<Float>()) << f`.
template <class T>
Program lose(std::string_view name = {}, CallSite site = {}) {
  return detail::pass_on<T>(0, name, site);
}
/// The program that takes a `T` and gives it twice.
template <class T>
Program dup(std::string_view name = {}, CallSite site = {}) {
  return detail::pass_on<T>(2, name, site);
}

}  // namespace shale
