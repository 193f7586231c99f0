#include "eval/interpreter.hpp"
#include "record/objects.hpp"

namespace shale {

UniformInfo::UniformInfo(std::shared_ptr<detail::UniformData> data) : data_(std::move(data)) {}
bool UniformInfo::operator==(const UniformInfo& other) const = default;

const std::string& UniformInfo::name() const { return data_->name; }
ValueType UniformInfo::type() const { return data_->type; }
unsigned UniformInfo::array_size() const {
  return data_->extents.empty() ? 0 : static_cast<unsigned>(detail::element_count(data_->extents));
}
bool UniformInfo::has_range() const { return data_->range.has_value(); }
double UniformInfo::low() const { return data_->range.value_or(std::pair{0.0, 1.0}).first; }
double UniformInfo::high() const { return data_->range.value_or(std::pair{0.0, 1.0}).second; }

std::vector<double> UniformInfo::get() const {
  const std::vector<std::uint32_t> all =
      data_->formula ? eval::evaluate_formula(*data_->formula) : data_->bits;
  std::vector<double> numbers(data_->bits.size());
  for (std::size_t i = 0; i < numbers.size(); ++i)
    numbers[i] = ir::to_number(data_->type.scalar, all[data_->formula_offset + i]);
  return numbers;
}

void UniformInfo::set(const std::vector<double>& numbers) const {
  if (data_->formula) {
    throw Error(concat("the uniform ", in_quotes(data_->name),
                       " is derived from others, and cannot be set"));
  }
  if (numbers.size() != data_->bits.size()) {
    throw Error(concat("the uniform ", in_quotes(data_->name), " has ", data_->bits.size(),
                       " components, but was given ", numbers.size()));
  }
  for (std::size_t i = 0; i < numbers.size(); ++i)
    data_->bits[i] = ir::from_number(data_->type.scalar, numbers[i]);
  data_->touch();
}

namespace detail {
namespace {

void create_parts(const Shape& shape, const std::string& name, Extents& extents,
                  std::vector<UniformInfo>& parts) {
  switch (shape.kind) {
    case Shape::Kind::pointer:
      fail_here("a uniform cannot hold a Ptr. Make it a parameter of the kernel.");
    case Shape::Kind::array:
      extents.push_back(shape.count);
      check_extents(extents);
      create_parts(*shape.element, name, extents, parts);
      extents.pop_back();
      break;
    case Shape::Kind::structure:
      for (const Member& member : std::span(shape.members, shape.count)) {
        create_parts(*member.shape, concat(name, '.', member.name), extents, parts);
      }
      break;
    default: parts.emplace_back(std::make_shared<UniformData>(name, shape.type, extents));
  }
}

void point_at_parts(Object object, const std::vector<UniformInfo>& parts) {
  std::size_t first = 0;
  for_each_leaf(object, first, 0, [&](Object leaf, std::size_t number, std::uint32_t element) {
    for (unsigned c = 0; c < leaf.shape->type.columns; ++c) {
      Handle& handle = column_of(leaf, c);
      handle.kind = Handle::Kind::uniform;
      handle.uniform = {parts[number].shale_data().get(), element, c};
    }
  });
}

}  // namespace

UniformParts::UniformParts() = default;
UniformParts::~UniformParts() = default;

void UniformParts::declare(Object object, std::string_view name, Object initial, CallSite site) {
  recorder_at(site);
  Extents extents;
  std::vector<UniformInfo> parts;
  create_parts(*object.shape, std::string(name), extents, parts);
  adopt(object, std::move(parts), initial);
}

void UniformParts::adopt(Object object, std::vector<UniformInfo> parts, Object initial) {
  parts_ = std::move(parts);
  std::size_t first = 0;
  for_each_leaf(initial, first, 0, [&](Object leaf, std::size_t number, std::uint32_t element) {
    const ir::Constant value =
        known_columns(columns_of_leaf(leaf), "the initial value of a uniform");
    const std::size_t size = value.type.components();
    std::copy_n(value.bits, size, &parts_[number].shale_data()->bits[element * size]);
  });
  point_at_parts(object, parts_);
}

void UniformParts::share(Object object, const UniformParts& other, CallSite site) {
  recorder_at(site);
  point_at_parts(object, parts_ = other.parts_);
}

void UniformParts::set_range(double low, double high, CallSite site) {
  if (!(low <= high)) fail(site, "a uniform's range needs its low end first.");
  for (const UniformInfo& part : parts_) part.shale_data()->range = {low, high};
}

}  // namespace detail
}  // namespace shale
