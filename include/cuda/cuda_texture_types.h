/* For a plain C or C++ file that uses the texture references of CUDA 11 and earlier. */
#include <vxcc/texture_references.h>
