/* Expands cuBLAS's routines twice: with int sizes, and with int64_t ones and the suffix _64. The
 * headers declare them in this way, and the library defines them. The includer defines
 *
 *   __VX_BLAS(name, suffix, (parameters), (implementation, its arguments))
 *   __VX_BLAS_V2(the same)     for a routine that is exported with _v2 before the suffix */

#define __VX_PLAIN(name, parameters, call) __VX_BLAS(name, , parameters, call)
#define __VX_V2(name, parameters, call) __VX_BLAS_V2(name, , parameters, call)
#define __VX_INT int
#include "cublas_routines.def"
#undef __VX_INT
#undef __VX_V2
#undef __VX_PLAIN

#define __VX_PLAIN(name, parameters, call) __VX_BLAS(name, _64, parameters, call)
#define __VX_V2(name, parameters, call) __VX_BLAS_V2(name, _64, parameters, call)
#define __VX_INT int64_t
#include "cublas_routines.def"
#undef __VX_INT
#undef __VX_V2
#undef __VX_PLAIN

#undef __VX_BLAS_V2
#undef __VX_BLAS
