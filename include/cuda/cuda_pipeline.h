// The primitives of asynchronous copies. For cuda::pipeline, include <cuda/pipeline>.
#include "cuda_pipeline_primitives.h"
