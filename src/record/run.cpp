// The public face of the interpreter.
#include "record/run.hpp"

#include <algorithm>

#include "eval/interpreter.hpp"
#include "ir/verify.hpp"
#include "record/objects.hpp"
#include "record/program_data.hpp"

namespace shale {
namespace detail {

void check_renderable(const Program& program) {
  const ir::Function& function = program.shale_data().function();
  const std::vector<Port>& in = function.inputs;
  const std::vector<Port>& out = function.outputs;
  const bool takes_position = in.empty() || (in.size() == 1 && in[0].type == Vec2::shale_type);
  if (program.stage() == Stage::fragment && takes_position && out.size() == 1 &&
      out[0].type == Vec4::shale_type)
    return;
  throw Error(concat(
      "render needs a fragment shader that takes nothing or one Vec2 and returns a Vec4.\n  "
      "This is a ",
      program.stage() == Stage::none ? "stageless" : ir::stage_names[ir::raw(program.stage())],
      " program: ", ir::describe(in), " -> ", ir::describe(out)));
}

void check_kernel(const Program& program) {
  if (program.stage() != Stage::compute)
    throw Error("cpu::run needs a program made by compute_shader()");
}

void flatten_arguments(const std::vector<Port>& parameters,
                       std::span<const KernelArgument> arguments,
                       std::vector<std::uint32_t>& components) {
  components.clear();
  std::size_t next = 0;
  std::uint32_t buffers = 0;
  for (const KernelArgument& argument : arguments) {
    const auto refuse = [&](const std::string& reason) {
      throw Error(concat("argument ", &argument - arguments.data() + 1, " of the kernel ", reason,
                         ".\n  The kernel takes ", ir::describe(parameters)));
    };
    const auto take = [&](const auto& matches, const auto& given) -> const Port& {
      if (next == parameters.size()) refuse("is one too many");
      if (!matches(parameters[next]))
        refuse(concat("should be ", ir::describe(parameters[next]), ", but is ", given()));
      return parameters[next++];
    };
    if (argument.is_buffer) {
      take([&](const Port& port) { return port.pointee_size == argument.element_size; },
           [&] { return concat("a buffer of ", argument.element_size, "-byte elements"); });
      components.insert(components.end(), {++buffers, 0});
    } else if (argument.object.shape == nullptr) {
      const auto fits = [&](const Port& port) {
        const ScalarType scalar = port.type.scalar;
        return port.type.components() == 1 &&
               (scalar == ScalarType::f32 ||
                ir::to_number(scalar, ir::from_number(scalar, argument.number)) == argument.number);
      };
      components.push_back(ir::from_number(
          take(fits, [] { return "a number that does not fit"; }).type.scalar, argument.number));
    } else {
      for_each_port(argument.object, {}, [&](Object leaf, const Port& given) {
        take([&](const Port& port) { return port.type == given.type && port.pointee_size == 0; },
             [&] { return ir::describe(given); });
        const ir::Constant value = known_columns(columns_of_leaf(leaf), "a kernel's argument");
        components.insert(components.end(), value.bits, value.bits + value.type.components());
      });
    }
  }
  if (next < parameters.size()) {
    throw Error(concat("argument ", arguments.size() + 1, " of the kernel, ",
                       ir::describe(parameters[next]), ", is missing.\n  The kernel takes ",
                       ir::describe(parameters)));
  }
}

std::array<std::uint32_t, 3> count_groups(Extent extent, std::array<unsigned, 3> group_size) {
  std::array<std::uint32_t, 3> groups{};
  for (std::size_t axis = 0; axis < 3; ++axis) {
    if (extent.size[axis] > 1U << 31) {
      throw Error(concat("a kernel runs at most 2147483648 invocations along an axis, and ",
                         extent.size[axis], " were asked for"));
    }
    groups[axis] =
        static_cast<std::uint32_t>((extent.size[axis] + group_size[axis] - 1) / group_size[axis]);
  }
  return groups;
}

void interpret_kernel(const Program& kernel, Extent extent,
                      std::initializer_list<KernelArgument> arguments) try {
  check_kernel(kernel);
  const ir::Module& module = kernel.shale_data().shader_module();
  std::vector<std::uint32_t> components;
  flatten_arguments(module.main().inputs, arguments, components);
  // The interpreter works on words, which may not alias the user's floats and structs.
  std::unordered_map<void*, std::vector<std::uint32_t>> copies;
  std::vector<std::span<std::uint32_t>> buffers;
  for (const KernelArgument& argument : arguments) {
    if (!argument.is_buffer) continue;
    std::vector<std::uint32_t>& words = copies[argument.buffer];
    words.resize(argument.count * argument.element_size / 4);
    std::copy_n(static_cast<const char*>(argument.buffer), 4 * words.size(),
                reinterpret_cast<char*>(words.data()));
    buffers.emplace_back(words);
  }
  eval::Interpreter(module).run_groups(count_groups(extent, present_group_size(module.entry)),
                                       components, buffers);
  for (const auto& [original, words] : copies) {
    std::copy_n(reinterpret_cast<const char*>(words.data()), 4 * words.size(),
                static_cast<char*>(original));
  }
} catch (...) {
  rethrow_at(extent.shale_site);
}

}  // namespace detail

namespace cpu {

std::vector<double> evaluate(const Program& program, const std::vector<double>& inputs,
                             CallSite site) try {
  const ir::Function& function = program.shale_data().function();
  eval::Interpreter interpreter(program.shale_data().module());
  eval::Invocation invocation;
  interpreter.start(invocation);
  const std::span<std::uint32_t> in = interpreter.inputs(invocation);
  if (inputs.size() != in.size()) {
    throw Error(concat("cpu::evaluate was given ", inputs.size(),
                       " numbers, but the program's inputs ", ir::describe(function.inputs),
                       " have ", in.size(), " components"));
  }
  std::size_t next = 0;
  for (const Port& port : function.inputs) {
    for (unsigned i = 0; i < port.type.components(); ++i, ++next)
      in[next] = ir::from_number(port.type.scalar, inputs[next]);
  }
  interpreter.run_alone(invocation);
  std::vector<double> outputs;
  for (const Port& port : function.outputs) {
    for (unsigned i = 0; i < port.type.components(); ++i) {
      outputs.push_back(
          ir::to_number(port.type.scalar, interpreter.outputs(invocation)[outputs.size()]));
    }
  }
  return outputs;
} catch (...) {
  rethrow_at(site);
}

Image render(const Program& program, int width, int height, CallSite site) try {
  detail::check_renderable(program);
  Image image(width, height, site);
  eval::Interpreter interpreter(program.shale_data().shader_module());
  std::array<eval::Invocation, 4> quad;
  for (int bottom = 0; bottom < height; bottom += 2) {
    for (int left = 0; left < width; left += 2) {
      const auto position = [&](std::size_t i) {
        return std::pair{left + static_cast<int>(i % 2), bottom + static_cast<int>(i / 2)};
      };
      for (std::size_t i = 0; i < 4; ++i) {
        const auto [x, y] = position(i);
        interpreter.start(quad[i]);
        quad[i].is_helper = x >= width || y >= height;
        const float centre[] = {static_cast<float>(x) + 0.5F, static_cast<float>(y) + 0.5F, 0.5F,
                                1};
        std::ranges::transform(centre, interpreter.builtin(quad[i], ir::Builtin::frag_coord),
                               ir::to_bits<float>);
        if (const std::span<std::uint32_t> uv = interpreter.inputs(quad[i]); !uv.empty()) {
          uv[0] = ir::to_bits(centre[0] / static_cast<float>(width));
          uv[1] = ir::to_bits(centre[1] / static_cast<float>(height));
        }
      }
      interpreter.run_quad(quad);
      for (std::size_t i = 0; i < 4; ++i) {
        const auto [x, y] = position(i);
        if (!quad[i].is_helper)
          std::ranges::transform(interpreter.outputs(quad[i]), image.at(x, y).begin(),
                                 ir::from_bits<float>);
      }
    }
  }
  return image;
} catch (...) {
  rethrow_at(site);
}

}  // namespace cpu
}  // namespace shale
