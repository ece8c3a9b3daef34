// The functions of vxops.h. Each fills an operator's struct, and then goes the way that C++ does.

#include "ops/framework/Arguments.h"
#include "ops/framework/CArguments.h"
#include "ops/framework/Registry.h"

using namespace vx::ops;

namespace {

static_assert(VXOPS_DEVICE_ERROR == static_cast<int>(Code::DeviceError));

thread_local std::string lastError;

vxops_status report(Status status) {
  const auto code = static_cast<vxops_status>(status.code);
  if (!status.ok())
    lastError = std::move(status.message);
  return code;
}

enum class Outputs { Given, Ignored };

/// Calls `action` with the operator and its filled struct.
template <class Action>
vxops_status call(const char *name, const vxops_argument *arguments, size_t count, Outputs outputs,
                  Action action) {
  const Entry *entry = name ? findEntry(name) : nullptr;
  if (!entry)
    return report(
        {Code::NotFound, std::string("no operator is named '") + (name ? name : "") + "'"});
  const Operator &op = entry->op;
  const ArgumentsCopy filled(op, op.defaults);
  Status status = statusOf(name, [&] {
    if (!arguments || count != op.parameters.size())
      refuse("arguments", "must have " + std::to_string(op.parameters.size()) + " entries");
    for (size_t index = 0; index < count; ++index)
      if (outputs == Outputs::Given || op.parameters[index].kind != Parameter::Kind::Output)
        fromCArgument(arguments[index], op.parameters[index], filled.get());
  });
  return report(status.ok() ? action(op, filled.get()) : std::move(status));
}

} // namespace

vxops_status vxops_load(const char *path) {
  return report(statusOf("vxops_load", [&] {
    if (!path || !*path)
      refuse("path", "is empty");
    loadOperators(path);
  }));
}

const vxops_operator *vxops_at(size_t index) {
  const Entry *entry = entryAt(index);
  return entry ? &entry->description : nullptr;
}

const vxops_operator *vxops_find(const char *name) {
  const Entry *entry = name ? findEntry(name) : nullptr;
  return entry ? &entry->description : nullptr;
}

vxops_status vxops_infer(const char *name, vxops_argument *arguments, size_t count) {
  return call(name, arguments, count, Outputs::Ignored, [&](const Operator &op, void *filled) {
    Status status = detail::infer(op, filled);
    for (size_t index = 0; index < count && status.ok(); ++index)
      if (op.parameters[index].kind == Parameter::Kind::Output)
        arguments[index] = toCArgument(filled, op.parameters[index]);
    return status;
  });
}

vxops_status vxops_workspace_size(const char *name, const vxops_argument *arguments, size_t count,
                                  size_t *bytes) {
  if (!bytes)
    return report({Code::InvalidArgument, "vxops_workspace_size: 'bytes' is a null pointer"});
  return call(name, arguments, count, Outputs::Given, [&](const Operator &op, void *filled) {
    Plan plan;
    Status status = detail::plan(op, filled, plan);
    if (status.ok())
      *bytes = plan.tiling.workspaceBytes;
    return status;
  });
}

vxops_status vxops_run(const char *name, const vxops_argument *arguments, size_t count,
                       void *stream, void *workspace, size_t workspace_bytes) {
  return call(name, arguments, count, Outputs::Given, [&](const Operator &op, void *filled) {
    return detail::run(op, filled, static_cast<cudaStream_t>(stream), {workspace, workspace_bytes});
  });
}

const char *vxops_last_error() { return lastError.c_str(); }

const char *vxops_dtype_name(int32_t dtype) {
  return sizeOf(static_cast<DType>(dtype)) ? nameOf(static_cast<DType>(dtype)) : nullptr;
}
