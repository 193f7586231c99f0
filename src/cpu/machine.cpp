#include "cpu/machine.hpp"

#include "eval/invocations.hpp"

namespace shale::cpu {

using Kind = Space::Kind;

Run::Run(const Code& its_code, std::vector<std::uint32_t> its_arguments,
         const std::vector<Memory>& buffers)
    : code(its_code), arguments(std::move(its_arguments)) {
  for (const Space& space : code.spaces) {
    Memory memory{const_cast<std::uint32_t*>(space.constants), space.size};
    if (space.kind == Kind::argument) memory = buffers[memories.size() - 1];
    if (space.kind == Kind::uniform)
      memory.words = detail::uniform_data(*space.uniform).bits.data();
    if (space.kind == Kind::storage) {
      std::vector<std::uint32_t>& words = detail::buffer_data(*space.buffer).words();
      memory = {words.data(), ir::size_of(words)};
    }
    memories.push_back(memory);
  }
  for (ir::Global* texture : code.textures) {
    textures.emplace_back();
    if (texture->extents.empty() && !code.writes_images)
      textures.back().emplace(detail::texture_data(*texture), 0);
  }
}

Run::~Run() {
  for (const Space& space : code.spaces) {
    if (space.kind != Kind::storage || !space.is_written) continue;
    detail::BufferData& buffer = detail::buffer_data(*space.buffer);
    const std::lock_guard lock(buffer.mutex);
    buffer.host_wrote();
  }
}

std::size_t shared_words(const Code& code) {
  std::size_t words = 0;
  for (const Space& space : code.spaces) words += space.kind == Kind::shared ? space.size : 0;
  return words;
}

Machine::Machine(const Run& its_run, std::uint32_t* shared)
    : masks(its_run.code.mask_count),
      run(its_run),
      memories(run.memories),
      lines_(run.code.register_words / widest_vector + 1) {
  const Code& code = run.code;
  registers = reinterpret_cast<std::uint32_t*>(lines_.data());
  for (std::size_t i = 0; i < memories.size(); ++i) {
    Memory& memory = memories[i];
    if (code.spaces[i].kind == Kind::shared)
      memory.words = std::exchange(shared, shared + memory.size);
    if (code.spaces[i].kind != Kind::local) continue;
    // An even stride would put the lanes' copies of one element in few sets of the cache.
    memory.lane_stride = memory.size | 1U;
    memory.words = local_arrays_
                       .emplace_back(std::make_unique_for_overwrite<std::uint32_t[]>(
                           std::size_t{memory.lane_stride} * batch_size))
                       .get();
  }
  for (const Setting& setting : code.settings) {
    std::uint32_t bits = setting.number;
    if (setting.source == Setting::Source::uniform)
      bits = detail::uniform_data(*setting.uniform).bits[bits];
    if (setting.source == Setting::Source::argument) bits = run.arguments[bits];
    if (setting.source == Setting::Source::element_count)
      bits = static_cast<std::uint32_t>(
          detail::buffer_data(*code.spaces[bits].buffer).element_count());
    std::fill_n((*this)[setting.to], widest_vector, bits);
  }
  for (unsigned which = 0; which < ir::builtin_count; ++which) {
    for (const Register component : code.builtins[which])
      std::fill_n((*this)[component], batch_size,
                  eval::usual_bits(static_cast<ir::Builtin>(which)));
  }
  active = all_lanes;
  for (const Step* step = code.prologue.data(); step != nullptr;)
    step = step->routine(*step, *this);
}

void Machine::start(Mask lanes, Mask helpers) {
  active = lanes;
  muted = helpers;
  discarded = ended = 0;
  spare_turns = eval::most_spare_turns;
  waiting = nullptr;
}

void Machine::proceed() {
  const Step* step = waiting != nullptr ? waiting + 1 : &run.code.steps[run.code.first_step];
  waiting = nullptr;
  while (step != nullptr) step = step->routine(*step, *this);
}

void Machine::read_operands(const Request& request, unsigned lane, ir::Constant* operands) const {
  auto next = request.reads.begin();
  for (const ir::Operand operand : request.function->operands(request.id)) {
    ir::Constant& value = *operands++;
    value.type = request.function->type_of(operand);
    for (unsigned i = 0; i < value.type.components(); ++i) value.bits[i] = (*this)[*next++][lane];
  }
}

void Machine::write_result(const Request& request, unsigned lane, const std::uint32_t* bits) const {
  for (const Register component : request.writes) (*this)[component][lane] = *bits++;
}

void Machine::clear_idle(const Request& request) const {
  if (active == all_lanes && muted == 0) return;
  for (const Register component : request.writes) std::fill_n((*this)[component], batch_size, 0U);
}

}  // namespace shale::cpu
