// What is more than one instruction on registers: control flow, state that outlives a statement,
// memory, atomics, barriers and the warp's collective instructions.
#include "Results.h"

constexpr int kThreads = 64;

struct Memory {
  uint4 *global;
  uint4 *shared; ///< Both have an element for each thread.
};

__device__ uint32_t sharedAddress(const void *pointer) { return __cvta_generic_to_shared(pointer); }
__device__ uint32_t randomWord(int index = 0) { return scramble(threadIdx.x * 8 + index); }

__device__ void collatzSteps(Memory, Results &results) {
  uint32_t n = threadIdx.x + 1, steps;
  asm("{ .reg .pred p<2>; .reg .b32 odd; // a comment; with a semicolon\n"
      "  mov.u32 %0, 0; /* and another */\n"
      "$L_again: setp.eq.u32 p0, %1, 1; @p0 bra DONE%=;\n"
      "  and.b32 odd, %1, 1; setp.ne.u32 p1, odd, 0;\n"
      "  @p1 mad.lo.u32 %1, %1, 3, 1; @!p1 shr.u32 %1, %1, 1;\n"
      "  add.u32 %0, %0, 1; bra $L_again;\n"
      "DONE%=: }"
      : "=r"(steps), "+r"(n));
  results.put(steps);
}

__device__ void nestedBlocks(Memory, Results &results) {
  uint32_t x = randomWord();
  asm("{ .reg .u32 t; mov.u32 t, 5;"
      "  { .reg .u32 t; .reg .pred p; and.b32 t, %0, 1; setp.eq.u32 p, t, 0; @p bra SKIP; not.b32 "
      "%0, %0; SKIP: }"
      "  { bra SKIP; mov.u32 t, 6; SKIP: }"
      "  add.u32 %0, %0, t; }"
      : "+r"(x));
  results.put(x);
}

__device__ void registersAcrossStatements(Memory, Results &results) {
  uint32_t x;
  asm volatile("{ .reg .pred keep; .reg .u32 sum;");
  asm volatile("setp.lt.u32 keep, %0, 20; mov.u32 sum, 0;" ::"r"(threadIdx.x));
  for (unsigned i = 0; i < threadIdx.x % 7; ++i)
    asm volatile("@keep add.u32 sum, sum, %0;" ::"r"(randomWord(i)));
  asm volatile("mov.u32 %0, sum; }" : "=r"(x));
  results.put(x);
}

__device__ __forceinline__ void startSum(uint32_t &a, uint32_t b) {
  asm volatile("add.cc.u32 %0, %0, %1;" : "+r"(a) : "r"(b));
}
__device__ __forceinline__ void continueSum(uint32_t &a, uint32_t b) {
  asm volatile("addc.cc.u32 %0, %0, %1;" : "+r"(a) : "r"(b));
}
__device__ __forceinline__ void addWords(uint32_t *a) {
  startSum(a[0], randomWord(4));
#pragma unroll
  for (int i = 1; i < 3; ++i)
    continueSum(a[i], i == 1 ? ~a[i] : randomWord(5));
}

__device__ void carryAcrossFunctions(Memory, Results &results) {
  uint32_t words[] = {randomWord(0), randomWord(1), randomWord(2)}, carry;
  addWords(words);
  asm volatile("addc.u32 %0, 0, 0;" : "=r"(carry));
  results.put(scramble(scramble(uint64_t{words[0]} << 32 | words[1]) ^ words[2]) + carry);
}

__device__ void specialRegisters(Memory, Results &results) {
  uint32_t a, b, c;
  asm("mov.u32 %0, %laneid; mov.u32 %1, %%lanemask_le; mov.u32 %2, %tid.x;"
      : "=r"(a), "=r"(b), "=r"(c));
  asm("{ .reg .u32 t; mov.u32 t, %%ntid.x; mad.lo.u32 %0, t, WARP_SZ, %0; mov.u32 t, %%nctaid.y; "
      "add.u32 %0, %0, t;"
      "  mov.u32 t, %%dynamic_smem_size; add.u32 %0, %0, t; mov.u32 t, %%lanemask_gt; sub.u32 %0, "
      "%0, t; }"
      : "+r"(c));
  asm volatile("" : "+r"(a)::"memory");
  results.put(scramble(uint64_t{a} << 32 | b) ^ c);
}

__device__ void narrowAndVectorAccesses(Memory memory, Results &results) {
  uint4 *mine = memory.global + threadIdx.x;
  uint64_t wide, other;
  uint32_t narrow;
  uint16_t low, high;
  asm volatile("st.global.wt.v4.u32 [%0], {%1, %2, -1, %1}; st.u8 [%0 + 9], %2;" ::"l"(mine),
               "r"(randomWord()), "r"(randomWord(1))
               : "memory");
  asm volatile("ld.global.cs.s8 %0, [%4+1]; ld.volatile.global.u16 %1, [%4 + %5]; "
               "ld.relaxed.gpu.v2.b16 {%2, %3}, [%4+16-8];"
               : "=l"(wide), "=r"(narrow), "=h"(low), "=h"(high)
               : "l"(mine), "n"(6)
               : "memory");
  asm volatile("{ .reg .b64 policy; createpolicy.fractional.L2::evict_last.b64 policy, 1.0; "
               "prefetch.global.L2 [%1];"
               "  ld.global.L1::evict_first.L2::cache_hint.L2::128B.v2.u64 {_, %0}, [%1], policy; }"
               : "=l"(other)
               : "l"(mine)
               : "memory");
  results.put(scramble(scramble(wide ^ narrow) ^ low << 16 ^ high) ^ other);
}

__device__ void addressSpaces(Memory memory, Results &results) {
  uint4 *mine = memory.shared + threadIdx.x;
  uint32_t spaces, neighbour;
  asm volatile("st.release.cta.shared::cta.u32 [%0 + -12], %1;" ::"r"(sharedAddress(mine) + 16),
               "r"(randomWord())
               : "memory");
  asm volatile("fence.acq_rel.cta; bar.sync 0;" ::: "memory");
  asm volatile(
      "{ .reg .u64 a; .reg .pred p, q; cvt.u64.u32 a, %2; cvta.shared.u64 a, a; ld.acquire.cta.u32 "
      "%0, [a+4];"
      "  isspacep.shared p, a; isspacep.global q, a; selp.u32 %1, 1, 0, p; @q add.u32 %1, %1, 2;"
      "  cvta.to.global.u64 a, %3; cvta.global.u64 a, a; isspacep.global q, a; @q add.u32 %1, %1, "
      "4; }"
      : "=r"(neighbour), "=r"(spaces)
      : "r"(sharedAddress(memory.shared + (threadIdx.x ^ 33))), "l"(memory.global)
      : "memory");
  results.put(uint64_t{spaces} << 32 | neighbour);
}

/// Each thread updates its own cell, so the old value is known too.
#define ATOMIC(name, T, constraint, first, operand)                                                \
  CASE(name, 2, auto *cell = reinterpret_cast<T *>(memory.global + threadIdx.x) + 1; T old;        \
       *cell = first; asm volatile(name " %0, [%1], %2;" : "=" constraint(old) : "l"(cell),        \
                                   constraint(T(operand)) : "memory");                             \
       results.put(old); results.put(*cell))
#define ATOMIC32(name) ATOMIC(name, uint32_t, "r", randomWord(), randomWord(1))
#define ATOMIC64(name) ATOMIC(name, uint64_t, "l", scramble(threadIdx.x), scramble(~threadIdx.x))

__device__ void contendedAtomics(Memory memory, Results &results) {
  memory.shared[threadIdx.x] = {};
  __syncthreads();
  asm volatile("{ .reg .b32 old, seen; .reg .b16 one; .reg .pred p; mov.b16 one, 0x3C00;"
               "  red.shared.add.u32 [%0], %1; red.relaxed.cta.shared.max.s32 [%0+4], %1; "
               "red.shared.add.noftz.f16 [%0+10], one;"
               "  mov.b32 seen, 0;"
               "RETRY: mov.b32 old, seen; add.u32 seen, old, 3; atom.shared.acq_rel.cta.cas.b32 "
               "seen, [%0+12], old, seen;"
               "  setp.ne.u32 p, seen, old; @p bra RETRY; }" ::"r"(sharedAddress(memory.shared)),
               "r"(randomWord())
               : "memory");
  __syncthreads();
  results.put(reinterpret_cast<uint64_t *>(memory.shared)[threadIdx.x % 2]);
}

__device__ void barriers(Memory memory, Results &results) {
  uint32_t count, flags;
  asm volatile("{ .reg .pred p, q; setp.lt.u32 p, %2, 37; bar.red.popc.u32 %0, 1, !p; "
               "barrier.red.or.aligned.pred q, 2, 64, p;"
               "  bar.red.and.pred p, 0, p; selp.u32 %1, 1, 0, p; @q add.u32 %1, %1, 2; }"
               : "=r"(count), "=r"(flags)
               : "r"(threadIdx.x));
  memory.shared[threadIdx.x].x = randomWord(3);
  if (threadIdx.x < 32)
    asm volatile("membar.cta; bar.arrive 3, 64;" ::: "memory");
  else
    asm volatile("barrier.sync %0, %1;" ::"r"(3), "n"(kThreads) : "memory");
  results.put(uint64_t{memory.shared[threadIdx.x < 32 ? threadIdx.x : threadIdx.x - 32].x} << 32 |
              count << 8 | flags);
}

#define COLLECTIVE(text)                                                                           \
  CASE(text, 1, uint32_t d = 0, flag;                                                              \
       asm volatile("{ .reg .pred p, q; setp.lt.u32 q, %2, 9; mov.pred p, 0; " text                \
                    " selp.u32 %1, 1, 0, p; }" : "+r"(d),                                          \
                    "=r"(flag) : "r"(randomWord() % 11), "r"(randomWord(1)),                       \
                    "l"(uint64_t{randomWord() % 3} << 40));                                        \
       results.put(uint64_t{flag} << 32 | d))

__device__ void asynchronousCopies(Memory memory, Results &results) {
  uint4 *from = memory.global + threadIdx.x, *to = memory.shared + threadIdx.x;
  *from = {randomWord(0), randomWord(1), randomWord(2), randomWord(3)};
  const auto take = [&] {
    asm volatile("cp.async.commit_group; cp.async.wait_group 0;" ::: "memory");
    results.put(scramble(uint64_t{to->x} << 32 | to->y) ^ uint64_t{to->z} << 32 ^ to->w);
    *to = {1, 2, 3, 4};
  };
  __threadfence();
  asm volatile("cp.async.cg.shared.global.L2::128B [%0], [%1], 16, %2;" ::"r"(sharedAddress(to)),
               "l"(from), "r"(threadIdx.x % 17)
               : "memory");
  take();
  asm volatile(
      "cp.async.ca.shared.global [%0+4], [%1], 4; cp.async.ca.shared.global [%0+8], [%1], %2;" ::
          "r"(sharedAddress(to)),
      "l"(from), "n"(8)
      : "memory");
  take();
  asm volatile(
      "{ .reg .pred p; setp.lt.u32 p, %2, 9; cp.async.ca.shared.global [%0], [%1], 8, p; }" ::"r"(
          sharedAddress(to)),
      "l"(from), "r"(threadIdx.x)
      : "memory");
  take();
}

/// Half of each warp leaves the barrier after the first of three phases.
__device__ void memoryBarrier(Memory memory, Results &results) {
  __shared__ uint64_t barrier;
  const uint32_t address = sharedAddress(&barrier);
  if (threadIdx.x == 0)
    asm volatile("mbarrier.init.shared.b64 [%0], %1;" ::"r"(address), "r"(kThreads + 2) : "memory");
  __syncthreads();
  uint32_t pending = 0, sum = 0;
  if (threadIdx.x == 0)
    asm volatile("{ .reg .b64 state; mbarrier.arrive_drop.noComplete.shared.b64 state, [%1], 2; "
                 "mbarrier.pending_count.b64 %0, state; }"
                 : "=r"(pending)
                 : "r"(address)
                 : "memory");
  __syncthreads();
  uint32_t *words = &memory.shared->x;
  for (int phase = 0; phase < 3; ++phase, words += kThreads) {
    words[threadIdx.x] = randomWord(phase);
    if (threadIdx.x % 2 == 1) {
      asm volatile("mbarrier.arrive_drop.shared.b64 _, [%0];" ::"r"(address) : "memory");
      break;
    }
    if (phase == 1)
      asm volatile(
          "{ .reg .pred p; mbarrier.arrive.b64 _, [%0];"
          "WAIT: mbarrier.test_wait.parity.b64 p, [%0], 1; @!p nanosleep.u32 20; @!p bra WAIT; }" ::
              "l"(&barrier)
          : "memory");
    else
      asm volatile(
          "{ .reg .pred p; .reg .b64 state; mbarrier.arrive.shared.b64 state, [%0];"
          "WAIT: mbarrier.test_wait.shared.b64 p, [%0], state; @!p bra WAIT; }" ::"r"(address)
          : "memory");
    sum += words[threadIdx.x ^ (phase == 0 ? 35 : 34)];
  }
  results.put(uint64_t{pending} << 32 | sum);
}

/// Within a few units in the last place, which is all that PTX promises.
#define APPROXIMATE(name, exact)                                                                   \
  CASE(name, 1, const float x = 0.25F + threadIdx.x / 64.0F; float y;                              \
       asm(name " %0, %1;" : "=f"(y) : "f"(x)); results.put(fabs(y - (exact)) < 1e-3))

__device__ __noinline__ void leaveIf(bool condition) {
  asm volatile("{ .reg .pred p; setp.ne.u32 p, %0, 0; @p exit; }" ::"r"(int{condition}));
}

#define FUNCTION(name, count) CASE(#name, count, __syncthreads(); name(memory, results))

// clang-format off
__host__ __device__ __forceinline__ void cases(Memory memory, Results results) {
  FUNCTION(collatzSteps, 1)  FUNCTION(nestedBlocks, 1)  FUNCTION(registersAcrossStatements, 1)
  FUNCTION(carryAcrossFunctions, 1)  FUNCTION(specialRegisters, 1)  FUNCTION(narrowAndVectorAccesses, 1)
  FUNCTION(addressSpaces, 1)  FUNCTION(contendedAtomics, 1)  FUNCTION(barriers, 1)
  FUNCTION(asynchronousCopies, 3)  FUNCTION(memoryBarrier, 1)

  ATOMIC32("atom.add.u32")  ATOMIC32("atom.global.min.s32")  ATOMIC32("atom.global.gpu.acq_rel.max.u32")
  ATOMIC32("atom.inc.u32")  ATOMIC32("atom.dec.u32")  ATOMIC32("atom.and.b32")  ATOMIC32("atom.release.sys.exch.b32")
  ATOMIC64("atom.add.u64")  ATOMIC64("atom.max.s64")  ATOMIC64("atom.min.u64")  ATOMIC64("atom.or.b64")  ATOMIC64("atom.xor.b64")
  ATOMIC("atom.add.f32", float, "f", threadIdx.x / 3.0F, 0.1F)
  ATOMIC("atom.add.f64", double, "d", threadIdx.x / 3.0, 0.1)
  ATOMIC("atom.add.noftz.f16", uint16_t, "h", randomWord() & 0xBFFF, randomWord(1) & 0xBFFF)
  ATOMIC("atom.add.noftz.f16x2", uint32_t, "r", randomWord() & 0xBFFFBFFF, randomWord(1) & 0xBFFFBFFF)

  COLLECTIVE("shfl.sync.up.b32 %0|p, %3, 3, 0x1000, -1;")    COLLECTIVE("shfl.sync.down.b32 %0|p, %3, %2, 0x181F, -1;")
  COLLECTIVE("shfl.sync.bfly.b32 %0|p, %3, 9, 0x0F, -1;")    COLLECTIVE("shfl.sync.idx.b32 %0, %3, %2, 0x1F, 0xFFFFFFFF;")
  COLLECTIVE("vote.sync.all.pred p, q, -1;")  COLLECTIVE("vote.sync.any.pred p, !q, -1;")  COLLECTIVE("vote.sync.uni.pred p, q, -1;")
  COLLECTIVE("vote.ballot.sync.b32 %0, !q, -1;")  COLLECTIVE("bar.warp.sync -1; activemask.b32 %0;")
  COLLECTIVE("match.any.sync.b32 %0, %2, -1;")    COLLECTIVE("match.any.sync.b64 %0, %4, -1;")
  COLLECTIVE("match.all.sync.b32 %0|p, 5, -1;")   COLLECTIVE("match.all.sync.b64 %0, %4, -1;")
  COLLECTIVE("redux.sync.add.s32 %0, %3, -1;")    COLLECTIVE("redux.sync.min.s32 %0, %3, -1;")
  COLLECTIVE("redux.sync.max.u32 %0, %3, -1;")    COLLECTIVE("vote.sync.ballot.b32 %0, q, -1; @q redux.sync.xor.b32 %0, %3, %0;")

  APPROXIMATE("sin.approx.f32", sin(x))  APPROXIMATE("cos.approx.ftz.f32", cos(x))  APPROXIMATE("tanh.approx.f32", tanh(x))
  APPROXIMATE("ex2.approx.ftz.f32", exp2(x))  APPROXIMATE("lg2.approx.f32", log2(x))  APPROXIMATE("rcp.approx.f32", 1 / x)
  APPROXIMATE("sqrt.approx.f32", sqrt(x))  APPROXIMATE("rsqrt.approx.ftz.f32", 1 / sqrt(x))

  CASE("exit", 1, leaveIf(threadIdx.x % 3 == 0); results.put(1))
}
// clang-format on

__global__ void run(uint4 *global, uint64_t *table) {
  __shared__ uint4 shared[kThreads];
  cases({global, shared}, Results(table));
}

int main(int argc, char **) {
  cases({}, {});
  const DeviceArray<uint4> global(kThreads);
  report(kThreads, argc > 1,
         [&](uint64_t *table) { run<<<1, kThreads, 48>>>(global.data(), table); });
}
