#include "spirv/module.hpp"

#include <algorithm>
#include <bit>

#include "shale/sampler.hpp"
#include "spirv/requirements.hpp"
#include "support/text.hpp"

namespace shale::spirv {
namespace {

/// What a key of `declared_` is about. Each kind packs its details into the bits below.
enum class Kind : std::uint8_t {
  pointer,
  array,
  image,
  sampled_image,
  input_attachment,
  sampler,
  null,
  list,
  nothing,
  function
};

/// `small` has 28 bits, which holds any id.
std::uint64_t key_of(Kind kind, std::uint64_t small, Word word) {
  return std::uint64_t{ir::raw(kind)} << 60 | small << 32 | word;
}

constexpr std::size_t longest_string = 65'535;

bool is_plain(std::string_view text) {
  return text.size() <= longest_string &&
         std::ranges::all_of(text, [](unsigned char c) { return c != 0 && c < 0x80; });
}

/// UTF-8 that is short enough, and has no zero, which would end it early.
std::string as_literal(std::string_view text) {
  std::string literal = as_utf8(text);
  std::ranges::replace(literal, '\0', ' ');
  std::size_t size = std::min(literal.size(), longest_string);
  while ((literal[size] & 0xC0) == 0x80) --size;  // not within a character
  literal.resize(size);
  return literal;
}

}  // namespace

void Section::update_length() {
  const std::size_t length = words.size() - last_;
  if (length > 0xFFFF)
    throw Error(
        "SPIR-V limits an instruction to 65,535 words, and a table or a list of breaks here is "
        "longer.\n  Put large tables in a texture or a buffer.");
  words[last_] =
      static_cast<Word>(length) << spv::WordCountShift | (words[last_] & spv::OpCodeMask);
}

void Section::extend(std::span<const Word> more) {
  for (const Word word : more) words.push_back(word);
  update_length();
}

void Section::extend(std::string_view text) {
  std::string mended;
  if (!is_plain(text)) text = mended = as_literal(text);
  const std::size_t first = words.size();
  words.resize(first + text.size() / 4 + 1);
  char* const bytes = reinterpret_cast<char*>(&words[first]);
  std::ranges::copy(text, bytes);
  // A word's first character is its lowest byte.
  if constexpr (std::endian::native == std::endian::big) {
    for (std::size_t i = 0; i <= text.size(); i += 4) std::reverse(bytes + i, bytes + i + 4);
  }
  update_length();
}

template <class... Operands>
Word Module::shared_type(std::uint64_t key, spv::Op op, Operands... operands) {
  Word& id = declared_[key];
  if (id == 0) globals.add(op, id = new_id(), operands...);
  return id;
}

Word Module::declare_type(ir::Type wanted) {
  Word id = 0;
  if (wanted.components() > 1) {
    const Word part = type(ir::vector_type(wanted.scalar, wanted.is_matrix() ? wanted.rows : 1));
    globals.add(wanted.is_matrix() ? spv::OpTypeMatrix : spv::OpTypeVector, id = new_id(), part,
                wanted.is_matrix() ? wanted.columns : wanted.rows);
  } else if (ir::is_integer(wanted.scalar)) {
    globals.add(spv::OpTypeInt, id = new_id(), 32, wanted.scalar == ScalarType::i32);
  } else if (wanted.scalar == ScalarType::f32) {
    globals.add(spv::OpTypeFloat, id = new_id(), 32);
  } else {
    globals.add(spv::OpTypeBool, id = new_id());
  }
  return id;
}

Word Module::listed_type(spv::Op op, std::span<const Word> operands) {
  Word& id = listed_types_[{op, {operands.begin(), operands.end()}}];
  if (id != 0) return id;
  globals.add(op, id = new_id());
  globals.extend(operands);
  return id;
}

Word Module::void_type() { return shared_type(key_of(Kind::nothing, 0, 0), spv::OpTypeVoid); }

Word Module::function_type(Word result, std::span<const Word> parameters) {
  if (parameters.empty())
    return shared_type(key_of(Kind::function, 0, result), spv::OpTypeFunction, result);
  std::vector<Word> operands(1 + parameters.size(), result);
  std::ranges::copy(parameters, operands.begin() + 1);
  return listed_type(spv::OpTypeFunction, operands);
}

Word Module::pointer(spv::StorageClass storage, Word pointee) {
  return shared_type(key_of(Kind::pointer, storage, pointee), spv::OpTypePointer, storage, pointee);
}

Word Module::array(Word element, std::uint32_t length, std::size_t stride) {
  const Word size = scalar(ScalarType::i32, length);
  if (stride == 0)
    return shared_type(key_of(Kind::array, element, length), spv::OpTypeArray, element, size);
  const Word id = new_id();
  globals.add(spv::OpTypeArray, id, element, size);
  decorations.add(spv::OpDecorate, id, spv::DecorationArrayStride, stride);
  return id;
}

Word Module::image(TextureKind kind, spv::ImageFormat format) {
  const detail::ImageType its = detail::image_type(kind);
  const bool is_storage = format != spv::ImageFormatUnknown;
  if (its.dimensions == 1) require(spv::CapabilitySampled1D);
  if (its.is_cube && its.is_array)
    require(is_storage ? spv::CapabilityImageCubeArray : spv::CapabilitySampledCubeArray);
  const spv::Dim shape = its.is_cube           ? spv::DimCube
                         : its.dimensions == 1 ? spv::Dim1D
                         : its.dimensions == 2 ? spv::Dim2D
                                               : spv::Dim3D;
  return shared_type(key_of(Kind::image, format, ir::raw(kind)), spv::OpTypeImage,
                     type(ir::vector_type(its.scalar)), shape, its.is_shadow, its.is_array,
                     its.is_multisampled, is_storage ? 2 : 1, format);
}

Word Module::sampled_image(TextureKind kind) {
  return shared_type(key_of(Kind::sampled_image, 0, ir::raw(kind)), spv::OpTypeSampledImage,
                     image(kind));
}

Word Module::input_attachment(TextureKind kind) {
  const detail::ImageType its = detail::image_type(kind);
  require(spv::CapabilityInputAttachment);
  return shared_type(key_of(Kind::input_attachment, 0, ir::raw(kind)), spv::OpTypeImage,
                     type(ir::vector_type(its.scalar)), spv::DimSubpassData, false, false,
                     its.is_multisampled, 2, spv::ImageFormatUnknown);
}

Word Module::sampler() { return shared_type(key_of(Kind::sampler, 0, 0), spv::OpTypeSampler); }

Word Module::scalar(ScalarType scalar_type, Word bits) {
  const Word of_type = type(ir::vector_type(scalar_type));
  // A constant may be declared twice, and a table that outgrew the cache would cost more than that.
  constexpr std::size_t most_remembered = 16'000;
  if (scalars_.size() == most_remembered) scalars_ = {};
  Word& id = scalars_[std::uint64_t{ir::raw(scalar_type)} << 32 | bits];
  if (id != 0) return id;
  if (scalar_type == ScalarType::boolean) {
    globals.add(bits != 0 ? spv::OpConstantTrue : spv::OpConstantFalse, of_type, id = new_id());
  } else {
    globals.add(spv::OpConstant, of_type, id = new_id(), bits);
  }
  return id;
}

Word Module::constant(const ir::Constant& value) {
  if (value.type.components() == 1) return scalar(value.type.scalar, value.bits[0]);
  const unsigned count = value.type.is_matrix() ? value.type.columns : value.type.rows;
  const ir::Type part = ir::vector_type(value.type.scalar, value.type.components() / count);
  const Word of_type = type(value.type);
  Word parts[4];
  // Each prefix of the list of parts gets a number, so the whole list has one key.
  Word prefix = of_type;
  for (std::size_t i = 0; i < count; ++i) {
    parts[i] = constant(ir::Constant::read(part, value.bits + i * part.rows,
                                           {ir::ValueId::none, ir::Swizzle::identity(part.rows)}));
    Word& longer = declared_[key_of(Kind::list, prefix, parts[i])];
    const bool is_new = longer == 0;
    prefix = is_new ? longer = new_id() : longer;
    if (!is_new || i + 1 < count) continue;
    globals.add(spv::OpConstantComposite, of_type, prefix);
    globals.extend(std::span(parts, count));
  }
  return prefix;
}

Word Module::null(Word of_type) {
  Word& id = declared_[key_of(Kind::null, 0, of_type)];
  if (id == 0) globals.add(spv::OpConstantNull, of_type, id = new_id());
  return id;
}

Word Module::variable(spv::StorageClass storage, Word of_type, std::string_view text,
                      Word initial) {
  const Word pointer_type = pointer(storage, of_type);
  const Word id = new_id();
  Section& section = storage == spv::StorageClassFunction ? code : globals;
  section.add(spv::OpVariable, pointer_type, id, storage);
  if (initial != 0) section.extend({initial});
  if (!text.empty()) name(id, text);
  return id;
}

Word Module::file(std::string_view path) {
  Word& id = files_[path];
  if (id != 0) return id;
  strings.add(spv::OpString, id = new_id());
  strings.extend(path);
  return id;
}

Word Module::instruction_set() {
  return instruction_set_ != 0 ? instruction_set_ : instruction_set_ = new_id();
}

void Module::require(spv::Capability capability) {
  if (std::ranges::count(capabilities_, capability) == 0) capabilities_.push_back(capability);
}

void Module::name(Word id, std::string_view text) {
  names.add(spv::OpName, id);
  names.extend(text);
}

std::vector<Word> Module::finish() {
  constexpr Word highest_bound = 4'194'303;
  if (next_id_ > highest_bound)
    throw Error("SPIR-V limits a module to 4,194,303 results, and this program needs more");
  Section head(32);
  for (const Word word : {spv::MagicNumber, version_for(capabilities_), 0U, next_id_, 0U})
    head.words.push_back(word);
  head.add(spv::OpCapability, spv::CapabilityShader);
  for (const spv::Capability capability : capabilities_) head.add(spv::OpCapability, capability);
  for (const std::string_view extension : extensions_for(capabilities_)) {
    head.add(spv::OpExtension);
    head.extend(extension);
  }
  if (instruction_set_ != 0) {
    head.add(spv::OpExtInstImport, instruction_set_);
    head.extend("GLSL.std.450");
  }
  head.add(spv::OpMemoryModel, spv::AddressingModelLogical, spv::MemoryModelGLSL450);

  const auto sections = {&head, &entry, &strings, &names, &decorations, &globals, &code};
  std::size_t size = 0;
  for (Section* section : sections) {
    section->words.shrink_to_fit();
    size += section->words.size();
  }
  std::vector<Word> all;
  all.reserve(size);
  for (const Section* section : sections)
    all.insert(all.end(), section->words.begin(), section->words.end());
  return all;
}

}  // namespace shale::spirv
