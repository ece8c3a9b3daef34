/* The types of the runtime API and of the language. */
#include "cuda_runtime_api.h"
#include "device_types.h"
#include "vector_types.h"
