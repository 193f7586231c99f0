#include "ir/print.hpp"

#include <charconv>
#include <cmath>

#include "support/diagnostics.hpp"

namespace shale::ir {
namespace {

void print_scalar(std::string& out, ScalarType scalar, std::uint32_t bits) {
  switch (scalar) {
    case ScalarType::f32:
      if (std::isnan(from_bits<float>(bits))) {
        append_all(out, "nan:", bits);  // its bits, which a bit cast can see
      } else {
        append_float(out, from_bits<float>(bits));
      }
      break;
    case ScalarType::i32: append(out, from_bits<std::int32_t>(bits)); break;
    case ScalarType::u32: append_all(out, bits, 'u'); break;
    case ScalarType::boolean: out += bits != 0 ? "true" : "false"; break;
  }
}

void print_constant(std::string& out, const Constant& constant) {
  const unsigned count = constant.type.components();
  if (count > 1) append_all(out, type_name(constant.type), '(');
  for (unsigned i = 0; i < (constant.is_uniform() && !constant.type.is_matrix() ? 1 : count); ++i) {
    if (i > 0) out += ", ";
    print_scalar(out, constant.type.scalar, constant.bits[i]);
  }
  if (count > 1) out += ')';
}

class TextWriter {
 public:
  TextWriter(const EntryPoint& entry, const Function& function, const Labels& labels,
             const Bindings& bindings, Texels texels)
      : entry_(entry),
        function_(function),
        printer_(function, labels, false),
        bindings_(bindings),
        texels_(texels) {}

  std::string run() {
    append_all(out_, "shale-ir ", text_version, "\nstage ", stage_names[raw(entry_.stage)]);
    if (entry_.stage == Stage::compute) {
      for (const unsigned size : entry_.group_size) append_all(out_, ' ', size);
    }
    out_ += '\n';
    for (const FileId id : function_.files.ids()) {
      append_all(out_, "file f", raw(id), ' ', in_quotes(function_.files[id]), '\n');
    }
    ports("input in", function_.inputs);
    ports("output out", function_.outputs);
    for (const UniformId id : printer_.uniforms.ids) uniform(id);
    for (const TextureId id : printer_.textures.ids) texture(id);
    for (const ArrayId id : function_.arrays.ids()) array(id);
    for (const MessageId id : function_.messages.ids()) {
      append_all(out_, "message m", raw(id), ' ', in_quotes(*function_.messages[id]), '\n');
    }
    out_ += "body\n";
    for (const BlockId id : function_.blocks()) block(id);
    return std::move(out_);
  }

 private:
  void ports(const char* start, const std::vector<Port>& list) {
    for (std::size_t i = 0; i < list.size(); ++i) {
      append_all(out_, start, i, ' ', type_name(list[i].type));
      if (!list[i].name.empty()) append_all(out_, ' ', in_quotes(list[i].name));
      if (list[i].flat) out_ += " flat";
      if (list[i].pointee_size != 0) append_all(out_, " pointer ", list[i].pointee_size);
      out_ += '\n';
    }
  }

  void array_type(Type type, const Extents& extents) {
    append_all(out_, ' ', type_name(type));
    for (const std::uint32_t extent : extents) append_all(out_, '[', extent, ']');
  }

  void numbers(ScalarType scalar, const std::vector<std::uint32_t>& all) {
    out_ += " =";
    for (const std::uint32_t bits : all) print_scalar(out_ += ' ', scalar, bits);
  }

  void uniform(UniformId id) {
    const Global& data = *function_.uniforms[id];
    const UniformValue& value = bindings_.value_of(data);
    append_all(out_, "uniform u", printer_.uniforms.numbers[id]);
    array_type(data.type, data.extents);
    append_all(out_, ' ', in_quotes(data.name));
    if (value.range) {
      out_ += " range";
      for (const double bound : {value.range->first, value.range->second}) {
        char digits[32];
        (out_ += ' ').append(digits, std::to_chars(digits, digits + sizeof digits, bound).ptr);
      }
    }
    numbers(data.type.scalar, value.bits);
    out_ += '\n';
  }

  void texture(TextureId id) {
    Global& data = *function_.textures[id];
    const Sampler sampler = bindings_.sampler_of(data);
    append_all(out_, "texture t", printer_.textures.numbers[id], ' ', type_name(data.kind), ' ',
               in_quotes(data.name), ' ', filter_names[raw(sampler.filter)], ' ',
               wrap_names[raw(sampler.wrap)], sampler.mipmaps ? " mipmaps" : "");
    if (texels_ == Texels::included) {
      const std::vector<Image>& layers = bindings_.layers_of(data);
      append_all(out_, " size ", layers[0].width(), ' ', layers[0].height(), ' ', layers.size(),
                 " =");
      for (const Image& layer : layers) {
        for (const Image::Pixel& pixel :
             std::span(layer.data(), static_cast<std::size_t>(layer.width() * layer.height()))) {
          for (const float channel : pixel)
            print_scalar(out_ += ' ', ScalarType::f32, to_bits(channel));
        }
      }
    }
    out_ += '\n';
  }

  void array(ArrayId id) {
    const Array& array = function_.arrays[id];
    append_all(out_, "array a", raw(id), ' ', storage_names[raw(array.storage)]);
    if (array.storage == Storage::uniform) {
      append_all(out_, " u", printer_.uniforms.numbers[array.uniform]);
    } else {
      array_type(array.type, array.extents);
    }
    if (array.stays_whole) out_ += " whole";
    if (array.storage == Storage::constant) numbers(array.type.scalar, *array.constants);
    out_ += '\n';
  }

  void line(std::string_view text, Location location = {}) {
    // Indentation stops growing, or deep nesting would make the text quadratic.
    out_.append(2 * std::min<std::size_t>(depth_, 32), ' ');
    out_ += text;
    if (location.is_known()) append_all(out_, "  @f", raw(location.file()), ':', location.line());
    out_ += '\n';
  }

  void block(BlockId id) {
    for (const ValueId value : function_.instructions(id)) {
      line(printer_.statement(value), function_.location(value));
    }
    const Block& block = function_[id];
    if (block.opens()) {
      line(printer_.terminator(id) + " {", block.location);
      ++depth_;
      return;
    }
    if (block.jump != Jump::none) line(printer_.terminator(id), block.location);
    if (block.exit == Exit::next) line("block");
    if (block.exit == Exit::close_if || block.exit == Exit::close_loop) {
      --depth_;
      line("}");
    }
    if (block.exit == Exit::open_else) {
      const Block& other = function_[block.next];
      if (other.is_empty() && other.exit == Exit::close_if && other.jump == Jump::none) return;
      --depth_;
      line("} else {");
      ++depth_;
    }
  }

  const EntryPoint& entry_;
  const Function& function_;
  Printer printer_;
  const Bindings& bindings_;
  Texels texels_;
  std::string out_;
  std::size_t depth_ = 1;
};

}  // namespace

Labels dense_labels(const Function& function) {
  Labels labels(function.value_count());
  std::uint32_t next = 0;
  function.for_each_instruction([&](ValueId id) {
    if (function[id].type != no_type) labels[id] = next++;
  });
  return labels;
}

Labels id_labels(const Function& function) {
  Labels labels(function.value_count());
  for (const ValueId id : function.value_ids()) labels[id] = raw(id);
  return labels;
}

void Printer::name(std::string& out, std::string_view user_name, const char* prefix,
                   std::uint32_t index) const {
  if (by_name_ && !user_name.empty()) {
    out += user_name;
  } else {
    append_all(out, prefix, index);
  }
}

void Printer::operand(std::string& out, Operand operand) const {
  const Instruction& source = function_[operand.value];
  if (source.op == Op::constant) return print_constant(out, function_.constant_of(operand));
  if (operand.negated) out += source.type.scalar == ScalarType::boolean ? '!' : '-';
  switch (source.op) {
    case Op::input: name(out, function_.inputs[source.index].name, "in", source.index); break;
    case Op::uniform:
      name(out, function_.uniforms[source.uniform()]->name, "u",
           uniforms.numbers[source.uniform()]);
      break;
    case Op::builtin: out += info(source.builtin()).name; break;
    default: append_all(out, '%', labels_[operand.value]);
  }
  if (operand.swizzle == Swizzle::identity(source.type.rows)) return;
  out += '.';
  for (unsigned i = 0; i < operand.size(); ++i) out += "xyzw"[operand.swizzle[i]];
}

void Printer::subject(std::string& out, const Instruction& it) const {
  const Rule rule = info(it.op).rule;
  if (it.in_bounds) out += " unchecked";
  if (it.op == Op::atomic || it.op == Op::buffer_atomic)
    append_all(out, ' ', atomic_names[raw(it.atomic)]);
  if (rule == Rule::array) {
    const Array& array = function_.arrays[it.array()];
    const bool is_uniform = array.storage == Storage::uniform;
    name(out += ' ', is_uniform ? function_.uniforms[array.uniform]->name : std::string(), "a",
         it.index);
  }
  if (rule == Rule::texture)
    name(out += ' ', function_.textures[it.texture()]->name, "t", textures.numbers[it.texture()]);
  if (it.op == Op::output) name(out += ' ', function_.outputs[it.index].name, "out", it.index);
  if (it.op == Op::print)
    name(out += ' ', by_name_ ? in_quotes(*function_.messages[it.message()]) : "", "m", it.index);
  if (it.op == Op::set_builtin) append_all(out, ' ', info(it.builtin()).name);
  if (rule == Rule::buffer && it.index != 0) append_all(out, " buffer", it.index);
  if (it.op == Op::column) append_all(out, ' ', it.index);
}

std::string Printer::statement(ValueId id) const {
  const Instruction& instruction = function_[id];
  std::string out;
  if (instruction.type != no_type)
    append_all(out, '%', labels_[id], ": ", type_name(instruction.type), " = ");
  out += info(instruction.op).name;
  subject(out, instruction);
  const Rule rule = info(instruction.op).rule;
  bool needs_comma = rule == Rule::array || rule == Rule::texture || rule == Rule::output ||
                     rule == Rule::column || instruction.op == Op::print;
  for (const Operand read : function_.operands(id)) {
    out += std::exchange(needs_comma, true) ? ", " : " ";
    operand(out, read);
  }
  return out;
}

std::string Printer::terminator(BlockId block) const {
  if (function_[block].exit == Exit::open_loop) return "loop";
  if (function_[block].exit != Exit::open_if)
    return std::string(jump_names[raw(function_[block].jump)]);
  std::string out = "if ";
  operand(out, function_[block].condition);
  return out;
}

std::string print_text(const Module& module, Labelling labelling, const Bindings& bindings,
                       Texels texels) {
  const Function& function = module.main();
  const Labels labels =
      labelling == Labelling::dense ? dense_labels(function) : id_labels(function);
  return TextWriter(module.entry, function, labels, bindings, texels).run();
}

}  // namespace shale::ir
