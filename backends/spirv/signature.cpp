#include "spirv/signature.hpp"

namespace shale::spirv {
namespace {

// From the specification's universal limits.
constexpr std::size_t most_parameters = 255, most_members = 16'383;

std::span<const Word> group_of(std::span<const Word> all, std::size_t group) {
  const std::span<const Word> rest = all.subspan(group * most_members);
  return rest.first(std::min(rest.size(), most_members));
}

Word construct(Module& module, Word type, std::span<const Word> members) {
  const Word id = module.new_id();
  module.code.add(spv::OpCompositeConstruct, type, id);
  module.code.extend(members);
  return id;
}

}  // namespace

Bundle::Bundle(Module& module, std::span<const Port> ports) {
  members_.reserve(ports.size());
  for (const Port& port : ports) members_.push_back(module.type(port.type));
  while (ports.size() > most_members && groups_.size() * most_members < ports.size())
    groups_.push_back(module.structure(group_of(members_, groups_.size())));
  type_ = ports.empty()       ? module.void_type()
          : ports.size() == 1 ? members_[0]
                              : module.structure(groups_.empty() ? members_ : groups_);
}

Word Bundle::pack(Module& module, std::span<const Word> values) const {
  if (values.size() == 1) return values[0];
  std::vector<Word> groups(groups_.size());
  for (std::size_t i = 0; i < groups.size(); ++i)
    groups[i] = construct(module, groups_[i], group_of(values, i));
  return construct(module, type_, groups.empty() ? values : groups);
}

Word Bundle::unpack(Module& module, Word bundle, std::size_t position) const {
  if (members_.size() == 1) return bundle;
  const Word id = module.new_id();
  module.code.add(spv::OpCompositeExtract, members_[position], id, bundle);
  if (!groups_.empty()) module.code.extend({static_cast<Word>(position / most_members)});
  module.code.extend({static_cast<Word>(position % most_members)});
  return id;
}

Signature::Signature(Module& module, const ir::Interface& function)
    : id(module.new_id()),
      results(module, function.outputs),
      direct_count_(function.inputs.size() > most_parameters ? most_parameters - 1
                                                             : function.inputs.size()),
      overflow_(module, std::span(function.inputs).subspan(direct_count_)) {
  for (std::size_t i = 0; i < direct_count_; ++i)
    parameter_types_.push_back(module.type(function.inputs[i].type));
  if (overflow_.size() > 0) parameter_types_.push_back(overflow_.type());
  first_parameter_ = module.new_ids(ir::size_of(parameter_types_));
}

void Signature::begin(Module& module) const {
  module.code.add(spv::OpFunction, results.type(), id, spv::FunctionControlMaskNone,
                  module.function_type(results.type(), parameter_types_));
  Word next = first_parameter_;
  for (const Word type : parameter_types_) module.code.add(spv::OpFunctionParameter, type, next++);
}

Word Signature::input(Module& module, std::size_t port) const {
  if (port < direct_count_) return parameter(port);
  return overflow_.unpack(module, first_parameter_ + static_cast<Word>(direct_count_),
                          port - direct_count_);
}

Word Signature::call(Module& module, std::vector<Word> arguments) const {
  if (overflow_.size() > 0) {
    arguments[direct_count_] = overflow_.pack(module, std::span(arguments).subspan(direct_count_));
    arguments.resize(direct_count_ + 1);
  }
  const Word bundle = module.new_id();
  module.code.add(spv::OpFunctionCall, results.type(), bundle, id);
  module.code.extend(arguments);
  return bundle;
}

}  // namespace shale::spirv
