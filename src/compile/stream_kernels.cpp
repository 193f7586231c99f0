// Stream operations as kernels. Each stream is three parameters: a pointer to its buffer's words,
// the word at which it starts, and the words from one element to the next.
#include "compile/runtime.hpp"
#include "ir/inline.hpp"
#include "ir/verify.hpp"
#include "lower/term.hpp"
#include "record/program_data.hpp"
#include "support/diagnostics.hpp"

namespace shale::detail {
namespace {

using ir::Operand;
using lower::Term;

constexpr unsigned stream_group_size = 64;

std::uint32_t words_of(const Stream& elements) {
  return static_cast<std::uint32_t>(elements.element_size / 4);
}

/// Where a port's numbers lie: in which stream, and at which word of its element.
struct StreamField {
  std::size_t stream;
  std::uint32_t word;
};

std::vector<StreamField> match_fields(const std::vector<Port>& ports, StreamList streams,
                                      const char* side) {
  std::vector<StreamField> fields;
  bool fits = true;
  std::string sizes;
  for (const Stream& elements : streams) {
    append_all(sizes, sizes.empty() ? "" : ", ", elements.element_size);
    std::uint32_t word = 0;
    while (word < words_of(elements) && fields.size() < ports.size()) {
      const Port& port = ports[fields.size()];
      fits &= port.type.scalar != ScalarType::boolean && port.pointee_size == 0;
      fields.push_back({static_cast<std::size_t>(&elements - streams.data()),
                        std::exchange(word, word + port.type.components())});
    }
    fits &= word == words_of(elements);
  }
  if (fits && fields.size() == ports.size()) return fields;
  throw Error(concat("the program's ", side, ' ', ir::describe(ports),
                     " do not fill buffers whose elements are (", sizes,
                     ") bytes.\n  Each component takes 4 bytes, and none may be a bool."));
}

Program checked(ir::Function&& function, ir::EntryPoint entry) {
  const Program program = make_program(std::move(function), entry);
  ir::check_stage(program.shale_data().module(), latest_site);
  return program;
}

/// Builds a kernel whose body runs for each index below a count.
class StreamKernel {
 public:
  StreamKernel() : builder_(function_) { builder_.begin_if(index() < parameter(0)); }

  Term index() { return Term(builder_, function_.builtin(ir::Builtin::global_id))[0]; }
  ir::Builder& builder() { return builder_; }

  Term parameter(std::size_t value) {
    arguments_.push_back({.number = static_cast<double>(value)});
    return add_input({"", ir::uint_type});
  }

  struct Words {
    Term buffer, start, stride;
  };
  Words stream(const Stream& elements) {
    arguments_.push_back({elements.buffer, elements.buffer_words, 4, true});
    const Term buffer = add_input({"", ir::vector_type(ScalarType::u32, 2), false, 4})[0];
    const Term start =
        elements.offset == 0 ? buffer.number(0) : parameter(elements.offset * words_of(elements));
    return {buffer, start,
            elements.stride == 1 ? buffer.number(words_of(elements))
                                 : parameter(elements.stride * words_of(elements))};
  }

  Operand load(const Words& from, Term element, std::uint32_t word, ir::Type type) {
    Operand columns[4];
    for (unsigned c = 0; c < type.columns; ++c) {
      columns[c] = builder_.emit({Op::buffer_load, ir::vector_type(type.scalar, type.rows)},
                                 {pointer(from, element, word + c * type.rows)});
    }
    return builder_.from_columns({columns, type.columns});
  }
  void store(const Words& to, Term element, std::uint32_t word, Operand value) {
    for (unsigned c = 0; c < function_.type_of(value).columns; ++c) {
      builder_.emit({Op::buffer_store},
                    {pointer(to, element, word + c * value.size()), builder_.column(value, c)});
    }
  }
  void copy(const Words& from, Term from_element, const Words& to, Term to_element,
            std::uint32_t words) {
    for (std::uint32_t word = 0; word < words; ++word)
      store(to, to_element, word, load(from, from_element, word, ir::uint_type));
  }

  StreamLaunch finish(std::size_t count) {
    builder_.begin_else();
    builder_.end_if();
    arguments_[0].number = static_cast<double>(count);
    return {checked(std::move(function_), {Stage::compute, {stream_group_size, 1, 1}}),
            std::move(arguments_), count};
  }

 private:
  Term add_input(const Port& port) {
    function_.inputs.push_back(port);
    return {builder_, function_.input(ir::size_of(function_.inputs) - 1)};
  }
  Operand pointer(const Words& stream, Term element, std::uint32_t word) {
    return builder_.vector(
        std::array<Operand, 2>{stream.buffer, element * stream.stride + stream.start + word});
  }

  ir::Function function_;
  ir::Builder builder_;
  std::vector<KernelArgument> arguments_;
};

std::vector<StreamKernel::Words> add_streams(StreamKernel& kernel, StreamList all) {
  std::vector<StreamKernel::Words> streams;
  for (const Stream& elements : all) streams.push_back(kernel.stream(elements));
  return streams;
}

}  // namespace

void check_fields(const std::vector<Port>& ports, StreamList streams, const char* side) {
  match_fields(ports, streams, side);
}

StreamLaunch map_kernel(const Program& program, StreamList inputs, StreamList outputs) {
  const ir::Function& body = program.shale_data().function();
  const std::vector<StreamField> read = match_fields(body.inputs, inputs, "inputs");
  const std::vector<StreamField> written = match_fields(body.outputs, outputs, "outputs");
  StreamKernel kernel;
  const std::vector<StreamKernel::Words> from = add_streams(kernel, inputs);
  const std::vector<StreamKernel::Words> to = add_streams(kernel, outputs);
  std::vector<Operand> values(read.size());
  for (std::size_t i = 0; i < read.size(); ++i)
    values[i] =
        kernel.load(from[read[i].stream], kernel.index(), read[i].word, body.inputs[i].type);
  values = ir::Inliner(body, kernel.builder()).call(values);
  for (std::size_t i = 0; i < written.size(); ++i)
    kernel.store(to[written[i].stream], kernel.index(), written[i].word, values[i]);
  return kernel.finish(outputs.empty() ? inputs[0].count : outputs[0].count);
}

StreamLaunch reduction_kernel(const Program& program, const Stream& input, const Stream& output) {
  const ir::Function& join = program.shale_data().function();
  const std::vector<StreamField> fields = match_fields(join.outputs, {&input, 1}, "outputs");
  StreamKernel kernel;
  ir::Builder& builder = kernel.builder();
  const StreamKernel::Words from = kernel.stream(input);
  const Term first = kernel.index() * reduction_run;
  const Term end = (first + reduction_run)(Op::min, kernel.parameter(input.count));
  // A variable for each column of each field.
  std::vector<std::vector<Operand>> total(fields.size());
  for (std::size_t i = 0; i < fields.size(); ++i) {
    const Operand value = kernel.load(from, first, fields[i].word, join.outputs[i].type);
    for (unsigned c = 0; c < join.outputs[i].type.columns; ++c)
      total[i].push_back(builder.copy(builder.column(value, c)));
  }
  const Term next = first + 1;
  builder.begin_loop();
  builder.jump_if(!(next < end), ir::Jump::break_loop);
  std::vector<Operand> arguments(2 * fields.size());
  for (std::size_t i = 0; i < fields.size(); ++i) {
    arguments[i] = builder.copy(builder.from_columns(total[i]));
    arguments[fields.size() + i] = kernel.load(from, next, fields[i].word, join.outputs[i].type);
  }
  const std::vector<Operand> joined = ir::Inliner(join, builder).call(arguments);
  for (std::size_t i = 0; i < fields.size(); ++i) {
    for (unsigned c = 0; c < total[i].size(); ++c)
      builder.assign(total[i][c], builder.column(joined[i], c));
  }
  builder.assign(next, next + 1);
  builder.end_loop();
  const StreamKernel::Words to = kernel.stream(output);
  for (std::size_t i = 0; i < fields.size(); ++i)
    kernel.store(to, kernel.index(), fields[i].word, builder.from_columns(total[i]));
  return kernel.finish(output.count);
}

StreamLaunch indexed_copy_kernel(const Stream& direct, const Stream& indexed, const Stream& indices,
                                 bool gathers) {
  StreamKernel kernel;
  const std::vector<StreamKernel::Words> streams =
      add_streams(kernel, std::array{direct, indexed, indices});
  const Term own = kernel.index();
  const Term other = own.with(kernel.load(streams[2], own, 0, ir::uint_type));
  kernel.builder().begin_if(other < kernel.parameter(indexed.count));
  gathers ? kernel.copy(streams[1], other, streams[0], own, words_of(direct))
          : kernel.copy(streams[0], own, streams[1], other, words_of(direct));
  kernel.builder().begin_else();
  kernel.builder().end_if();
  return kernel.finish(direct.count);
}

Program map_pass(const Program& program, const std::vector<Texture2D>& textures,
                 std::size_t output_floats) {
  const ir::Function& body = program.shale_data().function();
  constexpr ir::Type texel = ir::vector_type(ScalarType::f32, 4);
  ir::Function pass;
  pass.inputs = {{"", ir::vector_type(ScalarType::f32, 2)}};
  pass.outputs.assign((output_floats + 3) / 4, {"", texel});
  ir::Builder builder(pass);
  std::vector<Operand> floats;
  for (const Texture2D& texture : textures) {
    const Operand value =
        builder.emit({Op::sample, texel, ir::raw(pass.textures.intern(texture.shale_data()))},
                     {pass.constant(ir::vector_type(ScalarType::i32, 2), 0), pass.input(0)});
    for (unsigned lane = 0; lane < 4; ++lane) floats.push_back(value.lane(lane));
  }
  std::vector<Operand> values;
  ir::Operands rest = floats;
  for (const Port& port : body.inputs) {
    Operand columns[4];
    for (unsigned c = 0; c < port.type.columns; ++c, rest = rest.subspan(port.type.rows))
      columns[c] = builder.vector(rest.first(port.type.rows));
    values.push_back(builder.from_columns({columns, port.type.columns}));
  }
  floats.clear();
  for (const Operand value : ir::Inliner(body, builder).call(values)) {
    for (unsigned c = 0; c < pass.type_of(value).columns; ++c) {
      const Operand column = builder.column(value, c);
      for (unsigned lane = 0; lane < column.size(); ++lane) floats.push_back(column.lane(lane));
    }
  }
  floats.resize(4 * pass.outputs.size(), pass.constant(ir::float_type, 0));
  values.clear();
  for (std::size_t i = 0; i < floats.size(); i += 4)
    values.push_back(builder.vector(ir::Operands(floats).subspan(i, 4)));
  write_outputs(builder, values);
  return checked(std::move(pass), {Stage::fragment});
}

}  // namespace shale::detail
