#include "support/thread.h"

#include "support/failure.h"
#include "support/float_environment.h"

#include <system_error>

#ifdef _WIN32
#include <process.h>
#include <windows.h>

#include <cerrno>
#endif

namespace bsm {

Thread::Thread(std::function<void()> body, std::optional<size_t> stackBytes) : body_(std::move(body)) {
  if (const int error = start(stackBytes); error != 0)
    throw Failure("cannot start a thread: {}", std::generic_category().message(error));
}

void Thread::run() const {
  const DefaultFloatEnvironment environment;
  body_();
}

#ifdef _WIN32

int Thread::start(std::optional<size_t> stackBytes) {
  const auto entry = [](void* self) -> unsigned {
    static_cast<Thread*>(self)->run();
    return 0;
  };
  // MinGW's pthread_create() would commit the whole stack at once.
  handle_ = reinterpret_cast<void*>(_beginthreadex(nullptr, stackBytes.value_or(0), entry, this,
                                                   STACK_SIZE_PARAM_IS_A_RESERVATION, nullptr));
  return handle_ ? 0 : errno;
}

Thread::~Thread() {
  WaitForSingleObject(handle_, INFINITE);
  CloseHandle(handle_);
}

#else

int Thread::start(std::optional<size_t> stackBytes) {
  const auto entry = [](void* self) -> void* {
    static_cast<Thread*>(self)->run();
    return nullptr;
  };
  pthread_attr_t attributes;
  pthread_attr_init(&attributes);
  int error = stackBytes ? pthread_attr_setstacksize(&attributes, *stackBytes) : 0;
  if (error == 0)
    error = pthread_create(&handle_, &attributes, entry, this);
  pthread_attr_destroy(&attributes);
  return error;
}

Thread::~Thread() { pthread_join(handle_, nullptr); }

#endif

} // namespace bsm
