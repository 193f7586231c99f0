// SPIRV-Cross prints some operations by their GLSL names, which HLSL lacks or uses for something
// else, and silently drops a shadow look-up's level.
#include <algorithm>
#include <bit>

#include "cross/hlsl.hpp"
#include "shale/sampler.hpp"
#include "support/diagnostics.hpp"

namespace shale::translator {
namespace {

// Each is written once for every size of vector, which stands in place of the @.

/// HLSL's own loses the sign, and gives the exponent as a float.
constexpr std::string_view frexp_definition = R"(float@ shale_frexp(float@ x, out int@ exponent)
{
    uint@ bits = asuint(x);
    uint@ field = (bits >> 23) & 255u;
    uint@ is_normal = (field + 255u) >> 8;
    exponent = int@((field - 126u) * is_normal);
    return asfloat((bits & 0x80000000u) | (((bits & 0x007FFFFFu) | 0x3F000000u) * is_normal));
}
)";

/// HLSL's own goes through exp2, which need not be exact. The exponent is that of a normal float.
constexpr std::string_view ldexp_definition = R"(float@ shale_ldexp(float@ x, int@ exponent)
{
    return x * asfloat((exponent + 127) << 23);
}
)";

constexpr std::string_view product_definition =
    R"(void umulExtended(uint@ a, uint@ b, out uint@ high, out uint@ low)
{
    uint@ first = (a >> 16) * (b & 0xFFFFu) + (((a & 0xFFFFu) * (b & 0xFFFFu)) >> 16);
    uint@ second = (a & 0xFFFFu) * (b >> 16) + (first & 0xFFFFu);
    high = (a >> 16) * (b >> 16) + (first >> 16) + (second >> 16);
    low = a * b;
}

void imulExtended(int@ a, int@ b, out int@ high, out int@ low)
{
    uint@ top, bottom;
    umulExtended(uint@(a), uint@(b), top, bottom);
    high = int@(top - uint@((a >> 31) & b) - uint@((b >> 31) & a));
    low = int@(bottom);
}
)";

std::string for_each_size(std::string_view definition) {
  std::string text;
  for (const std::string_view size : {"", "2", "3", "4"}) {
    for (const char c : definition) c == '@' ? text += size : text += c;
    text += '\n';
  }
  return text;
}

Word channels_of(Word format) {
  switch (format) {
    case SpvImageFormatR8:
    case SpvImageFormatR16:
    case SpvImageFormatR16f:
    case SpvImageFormatR32f:
    case SpvImageFormatR32i:
    case SpvImageFormatR8ui:
    case SpvImageFormatR16ui:
    case SpvImageFormatR32ui: return 1;
    case SpvImageFormatRg8:
    case SpvImageFormatRg16:
    case SpvImageFormatRg16f:
    case SpvImageFormatRg32f:
    case SpvImageFormatRg32ui: return 2;
    case SpvImageFormatR11fG11fB10f: return 3;
    default: return 4;
  }
}

/// The position after the identifier that is at `at`, and after any index that follows it.
std::size_t after_operand(const std::string& text, std::size_t at) {
  for (int depth = 0; text.at(at) != '.' || depth > 0; ++at)
    depth += text[at] == '[' ? 1 : text[at] == ']' ? -1 : 0;
  return at;
}

/// Not every compiler can overload a function on an image's `unorm` or `snorm`, as SPIRV-Cross
/// does.
void separate_size_functions(std::string& text) {
  constexpr std::string_view function = "spvImageSize";
  for (std::size_t at = 0; (at = text.find(concat(function, '('), at)) != std::string::npos;) {
    at += function.size();
    const std::string argument = text.substr(at + 1, text.find(',', at) - at - 1);
    // It is a parameter with its type, or the name of an image.
    const std::size_t declared = text.find(concat("> ", argument, " : register("));
    const std::size_t type =
        text.rfind('<', declared == std::string::npos ? at + argument.size() : declared);
    if (text.compare(type + 2, 5, "norm ") == 0)
      text.insert(at, text[type + 1] == 'u' ? "Unorm" : "Snorm");
  }
}

}  // namespace

HlslOperations::HlslOperations(Source& source) : source_(source), module_(source.module) {
  constexpr std::pair<SpvBuiltIn, const char*> missing[] = {
      {SpvBuiltInPointCoord, "point_coord()"},
      {SpvBuiltInSamplePosition, "sample_position()"},
      {SpvBuiltInSubgroupId, "subgroup_id()"},
      {SpvBuiltInNumSubgroups, "subgroup_count()"}};
  for (const auto& [builtin, name] : missing) {
    if (module_.has_builtin(builtin)) throw Error(concat("HLSL has no ", name));
  }
  if (source.sizes_points())
    throw Error("HLSL has no point size: Direct3D's points are one pixel.\n  Draw quads instead.");
  constexpr std::pair<SpvBuiltIn, int> later[] = {{SpvBuiltInSubgroupSize, 60},
                                                  {SpvBuiltInSubgroupLocalInvocationId, 60},
                                                  {SpvBuiltInViewIndex, 61},
                                                  {SpvBuiltInHelperInvocation, 66}};
  for (const auto& [builtin, model] : later) {
    if (module_.has_builtin(builtin)) shader_model = model;
  }
  for (const Layout::TextureEntry& entry : source.layout.textures) {
    if (entry.storage && detail::is_cube(entry.kind)) {
      throw Error(concat("the image ", in_quotes(entry.name),
                         " is a cube, which HLSL cannot store to or load from.\n"
                         "  Declare it as an array of 2D images."));
    }
  }
  module_.rewrite([&](Instruction& it) { edit(it); });
}

void HlslOperations::compute_as(Instruction& it, Word scalar, SpvOp conversion) {
  const Word type = module_.vector_type(scalar, module_.lanes_of(it.words[0]));
  if (type == it.words[0]) return;
  const Word result = module_.compute(it.op, type, {it.words.begin() + 2, it.words.end()});
  it = {conversion, {it.words[0], it.words[1], result}};
}

void HlslOperations::edit(Instruction& it) {
  switch (it.op) {
    // HLSL's plain ones are coarse, and the interpreter's are fine.
    case SpvOpDPdx: it.op = SpvOpDPdxFine; break;
    case SpvOpDPdy: it.op = SpvOpDPdyFine; break;
    case SpvOpExtInst: edit_call(it); break;
    case SpvOpUMulExtended:
    case SpvOpSMulExtended: definitions_.push_back(product_definition); break;
    // These give a uint in HLSL, whatever they are given.
    case SpvOpBitCount:
    case SpvOpBitReverse:
      it.words[2] = module_.as_unsigned(it.words[2]);
      compute_as(it, module_.integer_type(false), SpvOpBitcast);
      break;
    case SpvOpImageRead: fill_missing_channels(it); break;
    case SpvOpImageSampleImplicitLod:
    case SpvOpImageSampleExplicitLod:
    case SpvOpImageGather:
    case SpvOpImageDrefGather:
    case SpvOpImageSampleDrefImplicitLod:
    case SpvOpImageSampleDrefExplicitLod: edit_look_up(it); break;
    case SpvOpControlBarrier:
    case SpvOpMemoryBarrier: edit_barrier(it); break;
    default:
      if (it.op >= SpvOpGroupNonUniformElect && it.op <= SpvOpGroupNonUniformQuadSwap)
        edit_subgroup_operation(it);
      if (it.op >= SpvOpAtomicExchange && it.op <= SpvOpAtomicXor) edit_atomic(it);
  }
}

void HlslOperations::edit_call(Instruction& it) {
  const Word type = it.words[0];
  switch (it.function()) {
    case GLSLstd450FrexpStruct: definitions_.push_back(frexp_definition); break;
    case GLSLstd450Ldexp: definitions_.push_back(ldexp_definition); break;
    // HLSL's gives an int, so a quotient of two would be rounded, and its bits would be wrong.
    case GLSLstd450FSign: compute_as(it, module_.integer_type(true), SpvOpConvertSToF); break;
    case GLSLstd450FindILsb: it.words[4] = module_.as_unsigned(it.words[4]); [[fallthrough]];
    case GLSLstd450FindSMsb: compute_as(it, module_.integer_type(false), SpvOpBitcast); break;
    case GLSLstd450Atanh: {
      const Word one = module_.constant(type, std::bit_cast<Word>(1.0F));
      const Word above = module_.compute(SpvOpFAdd, type, {one, it.words[4]});
      const Word below = module_.compute(SpvOpFSub, type, {one, it.words[4]});
      const Word ratio = module_.compute(SpvOpFDiv, type, {above, below});
      const Word log = module_.compute(SpvOpExtInst, type, {it.words[2], GLSLstd450Log, ratio});
      it = {SpvOpFMul, {type, it.words[1], log, module_.constant(type, std::bit_cast<Word>(0.5F))}};
      break;
    }
    default: break;
  }
}

/// A ByteAddressBuffer holds uints, and only a minimum or a maximum depends on the sign.
void HlslOperations::edit_atomic(Instruction& it) {
  if (module_.global(module_.type_of(it.words[2])).words[1] != SpvStorageClassUniform ||
      it.op == SpvOpAtomicSMin || it.op == SpvOpAtomicSMax)
    return;
  for (Word& value : std::span(it.words).last(it.op == SpvOpAtomicCompareExchange ? 2 : 1))
    value = module_.as_unsigned(value);
  compute_as(it, module_.integer_type(false), SpvOpBitcast);
}

/// SPIRV-Cross repeats an image's last channel, where the others should be 0, 0 and 1.
void HlslOperations::fill_missing_channels(Instruction& read) {
  const Word channels = channels_of(module_.global(module_.type_of(read.words[2])).words[7]);
  if (channels == 4) return;
  const Word type = read.words[0];
  const Word scalar = module_.scalar_of(type);
  const Word texel = module_.compute(read.op, type, {read.words.begin() + 2, read.words.end()});
  read = {SpvOpCompositeConstruct, {type, read.words[1]}};
  for (Word i = 0; i < 3; ++i) {
    read.words.push_back(i < channels ? module_.compute(SpvOpCompositeExtract, scalar, {texel, i})
                                      : module_.constant(scalar, 0));
  }
  const bool is_float = module_.global(scalar).op == SpvOpTypeFloat;
  read.words.push_back(module_.constant(scalar, is_float ? std::bit_cast<Word>(1.0F) : 1));
}

/// SPIRV-Cross refuses to sample integers, but judges by the type of the value that was loaded.
void HlslOperations::pass_off_as_floats(Word sampled_image) {
  Instruction& load = *std::find_if(
      module_.code.rbegin(), module_.code.rend(),
      [&](const Instruction& it) { return it.has_value() && it.words[1] == sampled_image; });
  const Words& integers = module_.global(module_.global(load.words[0]).words[1]).words;
  Words floats(integers.begin() + 1, integers.end());
  floats[0] = module_.type(SpvOpTypeFloat, {32});
  load.words[0] = module_.type(SpvOpTypeSampledImage, {module_.type(SpvOpTypeImage, floats)});
}

void HlslOperations::edit_look_up(Instruction& it) {
  if (module_.global(module_.scalar_of(it.words[0])).op != SpvOpTypeFloat) {
    if (it.op != SpvOpImageGather) shader_model = std::max(shader_model, 67);
    return pass_off_as_floats(it.words[2]);
  }
  if (it.op == SpvOpImageDrefGather) {
    // SPIRV-Cross does not know GatherCmp, whose arguments are SampleCmp's. A value that is read
    // twice gets a variable, by which finish() finds the call.
    const Word sample = module_.compute(SpvOpImageSampleDrefImplicitLod, it.words[0],
                                        {it.words.begin() + 2, it.words.end()});
    module_.names[sample] = gathers_.emplace_back(concat("shale_gather", gathers_.size()));
    it = {SpvOpVectorShuffle, {it.words[0], it.words[1], sample, sample, 0, 1, 6, 7}};
    return;
  }
  if (it.op != SpvOpImageSampleDrefImplicitLod && it.op != SpvOpImageSampleDrefExplicitLod) return;
  const Word operands =
      it.words.size() > 5 ? it.words[5] & ~Word{SpvImageOperandsConstOffsetMask} : 0;
  if (operands == 0 || (operands != SpvImageOperandsGradMask && module_.bits_of(it.words[6]) == 0U))
    return;
  const Resource& texture = source_.texture_behind(it.words[2]);
  throw Error(
      concat("HLSL cannot give the shadow texture ", in_quotes(texture.binding.name),
             " a bias, gradients or a level other than 0",
             texture.is_table ? ", and a table whose index may vary is read with gradients" : "",
             ".\n  Use textureLod with a level of 0."));
}

void HlslOperations::edit_subgroup_operation(Instruction& it) {
  shader_model = std::max(shader_model, 60);
  if (it.op == SpvOpGroupNonUniformAllEqual) {
    // HLSL's has an answer for each lane.
    const Word lanes = module_.lanes_of(module_.type_of(it.words[3]));
    if (lanes == 1) return;
    const Word answers =
        module_.compute(it.op, module_.vector_type(it.words[0], lanes), {it.words[2], it.words[3]});
    it = {SpvOpAll, {it.words[0], it.words[1], answers}};
  } else if (it.op >= SpvOpGroupNonUniformSMin && it.op <= SpvOpGroupNonUniformLogicalXor) {
    if (it.words[3] != SpvGroupOperationReduce)
      throw Error("HLSL has inclusive and exclusive subgroup operations only for Add and Mul");
    if (it.op < SpvOpGroupNonUniformBitwiseAnd || it.op > SpvOpGroupNonUniformBitwiseXor) return;
    it.words[4] = module_.as_unsigned(it.words[4]);
    compute_as(it, module_.integer_type(false), SpvOpBitcast);
  }
}

void HlslOperations::edit_barrier(Instruction& it) {
  const Word uint = module_.integer_type(false);
  // A wave's lanes are always together, but SPIRV-Cross would drop the order of their memory too.
  if (it.op == SpvOpControlBarrier && module_.bits_of(it.words[0]) == Word{SpvScopeSubgroup})
    it = {SpvOpMemoryBarrier, {module_.constant(uint, SpvScopeWorkgroup), it.words[2]}};
  // Only a kernel may name shared memory.
  if (source_.layout.stage != Stage::compute) {
    it.words.back() = module_.constant(
        uint, Word{SpvMemorySemanticsAcquireReleaseMask} | SpvMemorySemanticsUniformMemoryMask);
  }
}

void HlslOperations::finish(std::string& text) const {
  constexpr std::string_view stand_in = ".SampleCmp(";
  for (const std::string& variable : gathers_) {
    const std::size_t assignment = text.find(variable + " = ");
    if (assignment == std::string::npos) continue;  // nothing reads it
    const std::size_t call = after_operand(text, assignment);
    if (text.compare(call, stand_in.size(), stand_in) != 0) internal_error("a gather was lost");
    text.replace(call, stand_in.size(), ".GatherCmp(");
  }
  separate_size_functions(text);
  const auto define = [&](std::string_view definition, std::string_view macro) {
    if (std::ranges::count(definitions_, definition) > 0)
      text.insert(0, concat(for_each_size(definition), macro));
  };
  define(product_definition, "");
  define(ldexp_definition, "#define ldexp shale_ldexp\n\n");
  define(frexp_definition, "#define frexp shale_frexp\n\n");
}

}  // namespace shale::translator
