// Which C++ types may stand where a shader value is expected.
#pragma once

#include <utility>

#include "shale/detail/handle.hpp"
#include "shale/detail/swizzles.hpp"

namespace shale {

template <int C, int R>
class Mat;

namespace detail {

template <class T>
concept HostNumber =
    std::is_arithmetic_v<T> || (std::is_enum_v<T> && std::is_convertible_v<T, int>);
template <class T>
concept HostInteger = HostNumber<T> && !std::is_floating_point_v<T> && !std::is_same_v<T, bool>;
template <class T>
concept AnyVec = requires { T::shale_lanes; };
template <class T>
concept AnyMat = requires { T::shale_columns; };
template <class T>
concept VecOrNumber = AnyVec<T> || HostNumber<T>;
template <class T>
concept AnyOperand = VecOrNumber<T> || AnyMat<T>;

template <class S>
concept NumberLane = !std::is_same_v<S, bool>;
template <class S>
concept FloatLane = std::is_same_v<S, float>;
template <class S>
concept SignedLane = std::is_signed_v<S>;
template <class S>
concept IntegerLane = NumberLane<S> && !FloatLane<S>;
template <class S>
concept BoolLane = std::is_same_v<S, bool>;
template <class S>
concept AnyLane = true;

/// A host number that becomes an `S` without changing its kind: 0.5 is no integer.
template <class T, class S>
concept LiteralOf = (FloatLane<S> && HostNumber<T> && !BoolLane<T>) ||
                    (IntegerLane<S> && HostInteger<T>) || (BoolLane<S> && BoolLane<T>);

template <class T>
inline constexpr int lanes_of = 1;
template <AnyVec T>
inline constexpr int lanes_of<T> = T::shale_lanes;

template <class... T>
struct FirstLane {
  using Type = float;
};
template <class T, class... Rest>
struct FirstLane<T, Rest...> : FirstLane<Rest...> {};
template <AnyVec T, class... Rest>
struct FirstLane<T, Rest...> {
  using Type = typename T::ShaleLane;
};

/// The lane type and the size of a lanewise operation on these operands.
template <class... T>
using LaneOf = typename FirstLane<T...>::Type;
template <class... T>
inline constexpr int widest = std::bit_width(((1U << lanes_of<T>) | ...)) - 1;  // NOLINT(misc-*)
template <class... T>
using Common = Vec<LaneOf<T...>, widest<T...>>;

template <class T, class S, int N>
concept Fits = LiteralOf<T, S> || (AnyVec<T> && std::is_same_v<typename T::ShaleLane, S> &&
                                   (T::shale_lanes == N || T::shale_lanes == 1));
/// Operands of one lane type, each a scalar or as wide as the widest.
template <class... T>
concept Agree = (Fits<T, LaneOf<T...>, widest<T...>> && ...);

template <class T, int N>
concept Integers = Fits<T, std::int32_t, N> || Fits<T, std::uint32_t, N>;
template <class T>
concept BadIndex = VecOrNumber<T> && !Integers<T, 1>;

/// Specialized, with a `convert` function, for the types of another maths library.
template <class T>
struct Foreign;
template <class T, class To>
concept ForeignFor = std::is_same_v<decltype(Foreign<T>::convert(std::declval<T>(), {})), To>;

/// A value or number as an operand whose lanes are `S`.
template <class S, class T>
Argument argument_as(const T& operand, CallSite site) {
  if constexpr (AnyVec<T>) {
    return argument(operand.shale_handle, site);
  } else if constexpr (std::is_floating_point_v<T> && IntegerLane<S>) {
    return {
        nullptr, truncated(static_cast<double>(operand), scalar_type<S>), scalar_type<S>, {}, site};
  } else if constexpr (HostInteger<T> && IntegerLane<S>) {
    const auto number = static_cast<S>(operand);
    const Argument::Fit fit = static_cast<double>(number) == static_cast<double>(operand)
                                  ? Argument::Fit::exact
                              : sizeof(T) <= sizeof(S) ? Argument::Fit::other_sign
                                                       : Argument::Fit::cut;
    return {nullptr, to_bits(number), scalar_type<S>, fit, site};
  } else {
    return {nullptr, to_bits(static_cast<S>(operand)), scalar_type<S>, {}, site};
  }
}

/// An operand of an operator on `Vec<S, N>`. An operator cannot have a default argument, so
/// this conversion is what learns the user's line.
template <class S, int N>
struct Arg : Argument {
  template <Fits<S, N> T>
  Arg(const T& operand, CallSite where = {}) : Argument(argument_as<S>(operand, where)) {}
};

/// A shift count or an index, which may be signed or unsigned.
template <int N>
struct IntegerArg : Argument {
  template <Integers<N> T>
  IntegerArg(const T& operand, CallSite where = {})
      : Argument(argument_as<std::int32_t>(operand, where)) {
    // An offset past 32 bits must stay outside every buffer, and not wrap around into one.
    if constexpr (HostNumber<T>) {
      if (fit == Fit::cut)
        bits = truncated(static_cast<double>(static_cast<long long>(operand)), scalar);
    }
  }
};

/// An index that is a C++ integer, and so is checked at once.
struct HostIndex {
  template <HostInteger T>
  HostIndex(T index, CallSite where = {}) : value(static_cast<long long>(index)), site(where) {}
  long long value;
  CallSite site;
};

/// An index that is an `Int` or a `UInt`.
struct ShaderIndex : Argument {
  template <AnyVec T>
    requires IntegerLane<typename T::ShaleLane> && (T::shale_lanes == 1)
  ShaderIndex(const T& index, CallSite where = {})
      : Argument(argument(index.shale_handle, where)) {}
};

}  // namespace detail

/// Return types of the deleted overloads that catch ill-typed expressions: the compiler prints
/// the name, which makes a short message that says what is wrong.
namespace mistake {
struct operands_need_the_same_component_type_and_size_or_one_must_be_a_scalar {};
struct operator_is_not_defined_for_this_component_type {};
struct matrix_and_operand_sizes_do_not_match {};
struct arguments_must_be_float_vectors_of_the_same_size {};
struct arguments_must_be_Vec3 {};
struct an_index_must_be_one_integer {};
struct atomics_need_an_Int_or_UInt {};
struct an_SH_FOR_counter_must_be_a_shader_value_such_as_Int {};
struct arguments_need_a_suitable_component_type_and_one_size_or_scalars {};
}  // namespace mistake

}  // namespace shale
