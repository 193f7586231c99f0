#include "runtime/gl/headless.hpp"
#include "runtime/gl/program_cache.hpp"

namespace shale::gl {
namespace detail {

/// What the copies of a Context share. Objects keep the Device, but not this.
class ContextOwner {
 public:
  explicit ContextOwner(std::unique_ptr<HeadlessContext> own) : headless(std::move(own)) {}
  ContextOwner(const ContextOwner&) = delete;
  ContextOwner& operator=(const ContextOwner&) = delete;
  ~ContextOwner() {
    const bool was_current = device->is_current();
    // The application may have destroyed its context first.
    device->close(!headless && was_current && glGetString(GL_VERSION) != nullptr);
    headless.reset();
    if (!was_current) return;
    Device::set_current(nullptr);
    try {
      if (const std::shared_ptr<ContextOwner> outer = previous.lock()) outer->make_current();
    } catch (const Error&) {
      Device::set_current(nullptr);  // another thread has taken it
    }
  }

  void make_current() const {
    if (headless) headless->make_current();
    Device::set_current(device.get());
  }

  std::unique_ptr<HeadlessContext> headless;
  std::shared_ptr<Device> device = std::make_shared<Device>();
  /// What was current when this was made, and is again when it goes.
  std::weak_ptr<ContextOwner> previous;
};

}  // namespace detail

using detail::Device;

Context::Context(std::shared_ptr<detail::ContextOwner> owner) : owner_(std::move(owner)) {
  if (const Device* before = Device::current_or_null()) owner_->previous = before->owner;
  owner_->device->owner = owner_.pointer();
  owner_->make_current();
}

Context Context::headless() {
  return Context(
      std::make_shared<detail::ContextOwner>(std::make_unique<detail::HeadlessContext>()));
}
Context Context::current() { return Context(std::make_shared<detail::ContextOwner>(nullptr)); }

void Context::make_current() const { owner_->make_current(); }
std::string Context::renderer() const { return owner_->device->renderer; }
bool Context::supports(Target target) const {
  return owner_->device->missing_for(target) == nullptr;
}

void Context::finish() const {
  owner_->device->use();
  glFinish();
}

void Context::set_cache_capacity(std::size_t programs) const {
  owner_->device->programs->set_capacity(programs);
}
void Context::set_cache_directory(const std::string& path) const {
  owner_->device->programs->set_directory(path);
}

Context::Statistics Context::statistics() const {
  Statistics statistics = owner_->device->statistics;
  statistics.live_objects = owner_->device->live_objects();
  return statistics;
}

}  // namespace shale::gl
