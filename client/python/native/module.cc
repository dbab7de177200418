// The module rankbound._native. Only rankbound/_in_process.py calls it.

#include "client/python/native/python_call.h"
// Python's header must come first.

#include <atomic>
#include <memory>
#include <string>
#include <utility>

#include "core/base/parallel.h"
#include "core/base/status.h"
#include "server/inprocess/held_model.h"
#include "server/inprocess/in_process_service.h"

namespace rankbound::python {
namespace {

using server::HeldModel;
using server::InProcessService;

template <typename T>
constexpr const char* kCapsuleName = std::is_same_v<T, HeldModel> ? "model" : "service";

template <typename T>
T* Inside(PyObject* capsule) {
  return static_cast<T*>(PyCapsule_GetPointer(capsule, kCapsuleName<T>));
}

// Makes an object without the GIL, and hands it to Python.
template <typename T>
PyObject* NewCapsule(absl::FunctionRef<absl::StatusOr<std::unique_ptr<T>>()> make) {
  std::unique_ptr<T> made;
  const auto body = [&]() -> absl::Status {
    RB_ASSIGN_OR_RETURN(made, make());
    return absl::OkStatus();
  };
  if (!PythonCall().Run(body)) return nullptr;
  return PyCapsule_New(made.release(), kCapsuleName<T>, [](PyObject* capsule) {
    const T* object = Inside<T>(capsule);
    PyThreadState* state = PyEval_SaveThread();
    delete object;
    PyEval_RestoreThread(state);
  });
}

// start(limits): a service. `limits` maps the names of those that are to differ to their values.
PyObject* Start(PyObject*, PyObject* given) {
  server::Limits limits;
  // The caller is this process, so there is nobody to guard against.
  limits.max_upload_bytes = limits.table.max_table_bytes = int64_t{1} << 50;
  int64_t threads = server::Limits::DefaultThreads();
  for (const auto& [name, limit] : {std::pair{"memory_budget", &limits.memory_budget},
                                    {"max_rows", &limits.table.max_rows},
                                    {"max_columns", &limits.table.max_columns},
                                    {"max_cell_bytes", &limits.table.max_cell_bytes},
                                    {"max_categories", &limits.table.max_categories},
                                    {"max_json_depth", &limits.table.max_json_depth},
                                    {"max_segments", &limits.max_segments},
                                    {"max_monitors", &limits.max_monitors},
                                    {"max_monitor_segments", &limits.max_monitor_segments},
                                    {"max_running_runs", &limits.max_running_runs},
                                    {"max_queued_runs", &limits.max_queued_runs},
                                    {"threads", &threads}}) {
    if (PyObject* value = PyDict_GetItemString(given, name)) *limit = PyLong_AsLongLong(value);
  }
  if (PyErr_Occurred() != nullptr) return nullptr;
  if (std::cmp_less(threads, ThreadCount())) SetThreadCount(threads);
  return NewCapsule<InProcessService>([&] { return InProcessService::Start(limits); });
}

// successor(service)
PyObject* Successor(PyObject*, PyObject* capsule) {
  auto* service = Inside<InProcessService>(capsule);
  if (service == nullptr) return nullptr;
  return NewCapsule<InProcessService>([&] { return service->Successor(); });
}

// before_fork()
PyObject* BeforeFork(PyObject*, PyObject*) {
  PyThreadState* state = PyEval_SaveThread();
  InProcessService::BeforeFork();
  PyEval_RestoreThread(state);
  return Py_BuildValue("");
}

// after_fork(is_child)
PyObject* AfterFork(PyObject*, PyObject* is_child) {
  InProcessService::AfterFork(is_child == Py_True);
  return Py_BuildValue("");
}

// `arrays` is a tuple of the labels as bytes, and then each scorer's doubles.
bool BorrowArrays(PyObject* arrays, PythonCall& python, server::LentArrays& lent) {
  for (Py_ssize_t index = 0; index < PyTuple_Size(arrays); ++index) {
    const Py_buffer* buffer = python.Borrow(PyTuple_GetItem(arrays, index), PyBUF_SIMPLE);
    if (buffer == nullptr) return false;
    if (index == 0) {
      lent.labels = {static_cast<const uint8_t*>(buffer->buf), static_cast<size_t>(buffer->len)};
    } else {
      lent.scores.emplace_back(static_cast<const double*>(buffer->buf),
                               buffer->len / sizeof(double));
    }
  }
  return PyErr_Occurred() == nullptr;
}

// call(service, method, first_request, later_requests, arrays, send, model, cancelled, seconds):
// the answer. The five after `first_request` may be None. `cancelled` is a byte that another thread
// may set.
PyObject* Call(PyObject*, PyObject* arguments) {
  PyObject *capsule, *later, *arrays, *send, *model, *cancelled;
  const char *method, *first;
  Py_ssize_t size = 0;
  double seconds = 0;
  if (PyArg_ParseTuple(arguments, "Osy#OOOOOd", &capsule, &method, &first, &size, &later, &arrays,
                       &send, &model, &cancelled, &seconds) == 0)
    return nullptr;
  auto* service = Inside<InProcessService>(capsule);
  const HeldModel* held = model == Py_None ? nullptr : Inside<HeldModel>(model);
  PythonCall python;
  const Py_buffer* flag = cancelled == Py_None ? nullptr : python.Borrow(cancelled, PyBUF_WRITABLE);
  server::LentArrays lent;
  if (PyErr_Occurred() != nullptr || (arrays != Py_None && !BorrowArrays(arrays, python, lent)))
    return nullptr;

  server::LocalCall call{.method = method, .first_request = {first, static_cast<size_t>(size)}};
  if (later != Py_None) call.next_request = [&] { return python.Next(later); };
  if (send != Py_None) call.send = [&](std::string_view bytes) { return python.Call(send, bytes); };
  call.interrupt = [&] {
    if (flag != nullptr && std::atomic_ref(*static_cast<char*>(flag->buf)) != 0)
      return absl::CancelledError("the call was cancelled");
    if (python.SecondsSinceStart() > seconds)
      return absl::DeadlineExceededError("the call took longer than its timeout");
    return python.CheckSignals();
  };
  if (arrays != Py_None) call.lent = &lent;
  if (held != nullptr) call.model = &held->loaded();
  std::string answer;
  const auto body = [&]() -> absl::Status {
    RB_ASSIGN_OR_RETURN(answer, service->Serve(call));
    return absl::OkStatus();
  };
  return python.Run(body) ? PyBytes_FromStringAndSize(answer.data(), std::ssize(answer)) : nullptr;
}

// load_model(file): the model, the number of a matrix's first column, and a ModelFile that has only
// the importances.
PyObject* LoadModel(PyObject*, PyObject* arguments) {
  const char* json = nullptr;
  Py_ssize_t size = 0;
  if (PyArg_ParseTuple(arguments, "y#", &json, &size) == 0) return nullptr;
  PyObject* capsule = NewCapsule<HeldModel>([&]() -> absl::StatusOr<std::unique_ptr<HeldModel>> {
    RB_ASSIGN_OR_RETURN(HeldModel model, HeldModel::Parse({json, static_cast<size_t>(size)}));
    return std::make_unique<HeldModel>(std::move(model));
  });
  if (capsule == nullptr) return nullptr;
  const HeldModel& model = *Inside<HeldModel>(capsule);
  v1::ModelFile part;
  *part.mutable_importances() = model.loaded().file.importances();
  const std::string bytes = part.SerializeAsString();
  return Py_BuildValue("NIy#", capsule, model.first_number(), bytes.data(), std::ssize(bytes));
}

// score_matrix(model, matrix, scores): as HeldModel::Score, for aligned floats or doubles.
PyObject* ScoreMatrix(PyObject*, PyObject* arguments) {
  PyObject *capsule, *cells, *out;
  if (PyArg_ParseTuple(arguments, "OOO", &capsule, &cells, &out) == 0) return nullptr;
  PythonCall python;
  const HeldModel* model = Inside<HeldModel>(capsule);
  const Py_buffer* given = model == nullptr ? nullptr : python.Borrow(cells, PyBUF_STRIDES);
  const Py_buffer* scores = given == nullptr ? nullptr : python.Borrow(out, PyBUF_WRITABLE);
  if (scores == nullptr) return nullptr;
  const NumberMatrix matrix{.cells = static_cast<const char*>(given->buf),
                            .has_floats = given->itemsize == sizeof(float),
                            .rows = static_cast<size_t>(given->shape[0]),
                            .width = static_cast<size_t>(given->shape[1]),
                            .row_step = given->strides[0],
                            .column_step = given->strides[1]};
  bool is_scored = false;
  const auto body = [&]() -> absl::Status {
    MemoryBudget unlimited(INT64_MAX);
    Work work([&] { return python.CheckSignals(); }, unlimited);
    RB_ASSIGN_OR_RETURN(
        is_scored, model->Score(matrix, {static_cast<double*>(scores->buf), matrix.rows}, work));
    return absl::OkStatus();
  };
  return python.Run(body) ? PyBool_FromLong(is_scored) : nullptr;
}

PyMethodDef functions[] = {{"start", Start, METH_O},
                           {"successor", Successor, METH_O},
                           {"before_fork", BeforeFork, METH_NOARGS},
                           {"after_fork", AfterFork, METH_O},
                           {"call", Call, METH_VARARGS},
                           {"load_model", LoadModel, METH_VARARGS},
                           {"score_matrix", ScoreMatrix, METH_VARARGS},
                           {}};
PyModuleDef definition = {PyModuleDef_HEAD_INIT, "_native", nullptr, -1, functions};

}  // namespace
}  // namespace rankbound::python

// NOLINTNEXTLINE(readability-identifier-naming,bugprone-reserved-identifier): Python's name.
PyMODINIT_FUNC PyInit__native() { return PyModule_Create(&rankbound::python::definition); }
