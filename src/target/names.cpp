#include "target/names.hpp"

#include <algorithm>

#include "support/diagnostics.hpp"
#include "target/wgsl_words.hpp"

namespace shale::target {
namespace {

// clang-format off
/// Keywords and built-in functions of every GLSL version, ARB's bindings, and the emitters' words.
/// Sorted.
constexpr std::string_view reserved_words[] = {
    "A0", "Uniforms", "VULKAN", "abs", "absoluteDifference", "acos", "acosh", "active",
    "addSaturate", "all", "any", "asin", "asinh", "asm", "atan", "atanh", "atomic_uint",
    "attribute", "average", "averageRounded", "barrier", "beginInvocationInterlockARB", "bitCount",
    "bitfieldExtract", "bitfieldInsert", "bitfieldReverse", "bool", "break", "buffer", "case",
    "cast", "ceil", "centroid", "clamp", "class", "coherent", "common", "const", "continue",
    "controlBarrier", "cos", "cosh", "countLeadingZeros", "countTrailingZeros", "cross", "dFdx",
    "dFdxCoarse", "dFdxFine", "dFdy", "dFdyCoarse", "dFdyFine", "debugPrintfEXT", "default",
    "defined", "degrees", "demote", "determinant", "devicecoherent", "discard", "distance", "do",
    "dot", "double", "else", "endInvocationInterlockARB", "enum", "equal", "exp", "exp2", "extern",
    "external", "faceforward", "false", "filter", "findLSB", "findMSB", "fixed", "flat", "float",
    "floatBitsToInt", "floatBitsToUint", "floor", "fma", "for", "fract", "fragment", "frexp",
    "frexpExponent", "frexpSignificand", "ftransform", "fwidth", "fwidthCoarse", "fwidthFine",
    "goto", "greaterThan", "greaterThanEqual", "groupMemoryBarrier", "half", "hasDiscarded",
    "helperInvocationEXT", "highp", "if", "image", "imulExtended", "in", "inline", "inout", "input",
    "int", "intBitsToFloat", "interface", "invariant", "inverse", "inversesqrt", "isinf", "isnan",
    "layout", "ldexp", "length", "lessThan", "lessThanEqual", "log", "log2", "long", "lowp", "main",
    "matrixCompMult", "max", "mediump", "min", "mix", "mod", "modf", "mulExtendedHigh",
    "multiply32x16", "namespace", "noinline", "noise1", "noise2", "noise3", "noise4", "nonprivate",
    "noperspective", "normalize", "not", "notEqual", "out", "outerProduct", "output", "packed",
    "partition", "patch", "pow", "precise", "precision", "program", "public", "queuefamilycoherent",
    "radians", "readonly", "reflect", "refract", "resource", "restrict", "result", "return",
    "round", "roundEven", "row_major", "sample", "sampler", "shadercallcoherent", "shared", "short",
    "sign", "sin", "sinh", "sizeof", "smooth", "smoothstep", "sqrt", "state", "static", "step",
    "struct", "subgroupAdd", "subgroupAll", "subgroupAllEqual", "subgroupAnd", "subgroupAny",
    "subgroupBallot", "subgroupBarrier", "subgroupBroadcast", "subgroupBroadcastFirst",
    "subgroupElect", "subgroupExclusiveAdd", "subgroupExclusiveAnd", "subgroupExclusiveMax",
    "subgroupExclusiveMin", "subgroupExclusiveMul", "subgroupExclusiveOr", "subgroupExclusiveXor",
    "subgroupInclusiveAdd", "subgroupInclusiveAnd", "subgroupInclusiveMax", "subgroupInclusiveMin",
    "subgroupInclusiveMul", "subgroupInclusiveOr", "subgroupInclusiveXor", "subgroupMax",
    "subgroupMin", "subgroupMul", "subgroupOr", "subgroupQuadBroadcast", "subgroupQuadSwapDiagonal",
    "subgroupQuadSwapHorizontal", "subgroupQuadSwapVertical", "subgroupShuffle", "subgroupXor",
    "subgroupcoherent", "subroutine", "subtractSaturate", "superp", "switch", "tan", "tanh",
    "template", "texture", "this", "transpose", "true", "trunc", "typedef", "uaddCarry", "uint",
    "uintBitsToFloat", "umulExtended", "uniform", "union", "unsigned", "using", "usubBorrow",
    "varying", "vertex", "void", "volatile", "while", "workgroupcoherent", "writeonly",
};
// clang-format on
static_assert(std::ranges::is_sorted(reserved_words));

/// Families of types and functions, and the emitters' own names. What follows one of these
/// makes a reserved word if it begins with a digit or a capital.
constexpr std::string_view reserved_stems[] = {
    "a",        "atomic",   "bvec",     "c",        "dFdx",     "dFdy",    "dmat", "dvec",
    "f",        "fvec",     "hvec",     "i",        "iimage",   "image",   "int",  "interpolate",
    "isampler", "isubpass", "itexture", "ivec",     "mat",      "memory",  "pack", "r",
    "sampler",  "shadow",   "subpass",  "t",        "texel",    "texture", "u",    "uimage",
    "uint",     "unpack",   "usampler", "usubpass", "utexture", "uvec",    "vec"};

/// For each first character, a bit for each length that a reserved word has. Few names pass this.
constexpr auto reserved_lengths = [] {
  std::array<std::uint32_t, 128> lengths{};
  for (const std::string_view word : reserved_words)
    lengths[static_cast<unsigned char>(word[0])] |= 1U << word.size();
  return lengths;
}();

bool is_reserved(std::string_view name) {
  return !name.empty() && name.size() < 32 &&
         (reserved_lengths[name[0] & 127] >> name.size() & 1U) != 0 &&
         std::ranges::binary_search(reserved_words, name);
}

bool is_digit(char c) { return c >= '0' && c <= '9'; }
bool is_upper(char c) { return c >= 'A' && c <= 'Z'; }
bool is_lower(char c) { return c >= 'a' && c <= 'z'; }

/// Those of the lists above that GLSL leaves free. The stem "f" is taken only by buffers.
constexpr std::string_view arb_words[] = {"A0", "fragment", "program", "result", "state", "vertex"};
constexpr std::string_view arb_stems = "cfru";

/// Whether it stays reserved whatever is put after it.
bool begins_badly(std::string_view name) {
  const std::string_view first_word = name.substr(0, name.find('_'));
  return name.empty() || is_digit(name[0]) || first_word == "gl" || first_word == "GL" ||
         first_word == "webgl";
}

/// ARB's opcodes and keywords are all in capitals, and at least three long.
bool looks_like_opcode(std::string_view name) {
  return name.size() >= 3 && std::ranges::none_of(name, is_lower);
}

bool is_listed(std::string_view name) {
  if (is_reserved(name)) return true;
  const std::string_view stem(
      name.begin(), std::ranges::find_if(name, [](char c) { return is_digit(c) || is_upper(c); }));
  const bool is_numbered_or_long =
      stem.size() < name.size() && (stem.size() > 1 || is_digit(name[stem.size()]));
  return is_numbered_or_long && std::ranges::binary_search(reserved_stems, stem);
}

bool is_free_in_glsl(std::string_view name) {
  const bool has_arb_stem =
      name.size() > 1 && is_digit(name[1]) && arb_stems.find(name[0]) != std::string_view::npos;
  return has_arb_stem || !is_listed(name) || std::ranges::count(arb_words, name) > 0;
}

std::string letters_and_digits(std::string_view name) {
  constexpr std::size_t longest = 64;
  const auto is_plain = [](char c) { return is_lower(c) || is_digit(c) || is_upper(c); };
  if (name.size() <= longest && std::ranges::all_of(name, is_plain)) return std::string(name);
  // Two underscores in a row are reserved, so none may lead, trail or repeat.
  std::string base;
  for (const char c : name.substr(0, longest)) {
    if (is_plain(c)) {
      base += c;
    } else if (!base.empty() && base.back() != '_') {
      base += '_';
    }
  }
  if (base.ends_with('_')) base.pop_back();
  return base;
}

}  // namespace

std::string local_identifier(std::string_view name, Language language) {
  std::string base = letters_and_digits(name);
  if (base.empty()) return "unnamed";
  if (begins_badly(base)) return "v_" + base;
  if (!is_free_in_glsl(base) || (language == Language::wgsl && is_reserved_in_wgsl(base)))
    base += '_';
  return base;
}

std::string numbered(std::string_view identifier, unsigned number) {
  return concat(identifier, identifier.ends_with('_') ? "" : "_", number);
}

std::string Namer::identifier(std::string_view name, std::string_view prefix) {
  std::string base = letters_and_digits(name);
  if (begins_badly(base) || looks_like_opcode(base) || is_listed(base) ||
      (language_ == Language::wgsl && is_reserved_in_wgsl(base)))
    base = concat(prefix, '_', base.empty() ? "unnamed" : base);
  const auto [entry, is_new] = taken_.try_emplace(base, 1);
  if (is_new) return base;
  for (unsigned& suffix = entry->second;;) {
    std::string variant = concat(base, "_v", ++suffix);
    if (taken_.try_emplace(variant, 1).second) return variant;
  }
}

}  // namespace shale::target
