// Writes IR text. The grammar is in docs/ir.md.
#include "ir/print.hpp"

#include <charconv>

#include "ir/memory_text.hpp"
#include "ir/printer.hpp"
#include "ir/texture_text.hpp"
#include "support/diagnostics.hpp"

namespace shale::ir {
namespace {

void print_array_type(std::string& out, Type type, const Extents& extents) {
  append_all(out, ' ', type_name(type));
  for (const std::uint32_t extent : extents) append_all(out, '[', extent, ']');
}

/// Numbers files as the text first mentions them, whatever each function's own table holds.
class FileList {
 public:
  std::uint32_t number_of(std::string_view path) {
    const auto [entry, is_new] = numbers_.try_emplace(path, size_of(numbers_));
    if (is_new) append_all(declarations, "file f", entry->second, ' ', in_quotes(path), '\n');
    return entry->second;
  }

  std::string declarations;

 private:
  std::unordered_map<std::string_view, std::uint32_t> numbers_;
};

class GlobalWriter {
 public:
  GlobalWriter(std::string& out, const ModuleNumbers& numbers, const Bindings& bindings,
               Texels texels)
      : out_(out), numbers_(numbers), bindings_(bindings), texels_(texels) {}

  void run() {
    for (const auto& data : numbers_.uniforms) uniform(*data);
    print_textures(out_, numbers_.textures, bindings_.textures(), texels_);
    for (std::size_t i = 0; i < numbers_.buffers.size(); ++i)
      print_buffer(out_, i, *numbers_.buffers[i], bindings_, texels_);
  }

 private:
  void uniform(const Global& data) {
    const UniformValue& value = bindings_.value_of(data);
    const Memory* block = data.block;
    if (block != nullptr && blocks_.emplace(block, blocks_.size()).second)
      print_block(out_, blocks_[block], *block, bindings_);
    append_all(out_, "uniform u", numbers_.of(data));
    if (block != nullptr) {
      append_all(out_, " in k", blocks_[block], ' ', &block->part_for(data) - block->parts.data());
    } else {
      print_array_type(out_, data.type, data.extents);
      append_all(out_, ' ', in_quotes(data.name));
    }
    if (data.constant_id) append_all(out_, " constant ", *data.constant_id);
    if (value.range) {
      out_ += " range";
      for (const double bound : {value.range->first, value.range->second}) {
        char digits[32];
        (out_ += ' ').append(digits, std::to_chars(digits, digits + sizeof digits, bound).ptr);
      }
    }
    if (block == nullptr) print_numbers(out_, data.type.scalar, value.bits);
    out_ += '\n';
  }

  std::string& out_;
  const ModuleNumbers& numbers_;
  const Bindings& bindings_;
  Texels texels_;
  std::unordered_map<const Memory*, std::size_t> blocks_;
};

class FunctionWriter {
 public:
  FunctionWriter(std::string& out, const ModuleNumbers& numbers, FileList& files,
                 const Function& function, Labelling labelling)
      : out_(out),
        numbers_(numbers),
        files_(files),
        function_(function),
        labels_(labels_of(function, labelling)),
        printer_(numbers, function, labels_, Printer::Spelling::numbers) {}

  void run() {
    append_all(out_, "\nfunction fn", numbers_.of(function_));
    if (!function_.name.empty()) append_all(out_, ' ', in_quotes(function_.name));
    out_ += '\n';
    const std::vector<const std::string*> names = parameter_names(function_);
    for (std::size_t i = 0; i < function_.inputs.size(); ++i)
      port("input in", i, function_.inputs[i], names[i]);
    for (std::size_t i = 0; i < function_.outputs.size(); ++i)
      port("output out", i, function_.outputs[i], nullptr);
    for (const ArrayId id : function_.arrays.ids()) array(id);
    for (const MessageId id : function_.messages.ids()) {
      append_all(out_, "message m", raw(id), ' ', in_quotes(*function_.messages[id]), '\n');
    }
    out_ += "body\n";
    for (const BlockId id : function_.blocks()) block(id);
    out_ += "end\n";
  }

 private:
  void port(const char* start, std::size_t number, const Port& it, const std::string* value_name) {
    append_all(out_, start, number, ' ', type_name(it.type));
    if (!it.name.empty()) append_all(out_, ' ', in_quotes(it.name));
    if (it.flat) out_ += " flat";
    if (it.interpolation.noperspective) out_ += " noperspective";
    if (it.interpolation.centroid) out_ += " centroid";
    if (it.interpolation.per_sample) out_ += " sample";
    if (it.pointee_size != 0) append_all(out_, " pointer ", it.pointee_size);
    if (it.points_to_integers) out_ += " integers";
    if (value_name != nullptr) append_all(out_, " as ", in_quotes(*value_name));
    out_ += '\n';
  }

  std::uint32_t file_number(FileId id) {
    std::optional<std::uint32_t>& number = file_numbers_.grown_to(id);
    if (!number) number = files_.number_of(function_.files[id]);
    return *number;
  }

  void array(ArrayId id) {
    const Array& array = function_.arrays[id];
    append_all(out_, "array a", raw(id), ' ', storage_names[raw(array.storage)]);
    if (array.storage == Storage::uniform) {
      append_all(out_, " u", numbers_.of(*function_.uniforms[array.uniform]));
    } else {
      print_array_type(out_, array.type, array.extents);
    }
    if (array.stays_whole) out_ += " whole";
    if (array.storage == Storage::constant)
      print_numbers(out_, array.type.scalar, *array.constants);
    out_ += '\n';
  }

  void line(std::string_view text, Location location = {}) {
    // Indentation stops growing, or deep nesting would make the text quadratic.
    out_.append(2 * std::min<std::size_t>(depth_, 32), ' ');
    out_ += text;
    if (location.is_known())
      append_all(out_, "  @f", file_number(location.file()), ':', location.line());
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

  std::string& out_;
  const ModuleNumbers& numbers_;
  FileList& files_;
  const Function& function_;
  Labels labels_;
  Printer printer_;
  IdMap<FileId, std::optional<std::uint32_t>> file_numbers_;
  std::size_t depth_ = 1;
};

}  // namespace

void print_numbers(std::string& out, ScalarType scalar, const std::vector<std::uint32_t>& all) {
  out += " =";
  for (const std::uint32_t bits : all) print_scalar(out += ' ', scalar, bits);
}

std::string print_text(const Module& module, Labelling labelling, const Bindings& bindings,
                       Texels texels) {
  const ModuleNumbers numbers(module);
  FileList files;
  std::string out;
  GlobalWriter(out, numbers, bindings, texels).run();
  for (std::size_t axis = 0; axis < 3; ++axis) {
    if (const auto& constant = module.entry.group_constants[axis])
      append_all(out, "group ", axis, " u", numbers.of(*constant), '\n');
  }
  for (const Function& function : module.functions())
    FunctionWriter(out, numbers, files, function, labelling).run();

  const EntryPoint& entry = module.entry;
  std::string head = concat("shale-ir ", text_version, "\nstage ", stage_names[raw(entry.stage)]);
  if (entry.stage == Stage::compute) {
    for (const unsigned size : entry.group_size) append_all(head, ' ', size);
  }
  append_all(head, '\n', files.declarations);
  out.insert(0, head);
  return out;
}

}  // namespace shale::ir
