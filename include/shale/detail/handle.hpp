// The boundary between the language's thin templates and the compiled library. Each function
// here records an operation, or performs it at once when this thread is not recording.
#pragma once

#include <bit>
#include <cstdint>
#include <initializer_list>
#include <type_traits>

#include "shale/error.hpp"
#include "shale/type.hpp"

namespace shale::detail {

enum class Op : std::uint8_t {
#define SHALE_LANEWISE(name, ...) name,
#define SHALE_OPERATION(name, ...) name,
#include "shale/detail/operations.def"
#undef SHALE_LANEWISE
#undef SHALE_OPERATION
};

enum class Builtin : std::uint8_t {
  frag_coord,
  front_facing,
  point_coord,
  vertex_id,
  instance_id,
  global_id,
  local_id,
  group_id,
  group_count,
  local_index,
  frag_depth,
  point_size,
  layer,
  view_index,
  primitive_id,
  sample_id,
  sample_position,
  sample_mask_in,
  helper_invocation,
  subgroup_size,
  subgroup_invocation,
  subgroup_id,
  subgroup_count,
  layer_out,
  sample_mask,
  clip_distance0,
  clip_distance1,
  clip_distance2,
  clip_distance3,
  clip_distance4,
  clip_distance5,
  clip_distance6,
  clip_distance7
};

enum class Atomic : std::uint8_t {
  add,
  min,
  max,
  bit_and,
  bit_or,
  bit_xor,
  exchange,
  compare_swap
};

enum class Packing : std::uint8_t { half2x16, unorm2x16, snorm2x16, unorm4x8, snorm4x8 };
/// On bools, the last three are logical.
enum class Reduction : std::uint8_t { add, mul, min, max, bit_and, bit_or, bit_xor };
/// GLSL's memoryBarrier, its three narrower forms, and groupMemoryBarrier.
enum class Fence : std::uint8_t { all, buffer, image, shared, group };

struct UniformData;
struct BufferData;

/// What a scalar or vector holds.
struct Handle {
  enum class Kind : std::uint8_t {
    host,      // its numbers
    variable,  // a variable of a recording
    place,     // an element of something in a recording
    uniform,   // part of a uniform
    stored,    // part of a storage buffer on the host
    nowhere,   // an element that is out of range on the host: reads zero, drops writes
  };
  struct Recorded {
    std::uint32_t id, region, recording;
  };
  struct UniformPart {
    UniformData* data;
    std::uint32_t element, column;
  };

  struct StoredPart {
    BufferData* data;
    std::size_t word;
  };

  ValueType type;
  Kind kind = Kind::host;
  /// On the host: the SH_BREAK or SH_CONTINUE that was being taken when it was made, or 0.
  std::uint32_t made_during = 0;
  union {
    std::uint32_t bits[4] = {};
    Recorded recorded;
    UniformPart uniform;
    StoredPart stored;
  };
};

/// An operand: a shader value or a host number, and the line that it is written on.
struct Argument {
  const Handle* handle = nullptr;  // null for a host number
  std::uint32_t bits = 0;
  ScalarType scalar = ScalarType::f32;
  /// What became of a host integer on its way to 32 bits.
  enum class Fit : std::uint8_t { exact, other_sign, cut } fit = Fit::exact;
  CallSite site{};
};

inline Argument argument(const Handle& handle, CallSite site) {
  return {&handle, 0, handle.type.scalar, {}, site};
}

/// Stands for the line of the last operation, where a call cannot have a default argument.
inline constexpr CallSite latest_site{{}, nullptr, 0};

/// Some lanes of a vector, two bits for each.
struct Selection {
  std::uint8_t lanes, count;
};

/// The bits of `number` as an integer. C++ leaves that undefined where it does not fit.
std::uint32_t truncated(double number, ScalarType integer);
Handle zero(ValueType type, CallSite site);
/// Copies `source`, converting its scalar type and repeating or dropping lanes to fit `type`.
Handle construct(ValueType type, const Argument& source);
Handle concatenate(ValueType type, std::initializer_list<Argument> parts);
Handle negate(const Argument& source);
Handle subtract(ValueType type, const Argument& a, const Argument& b);
/// Scalar operands of a lanewise operation are repeated to fit `type`.
Handle operate(Op op, ValueType type, const Argument& a);
Handle operate(Op op, ValueType type, const Argument& a, const Argument& b);
Handle operate(Op op, ValueType type, const Argument& a, const Argument& b, const Argument& c);
Handle read_lanes(const Handle& source, Selection selection, CallSite site);
Handle read_lane(const Handle& source, const Argument& index);
Handle read_builtin(Builtin which, CallSite site);
void write_builtin(Builtin which, const Argument& value);

/// `temporary` is a by-value parameter, which nothing else can read afterwards.
void store_temporary(Handle& target, const Handle& temporary);
void store_lanes(Handle& target, Selection selection, const Handle& value, CallSite site);
/// Stores to the lane `selection[index]`.
void store_lane(Handle& target, Selection selection, const Handle& index, const Handle& value,
                CallSite site);
void update(Handle& target, Op op, const Argument& operand);

[[noreturn]] void fail_at(CallSite site, const char* message);
void check_index(long long index, long long size, const char* what, CallSite site);
/// The numbers of a value on the host, or of a uniform.
void host_bits(const Handle& handle, std::uint32_t* bits, CallSite site);

/// While this lives, the thread runs in host mode although a recording is under way.
class Suspension {
 public:
  Suspension();
  ~Suspension();
  Suspension(const Suspension&) = delete;
  Suspension& operator=(const Suspension&) = delete;

 private:
  void* recorder_;
};

template <class S>
inline constexpr ScalarType scalar_type = std::is_same_v<S, float>           ? ScalarType::f32
                                          : std::is_same_v<S, std::int32_t>  ? ScalarType::i32
                                          : std::is_same_v<S, std::uint32_t> ? ScalarType::u32
                                                                             : ScalarType::boolean;

template <class S>
constexpr std::uint32_t to_bits(S number) {
  if constexpr (std::is_same_v<S, float>) {
    return std::bit_cast<std::uint32_t>(number);
  } else {
    return static_cast<std::uint32_t>(number);
  }
}

template <class S>
constexpr S from_bits(std::uint32_t bits) {
  if constexpr (std::is_same_v<S, float>) {
    return std::bit_cast<float>(bits);
  } else {
    return static_cast<S>(bits);
  }
}

}  // namespace shale::detail
