#include "support/thread.h"

#include "support/failure.h"
#include "support/float_environment.h"

#include <system_error>

namespace bsm {

Thread::Thread(std::function<void()> body, std::optional<size_t> stackBytes) : body_(std::move(body)) {
  const auto run = [](void* self) -> void* {
    const DefaultFloatEnvironment environment;
    static_cast<Thread*>(self)->body_();
    return nullptr;
  };
  pthread_attr_t attributes;
  pthread_attr_init(&attributes);
  int error = stackBytes ? pthread_attr_setstacksize(&attributes, *stackBytes) : 0;
  if (error == 0)
    error = pthread_create(&handle_, &attributes, run, this);
  pthread_attr_destroy(&attributes);
  if (error != 0)
    throw Failure("cannot start a thread: {}", std::generic_category().message(error));
}

} // namespace bsm
