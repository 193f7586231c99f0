// Checks stream operations, and launches their kernels.
#include "runtime/gl/streams.hpp"

#include "shale/gl/kernel.hpp"

namespace shale::gl::detail {
namespace {

Stream stream_of(const Elements& it) {
  if (it.element_size % 4 != 0)
    throw Error("a stream is made of float, int32_t and uint32_t, and this one is of uint16_t");
  return {it.buffer.get(), it.buffer->size / 4, it.element_size, it.offset, it.count, it.stride};
}

void run(const StreamLaunch& work, const StreamOptions& how) {
  launch(Kernel(work.kernel, how.target, how.options).shale_data(), work.count, work.arguments);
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

void copy_indexed(const Elements& direct, const Elements& indexed, const Elements& indices,
                  bool gathers) {
  if (indices.element_size != 4) throw Error("indices must be int32_t or uint32_t");
  check_sizes(direct, indices);
  for (const Elements* read : {gathers ? &indexed : &direct, &indices})
    check_apart(*read, gathers ? direct : indexed, false);
  run(indexed_copy_kernel(stream_of(direct), stream_of(indexed), stream_of(indices), gathers), {});
}

}  // namespace

std::vector<Stream> describe_streams(Streams streams) {
  std::vector<Stream> described;
  std::ranges::transform(streams, std::back_inserter(described), stream_of);
  return described;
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
  run(map_kernel(program, describe_streams(inputs), describe_streams(outputs)), how);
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
  const std::vector<Port> inputs = program.inputs();
  const std::vector<Port> outputs = program.outputs();
  check_fields(outputs, describe_streams({input}), "outputs");
  bool is_closed = inputs.size() == 2 * outputs.size();
  for (std::size_t i = 0; is_closed && i < inputs.size(); ++i)
    is_closed = inputs[i].type == outputs[i % outputs.size()].type;
  if (!is_closed) {
    throw Error(
        concat("gl::reduce needs a program that takes two elements and gives one, but this is ",
               describe_ports(inputs), " -> ", describe_ports(outputs)));
  }
  if (input.count == 0) throw Error("gl::reduce needs at least one element");
  Elements rest = input;
  while (rest.count > 1) {
    const Elements fewer =
        make_buffer(nullptr, (rest.count + reduction_run - 1) / reduction_run, rest.element_size);
    run(reduction_kernel(program, stream_of(rest), stream_of(fewer)), how);
    rest = fewer;
  }
  read(rest, result);
} catch (...) {
  rethrow_at(site);
}

}  // namespace shale::gl::detail
