#include "target/wgsl_words.hpp"

#include <algorithm>

namespace shale::target {
namespace {

// clang-format off
/// Keywords and reserved words; the types, functions and enumerants that the emitter prints, which
/// a declaration would hide; and the emitter's own names. Sorted.
constexpr std::string_view wgsl_words[] = {
    "NULL", "Outputs", "Self", "abstract", "active", "alias", "alignas", "alignof", "array",
    "arrayLength", "as", "asm", "asm_fragment", "async", "atan2", "atomic", "attribute", "auto",
    "await", "become", "binding_array", "bitcast", "break", "case", "cast", "catch", "class",
    "clip_distances", "clip_position", "co_await", "co_return", "co_yield", "coherent",
    "column_major", "common", "compile", "compile_fragment", "concept", "const", "const_assert",
    "const_cast", "consteval", "constexpr", "constinit", "continue", "continuing", "countOneBits",
    "crate", "debugger", "decltype", "default", "delete", "demote", "demote_to_helper",
    "diagnostic", "discard", "do", "dpdxCoarse", "dpdxFine", "dpdyCoarse", "dpdyFine",
    "dynamic_cast", "else", "enable", "enum", "explicit", "export", "extends", "extern", "external",
    "extractBits", "f16", "f32", "fallthrough", "false", "filter", "final", "finally",
    "firstLeadingBit", "firstTrailingBit", "fn", "for", "frag_coord", "frag_depth", "friend",
    "from", "front_facing", "function", "fxgroup", "get", "global_id", "goto", "groupshared",
    "highp", "i32", "if", "impl", "implements", "import", "inline", "insertBits", "instance_index",
    "instanceof", "interface", "inverseSqrt", "layout", "let", "local_id", "local_index", "loop",
    "lowp", "macro", "macro_rules", "match", "mediump", "meta", "mod", "module", "move", "mut",
    "mutable", "namespace", "new", "nil", "noexcept", "noinline", "nointerpolation", "non_coherent",
    "noncoherent", "noperspective", "null", "nullptr", "num_subgroups", "num_workgroups", "of",
    "operator", "override", "package", "packoffset", "partition", "pass", "patch", "pixelfragment",
    "precise", "precision", "premerge", "primitive_index", "priv", "private", "protected", "ptr",
    "pub", "public", "quadBroadcast", "quadSwapDiagonal", "quadSwapX", "quadSwapY", "r16float",
    "r16uint", "r16unorm", "r32float", "r32sint", "r32uint", "r8uint", "r8unorm", "read",
    "read_write", "readonly", "ref", "regardless", "register", "reinterpret_cast", "require",
    "requires", "resource", "restrict", "return", "reverseBits", "rg11b10ufloat", "rg16float",
    "rg16unorm", "rg32float", "rg32uint", "rg8unorm", "rgb10a2unorm", "rgba16float", "rgba16uint",
    "rgba16unorm", "rgba32float", "rgba32sint", "rgba32uint", "rgba8snorm", "rgba8uint",
    "rgba8unorm", "sample_index", "sample_mask", "sampler_comparison", "saturate", "select", "self",
    "set", "shared", "sizeof", "smooth", "snorm", "static", "static_assert", "static_cast", "std",
    "storage", "storageBarrier", "struct", "subgroup_id", "subgroup_lane", "subgroup_size",
    "subroutine", "super", "switch", "target", "template", "texture_2d", "texture_2d_array",
    "texture_3d", "texture_cube", "texture_cube_array", "texture_depth_2d",
    "texture_depth_2d_array", "texture_depth_cube", "texture_multisampled_2d", "texture_storage_2d",
    "texture_storage_2d_array", "texture_storage_3d", "this", "thread_local", "throw", "trait",
    "true", "try", "type", "typedef", "typeid", "typename", "typeof", "u32", "uniforms", "union",
    "unless", "unorm", "unsafe", "unsized", "use", "using", "var", "varying", "vertex_index",
    "virtual", "volatile", "wgsl", "where", "while", "with", "workgroup", "workgroupBarrier",
    "workgroup_id", "write", "writeonly", "yield",
};
// clang-format on
static_assert(std::ranges::is_sorted(wgsl_words));

}  // namespace

bool is_reserved_in_wgsl(std::string_view name) {
  return std::ranges::binary_search(wgsl_words, name);
}

}  // namespace shale::target
