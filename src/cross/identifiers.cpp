// SPIRV-Cross knows only some of the reserved words. Nor does it keep users' names apart from those
// that it derives: HLSL has `frame.time` as `frame_time`, which a variable of that name would hide.
#include <algorithm>
#include <set>

#include "cross/source.hpp"
#include "support/diagnostics.hpp"

namespace shale::translator {
namespace {

// clang-format off
/// Keywords, types and functions of HLSL, C++ and Metal, and SPIRV-Cross's own words. One list
/// serves both languages, so a name is the same in each.
constexpr std::string_view reserved_words =
    // HLSL
    " AllMemoryBarrier AllMemoryBarrierWithGroupSync AppendStructuredBuffer BlendState Buffer"
    " ByteAddressBuffer CheckAccessFullyMapped CompileShader ComputeShader ConstantBuffer"
    " ConsumeStructuredBuffer DepthStencilState DepthStencilView DeviceMemoryBarrier"
    " DeviceMemoryBarrierWithGroupSync DomainShader GeometryShader GroupMemoryBarrier"
    " GroupMemoryBarrierWithGroupSync HullShader InputPatch IsHelperLane LineStream"
    " NonUniformResourceIndex OutputPatch PixelShader PointStream RasterizerState RayDesc RayQuery"
    " RaytracingAccelerationStructure RenderTargetView ResourceDescriptorHeap SamplerComparisonState"
    " SamplerDescriptorHeap SamplerState StructuredBuffer TriangleStream VertexShader abort abs acos"
    " all any asdouble asfloat asin asint asm_fragment asuint atan atan2 cbuffer ceil centroid clamp"
    " clip column_major compile compile_fragment cos cosh countbits cross ddx ddx_coarse ddx_fine"
    " ddy ddy_coarse ddy_fine degrees determinant discard distance dot dst errorf exp exp2 f16tof32"
    " f32tof16 faceforward firstbithigh firstbitlow floor fma fmod frac frexp fwidth fxgroup"
    " globallycoherent groupshared in indices inout interface isfinite isinf isnan layout ldexp"
    " length lerp line lineadj linear lit log log10 log2 mad matrix max min modf msad4 mul"
    " nointerpolation noise noperspective normalize out packoffset pass payload pixelfragment point"
    " pow precise primitives printf radians rcp reflect refract reversebits round row_major rsqrt"
    " sample sampler sampler_state saturate select shared sign sin sincos sinh smoothstep snorm sqrt"
    " stateblock stateblock_state step string tan tanh tbuffer technique technique10 technique11"
    " texture transpose triangle triangleadj trunc uniform unorm vector vertexfragment vertices"
    // C++
    " alignas alignof and and_eq asm assert auto bitand bitor break case catch class co_await"
    " co_return co_yield compl concept const const_cast consteval constexpr constinit continue"
    " decltype default defined delete do dynamic_cast else enum explicit export extern false for"
    " friend goto if inline mutable namespace new noexcept not not_eq nullptr operator or or_eq"
    " private protected public register reinterpret_cast requires restrict return signed sizeof"
    " static static_assert static_cast struct switch template this thread_local throw true try"
    " typedef typeid typename typeof union unsigned using virtual void volatile while xor xor_eq"
    // Metal
    " char16_t char32_t float16_t float32_t float64_t int16_t int32_t int64_t int8_t ptrdiff_t size_t"
    " uint16_t uint32_t uint64_t uint8_t wchar_t"
    " absdiff access acosh addsat address array array_ref as_type asinh atanh atomic bias"
    " border_color clz compare_func component compute constant coord copysign cospi ctz device dfdx"
    " dfdy discard_fragment distance_squared divide exp10 extract_bits fabs fast fdim filter fmax"
    " fmax3 fmedian3 fmin fmin3 fract fragment get_num_samples get_sample_position gradient2d"
    " gradient3d gradientcube hadd ilogb imageblock insert_bits interpolant isnormal isordered"
    " isunordered kernel length_squared level mad24 madhi madsat mag_filter max3 median3 mem_flags"
    " memory_order memory_order_relaxed mesh metal min3 min_filter min_lod_clamp mip_filter mix"
    " mul24 mulhi nextafter numeric_limits object_data popcount powr ray_data raytracing"
    " reverse_bits rhadd rint rotate signbit simd simdgroup_barrier sinpi subsat tanpi thread"
    " threadgroup threadgroup_barrier threadgroup_imageblock vec vertex"
    // SPIRV-Cross, and what is added to its HLSL
    " comp_main frag_main imulExtended main main0 main0_in main0_out mod stage_input stage_output"
    " umulExtended vert_main ";

/// With any digits and x after them, as in `float3x3`.
constexpr std::string_view scalar_types =
    " bfloat bool char double dword float half int long short uchar uint ulong ushort min10float"
    " min12int min16float min16int min16uint ";

/// Families of types and functions.
constexpr std::string_view reserved_starts[] = {
    "EvaluateAttribute", "Interlocked", "QuadRead",  "RW",        "RasterizerOrdered",
    "SubpassInput",      "Texture",     "Wave",      "atomic_",   "depth2d",
    "depthcube",         "pack_float",  "pack_half", "packed_",   "quad_",
    "simd_",             "tex1D",       "tex2D",     "tex3D",     "texCUBE",
    "texture1d",         "texture2d",   "texture3d", "texturecube", "unpack_"};
// clang-format on

/// These are taken whatever follows, even an underscore.
constexpr std::string_view private_starts[] = {"SPIRV_", "gl_", "shale_", "spv"};

bool is_small_letter(char c) { return c >= 'a' && c <= 'z'; }
bool is_decimal(char c) { return c >= '0' && c <= '9'; }

bool is_among(std::string_view word, std::string_view list) {
  return list.find(concat(' ', word, ' ')) != std::string_view::npos;
}

bool is_reserved_word(std::string_view name) { return is_among(name, reserved_words); }

bool is_reserved(std::string_view name) {
  const bool may_be_macro = name.size() > 2 && std::ranges::none_of(name, is_small_letter);
  return may_be_macro || is_reserved_word(name) ||
         is_among(name.substr(0, name.find_last_not_of("0123456789x") + 1), scalar_types) ||
         std::ranges::any_of(reserved_starts, [&](auto start) { return name.starts_with(start); });
}

/// No underscore leads it or is repeated, and only a reserved word gets one at its end.
std::string allowed_form(std::string_view name) {
  constexpr std::size_t longest = 80;
  std::string form;
  for (const char c : name.substr(0, longest)) {
    if (is_small_letter(c) || is_decimal(c) || (c >= 'A' && c <= 'Z')) {
      form += c;
    } else if (!form.empty() && form.back() != '_') {
      form += '_';
    }
  }
  if (form.ends_with('_')) form.pop_back();
  if (form.empty()) return "unnamed";
  if (is_decimal(form[0]) || std::ranges::any_of(private_starts, [&](auto start) {
        return (form + '_').starts_with(start);
      }))
    form.insert(0, "v_");
  return is_reserved(form) ? form + '_' : form;
}

/// As SPIRV-Cross joins them, with no two underscores in a row.
std::string with_suffix(const std::string& name, std::string_view suffix) {
  return concat(name, suffix.substr(name.ends_with('_') && suffix.starts_with('_') ? 1 : 0));
}

class Scope {
 public:
  explicit Scope(const Scope* outer = nullptr) : outer_(outer) {}

  /// Changes `name` to one that is free, both alone and with each of the suffixes.
  void claim(std::string& name, const std::vector<std::string>& suffixes = {}) {
    const std::string form = name = allowed_form(name);
    const auto clashes = [&](const std::string& suffix) {
      const std::string derived = with_suffix(name, suffix);
      return has(derived) || is_reserved_word(derived);
    };
    for (unsigned& number = numbers_[form]; has(name) || std::ranges::any_of(suffixes, clashes);)
      name = with_suffix(form, concat('_', ++number + 1));
    taken_.insert(name);
    for (const std::string& suffix : suffixes) taken_.insert(with_suffix(name, suffix));
  }

 private:
  [[nodiscard]] bool has(const std::string& name) const {
    return taken_.contains(name) || (outer_ != nullptr && outer_->has(name));
  }

  const Scope* outer_;
  std::set<std::string> taken_;
  std::map<std::string, unsigned> numbers_;
};

/// What SPIRV-Cross may put after the name of a constant or a global variable.
std::vector<std::string> derived_from(const Module& module, const Instruction& global) {
  if (global.op != SpvOpVariable) return {"_tmp"};
  const Word type = module.global(global.words[0]).words[2];
  if (module.global(type).op == SpvOpTypeMatrix) return {"_0", "_1", "_2", "_3"};
  std::vector<std::string> suffixes{"Smplr", "BufferSize"};
  for (auto member = module.member_names.lower_bound({type, 0});
       member != module.member_names.end() && member->first.first == type; ++member)
    suffixes.push_back('_' + member->second);
  return suffixes;
}

}  // namespace

void choose_identifiers(Module& module) {
  Scope file;
  for (auto& [id, name] : module.names) {
    if (module.global(id).op == SpvOpTypeStruct && name != "gl_PerVertex") file.claim(name);
  }
  std::map<Word, Scope> structs;
  for (auto& [member, name] : module.member_names)
    structs.try_emplace(member.first, &file).first->second.claim(name);
  for (auto& [id, name] : module.names) {
    const Instruction& global = module.global(id);
    if (global.op != SpvOpNop && global.op != SpvOpTypeStruct)
      file.claim(name, derived_from(module, global));
  }
  std::vector<std::vector<std::string*>> locals;
  std::string* function = nullptr;
  for (const Instruction& it : module.code) {
    const auto name = it.has_value() ? module.names.find(it.words[1]) : module.names.end();
    if (it.op == SpvOpFunction) {
      // The last is main, which keeps its name.
      if (function != nullptr) file.claim(*function);
      function = name == module.names.end() ? nullptr : &name->second;
      locals.emplace_back();
    } else if (name != module.names.end()) {
      locals.back().push_back(&name->second);
    }
  }
  for (const std::vector<std::string*>& names : locals) {
    Scope body(&file);
    for (std::string* name : names) body.claim(*name);
  }
}

}  // namespace shale::translator
