#ifndef RANKBOUND_CLIENT_PYTHON_NATIVE_PYTHON_CALL_H_
#define RANKBOUND_CLIENT_PYTHON_NATIVE_PYTHON_CALL_H_

#include <patchlevel.h>

// Buffers joined the stable interface in 3.11, and are the same in 3.10.
#if PY_VERSION_HEX >= 0x030B0000
#define Py_LIMITED_API 0x030B0000  // NOLINT(readability-identifier-naming)
#endif
#define PY_SSIZE_T_CLEAN
#include <Python.h>

#include <atomic>
#include <chrono>
#include <deque>
#include <optional>
#include <string_view>
#include <thread>

#include "absl/functional/function_ref.h"
#include "absl/status/statusor.h"

namespace rankbound::python {

// Work that Python asked for, and that runs while other threads of Python do. Make and destroy it
// while holding the GIL.
class PythonCall {
 public:
  PythonCall() = default;
  PythonCall(const PythonCall&) = delete;
  PythonCall& operator=(const PythonCall&) = delete;
  ~PythonCall();

  // The memory of `object`, which stays where it is for as long as this lives. If it is null, an
  // exception is set.
  const Py_buffer* Borrow(PyObject* object, int flags);

  // Runs `body` without the GIL. If it returns false, an exception is set: the one that Python
  // raised meanwhile, or else RuntimeError(status code, message, bytes of its Notice).
  bool Run(absl::FunctionRef<absl::Status()> body);

  double SecondsSinceStart() const {
    return std::chrono::duration<double>(std::chrono::steady_clock::now() - start_).count();
  }

  // These are for `body`. The first lets Python's signal handlers run, on whichever thread of the
  // work it is called. The others are only for the thread that called Run.
  absl::Status CheckSignals();
  // The iterator's next bytes, which last until the next call.
  absl::StatusOr<std::optional<std::string_view>> Next(PyObject* iterator);
  absl::Status Call(PyObject* function, std::string_view bytes);

 private:
  absl::Status WithGil(absl::FunctionRef<void()> action);

  const std::thread::id caller_ = std::this_thread::get_id();
  const std::chrono::steady_clock::time_point start_ = std::chrono::steady_clock::now();
  std::chrono::steady_clock::time_point checked_ = start_;
  PyThreadState* state_ = nullptr;
  std::atomic<bool> has_raised_ = false;
  PyObject* last_item_ = nullptr;
  std::deque<Py_buffer> buffers_;
};

}  // namespace rankbound::python

#endif  // RANKBOUND_CLIENT_PYTHON_NATIVE_PYTHON_CALL_H_
