#include "spirv/spelling.hpp"

#include <spirv/unified1/GLSL.std.450.h>

#include "support/diagnostics.hpp"

namespace shale::spirv {

using namespace ir;

namespace {

/// In the order of ir::Packing.
constexpr std::pair<GLSLstd450, GLSLstd450> packings[] = {
    {GLSLstd450PackHalf2x16, GLSLstd450UnpackHalf2x16},
    {GLSLstd450PackUnorm2x16, GLSLstd450UnpackUnorm2x16},
    {GLSLstd450PackSnorm2x16, GLSLstd450UnpackSnorm2x16},
    {GLSLstd450PackUnorm4x8, GLSLstd450UnpackUnorm4x8},
    {GLSLstd450PackSnorm4x8, GLSLstd450UnpackSnorm4x8}};

}  // namespace

Spelling spelling_of(const Operation& it) {
  using enum spv::Op;
  const auto core = [](unsigned f, unsigned i = 0, unsigned u = 0, unsigned b = 0) {
    return Spelling{false, {f, i != 0 ? i : f, u != 0 ? u : i != 0 ? i : f, b != 0 ? b : f}};
  };
  const auto extended = [](unsigned f, unsigned i = 0, unsigned u = 0) {
    return Spelling{true, {f, i, u, 0}};
  };
  switch (it.op) {
    case Op::select: return core(OpSelect);
    case Op::bitcast: return core(OpBitcast);
    case Op::div: return core(OpFDiv, OpSDiv, OpUDiv);
    case Op::rem: return core(OpUMod);
    case Op::mod: return core(OpFMod);
    case Op::lt: return core(OpFOrdLessThan, OpSLessThan, OpULessThan);
    case Op::le: return core(OpFOrdLessThanEqual, OpSLessThanEqual, OpULessThanEqual);
    case Op::eq: return core(OpFOrdEqual, OpIEqual, OpIEqual, OpLogicalEqual);
    case Op::ne: return core(OpFUnordNotEqual, OpINotEqual, OpINotEqual, OpLogicalNotEqual);
    case Op::isnan: return core(OpIsNan);
    case Op::isinf: return core(OpIsInf);
    case Op::both: return core(OpLogicalAnd);
    case Op::either: return core(OpLogicalOr);
    case Op::any: return core(OpAny);
    case Op::all: return core(OpAll);
    case Op::bit_and: return core(OpBitwiseAnd);
    case Op::bit_or: return core(OpBitwiseOr);
    case Op::bit_xor: return core(OpBitwiseXor);
    case Op::bit_not: return core(OpNot);
    case Op::shl: return core(OpShiftLeftLogical);
    case Op::shr: return core(OpShiftRightArithmetic, OpShiftRightArithmetic, OpShiftRightLogical);
    case Op::dot: return core(OpDot);
    case Op::matrix: return core(OpCompositeConstruct);
    case Op::transpose: return core(OpTranspose);
    case Op::ddx: return core(OpDPdx);
    case Op::ddy: return core(OpDPdy);
    case Op::ddx_fine: return core(OpDPdxFine);
    case Op::ddy_fine: return core(OpDPdyFine);
    case Op::ddx_coarse: return core(OpDPdxCoarse);
    case Op::ddy_coarse: return core(OpDPdyCoarse);
    case Op::bitfield_extract:
      return core(OpBitFieldSExtract, OpBitFieldSExtract, OpBitFieldUExtract);
    case Op::bitfield_insert: return core(OpBitFieldInsert);
    case Op::bit_reverse: return core(OpBitReverse);
    case Op::bit_count: return core(OpBitCount);
    case Op::find_lsb: return extended(0, GLSLstd450FindILsb, GLSLstd450FindILsb);
    case Op::find_msb: return extended(0, GLSLstd450FindSMsb, GLSLstd450FindUMsb);
    case Op::ldexp: return extended(GLSLstd450Ldexp);
    case Op::pack: return extended(packings[raw(it.packing())].first);
    case Op::unpack: return extended(0, 0, packings[raw(it.packing())].second);
    case Op::fma:
    case Op::mad: return extended(GLSLstd450Fma);
    case Op::min: return extended(GLSLstd450FMin, GLSLstd450SMin, GLSLstd450UMin);
    case Op::max: return extended(GLSLstd450FMax, GLSLstd450SMax, GLSLstd450UMax);
    case Op::saturate:
    case Op::clamp: return extended(GLSLstd450FClamp, GLSLstd450SClamp, GLSLstd450UClamp);
    case Op::abs: return extended(GLSLstd450FAbs, GLSLstd450SAbs);
    case Op::sign: return extended(GLSLstd450FSign, GLSLstd450SSign);
    case Op::floor: return extended(GLSLstd450Floor);
    case Op::ceil: return extended(GLSLstd450Ceil);
    case Op::trunc: return extended(GLSLstd450Trunc);
    case Op::round_even: return extended(GLSLstd450RoundEven);
    case Op::fract: return extended(GLSLstd450Fract);
    case Op::mix: return extended(GLSLstd450FMix);
    case Op::step: return extended(GLSLstd450Step);
    case Op::smoothstep: return extended(GLSLstd450SmoothStep);
    case Op::sqrt: return extended(GLSLstd450Sqrt);
    case Op::inversesqrt: return extended(GLSLstd450InverseSqrt);
    case Op::pow: return extended(GLSLstd450Pow);
    case Op::exp: return extended(GLSLstd450Exp);
    case Op::exp2: return extended(GLSLstd450Exp2);
    case Op::log: return extended(GLSLstd450Log);
    case Op::log2: return extended(GLSLstd450Log2);
    case Op::sin: return extended(GLSLstd450Sin);
    case Op::cos: return extended(GLSLstd450Cos);
    case Op::tan: return extended(GLSLstd450Tan);
    case Op::asin: return extended(GLSLstd450Asin);
    case Op::acos: return extended(GLSLstd450Acos);
    case Op::atan: return extended(GLSLstd450Atan);
    case Op::atan2: return extended(GLSLstd450Atan2);
    case Op::sinh: return extended(GLSLstd450Sinh);
    case Op::cosh: return extended(GLSLstd450Cosh);
    case Op::tanh: return extended(GLSLstd450Tanh);
    case Op::asinh: return extended(GLSLstd450Asinh);
    case Op::acosh: return extended(GLSLstd450Acosh);
    case Op::atanh: return extended(GLSLstd450Atanh);
    case Op::length: return extended(GLSLstd450Length);
    case Op::distance: return extended(GLSLstd450Distance);
    case Op::normalize: return extended(GLSLstd450Normalize);
    case Op::cross: return extended(GLSLstd450Cross);
    case Op::reflect: return extended(GLSLstd450Reflect);
    case Op::refract: return extended(GLSLstd450Refract);
    case Op::inverse: return extended(GLSLstd450MatrixInverse);
    case Op::determinant: return extended(GLSLstd450Determinant);
    default: return {};
  }
}

spv::Op atomic_opcode(Atomic atomic, ScalarType scalar) {
  const bool is_signed = scalar == ScalarType::i32;
  switch (atomic) {
    case Atomic::add: return scalar == ScalarType::f32 ? spv::OpAtomicFAddEXT : spv::OpAtomicIAdd;
    case Atomic::min: return is_signed ? spv::OpAtomicSMin : spv::OpAtomicUMin;
    case Atomic::max: return is_signed ? spv::OpAtomicSMax : spv::OpAtomicUMax;
    case Atomic::bit_and: return spv::OpAtomicAnd;
    case Atomic::bit_or: return spv::OpAtomicOr;
    case Atomic::bit_xor: return spv::OpAtomicXor;
    case Atomic::exchange: return spv::OpAtomicExchange;
    case Atomic::compare_swap: break;
  }
  return spv::OpAtomicCompareExchange;
}

spv::Op reduction_opcode(Reduction reduction, ScalarType scalar) {
  using enum spv::Op;
  // For each Reduction, by the scalar type.
  constexpr spv::Op opcodes[][4] = {
      {OpGroupNonUniformFAdd, OpGroupNonUniformIAdd, OpGroupNonUniformIAdd, OpNop},
      {OpGroupNonUniformFMul, OpGroupNonUniformIMul, OpGroupNonUniformIMul, OpNop},
      {OpGroupNonUniformFMin, OpGroupNonUniformSMin, OpGroupNonUniformUMin, OpNop},
      {OpGroupNonUniformFMax, OpGroupNonUniformSMax, OpGroupNonUniformUMax, OpNop},
      {OpNop, OpGroupNonUniformBitwiseAnd, OpGroupNonUniformBitwiseAnd,
       OpGroupNonUniformLogicalAnd},
      {OpNop, OpGroupNonUniformBitwiseOr, OpGroupNonUniformBitwiseOr, OpGroupNonUniformLogicalOr},
      {OpNop, OpGroupNonUniformBitwiseXor, OpGroupNonUniformBitwiseXor,
       OpGroupNonUniformLogicalXor}};
  const spv::Op opcode = opcodes[raw(reduction)][raw(scalar)];
  if (opcode == OpNop) internal_error("a subgroup reduction does not suit its type");
  return opcode;
}

FormatSpelling spelling_of(TexelFormat format) {
  switch (format) {
    case TexelFormat::r8: return {spv::ImageFormatR8, true};
    case TexelFormat::rg8: return {spv::ImageFormatRg8, true};
    case TexelFormat::rgba8: return {spv::ImageFormatRgba8, false};
    case TexelFormat::r16: return {spv::ImageFormatR16, true};
    case TexelFormat::rg16: return {spv::ImageFormatRg16, true};
    case TexelFormat::rgba16: return {spv::ImageFormatRgba16, true};
    case TexelFormat::rgba8_snorm: return {spv::ImageFormatRgba8Snorm, false};
    case TexelFormat::r16f: return {spv::ImageFormatR16f, true};
    case TexelFormat::rg16f: return {spv::ImageFormatRg16f, true};
    case TexelFormat::rgba16f: return {spv::ImageFormatRgba16f, false};
    case TexelFormat::r32f: return {spv::ImageFormatR32f, false};
    case TexelFormat::rg32f: return {spv::ImageFormatRg32f, true};
    case TexelFormat::rgba32f: return {spv::ImageFormatRgba32f, false};
    case TexelFormat::r32i: return {spv::ImageFormatR32i, false};
    case TexelFormat::rgba32i: return {spv::ImageFormatRgba32i, false};
    case TexelFormat::r8ui: return {spv::ImageFormatR8ui, true};
    case TexelFormat::r16ui: return {spv::ImageFormatR16ui, true};
    case TexelFormat::r32ui: return {spv::ImageFormatR32ui, false};
    case TexelFormat::rg32ui: return {spv::ImageFormatRg32ui, true};
    case TexelFormat::rgba8ui: return {spv::ImageFormatRgba8ui, false};
    case TexelFormat::rgba16ui: return {spv::ImageFormatRgba16ui, false};
    case TexelFormat::rgba32ui: return {spv::ImageFormatRgba32ui, false};
    case TexelFormat::rgb10_a2: return {spv::ImageFormatRgb10A2, true};
    case TexelFormat::r11g11b10f: return {spv::ImageFormatR11fG11fB10f, true};
    case TexelFormat::srgb8_alpha8:
    case TexelFormat::depth16:
    case TexelFormat::depth24:
    case TexelFormat::depth32f:
    case TexelFormat::depth24_stencil8: break;
  }
  internal_error(concat("a storage image has the format ", info(format).name));
}

}  // namespace shale::spirv
