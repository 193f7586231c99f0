#include "shale/executor.hpp"

#include <map>
#include <thread>

#include "compile/runtime.hpp"
#include "cpu/launch.hpp"
#include "record/program_data.hpp"
#include "record/run.hpp"
#include "support/diagnostics.hpp"

namespace shale {
namespace detail {
namespace {

/// A call hides from its callee which values are the same in every lane, so small programs have
/// none.
Options with_inlining(const Program& program, Options options) {
  constexpr std::uint64_t most_inlined = 2'000;
  ir::FunctionMap<std::uint64_t> sizes;
  std::uint64_t size = 0;
  for (const ir::Function& function : program.shale_data().module().functions()) {
    size = function.instruction_count();
    function.for_each_call(
        [&](ir::ValueId id) { size += sizes[&function.callee_of(function[id])]; });
    sizes[&function] = size = std::min(size, most_inlined);
  }
  options.inline_functions |= options.level > 0 && size < most_inlined;
  return options;
}

}  // namespace

struct Translated {
  Translated(const Program& source, const Options& options)
      : program(optimize(source, with_inlining(source, options), latest_site)),
        code(cpu::translate(program.shale_data().shader_module())) {}

  void run(Extent extent, std::span<const KernelArgument> arguments, unsigned threads) const {
    const ir::Module& module = program.shale_data().module();
    std::vector<std::uint32_t> components;
    flatten_arguments(module.main().inputs, arguments, components);
    std::vector<cpu::Memory> buffers;
    for (const KernelArgument& argument : arguments) {
      const std::size_t words = argument.count * argument.element_size / 4;
      if (words >= ir::most_buffer_words) throw Error("a buffer must be smaller than 4 GiB");
      if (argument.is_buffer)
        buffers.push_back(
            {static_cast<std::uint32_t*>(argument.buffer), static_cast<std::uint32_t>(words)});
    }
    const std::array<unsigned, 3> size = present_group_size(module.entry);
    cpu::run_groups(cpu::Run(code, std::move(components), buffers),
                    {count_groups(extent, size), size}, threads);
  }

  Program program;
  cpu::Code code;
};

struct ExecutorData {
  Program program;
  Options options;
  /// Of a fragment shader or a kernel.
  std::optional<Translated> shader{};
  /// The kernel that `map` runs, for the element sizes of its inputs and of its outputs.
  std::map<std::array<std::vector<std::size_t>, 2>, Translated> maps{};
  std::mutex maps_mutex{};
};

}  // namespace detail

namespace cpu {

Executor::Executor(const Program& program, const Options& options, CallSite site) try
    : data_(new detail::ExecutorData{program, options}),
      threads_(std::max(1U, std::thread::hardware_concurrency())) {
  if (program.stage() == Stage::vertex)
    throw Error(
        "an Executor runs a fragment shader, a kernel or a program with no stage, and this is a "
        "vertex shader");
  if (program.stage() != Stage::none) data_->shader.emplace(program, options);
} catch (...) {
  rethrow_at(site);
}

void Executor::set_threads(int count, CallSite site) {
  if (count < 1 || count > 1024)
    fail(site, concat("an Executor uses from 1 to 1,024 threads, not ", count));
  threads_ = static_cast<unsigned>(count);
}

Image Executor::render(int width, int height, CallSite site) const try {
  detail::check_renderable(data_->program);
  Image image(width, height, site);
  render_tiles(data_->shader->code, image, threads_);
  return image;
} catch (...) {
  rethrow_at(site);
}

void Executor::launch(Extent extent, std::initializer_list<detail::KernelArgument> arguments) const
    try {
  detail::check_kernel(data_->program);
  data_->shader->run(extent, arguments, threads_);
} catch (...) {
  rethrow_at(extent.shale_site);
}

void Executor::launch(std::initializer_list<detail::KernelArgument> streams,
                      std::size_t input_count) const {
  if (data_->program.stage() != Stage::none)
    throw Error("map needs a program with no stage, as record() makes");
  const std::size_t count = streams.begin()->count;
  std::vector<detail::KernelArgument> arguments{{.number = static_cast<double>(count)}};
  std::array<std::vector<std::size_t>, 2> sizes;
  std::array<std::vector<detail::Stream>, 2> sides;
  for (const detail::KernelArgument& stream : streams) {
    if (stream.count != count)
      throw Error(concat("map needs vectors that are equally long, but these have ", count, " and ",
                         stream.count, " elements"));
    const std::size_t side = arguments.size() > input_count ? 1 : 0,
                      words = count * stream.element_size / 4;
    sizes[side].push_back(stream.element_size);
    sides[side].push_back({stream.buffer, words, stream.element_size, 0, count, 1});
    arguments.push_back({stream.buffer, words, 4, true});
  }
  std::unique_lock lock(data_->maps_mutex);
  auto found = data_->maps.find(sizes);
  if (found == data_->maps.end())
    found = data_->maps
                .try_emplace(sizes, detail::map_kernel(data_->program, sides[0], sides[1]).kernel,
                             data_->options)
                .first;
  lock.unlock();
  found->second.run({count, 1, 1, detail::latest_site}, arguments, threads_);
}

}  // namespace cpu
}  // namespace shale
