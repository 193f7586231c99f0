// The operators that join programs, by position and by name.
#include "shale/algebra.hpp"

#include <algorithm>
#include <numeric>
#include <unordered_map>

#include "ir/verify.hpp"
#include "record/program_data.hpp"
#include "support/diagnostics.hpp"

namespace shale {
namespace {

using detail::Composition;
using detail::PortList;
using detail::ProgramData;
using Kind = Composition::Kind;
using Wires = std::vector<Composition::Wire>;

std::string signature(const Program& program) {
  return concat(ir::describe(program.inputs()), " -> ", ir::describe(program.outputs()));
}

[[noreturn]] void refuse_join(const Program& f, const Program& g, std::string_view reason,
                              CallSite site) {
  fail(site, concat("these programs cannot be joined: ", reason, ".\n  The first:  ", signature(f),
                    "\n  The second: ", signature(g)));
}

void check_feeds(const Port& source, const Port& input, const Program& f, const Program& g,
                 CallSite site) {
  if (source.type == input.type && source.pointee_size == input.pointee_size) return;
  refuse_join(f, g,
              concat("the first's ", ir::describe(source), " would feed the second's ",
                     ir::describe(input)),
              site);
}

std::shared_ptr<Composition> node_over(Kind kind, const Program& f, const Program* g) {
  auto node = std::make_shared<Composition>();
  node->kind = kind;
  node->first = f.shale_data().part().composition;
  if (g != nullptr) node->second = g->shale_data().part().composition;
  return node;
}

/// A named part is only called.
detail::ProgramSize size_as_part(const ProgramData& data) {
  const ProgramData::Part& part = data.part();
  const bool is_called =
      part.composition->kind == Kind::function && !part.composition->function->name.empty();
  return is_called ? detail::ProgramSize{1, 1 + part.outputs.size()} : data.size;
}

Program join(const std::shared_ptr<Composition>& node, const Program& f, const Program& g,
             const PortList& inputs, const PortList& outputs, CallSite site) {
  const ProgramData& a = f.shale_data();
  const ProgramData& b = g.shale_data();
  if (a.entry.stage != Stage::none && b.entry.stage != Stage::none) {
    if (a.entry.stage != b.entry.stage) {
      refuse_join(
          f, g,
          concat("the first is a ", ir::stage_names[ir::raw(a.entry.stage)],
                 " shader and the second a ", ir::stage_names[ir::raw(b.entry.stage)], " shader"),
          site);
    }
    if (a.entry.group_size != b.entry.group_size ||
        a.entry.group_constants != b.entry.group_constants)
      refuse_join(f, g, "their group sizes differ", site);
  }
  const ProgramData& staged = a.entry.stage != Stage::none ? a : b;
  node->input_count = inputs.size();
  const detail::ProgramSize size{size_as_part(a).operations + size_as_part(b).operations,
                                 size_as_part(a).values + size_as_part(b).values};
  return Program(std::make_shared<ProgramData>(node, staged.entry, inputs, outputs, size, site));
}

Program with_interface(const Program& f, std::shared_ptr<Composition> node,
                       const std::vector<Port>& inputs, const std::vector<Port>& outputs,
                       CallSite site) {
  const ProgramData& data = f.shale_data();
  return Program(std::make_shared<ProgramData>(std::move(node), data.entry, PortList(inputs),
                                               PortList(outputs), data.size, site));
}

Wires counting(std::size_t first, std::size_t count) {
  Wires wires(count);
  std::iota(wires.begin(), wires.end(), first);
  return wires;
}

/// The first port with each name.
std::unordered_map<std::string, std::size_t> index_by_name(const std::vector<Port>& ports) {
  std::unordered_map<std::string, std::size_t> index;
  for (std::size_t i = 0; i < ports.size(); ++i) {
    if (!ports[i].name.empty()) index.emplace(ports[i].name, i);
  }
  return index;
}

Program join_by_name(const Program& f, const Program& g, bool feeds, CallSite site) {
  std::vector<Port> inputs = f.inputs();
  const std::vector<Port> f_outputs = f.outputs();
  const auto shared = index_by_name(inputs);
  const auto fed = index_by_name(feeds ? f_outputs : std::vector<Port>{});
  const auto node = node_over(Kind::wired, f, &g);
  node->to_first = counting(0, inputs.size());

  const std::vector<Port> g_inputs = g.inputs();
  for (const Port& port : g_inputs) {
    if (!fed.contains(port.name) && !shared.contains(port.name)) inputs.push_back(port);
  }
  std::vector<bool> is_used(f_outputs.size());
  std::size_t next_new = node->to_first.size();
  for (const Port& port : g_inputs) {
    if (const auto output = fed.find(port.name); output != fed.end()) {
      check_feeds(f_outputs[output->second], port, f, g, site);
      is_used[output->second] = true;
      node->to_second.push_back(inputs.size() + output->second);
    } else if (const auto input = shared.find(port.name); input != shared.end()) {
      check_feeds(inputs[input->second], port, f, g, site);
      node->to_second.push_back(input->second);
    } else {
      node->to_second.push_back(next_new++);
    }
  }

  std::vector<Port> outputs = g.outputs();
  node->to_outputs = counting(inputs.size() + f_outputs.size(), outputs.size());
  const auto g_count = static_cast<std::ptrdiff_t>(outputs.size());
  for (std::size_t i = 0; i < f_outputs.size(); ++i) {
    if (is_used[i]) continue;
    outputs.push_back(f_outputs[i]);
    node->to_outputs.push_back(inputs.size() + i);
  }
  if (!feeds) {
    std::rotate(outputs.begin(), outputs.begin() + g_count, outputs.end());
    std::rotate(node->to_outputs.begin(), node->to_outputs.begin() + g_count,
                node->to_outputs.end());
  }
  return join(node, f, g, PortList(inputs), PortList(outputs), site);
}

enum class Side : std::uint8_t { input, output };

std::vector<Port> ports_of(const Program& f, Side side) {
  return side == Side::input ? f.inputs() : f.outputs();
}

class PortFinder {
 public:
  PortFinder(const Program& f, Side side, const std::vector<Port>& ports)
      : program_(f), side_(side), count_(ports.size()) {
    for (std::size_t i = 0; i < ports.size(); ++i) by_name_.emplace(ports[i].name, i);
  }

  [[nodiscard]] std::size_t position_of(const PortId& id, CallSite site) const {
    auto position = static_cast<std::size_t>(id.shale_index());
    if (const std::string* name = id.shale_name()) {
      const auto found = by_name_.find(*name);
      position = found == by_name_.end() ? count_ : found->second;
    }
    if (position < count_) return position;
    fail(site, concat("this program has no ", side_ == Side::input ? "input " : "output ",
                      id.shale_describe(), ". It is ", signature(program_)));
  }

 private:
  const Program& program_;
  Side side_;
  std::size_t count_;
  std::unordered_map<std::string, std::size_t> by_name_;
};

Program renamed(const Program& f, Side side,
                const std::vector<std::pair<PortId, std::string>>& names, CallSite site) {
  std::vector<Port> ports = ports_of(f, side);
  const PortFinder finder(f, side, ports);
  for (const auto& [id, name] : names) ports[finder.position_of(id, site)].name = name;
  return with_interface(f, f.shale_data().part().composition,
                        side == Side::input ? ports : f.inputs(),
                        side == Side::output ? ports : f.outputs(), site);
}

Program named(const Program& f, Side side, const std::vector<std::string>& names, CallSite site) {
  std::vector<std::pair<PortId, std::string>> pairs;
  pairs.reserve(names.size());
  for (const std::string& name : names) pairs.emplace_back(static_cast<int>(pairs.size()), name);
  return renamed(f, side, pairs, site);
}

/// Keeps the ports not in `ids`, after those in it if `keeps_listed`.
Program rearranged(const Program& f, Side side, const std::vector<PortId>& ids, bool keeps_listed,
                   CallSite site) {
  const std::vector<Port> old_ports = ports_of(f, side);
  std::vector<bool> is_listed(old_ports.size());
  const PortFinder finder(f, side, old_ports);
  Wires order;
  for (const PortId& id : ids) {
    const std::size_t position = finder.position_of(id, site);
    if (is_listed[position])
      fail(site, concat(id.shale_describe(), " is listed twice. The program is ", signature(f)));
    is_listed[position] = true;
    if (keeps_listed) order.push_back(position);
  }
  for (std::size_t i = 0; i < old_ports.size(); ++i) {
    if (!is_listed[i]) order.push_back(i);
  }
  std::vector<Port> ports;
  for (const std::size_t position : order) ports.push_back(old_ports[position]);

  const auto node = node_over(Kind::wired, f, nullptr);
  const std::vector<Port> inputs = side == Side::input ? ports : f.inputs();
  const std::vector<Port> outputs = side == Side::output ? ports : f.outputs();
  node->input_count = inputs.size();
  node->to_first = counting(0, inputs.size());
  node->to_outputs = counting(inputs.size(), outputs.size());
  if (side == Side::input) node->to_first.assign(old_ports.size(), Composition::zero);
  for (std::size_t i = 0; i < order.size(); ++i) {
    if (side == Side::input) node->to_first[order[i]] = i;
    if (side == Side::output) node->to_outputs[i] = inputs.size() + order[i];
  }
  for (std::size_t i = 0; i < node->to_first.size(); ++i) {
    if (node->to_first[i] == Composition::zero) node->zero_types.push_back(old_ports[i].type);
  }
  return with_interface(f, node, inputs, outputs, site);
}

}  // namespace

PortId::PortId(const char* name) : name_(name) {}
PortId::PortId(std::string name) : name_(std::move(name)) {}
PortId::PortId(int index) : index_(index), by_name_(false) {}

std::string PortId::shale_describe() const { return by_name_ ? in_quotes(name_) : concat(index_); }

Program connect(const Program& f, const Program& g, CallSite site) {
  const ProgramData::Part& a = f.shale_data().part();
  const ProgramData::Part& b = g.shale_data().part();
  const std::size_t count = std::min(a.outputs.size(), b.inputs.size());
  const auto [feeding, spare_outputs] = a.outputs.split(count);
  const auto [fed, spare_inputs] = b.inputs.split(count);
  const std::vector<Port> sources = feeding.to_vector();
  const std::vector<Port> sinks = fed.to_vector();
  for (std::size_t i = 0; i < count; ++i) check_feeds(sources[i], sinks[i], f, g, site);
  return join(node_over(Kind::connect, f, &g), f, g, a.inputs + spare_inputs,
              b.outputs + spare_outputs, site);
}

Program combine(const Program& f, const Program& g, CallSite site) {
  const ProgramData::Part& a = f.shale_data().part();
  const ProgramData::Part& b = g.shale_data().part();
  return join(node_over(Kind::combine, f, &g), f, g, a.inputs + b.inputs, a.outputs + b.outputs,
              site);
}

Program connect_by_name(const Program& f, const Program& g, CallSite site) {
  return join_by_name(f, g, true, site);
}
Program combine_by_name(const Program& f, const Program& g, CallSite site) {
  return join_by_name(f, g, false, site);
}

Program name_inputs(const Program& f, const std::vector<std::string>& names, CallSite site) {
  return named(f, Side::input, names, site);
}
Program name_outputs(const Program& f, const std::vector<std::string>& names, CallSite site) {
  return named(f, Side::output, names, site);
}
Program rename_input(const Program& f, const PortId& port, std::string name, CallSite site) {
  return renamed(f, Side::input, {{port, std::move(name)}}, site);
}
Program rename_output(const Program& f, const PortId& port, std::string name, CallSite site) {
  return renamed(f, Side::output, {{port, std::move(name)}}, site);
}
Program reorder_inputs(const Program& f, const std::vector<PortId>& first, CallSite site) {
  return rearranged(f, Side::input, first, true, site);
}
Program reorder_outputs(const Program& f, const std::vector<PortId>& first, CallSite site) {
  return rearranged(f, Side::output, first, true, site);
}
Program drop_inputs(const Program& f, const std::vector<PortId>& ports, CallSite site) {
  return rearranged(f, Side::input, ports, false, site);
}
Program drop_outputs(const Program& f, const std::vector<PortId>& ports, CallSite site) {
  return rearranged(f, Side::output, ports, false, site);
}

}  // namespace shale
