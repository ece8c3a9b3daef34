/* For programs that include it: every .cu file has the built-in variables already. */
#include "vector_types.h"
