// The integer and SIMD intrinsics, min and max, and the loads and stores with cache hints.
#include "Digest.h"

__device__ const unsigned kEdges[32] = {
    0,          1,          2,          31,         32,         33,         0x7F,       0x80,
    0xFF,       0x7FFF,     0x8000,     0xFFFF,     0x10000,    0x7FFFFF,   0x800000,   0xFFFFFF,
    0x7FFFFFFF, 0x80000000, 0x80000001, 0xFFFFFFFF, 0xFFFFFFFE, 0x7F7F7F7F, 0x80808080, 0x81818181,
    0x7FFF7FFF, 0x80008000, 0x8000FFFF, 0x01010101, 0x00FF00FF, 0xFF00FF00, 0x01234567, 0xFEDCBA98};

#define OPERANDS                                                                                   \
  Digest digest(rows);                                                                             \
  const unsigned a = digest.operand<unsigned>(0, kEdges, digest.random(0));                        \
  const unsigned b = digest.operand<unsigned>(1, kEdges, digest.random(1))

__global__ void scalar(DigestRow *rows) {
  OPERANDS;
  const unsigned c = digest.operand<unsigned>(2, kEdges, digest.random(2));
  const int i = a, j = b, k = c;
  const unsigned long long x = (unsigned long long)a << 32 | c, y = (unsigned long long)b << 32 | a;
  const long long m = x, n = y;
  DIGEST(__brev(a)), DIGEST(__brevll(x)), DIGEST(__clz(i)), DIGEST(__clzll(m));
  DIGEST(__ffs(i)), DIGEST(__ffsll(m)), DIGEST(__popc(a)), DIGEST(__popcll(x));
  DIGEST(__byte_perm(a, b, c)), DIGEST(__fns(a, b % 32, k % 9));
  DIGEST(__funnelshift_l(a, b, c)), DIGEST(__funnelshift_lc(a, b, c));
  DIGEST(__funnelshift_r(a, b, c)), DIGEST(__funnelshift_rc(a, b, c));
  DIGEST(__hadd(i, j)), DIGEST(__rhadd(i, j)), DIGEST(__uhadd(a, b)), DIGEST(__urhadd(a, b));
  DIGEST(__mul24(i, j)), DIGEST(__umul24(a, b)), DIGEST(__mulhi(i, j)), DIGEST(__umulhi(a, b));
  DIGEST(__mul64hi(m, n)), DIGEST(__umul64hi(x, y)), DIGEST(__sad(i, j, c)),
      DIGEST(__usad(a, b, c));
  DIGEST(__dp4a(i, j, k)), DIGEST(__dp4a(a, b, c));
  DIGEST(__dp2a_lo(i, j, k)), DIGEST(__dp2a_lo(a, b, c)), DIGEST(__dp2a_hi(i, j, k)),
      DIGEST(__dp2a_hi(a, b, c));
  DIGEST(__dp4a(make_char4(i, j, k, -1), make_char4(k, i, j, 2), 3));
  DIGEST(__dp2a_hi(make_ushort2(a, b), make_uchar4(a, b, c, 255), 3U));
  DIGEST(min(i, j)), DIGEST(min(a, b)), DIGEST(min(i, b)), DIGEST(max(a, j)), DIGEST(max(m, n));
  DIGEST(max(x, y)), DIGEST(min(m, y)), DIGEST(min(long(m), long(n))), DIGEST(umax(a, b));
  DIGEST(llmin(m, n)), DIGEST(ullmax(x, y)), DIGEST(abs(i | 1)), DIGEST(abs(m | 1));
  DIGEST(min(float(i), 0.5F)), DIGEST(max(float(i), 0.1)), DIGEST(max(double(m), double(n)));
}

#define UNARY(name) DIGEST(name##2(a)), DIGEST(name##4(a))
#define BINARY(name) DIGEST(name##2(a, b)), DIGEST(name##4(a, b))
#define BOTH(name) BINARY(name##s), BINARY(name##u)

__global__ void simd(DigestRow *rows) {
  OPERANDS;
  UNARY(__vabs), UNARY(__vabsss), UNARY(__vneg), UNARY(__vnegss);
  BINARY(__vadd), BINARY(__vaddss), BINARY(__vaddus), BINARY(__vhaddu);
  BINARY(__vsub), BINARY(__vsubss), BINARY(__vsubus);
  BOTH(__vabsdiff), BOTH(__vavg), BOTH(__vmax), BOTH(__vmin), BOTH(__vsad);
  BINARY(__vcmpeq), BINARY(__vcmpne), BOTH(__vcmpge), BOTH(__vcmpgt), BOTH(__vcmple),
      BOTH(__vcmplt);
  BINARY(__vseteq), BINARY(__vsetne), BOTH(__vsetge), BOTH(__vsetgt), BOTH(__vsetle),
      BOTH(__vsetlt);
}

#define DPX(name)                                                                                  \
  DIGEST(name##_s32(a, b, c)), DIGEST(name##_u32(a, b, c)), DIGEST(name##_s32_relu(a, b, c)),      \
      DIGEST(name##_s16x2(a, b, c)), DIGEST(name##_u16x2(a, b, c)),                                \
      DIGEST(name##_s16x2_relu(a, b, c))

__global__ void dpx(DigestRow *rows) {
  OPERANDS;
  const unsigned c = digest.operand<unsigned>(2, kEdges, digest.random(2));
  DPX(__vimax3), DPX(__vimin3), DPX(__viaddmax), DPX(__viaddmin);
  DIGEST(__vimax_s32_relu(a, b)), DIGEST(__vimin_s16x2_relu(a, b));
  bool high, low;
  DIGEST(__vibmax_s32(a, b, &low)), DIGEST(low), DIGEST(__vibmin_u32(a, b, &low)), DIGEST(low);
  DIGEST(__vibmax_u16x2(a, b, &high, &low)), DIGEST(2 * high + low);
  DIGEST(__vibmin_s16x2(a, b, &high, &low)), DIGEST(2 * high + low);
}

__device__ uint4 cells[kDigestThreads];

__global__ void memory(DigestRow *rows) {
  OPERANDS;
  __shared__ int inShared[2];
  uint4 *cell = &cells[blockIdx.x * blockDim.x + threadIdx.x];
  __stcg(cell, make_uint4(a, b, a + b, a - b));
  DIGEST(__ldcg(cell).z), DIGEST(__ldca(cell).w), DIGEST(__ldcv((uchar4 *)cell).y);
  __stwt(&cell->x, ~a), __stwb(&cell->y, ~b), __stcs((short2 *)&cell->z, make_short2(b, a));
  DIGEST(__ldcs(&cell->x)), DIGEST(__ldlu((uint2 *)cell)), DIGEST(__ldcg(&cell->z));
  DIGEST(__ldg(&kEdges[a % 32]));
  const void *either = a % 2 ? (void *)cell : inShared;
  DIGEST(__isGlobal(either)), DIGEST(__isShared(either)), DIGEST(__isLocal(either)),
      DIGEST(__isLocal(&digest));
  DIGEST(__cvta_shared_to_generic(unsigned(__cvta_generic_to_shared(inShared)) + 4) ==
         &inShared[1]);
}

#define ORDER __NV_ATOMIC_ACQ_REL, __NV_THREAD_SCOPE_DEVICE

__device__ float reals[kDigestThreads];

__global__ void orderedAtomics(DigestRow *rows) {
  OPERANDS;
  unsigned *word = &cells[blockIdx.x * blockDim.x + threadIdx.x].x;
  float *real = &reals[blockIdx.x * blockDim.x + threadIdx.x];
  __nv_atomic_store_n(word, a, __NV_ATOMIC_RELEASE, __NV_THREAD_SCOPE_BLOCK);
  DIGEST(__nv_atomic_fetch_add(word, b, ORDER)), DIGEST(__nv_atomic_fetch_xor(word, a, ORDER));
  DIGEST(__nv_atomic_fetch_min((int *)word, int(b), ORDER)),
      DIGEST(__nv_atomic_fetch_max(word, a, ORDER));
  __nv_atomic_and(word, ~b, ORDER), __nv_atomic_thread_fence(ORDER);
  DIGEST(__nv_atomic_exchange_n(word, b, ORDER));
  unsigned expected = a;
  DIGEST(__nv_atomic_compare_exchange_n(word, &expected, 7U, false, __NV_ATOMIC_SEQ_CST,
                                        __NV_ATOMIC_RELAXED, __NV_THREAD_SCOPE_SYSTEM));
  DIGEST(expected), DIGEST(__nv_atomic_load_n(word, __NV_ATOMIC_ACQUIRE, __NV_THREAD_SCOPE_DEVICE));
  __nv_atomic_add(real, float(a), ORDER);
  DIGEST(__nv_atomic_fetch_sub(real, float(b), ORDER)), DIGEST(atomicExch_block(real, 1.0F)),
      DIGEST(__nv_bswap32(a));
}

int main(int argc, char **) {
  printDigest("scalar", runDigest(scalar), argc > 1);
  printDigest("SIMD", runDigest(simd), argc > 1);
  printDigest("DPX", runDigest(dpx), argc > 1);
  printDigest("memory", runDigest(memory), argc > 1);
  printDigest("ordered atomics", runDigest(orderedAtomics), argc > 1);
}
