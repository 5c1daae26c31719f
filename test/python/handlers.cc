// A user's FFI handlers, built against the headers of the jaxlib under test.
#include <memory>
#include <thread>

#include "xla/ffi/api/ffi.h"

namespace ffi = xla::ffi;
using Floats = ffi::Buffer<ffi::F32>;

static ffi::Error scale(ffi::ScratchAllocator scratch, float by, std::string_view mode,
                        ffi::Span<const int64_t> skipped, Floats x, ffi::Result<Floats> y) {
  if (mode != "plain")
    return ffi::Error::InvalidArgument("there is no such mode");
  if (!scratch.Allocate(64, 64))
    return ffi::Error::Internal("no scratch memory");
  for (size_t i = 0; i < x.element_count(); i++)
    y->typed_data()[i] = by * x.typed_data()[i];
  for (int64_t i : skipped)
    y->typed_data()[i] = 0;
  return ffi::Error::Success();
}

XLA_FFI_DEFINE_HANDLER_SYMBOL(Scale, scale,
                              ffi::Ffi::Bind()
                                  .Ctx<ffi::ScratchAllocator>()
                                  .Attr<float>("by")
                                  .Attr<std::string_view>("mode")
                                  .Attr<ffi::Span<const int64_t>>("skipped")
                                  .Arg<Floats>()
                                  .Ret<Floats>());

// Writes one element of a result that is its argument, from another thread.
static ffi::Future bump(Floats, ffi::Result<Floats> y) {
  ffi::Promise promise;
  ffi::Future future(promise);
  std::thread([promise, data = y->typed_data()]() mutable {
    data[1] += 100;
    promise.SetAvailable();
  }).detach();
  return future;
}

XLA_FFI_DEFINE_HANDLER_SYMBOL(Bump, bump, ffi::Ffi::Bind().Arg<Floats>().Ret<Floats>());

int destroyed_counters;

struct Counter {
  static ffi::TypeId id asm("counter_id");
  int32_t count = 41;
  ~Counter() { destroyed_counters++; }
};

ffi::TypeId Counter::id;
XLA_FFI_TypeInfo counter_info = ffi::MakeTypeInfo<Counter>();

static ffi::ErrorOr<std::unique_ptr<Counter>> start() { return std::make_unique<Counter>(); }

static ffi::Error count(Counter *counter, ffi::ResultBufferR0<ffi::S32> y) {
  *y->typed_data() = ++counter->count;
  return ffi::Error::Success();
}

XLA_FFI_DEFINE_HANDLER_SYMBOL(Start, start, ffi::Ffi::BindInstantiate());
XLA_FFI_DEFINE_HANDLER_SYMBOL(
    Count, count, ffi::Ffi::Bind().Ctx<ffi::State<Counter>>().Ret<ffi::BufferR0<ffi::S32>>());
