#include "eval/bindings.hpp"

#include <algorithm>
#include <cstring>

#include "ir/verify.hpp"

namespace shale::detail {

UniformData::UniformData(std::string uniform_name, ValueType element_type, Extents array_extents)
    : Global{std::move(uniform_name), element_type, std::move(array_extents)} {
  bits.resize(element_count(extents) * type.components());
}

double UniformData::number(std::size_t component) const {
  return ir::to_number(type.scalar, bits[component]);
}

void UniformData::assign(std::span<const std::uint32_t> components) {
  if (std::ranges::equal(bits, components)) return;
  std::ranges::copy(components, bits.begin());
  touch();
}

std::shared_ptr<UniformData> UniformData::shared() {
  if (block == nullptr) return shared_from_this();
  return {static_cast<BlockData*>(block)->shared_from_this(), this};
}

BlockData::BlockData(const ir::Memory& declared) : Memory(declared) {
  parts.clear();
  ir::for_each_part(root, name, [&](const ir::PartOfBlock& part) {
    UniformData& value = values.emplace_back(part.name, part.leaf.type, part.extents);
    value.block = this;
    parts.push_back({&value, part.path});
  });
}

std::uint64_t BlockData::version() const {
  return std::ranges::max_element(values, {}, &UniformData::version)->version;
}

namespace {

/// Writes the numbers of one part, from `next` on, and returns the end of them.
const std::uint32_t* pack_part(ir::Cursor at, std::span<const std::uint32_t> path,
                               const std::uint32_t* next, std::byte* bytes) {
  using Level = ir::Cursor::Level;
  if (at.level() == Level::structure)
    return pack_part(at.child(path[0]), path.subspan(1), next, bytes + at.offset_of(path[0]));
  if (at.level() == Level::vector || at.level() == Level::scalar) {
    std::memcpy(bytes, next, std::size_t{4} * at.type().rows);
    return next + at.type().rows;
  }
  for (std::uint32_t i = 0; i < at.count(); ++i)
    next = pack_part(at.child(i), path, next, bytes + at.offset_of(i));
  return next;
}

}  // namespace

void BlockData::pack(std::span<std::byte> bytes) const {
  for (std::size_t i = 0; i < parts.size(); ++i)
    pack_part(ir::Cursor(root), parts[i].path, values[i].bits.data(), bytes.data());
}

std::vector<std::uint32_t>& BufferData::words() {
  const std::lock_guard lock(mutex);
  if (newer_copy != nullptr) {
    newer_copy->download(stored_words);
    newer_copy = nullptr;
  }
  return stored_words;
}

std::array<unsigned, 3> present_group_size(const ir::EntryPoint& entry, CallSite site) {
  if (!entry.has_group_constants()) return entry.group_size;
  ir::EntryPoint present{entry.stage, entry.group_size};
  for (std::size_t axis = 0; axis < 3; ++axis) {
    if (const auto& constant = entry.group_constants[axis])
      present.group_size[axis] = uniform_data(*constant).bits[0];
  }
  ir::check_stage(ir::Module(present, ir::Function()), site);
  return present.group_size;
}

const ir::Bindings& host_bindings() {
  struct Host final : ir::Bindings {
    [[nodiscard]] const ir::UniformValue& value_of(const ir::Global& uniform) const override {
      return static_cast<const UniformData&>(uniform);
    }
    [[nodiscard]] const std::vector<std::uint32_t>& words_of(ir::Memory& buffer) const override {
      return buffer_data(buffer).words();
    }
    [[nodiscard]] std::shared_ptr<ir::Global> new_uniform(ir::Global declared,
                                                          ir::UniformValue value) const override {
      const auto data =
          std::make_shared<UniformData>(declared.name, declared.type, declared.extents);
      data->constant_id = declared.constant_id;
      static_cast<ir::UniformValue&>(*data) = std::move(value);
      return data;
    }
    [[nodiscard]] std::shared_ptr<ir::Memory> new_block(const ir::Memory& declared) const override {
      return std::make_shared<BlockData>(declared);
    }
    std::shared_ptr<ir::Global> set_part(const std::shared_ptr<ir::Memory>& block, std::size_t part,
                                         ir::UniformValue value) const override {
      UniformData& data = uniform_data(*block->parts[part].uniform);
      static_cast<ir::UniformValue&>(data) = std::move(value);
      return data.shared();
    }
    [[nodiscard]] std::shared_ptr<ir::Memory> new_buffer(
        const ir::Memory& declared, std::vector<std::uint32_t> words) const override {
      const auto data = std::make_shared<BufferData>(declared);
      data->stored_words = std::move(words);
      return data;
    }
    [[nodiscard]] const ir::TextureBindings& textures() const override { return host_textures(); }
  };
  static const Host host;
  return host;
}

}  // namespace shale::detail
