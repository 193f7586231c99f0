// Stream operations as kernels. Each stream is three parameters: a pointer to its buffer's words,
// the word at which it starts, and the words from one element to the next.
#include "runtime/gl/streams.hpp"

#include "ir/inline.hpp"
#include "ir/verify.hpp"
#include "lower/term.hpp"
#include "record/program_data.hpp"
#include "runtime/gl/buffer.hpp"
#include "shale/gl/kernel.hpp"
#include "target/capabilities.hpp"

namespace shale::gl::detail {
namespace {

using ir::Operand;
using lower::Term;

constexpr unsigned group_size = 64;
/// How many neighbours one invocation of a reduction joins.
constexpr std::uint32_t reduction_run = 32;

std::uint32_t words_of(const Elements& elements) {
  return static_cast<std::uint32_t>(elements.element_size / 4);
}

/// Builds a kernel whose body runs for each index below a count, then runs it.
class StreamKernel {
 public:
  StreamKernel() : builder_(function_) {
    function_.stage = Stage::compute;
    function_.group_size = {group_size, 1, 1};
    builder_.begin_if(index() < parameter(0));
  }

  Term index() { return Term(builder_, function_.builtin(ir::Builtin::global_id))[0]; }
  ir::Builder& builder() { return builder_; }

  Term parameter(std::size_t value) {
    arguments_.push_back({.number = static_cast<double>(value)});
    return add_input({"", ir::uint_type});
  }

  struct Stream {
    Term buffer, start, stride;
  };
  Stream stream(const Elements& elements) {
    arguments_.push_back({elements.buffer.get(), elements.buffer->size / 4, 4, true});
    const Term buffer = add_input({"", ir::vector_type(ScalarType::u32, 2), false, 4})[0];
    const Term start =
        elements.offset == 0 ? buffer.number(0) : parameter(elements.offset * words_of(elements));
    return {buffer, start,
            elements.stride == 1 ? buffer.number(words_of(elements))
                                 : parameter(elements.stride * words_of(elements))};
  }

  Operand load(const Stream& from, Term element, std::uint32_t word, ir::Type type) {
    Operand columns[4];
    for (unsigned c = 0; c < type.columns; ++c) {
      columns[c] = builder_.emit({Op::buffer_load, ir::vector_type(type.scalar, type.rows)},
                                 {pointer(from, element, word + c * type.rows)});
    }
    return builder_.from_columns({columns, type.columns});
  }
  void store(const Stream& to, Term element, std::uint32_t word, Operand value) {
    for (unsigned c = 0; c < function_.type_of(value).columns; ++c) {
      builder_.emit({Op::buffer_store},
                    {pointer(to, element, word + c * value.size()), builder_.column(value, c)});
    }
  }
  void copy(const Stream& from, Term from_element, const Stream& to, Term to_element,
            std::uint32_t words) {
    for (std::uint32_t word = 0; word < words; ++word)
      store(to, to_element, word, load(from, from_element, word, ir::uint_type));
  }

  void run(std::size_t count, const StreamOptions& how) {
    builder_.begin_else();
    builder_.end_if();
    ir::check_stage(function_, latest_site);
    arguments_[0].number = static_cast<double>(count);
    launch(Kernel(make_program(std::move(function_)), how.target, how.options).shale_data(), count,
           arguments_);
  }

 private:
  Term add_input(const Port& port) {
    function_.inputs.push_back(port);
    return {builder_, function_.input(ir::size_of(function_.inputs) - 1)};
  }
  Operand pointer(const Stream& stream, Term element, std::uint32_t word) {
    return builder_.vector(
        std::array<Operand, 2>{stream.buffer, element * stream.stride + stream.start + word});
  }

  ir::Function function_;
  ir::Builder builder_;
  std::vector<KernelArgument> arguments_;
};

std::vector<StreamKernel::Stream> add_streams(StreamKernel& kernel, Streams all) {
  std::vector<StreamKernel::Stream> streams;
  for (const Elements& elements : all) streams.push_back(kernel.stream(elements));
  return streams;
}

void check_stageless(const Program& program) {
  if (program.stage() != Stage::none)
    throw Error("a stream operation needs a program with no stage, as record() makes");
}

void check_sizes(const Elements& a, const Elements& b) {
  if (a.count != b.count)
    throw Error(concat("these streams must be equally long, but have ", a.count, " and ", b.count,
                       " elements"));
}

/// Invocations run in any order, so one must not write what another reads.
void check_apart(const Elements& read, const Elements& written, bool may_coincide) {
  if (read.buffer != written.buffer || read.count == 0 || written.count == 0) return;
  const auto end_of = [](const Elements& it) { return it.offset + (it.count - 1) * it.stride + 1; };
  const bool are_in_step = read.stride == written.stride;
  if (end_of(read) <= written.offset || end_of(written) <= read.offset) return;
  if (are_in_step && (read.offset % read.stride != written.offset % read.stride ||
                      (may_coincide && read.offset == written.offset)))
    return;
  throw Error(
      "this operation would write to elements that it also reads, in no fixed order.\n  Write to "
      "another buffer.");
}

/// Joins each run of neighbours in `input` into one element of `output`.
void reduce_once(const ir::Function& join, const StreamOptions& how, const Elements& input,
                 const Elements& output) {
  const std::vector<StreamField> fields = match_fields(join.outputs, {input}, "outputs");
  StreamKernel kernel;
  ir::Builder& builder = kernel.builder();
  const StreamKernel::Stream from = kernel.stream(input);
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
  const StreamKernel::Stream to = kernel.stream(output);
  for (std::size_t i = 0; i < fields.size(); ++i)
    kernel.store(to, kernel.index(), fields[i].word, builder.from_columns(total[i]));
  kernel.run(output.count, how);
}

/// Copies elements between `direct[i]` and `indexed[indices[i]]`.
void copy_indexed(const Elements& direct, const Elements& indexed, const Elements& indices,
                  bool gathers) {
  if (indices.element_size != 4) throw Error("indices must be int32_t or uint32_t");
  check_sizes(direct, indices);
  for (const Elements* read : {gathers ? &indexed : &direct, &indices})
    check_apart(*read, gathers ? direct : indexed, false);
  StreamKernel kernel;
  const std::vector<StreamKernel::Stream> streams = add_streams(kernel, {direct, indexed, indices});
  const Term own = kernel.index();
  const Term other = own.with(kernel.load(streams[2], own, 0, ir::uint_type));
  kernel.builder().begin_if(other < kernel.parameter(indexed.count));
  gathers ? kernel.copy(streams[1], other, streams[0], own, words_of(direct))
          : kernel.copy(streams[0], own, streams[1], other, words_of(direct));
  kernel.builder().begin_else();
  kernel.builder().end_if();
  kernel.run(direct.count, {});
}

}  // namespace

std::vector<StreamField> match_fields(const std::vector<Port>& ports, Streams streams,
                                      const char* side) {
  std::vector<StreamField> fields;
  bool fits = true;
  std::string sizes;
  for (const Elements& elements : streams) {
    append_all(sizes, sizes.empty() ? "" : ", ", elements.element_size);
    std::uint32_t word = 0;
    while (word < words_of(elements) && fields.size() < ports.size()) {
      const Port& port = ports[fields.size()];
      fits &= port.type.scalar != ScalarType::boolean && port.pointee_size == 0;
      fields.push_back({static_cast<std::size_t>(&elements - streams.begin()),
                        std::exchange(word, word + port.type.components())});
    }
    fits &= word == words_of(elements);
  }
  if (fits && fields.size() == ports.size()) return fields;
  throw Error(concat("the program's ", side, ' ', ir::describe(ports),
                     " do not fill buffers whose elements are (", sizes,
                     ") bytes.\n  Each component takes 4 bytes, and none may be a bool."));
}

void map(const Program& program, const StreamOptions& how, Streams inputs, Streams outputs,
         CallSite site) try {
  check_stageless(program);
  for (const Elements& output : outputs) {
    for (const Elements& input : inputs) {
      check_sizes(input, output);
      check_apart(input, output, true);
    }
  }
  if (!target::capabilities_of(how.target).compute)
    return map_by_fragments(program, how, inputs, outputs);
  const ir::Function& body = program.shale_data().function();
  const std::vector<StreamField> read = match_fields(body.inputs, inputs, "inputs");
  const std::vector<StreamField> written = match_fields(body.outputs, outputs, "outputs");
  StreamKernel kernel;
  const std::vector<StreamKernel::Stream> from = add_streams(kernel, inputs);
  const std::vector<StreamKernel::Stream> to = add_streams(kernel, outputs);
  std::vector<Operand> values(read.size());
  for (std::size_t i = 0; i < read.size(); ++i)
    values[i] =
        kernel.load(from[read[i].stream], kernel.index(), read[i].word, body.inputs[i].type);
  values = ir::Inliner(body, kernel.builder()).call(values);
  for (std::size_t i = 0; i < written.size(); ++i)
    kernel.store(to[written[i].stream], kernel.index(), written[i].word, values[i]);
  kernel.run(outputs.size() == 0 ? inputs.begin()->count : outputs.begin()->count, how);
} catch (...) {
  rethrow_at(site);
}

void gather(const Elements& source, const Elements& indices, const Elements& result,
            CallSite site) try {
  copy_indexed(result, source, indices, true);
} catch (...) {
  rethrow_at(site);
}
void scatter(const Elements& source, const Elements& indices, const Elements& target,
             CallSite site) try {
  copy_indexed(source, target, indices, false);
} catch (...) {
  rethrow_at(site);
}

void reduce(const Program& program, const StreamOptions& how, const Elements& input, void* result,
            CallSite site) try {
  check_stageless(program);
  const ir::Function& join = program.shale_data().function();
  match_fields(join.outputs, {input}, "outputs");
  bool is_closed = join.inputs.size() == 2 * join.outputs.size();
  for (std::size_t i = 0; is_closed && i < join.inputs.size(); ++i)
    is_closed = join.inputs[i].type == join.outputs[i % join.outputs.size()].type;
  if (!is_closed) {
    throw Error(
        concat("gl::reduce needs a program that takes two elements and gives one, but this is ",
               ir::describe(join.inputs), " -> ", ir::describe(join.outputs)));
  }
  if (input.count == 0) throw Error("gl::reduce needs at least one element");
  Elements rest = input;
  while (rest.count > 1) {
    const Elements fewer =
        make_buffer(nullptr, (rest.count + reduction_run - 1) / reduction_run, rest.element_size);
    reduce_once(join, how, rest, fewer);
    rest = fewer;
  }
  read(rest, result);
} catch (...) {
  rethrow_at(site);
}

}  // namespace shale::gl::detail
