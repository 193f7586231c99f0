// Control flow that runs in the shader. Each construct is a hidden `for`, which lets a plain
// `else` follow SH_IF and lets a destructor notice a C++ jump out of a half-built construct.
#pragma once

#include "shale/vector.hpp"

namespace shale {

namespace detail {

using Condition = Arg<bool, 1>;

class Construct {
 public:
  Construct(const Construct&) = delete;
  Construct& operator=(const Construct&) = delete;

 protected:
  explicit Construct(CallSite site);
  ~Construct();

  void* recorder_;  // null on the host
  CallSite site_;
  bool finished_ = false;
  std::uint8_t step_ = 0;
};

/// Runs its body once for each side while recording, and for the chosen side on the host.
class If : Construct {
 public:
  explicit If(const Condition& condition);
  template <AnyVec T>
    requires(!Fits<T, bool, 1>)
  explicit If(const T&) = delete;  // a condition must be one Bool; see any() and all()
  bool next_side();
  [[nodiscard]] bool is_first_side() const { return first_side_; }

 private:
  bool first_side_ = true;
};

/// Runs its body once while recording, and on every turn on the host.
class Loop : Construct {
 public:
  explicit Loop(CallSite site = {});
  Loop(const Loop&) = delete;
  Loop& operator=(const Loop&) = delete;
  ~Loop();
  bool begin_turn();
  /// Leaves the loop unless `condition` holds. Returns whether the C++ body should run.
  bool test(const Condition& condition);
  template <AnyVec T>
    requires(!Fits<T, bool, 1>)
  bool test(const T&) = delete;  // a condition must be one Bool; see any() and all()
  /// Marks where SH_CONTINUE goes. Returns whether the C++ step should run.
  bool begin_step();

 private:
  bool stopped_ = false;
};

/// Runs its body once for the cases, and again for the default if there is one.
class Switch : Construct {
 public:
  explicit Switch(const IntegerArg<1>& selector);
  Switch(const Switch&) = delete;
  Switch& operator=(const Switch&) = delete;
  ~Switch();
  bool next_pass();

 private:
  struct SwitchState* state_;
};

/// A C++ integer, or a value of an enum.
struct Label {
  template <class T>
    requires(std::is_integral_v<T> || std::is_enum_v<T>)
  Label(T number) : value(static_cast<std::int64_t>(number)) {}
  std::int64_t value;
};

/// Runs its body once while recording, and on the host if it is the one chosen.
class Case : Construct {
 public:
  /// The default has no labels.
  explicit Case(std::initializer_list<Label> labels, CallSite site = {});
  Case(const Case&) = delete;
  Case& operator=(const Case&) = delete;
  ~Case();
  bool next_side();

 private:
  struct SwitchState* owner_;
};

/// Follows the step of an SH_FOR. A C++ number would be stepped only once, while recording.
struct EndOfStep {};
template <HostNumber T>
mistake::an_SH_FOR_counter_must_be_a_shader_value_such_as_Int operator,(const T&,
                                                                        EndOfStep) = delete;

void break_loop(CallSite site = {});
void continue_loop(CallSite site = {});

}  // namespace detail

/// Ends this fragment with no output.
void discard(CallSite site = {});

}  // namespace shale

#define SHALE_CONCATENATE(a, b) a##b
#define SHALE_UNIQUE(counter) SHALE_CONCATENATE(shale_construct_, counter)

#define SHALE_IF(it, ...)                                      \
  for (::shale::detail::If it{(__VA_ARGS__)}; it.next_side();) \
    if (it.is_first_side())
#define SHALE_LOOP(it, condition, ...)                                  \
  for (::shale::detail::Loop it; it.begin_turn() && it.test(condition); \
       it.begin_step() ? static_cast<void>(__VA_ARGS__) : void())
#define SHALE_DO_WHILE(it, ...) SHALE_LOOP(it, true, it.test((__VA_ARGS__)))

#define SHALE_SWITCH(it, ...) for (::shale::detail::Switch it{(__VA_ARGS__)}; it.next_pass();)
#define SHALE_CASE(it, ...)                                                                  \
  for (::shale::detail::Case it{std::initializer_list<::shale::detail::Label>{__VA_ARGS__}}; \
       it.next_side();)

/// A branch that runs in the shader. A plain `else` may follow it, and C++ runs both arms to record
/// them:
///   SH_IF (x > 0) { y = 1; } else { y = 2; }
#define SH_IF(...) SHALE_IF(SHALE_UNIQUE(SHALE_COUNTER), __VA_ARGS__)
/// A loop that runs in the shader:
///   SH_WHILE (length(p) > 1) { p /= 2; }
#define SH_WHILE(...) SHALE_LOOP(SHALE_UNIQUE(SHALE_COUNTER), (__VA_ARGS__), 0)
/// The same, but its body runs once before the condition is first tested.
#define SH_DO_WHILE(...) SHALE_DO_WHILE(SHALE_UNIQUE(SHALE_COUNTER), __VA_ARGS__)
/// A loop that runs in the shader. Its three parts are separated by commas:
///   SH_FOR (Int i = 0, i < n, ++i) { sum += a[i]; }
#define SH_FOR(init, condition, ...)                     \
  switch (init; 0)                                       \
  default:                                               \
    SHALE_LOOP(SHALE_UNIQUE(SHALE_COUNTER), (condition), \
               (__VA_ARGS__ __VA_OPT__(, )::shale::detail::EndOfStep{}))
/// Runs the one case that has the value of an Int or a UInt among its labels, or else the default:
///   SH_SWITCH (mode) { SH_CASE (0) { c = a; } SH_CASE (1, 2) { c = b; } SH_DEFAULT { c = 0; } }
/// Nothing falls through, and SH_BREAK in a case leaves the loop around the switch.
#define SH_SWITCH(...) SHALE_SWITCH(SHALE_UNIQUE(SHALE_COUNTER), __VA_ARGS__)
/// One case of an SH_SWITCH, with one or more labels that are C++ integers or enums.
#define SH_CASE(first, ...) \
  SHALE_CASE(SHALE_UNIQUE(SHALE_COUNTER), first __VA_OPT__(, ) __VA_ARGS__)
/// The case of an SH_SWITCH for a value that no label matches.
#define SH_DEFAULT SHALE_CASE(SHALE_UNIQUE(SHALE_COUNTER), )
/// Leaves the innermost loop of the shader. C++'s own `break` would only stop the recording.
#define SH_BREAK ::shale::detail::break_loop()
/// Goes on to the next turn of the innermost loop of the shader.
#define SH_CONTINUE ::shale::detail::continue_loop()
/// Leaves the innermost program, not the C++ function.
#define SH_RETURN(...) \
  ::shale::detail::return_values(::shale::CallSite {} __VA_OPT__(, ) __VA_ARGS__)
