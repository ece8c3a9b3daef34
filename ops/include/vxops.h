/* The C interface of the operator library: lists the operators and runs any of them by name, so
 * that another language needs no binding code for each. Every function may be called from any
 * thread. C++ has a typed interface, in vxops/Operator.h. */
#ifndef VXOPS_H
#define VXOPS_H

#include <stddef.h>
#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif

enum { VXOPS_MAX_RANK = 8 };

typedef enum vxops_status {
  VXOPS_SUCCESS,
  VXOPS_INVALID_ARGUMENT,
  VXOPS_UNSUPPORTED, /* The call makes sense, but no kernel takes this dtype or size. */
  VXOPS_NOT_FOUND,
  VXOPS_OUT_OF_MEMORY,
  VXOPS_DEVICE_ERROR
} vxops_status;

typedef enum vxops_dtype {
  VXOPS_NO_DTYPE,
  VXOPS_BOOL,
  VXOPS_UINT8,
  VXOPS_INT8,
  VXOPS_INT16,
  VXOPS_INT32,
  VXOPS_INT64,
  VXOPS_FLOAT16,
  VXOPS_BFLOAT16,
  VXOPS_FLOAT32,
  VXOPS_FLOAT64,
  VXOPS_COMPLEX64,
  VXOPS_COMPLEX128
} vxops_dtype;

/* What a parameter is, and so which types of argument it takes. */
typedef enum vxops_kind {
  VXOPS_KIND_INPUT,   /* TENSOR, read. */
  VXOPS_KIND_OUTPUT,  /* TENSOR, written; vxops_infer gives its shape and dtype. */
  VXOPS_KIND_UPDATED, /* TENSOR, written and perhaps read; the caller chooses shape and dtype. */
  VXOPS_KIND_OPERAND, /* TENSOR, INTEGER, REAL or COMPLEX, read. */
  VXOPS_KIND_INTEGER, /* INTEGER */
  VXOPS_KIND_REAL,    /* INTEGER or REAL */
  VXOPS_KIND_BOOLEAN, /* INTEGER */
  VXOPS_KIND_LIST,    /* LIST or INTEGER */
  VXOPS_KIND_CHOICE   /* TEXT, one of the parameter's choices. */
} vxops_kind;

typedef enum vxops_type {
  VXOPS_ABSENT, /* The parameter keeps its default. */
  VXOPS_TENSOR,
  VXOPS_INTEGER,
  VXOPS_REAL,
  VXOPS_COMPLEX,
  VXOPS_LIST,
  VXOPS_TEXT
} vxops_type;

/* One argument. `type` says which of the other members count. */
typedef struct vxops_argument {
  int32_t type;                    /* A vxops_type. */
  int32_t dtype;                   /* TENSOR: a vxops_dtype. */
  void *data;                      /* TENSOR: the device address of element (0, ..., 0). */
  int64_t rank;                    /* TENSOR; and the length of a LIST. */
  int64_t shape[VXOPS_MAX_RANK];   /* TENSOR; and the items of a LIST. */
  int64_t strides[VXOPS_MAX_RANK]; /* TENSOR: in elements. They may be negative, or 0 to read. */
  int64_t integer;                 /* INTEGER */
  double real, imaginary;          /* REAL and COMPLEX */
  const char *text;                /* TEXT */
} vxops_argument;

typedef struct vxops_parameter {
  const char *name;
  int32_t kind; /* A vxops_kind. */
  int32_t is_required;
  const char *const *choices;   /* For a CHOICE; a null pointer ends them. */
  vxops_argument default_value; /* ABSENT if there is none. */
} vxops_parameter;

typedef struct vxops_operator {
  const char *name;
  const char *summary;
  const vxops_parameter *parameters;
  size_t parameter_count;
} vxops_operator;

/* Adds the operators of a shared library that vortex_add_operator built. */
vxops_status vxops_load(const char *path);

/* The operators in the order of their arrival; null past the last. They are never freed. */
const vxops_operator *vxops_at(size_t index);
/* Null if no operator has the name. */
const vxops_operator *vxops_find(const char *name);

/* In these three, `arguments` has one entry for each of the operator's parameters, in order. */

/* Makes each OUTPUT argument a contiguous TENSOR of the right shape and dtype, with no data. It
 * looks at no tensor's data. */
vxops_status vxops_infer(const char *name, vxops_argument *arguments, size_t count);

vxops_status vxops_workspace_size(const char *name, const vxops_argument *arguments, size_t count,
                                  size_t *bytes);

/* Queues the operator on a cudaStream_t. With a null `workspace`, it takes what it needs from the
 * stream's memory pool. A call that is refused writes nothing. */
vxops_status vxops_run(const char *name, const vxops_argument *arguments, size_t count,
                       void *stream, void *workspace, size_t workspace_bytes);

/* Why the calling thread's latest failing call failed. */
const char *vxops_last_error(void);

/* PyTorch's name for a dtype, such as "float32"; null for a number that is none. */
const char *vxops_dtype_name(int32_t dtype);

#ifdef __cplusplus
}
#endif

#endif
