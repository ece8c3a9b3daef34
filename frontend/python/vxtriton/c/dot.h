// Matrix products: c += a * b, for a batch of dense row-major matrices. Sizes are powers of two.
//
// A strip of four rows of c stays in registers while the whole depth is added to it, so each load
// from b serves four multiplications. The strip is one vector group wide, or four scalars.

#ifdef __riscv_vector
#include <riscv_vector.h>

#define VX_DOT_STRIP(T, type, bits, Vector, multiply_add)                                          \
  VX_INLINE int64_t vx_dot_strip_##type(T *c, const T *a, const T *b, int64_t height,              \
                                        int64_t columns_left, int64_t columns, int64_t depth) {    \
    size_t width = __riscv_vsetvl_e##bits##m4(columns_left);                                       \
    /* With fewer than four rows, some are computed twice. */                                      \
    int64_t r1 = 1 % height, r2 = 2 % height, r3 = 3 % height;                                     \
    Vector c0 = __riscv_vle##bits##_v_##type##m4(c, width);                                        \
    Vector c1 = __riscv_vle##bits##_v_##type##m4(c + r1 * columns, width);                         \
    Vector c2 = __riscv_vle##bits##_v_##type##m4(c + r2 * columns, width);                         \
    Vector c3 = __riscv_vle##bits##_v_##type##m4(c + r3 * columns, width);                         \
    _Pragma("clang loop unroll_count(4)") for (int64_t k = 0; k < depth; ++k) {                    \
      Vector row = __riscv_vle##bits##_v_##type##m4(b + k * columns, width);                       \
      c0 = multiply_add(c0, a[k], row, width);                                                     \
      c1 = multiply_add(c1, a[r1 * depth + k], row, width);                                        \
      c2 = multiply_add(c2, a[r2 * depth + k], row, width);                                        \
      c3 = multiply_add(c3, a[r3 * depth + k], row, width);                                        \
    }                                                                                              \
    __riscv_vse##bits(c, c0, width);                                                               \
    __riscv_vse##bits(c + r1 * columns, c1, width);                                                \
    __riscv_vse##bits(c + r2 * columns, c2, width);                                                \
    __riscv_vse##bits(c + r3 * columns, c3, width);                                                \
    return width;                                                                                  \
  }

#else

#define VX_FOR_BLOCK(height, width)                                                                \
  _Pragma("clang loop unroll(full)") for (int64_t i = 0; i < height; ++i)                          \
      _Pragma("clang loop unroll(full)") for (int64_t j = 0; j < width; ++j)

#define VX_DOT_STRIP(T, type, bits, Vector, multiply_add)                                          \
  VX_INLINE int64_t vx_dot_strip_##type(T *c, const T *a, const T *b, int64_t height,              \
                                        int64_t columns_left, int64_t columns, int64_t depth) {    \
    int64_t width = columns < 4 ? columns : 4;                                                     \
    T sums[4][4];                                                                                  \
    VX_FOR_BLOCK(height, width) sums[i][j] = c[i * columns + j];                                   \
    for (int64_t k = 0; k < depth; ++k)                                                            \
      VX_FOR_BLOCK(height, width) sums[i][j] += a[i * depth + k] * b[k * columns + j];             \
    VX_FOR_BLOCK(height, width) c[i * columns + j] = sums[i][j];                                   \
    return width;                                                                                  \
  }

#endif

#define VX_DOT(T, type, bits, Vector, multiply_add)                                                \
  VX_DOT_STRIP(T, type, bits, Vector, multiply_add)                                                \
  VX_INLINE void vx_dot_##type(T *c, const T *a, const T *b, int64_t batch, int64_t rows,          \
                               int64_t columns, int64_t depth) {                                   \
    int64_t height = rows < 4 ? rows : 4;                                                          \
    VX_KEEP_LOOP for (int64_t row = 0; row < batch * rows; row += height) {                        \
      const T *matrix = b + row / rows * depth * columns;                                          \
      VX_KEEP_LOOP for (int64_t j = 0; j < columns;) j += vx_dot_strip_##type(                     \
          c + row * columns + j, a + row * depth, matrix + j, height, columns - j, columns, depth); \
    }                                                                                              \
  }

VX_DOT(float, f32, 32, vfloat32m4_t, __riscv_vfmacc)
VX_DOT(double, f64, 64, vfloat64m4_t, __riscv_vfmacc)
VX_DOT(int32_t, i32, 32, vint32m4_t, __riscv_vmacc)
