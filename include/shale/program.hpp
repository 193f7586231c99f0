// Recording programs, and calling them.
#pragma once
#include "shale/detail/hide_macros.def"

#include <memory>
#include <string>
#include <string_view>
#include <tuple>
#include <vector>

#include "shale/aggregates.hpp"
#include "shale/texture.hpp"
#include "shale/uniform.hpp"

namespace shale {

namespace detail {

struct ProgramData;

/// A host number becomes the matching shader scalar.
template <class T>
struct ShaderTypeOf {
  using Type = Plain<T>;
};
template <HostNumber T>
struct ShaderTypeOf<T> {
  using Integer = std::conditional_t<std::is_unsigned_v<T>, UInt, Int>;
  using Type = std::conditional_t<std::is_floating_point_v<T>, Float,
                                  std::conditional_t<BoolLane<T>, Boolean, Integer>>;
};
template <class... T>
struct ShaderTypeOf<std::tuple<T...>> {
  using Type = std::tuple<typename ShaderTypeOf<std::remove_cvref_t<T>>::Type...>;
};
template <class T>
using ShaderType = typename ShaderTypeOf<std::remove_cvref_t<T>>::Type;

/// An operand whose conversion learns the user's line.
template <class T>
struct Located {
  Located(const T& operand, CallSite where = {}) : value(operand), site(where) {}
  const T& value;
  CallSite site;
};

/// The first of any number of arguments, whose conversion learns the user's line.
struct FirstArgument {
  template <Reflected T>
  FirstArgument(const T& value, CallSite where = {}) : object(object_of(value)), site(where) {}
  /// `scalar` lives until the call that this is an argument of has ended.
  template <HostNumber T>
  FirstArgument(T number, CallSite where = {}, ShaderType<T>&& scalar = {})
      : object(object_of(scalar)), site(where) {
    scalar.shale_handle = ShaderType<T>(number, where).shale_handle;
  }
  Object object;
  CallSite site;
};

}  // namespace detail

/// An immutable recorded program, cheap to copy and safe to share between threads.
class Program {
 public:
  /// The empty program: no inputs, no outputs.
  Program();
  explicit Program(std::shared_ptr<const detail::ProgramData> data);
  Program(const Program& other);
  Program& operator=(const Program& other);
  ~Program();

  /// `Stage::none`, unless it is a vertex, fragment or compute shader.
  [[nodiscard]] Stage stage() const;
  /// One for each scalar, vector, matrix or pointer that it takes, in order.
  [[nodiscard]] std::vector<Port> inputs() const;
  /// One for each scalar, vector or matrix that it gives, in order.
  [[nodiscard]] std::vector<Port> outputs() const;
  /// In the order that they were declared.
  [[nodiscard]] std::vector<UniformInfo> uniforms() const;
  /// Those that it uses, with those of the programs that it calls.
  [[nodiscard]] std::vector<AnyTexture> textures() const;

  /// Calls a program whose C++ signature is not known: `p.call<Vec3>(normal, 0.5)`.
  template <class Result = void, class... Rest>
  Result call(detail::FirstArgument first, const Rest&... rest) const;
  template <class Result = void>
  Result call(CallSite site = {}) const;

  [[nodiscard]] const detail::ProgramData& shale_data() const;

 private:
  std::shared_ptr<const detail::ProgramData> data_;
};

namespace detail {

using Objects = std::initializer_list<Object>;

/// Makes this thread record for as long as it lives.
class Recording {
 public:
  Recording(Stage stage, CallSite site);
  Recording(std::string_view name, CallSite site);
  Recording(const Recording&) = delete;
  Recording& operator=(const Recording&) = delete;
  ~Recording();
  Program finish(Objects results);

 private:
  void* recorder_;
};

/// `object` must be newly made.
void add_input(Object object, std::string_view name, CallSite site);
void add_output(Object object, std::string_view name, CallSite site);
void name_object(Object object, std::string_view name, CallSite site);
void warn_of_reference_parameter(CallSite site);
void return_objects(Objects values, CallSite site);
void call_program(const Program& program, Objects arguments, Objects results, CallSite site);
Program with_stage(const Program& program, Stage stage, std::array<unsigned, 3> group_size,
                   CallSite site);

template <class T>
inline constexpr bool is_tuple = false;
template <class... T>
inline constexpr bool is_tuple<std::tuple<T...>> = true;

template <class T>
decltype(auto) as_shader_value(const T& value, CallSite site) {
  if constexpr (HostNumber<T>) {
    return ShaderType<T>(value, site);
  } else {
    return (value);
  }
}

/// Calls `use` with the objects in `values`, which is one value or a tuple.
template <class T, class Use>
auto with_objects(const T& values, CallSite site, const Use& use) {
  if constexpr (is_tuple<T>) {
    return std::apply(
        [&](const auto&... value) { return use({object_of(as_shader_value(value, site))...}); },
        values);
  } else {
    return use({object_of(as_shader_value(values, site))});
  }
}

template <class... T>
void return_values(CallSite site, const T&... values) {
  if constexpr (sizeof...(T) == 1) {
    with_objects(values..., site, [&](Objects objects) { return_objects(objects, site); });
  } else {
    return_objects({object_of(as_shader_value(values, site))...}, site);
  }
}

template <class Result>
Result invoke(const Program& program, Objects arguments, CallSite site) {
  if constexpr (std::is_void_v<Result>) {
    call_program(program, arguments, {}, site);
  } else {
    Result result{};
    with_objects(result, site,
                 [&](Objects results) { call_program(program, arguments, results, site); });
    return result;
  }
}

}  // namespace detail

/// A program that remembers its C++ signature, so that it can be called like a function.
template <class Result, class... Parameters>
class Callable : public Program {
 public:
  explicit Callable(const Program& program) : Program(program) {}

  /// In a recording it calls the program, or inlines it if it has no name. On the host it runs it.
  Result operator()(const Parameters&... arguments, CallSite site = {}) const {
    return detail::invoke<Result>(*this, {detail::object_of(arguments)...}, site);
  }
};

template <class Result, class... Rest>
Result Program::call(detail::FirstArgument first, const Rest&... rest) const {
  return detail::invoke<Result>(
      *this, {first.object, detail::object_of(detail::as_shader_value(rest, first.site))...},
      first.site);
}
template <class Result>
Result Program::call(CallSite site) const {
  return detail::invoke<Result>(*this, {}, site);
}

namespace detail {

/// A call to this is ambiguous just if `F` takes anything, and so never compiles `F`'s body.
template <class F>
struct Rival : F {
  using F::operator();
  void operator()(...);
};
template <class F, class... Anything>
constexpr bool is_generic() {
  if constexpr (!std::is_class_v<F> || sizeof...(Anything) > 8) {
    return false;
  } else {
    return (std::is_invocable_v<Rival<F>&> &&
            !std::is_invocable_v<Rival<F>&, Rival<F>*, Anything...>) ||
           is_generic<F, Rival<F>*, Anything...>();
  }
}

/// g++ also comes here with a lambda whose body has an error, which it has already reported.
template <class F>
struct Signature {
  static_assert(!is_generic<F>(),
                "a shader's parameters are its inputs, so each needs a type, not auto");
  static_assert(is_generic<F>(),
                "a shader must be a function or lambda that compiles, and that has one signature");
  using Recorded = Program;
  template <class StageOrName>
  static Program record(const F& body, StageOrName kind, CallSite site);
};
template <class F>
  requires requires { &F::operator(); }
struct Signature<F> : Signature<decltype(&F::operator())> {};
template <class R, class... P, bool NoExcept>
struct Signature<R (*)(P...) noexcept(NoExcept)> {
  static_assert((Reflected<P> && ...),
                "a parameter must be a shader value, an Array or a struct with SH_STRUCT");
  using Recorded = Callable<ShaderType<R>, Plain<P>...>;

  template <class F, class StageOrName>
  static Program record(F& body, StageOrName kind, CallSite site) {
    Recording recording(kind, site);
    if constexpr ((std::is_same_v<P, std::remove_cvref_t<P>&> || ...))
      warn_of_reference_parameter(site);
    return record_with(body, recording, site, Plain<P>{}...);
  }

 private:
  template <class F>
  static Program record_with(F& body, Recording& recording, CallSite site, Plain<P>&&... inputs) {
    (add_input(object_of(inputs), {}, site), ...);
    if constexpr (std::is_void_v<R>) {
      body(static_cast<P&&>(inputs)...);
      return recording.finish({});
    } else {
      return with_objects(body(static_cast<P&&>(inputs)...), site,
                          [&](Objects results) { return recording.finish(results); });
    }
  }
};
template <class C, class R, class... P, bool NoExcept>
struct Signature<R (C::*)(P...) noexcept(NoExcept)> : Signature<R (*)(P...)> {};
template <class C, class R, class... P, bool NoExcept>
struct Signature<R (C::*)(P...) const noexcept(NoExcept)> : Signature<R (*)(P...)> {};

template <class F>
Program staged(F& body, Stage stage, CallSite site) {
  if constexpr (std::is_base_of_v<Program, std::remove_cv_t<F>>) {
    return with_stage(body, stage, {1, 1, 1}, site);
  } else {
    return Signature<std::decay_t<F>>::record(body, stage, site);
  }
}

}  // namespace detail

/// Records `body` once. Its parameters are the inputs, and what it returns are the outputs. A call
/// copies its arguments, so give several results back as a `std::tuple`, not through references.
template <class F>
auto record(F&& body, CallSite site = {}) {
  using Signature = detail::Signature<std::decay_t<F>>;
  return typename Signature::Recorded(Signature::record(body, Stage::none, site));
}

/// The same, for a program that stays a function of that name in the shaders that call it:
///   auto scene = record("scene", [&](Vec3 p) { return length(p) - radius; });
template <class F>
auto record(std::string_view name, F&& body, CallSite site = {}) {
  using Signature = detail::Signature<std::decay_t<F>>;
  return typename Signature::Recorded(Signature::record(body, name, site));
}

/// Gives `value` back, with a name for whoever reads the shader. It changes no instruction.
///   Float roughness = name_value(texture(map, uv).g(), "roughness");
template <class T>
detail::ShaderType<T> name_value(T&& value, std::string_view name, CallSite site = {}) {
  detail::ShaderType<T> named(std::forward<T>(value));
  detail::name_object(detail::object_of(named), name, site);
  return named;
}

/// Records `body`, or gives a stage to a Program. The first output is the clip position.
template <class F>
Program vertex_shader(F&& body, CallSite site = {}) {
  return detail::staged(body, Stage::vertex, site);
}

/// Records `body`, or gives a stage to a Program. Each output goes to one render target.
template <class F>
Program fragment_shader(F&& body, CallSite site = {}) {
  return detail::staged(body, Stage::fragment, site);
}

/// Adds an input, after the parameters, to the program being recorded.
template <class T>
T input(std::string_view name, CallSite site = {}) {
  T value{};
  detail::add_input(detail::object_of(value), name, site);
  return value;
}

/// Adds an output, after the returned ones, or stores to it again. It is zero until stored to.
template <class T>
void output(std::string_view name, const T& value, CallSite site = {}) {
  detail::add_output(detail::object_of(detail::as_shader_value(value, site)), name, site);
}

}  // namespace shale

/// Names a variable or a parameter as it is spelled in C++, for whoever reads the shader.
#define SH_NAME(variable) \
  ::shale::detail::name_object(::shale::detail::object_of(variable), #variable, ::shale::CallSite{})

#include "shale/detail/restore_macros.def"
