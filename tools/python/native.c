// The part of the Python package that ctypes cannot do: calls that Ctrl-C can stop, and targets
// that raise exceptions. The library and the PJRT plugin are linked into the same file.
#define Py_LIMITED_API 0x030B0000 // NOLINT(readability-identifier-naming)
#include <Python.h>

#include "../pjrt/host.h"
#include "interrupts.h"

#include <stdio.h>

// ---- Calling a program

// Returns NULL after Ctrl-C.
static PyObject *watch_call(pjrt_caller *caller, PyObject *handle, void **buffers,
                            Py_ssize_t split) {
  th_instance *instance = PyLong_AsVoidPtr(handle);
  interrupt_watch watch;
  start_watching(&watch, instance);
  PyThreadState *thread = PyEval_SaveThread();
  bool succeeded = caller(instance, buffers, buffers + split);
  PyEval_RestoreThread(thread);
  return stop_watching(&watch) && PyErr_CheckSignals() ? NULL : PyBool_FromLong(succeeded);
}

// Returns how many buffers it got, which is fewer than the arrays after an error.
static Py_ssize_t get_buffers(PyObject *arrays, Py_buffer *views, void **addresses) {
  Py_ssize_t count = 0;
  for (; count < PyTuple_Size(arrays); count++) {
    if (PyObject_GetBuffer(PyTuple_GetItem(arrays, count), &views[count], PyBUF_C_CONTIGUOUS))
      break;
    addresses[count] = views[count].buf;
  }
  return count;
}

// call(instance, argument count, arrays) -> bool. The arguments come before the results.
static PyObject *call(PyObject *self, PyObject *arguments) {
  (void)self;
  PyObject *handle, *arrays, *outcome = NULL;
  Py_ssize_t split;
  if (!PyArg_ParseTuple(arguments, "O!nO!", &PyLong_Type, &handle, &split, &PyTuple_Type, &arrays))
    return NULL;
  Py_ssize_t count = PyTuple_Size(arrays);
  Py_buffer *views = PyMem_Malloc((size_t)count * (sizeof *views + sizeof(void *)));
  if (!views)
    return PyErr_NoMemory();
  void **addresses = (void **)(views + count);
  Py_ssize_t held = get_buffers(arrays, views, addresses);
  if (held == count)
    outcome = watch_call(th_instance_call, handle, addresses, split);
  while (held)
    PyBuffer_Release(&views[--held]);
  PyMem_Free(views);
  return outcome;
}

// call_on_device(instance, argument count, address) -> bool, for such a list of th_device_buffers.
static PyObject *call_on_device(PyObject *self, PyObject *arguments) {
  (void)self;
  PyObject *handle, *list;
  Py_ssize_t split;
  if (!PyArg_ParseTuple(arguments, "O!nO!", &PyLong_Type, &handle, &split, &PyLong_Type, &list))
    return NULL;
  return watch_call(pjrt_call_on_gpu, handle, PyLong_AsVoidPtr(list), split);
}

// ---- Hosting the plugin, which calls without the GIL

static PyObject *target_finder;

static bool call_for_plugin(pjrt_caller *caller, th_instance *instance, void *const *arguments,
                            void *const *results, bool *was_cancelled) {
  interrupt_watch watch = {0};
  if (is_main_thread()) {
    PyGILState_STATE state = PyGILState_Ensure();
    start_watching(&watch, instance);
    PyGILState_Release(state);
  }
  bool succeeded = caller(instance, arguments, results);
  *was_cancelled = stop_watching(&watch);
  return succeeded;
}

// What Ctrl-C raised cannot pass through the plugin, so it is raised again after the call.
static void clear_error(void) {
  if (PyErr_ExceptionMatches(PyExc_KeyboardInterrupt)) {
    PyErr_Clear();
    PyErr_SetInterrupt();
  } else {
    PyErr_WriteUnraisable(NULL);
  }
}

// The function takes the address of the call, and returns None or a message in bytes.
static const char *call_python(const th_call *call, void *function) {
  static _Thread_local char message[1024];
  PyGILState_STATE state = PyGILState_Ensure();
  PyObject *result = PyObject_CallFunction(function, "N", PyLong_FromVoidPtr((void *)call));
  bool succeeded = result == Py_None;
  const char *text = result && !succeeded ? PyBytes_AsString(result) : NULL;
  snprintf(message, sizeof message, "%s", text ? text : "the callback was interrupted");
  if (PyErr_Occurred())
    clear_error();
  Py_XDECREF(result);
  PyGILState_Release(state);
  return succeeded ? NULL : message;
}

static bool find_target(const char *name, pjrt_target *target) {
  PyGILState_STATE state = PyGILState_Ensure();
  PyObject *found = PyObject_CallFunction(target_finder, "y", name);
  if (found && PyCallable_Check(found))
    *target = (pjrt_target){.target = call_python, .data = found};
  for (int i = 0; found && PyTuple_Check(found) && i < TH_COUNT(target->stages); i++) {
    PyObject *capsule = PyTuple_GetItem(found, i);
    if (capsule && capsule != Py_None)
      target->stages[i] = PyCapsule_GetPointer(capsule, PyCapsule_GetName(capsule));
  }
  bool is_found = !PyErr_Occurred() && found != Py_None;
  if (PyErr_Occurred())
    clear_error();
  Py_XDECREF(found);
  PyGILState_Release(state);
  return is_found;
}

// host_plugin(find). `find` takes a custom call's name, and returns None, a function that lasts for
// ever, or four capsules or Nones for the stages of an FFI handler.
static PyObject *host_plugin(PyObject *self, PyObject *find) {
  (void)self;
  target_finder = Py_NewRef(find);
  pjrt_the_host = (pjrt_host){find_target, call_for_plugin};
  Py_RETURN_NONE;
}

// add_ffi_type(id, info), which are capsules. `info` may be None.
static PyObject *add_ffi_type(PyObject *self, PyObject *arguments) {
  (void)self;
  PyObject *capsules[2];
  void *pointers[2] = {0};
  if (!PyArg_ParseTuple(arguments, "OO", &capsules[0], &capsules[1]))
    return NULL;
  for (int i = 0; i < 1 + (capsules[1] != Py_None); i++)
    if (!(pointers[i] = PyCapsule_GetPointer(capsules[i], PyCapsule_GetName(capsules[i]))))
      return NULL;
  return pjrt_ffi_add_type(pointers[0], pointers[1]) ? Py_NewRef(Py_None) : PyErr_NoMemory();
}

// ---- The module

// NOLINTNEXTLINE(readability-identifier-naming): Python names it
PyMODINIT_FUNC PyInit__native(void) {
  static PyMethodDef methods[] = {{"call", call, METH_VARARGS, NULL},
                                  {"call_on_device", call_on_device, METH_VARARGS, NULL},
                                  {"host_plugin", host_plugin, METH_O, NULL},
                                  {"add_ffi_type", add_ffi_type, METH_VARARGS, NULL},
                                  {0}};
  static PyModuleDef module = {PyModuleDef_HEAD_INIT, .m_name = "_native", .m_size = -1,
                               .m_methods = methods};
  return PyModule_Create(&module);
}
