#include "client/python/native/python_call.h"

#include <sys/syscall.h>
#include <unistd.h>

#include <string>

#include "core/base/status.h"
#include "proto/text/notice_text.h"
#include "server/app/call/call_supervisor.h"
#include "server/app/common/exceptions.h"
#include "server/report/notices.h"

namespace rankbound::python {
namespace {

absl::Status Raised() { return absl::CancelledError("the caller raised an exception"); }

void Raise(const absl::Status& status) {
  const v1::Notice notice = server::NoticeOf(server::SendableMessage(status));
  const std::string message = PlainText(notice);
  const std::string detail = notice.SerializeAsString();
  PyObject* arguments = Py_BuildValue("(is#y#)", static_cast<int>(status.code()), message.data(),
                                      std::ssize(message), detail.data(), std::ssize(detail));
  if (arguments == nullptr) return;
  PyErr_SetObject(PyExc_RuntimeError, arguments);
  Py_DecRef(arguments);
}

}  // namespace

PythonCall::~PythonCall() {
  Py_DecRef(last_item_);
  for (Py_buffer& buffer : buffers_) PyBuffer_Release(&buffer);
}

const Py_buffer* PythonCall::Borrow(PyObject* object, int flags) {
  if (PyObject_GetBuffer(object, &buffers_.emplace_back(), flags) == 0) return &buffers_.back();
  buffers_.pop_back();
  return nullptr;
}

bool PythonCall::Run(absl::FunctionRef<absl::Status()> body) {
  state_ = PyEval_SaveThread();
  const absl::Status status = server::CatchExceptions(body);
  PyEval_RestoreThread(state_);
  if (!status.ok() && !has_raised_) Raise(status);
  return status.ok() && !has_raised_;
}

absl::Status PythonCall::WithGil(absl::FunctionRef<void()> action) {
  if (has_raised_) return Raised();
  PyEval_RestoreThread(state_);
  action();
  has_raised_ = PyErr_Occurred() != nullptr;
  state_ = PyEval_SaveThread();
  return has_raised_ ? Raised() : absl::OkStatus();
}

absl::Status PythonCall::CheckSignals() {
  if (has_raised_) return Raised();
  // Getting the GIL from a busy thread takes 5 ms.
  constexpr std::chrono::milliseconds kInterval(100);
  if (std::this_thread::get_id() != caller_ ||
      std::chrono::steady_clock::now() < checked_ + kInterval)
    return absl::OkStatus();
  // Only the main thread runs the handlers, and Python ends any other that asks for the GIL at
  // exit.
  const bool is_main = syscall(SYS_gettid) == getpid();
  const absl::Status status = is_main ? WithGil([] { PyErr_CheckSignals(); }) : absl::OkStatus();
  checked_ = std::chrono::steady_clock::now();
  return status;
}

absl::StatusOr<std::optional<std::string_view>> PythonCall::Next(PyObject* iterator) {
  std::optional<std::string_view> next;
  RB_RETURN_IF_ERROR(WithGil([&] {
    Py_DecRef(last_item_);
    last_item_ = PyIter_Next(iterator);
    char* bytes = nullptr;
    Py_ssize_t size = 0;
    if (last_item_ != nullptr && PyBytes_AsStringAndSize(last_item_, &bytes, &size) == 0)
      next.emplace(bytes, size);
  }));
  return next;
}

absl::Status PythonCall::Call(PyObject* function, std::string_view bytes) {
  return WithGil([&] {
    Py_DecRef(PyObject_CallFunction(function, "y#", bytes.empty() ? "" : bytes.data(),
                                    std::ssize(bytes)));
  });
}

}  // namespace rankbound::python
