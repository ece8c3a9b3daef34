// The benchmark's kernels. The peers compile this file as OpenCL C, and vxcc as CUDA by way of
// OpenClDialect.cuh. All take two inputs, an output and a size; Suite.cuh says how each is run.

kernel void triad(global const float *a, global const float *b, global float *out, int n) {
  const int i = get_global_id(0);
  if (i < n)
    out[i] = a[i] + 3.0f * b[i];
}

kernel void transpose(global const float *a, global const float *b, global float *out, int n) {
  local float tile[16][17];
  const int x = get_local_id(0), y = get_local_id(1);
  const int left = get_group_id(0) * 16, top = get_group_id(1) * 16;
  tile[y][x] = a[(top + y) * n + left + x];
  barrier(CLK_LOCAL_MEM_FENCE);
  out[(left + y) * n + top + x] = tile[x][y];
}

kernel void naive_sgemm(global const float *a, global const float *b, global float *out, int n) {
  const int column = get_global_id(0), row = get_global_id(1);
  float sum = 0;
  for (int k = 0; k < n; ++k)
    sum += a[row * n + k] * b[k * n + column];
  out[row * n + column] = sum;
}

kernel void tiled_sgemm(global const float *a, global const float *b, global float *out, int n) {
  local float tileA[16][16];
  local float tileB[16][16];
  const int x = get_local_id(0), y = get_local_id(1);
  const int column = get_global_id(0), row = get_global_id(1);
  float sum = 0;
  for (int first = 0; first < n; first += 16) {
    tileA[y][x] = a[row * n + first + x];
    tileB[y][x] = b[(first + y) * n + column];
    barrier(CLK_LOCAL_MEM_FENCE);
    for (int k = 0; k < 16; ++k)
      sum += tileA[y][k] * tileB[k][x];
    barrier(CLK_LOCAL_MEM_FENCE);
  }
  out[row * n + column] = sum;
}

kernel void stencil(global const float *a, global const float *b, global float *out, int n) {
  const int x = get_global_id(0), y = get_global_id(1);
  const int i = y * n + x;
  if (x > 0 && y > 0 && x < n - 1 && y < n - 1)
    out[i] = 0.2f * (a[i] + a[i - 1] + a[i + 1] + a[i - n] + a[i + n]);
}

kernel void reduction(global const float *a, global const float *b, global float *out, int n) {
  local float sums[256];
  const int t = get_local_id(0);
  sums[t] = a[get_global_id(0)];
  barrier(CLK_LOCAL_MEM_FENCE);
  for (int width = get_local_size(0) / 2; width > 0; width /= 2) {
    if (t < width)
      sums[t] += sums[t + width];
    barrier(CLK_LOCAL_MEM_FENCE);
  }
  if (t == 0)
    out[get_group_id(0)] = sums[0];
}

kernel void scan(global const uint *a, global const uint *b, global uint *out, int n) {
  local uint sums[256];
  const int t = get_local_id(0);
  sums[t] = a[get_global_id(0)];
  barrier(CLK_LOCAL_MEM_FENCE);
  for (int offset = 1; offset < (int)get_local_size(0); offset *= 2) {
    const uint earlier = t >= offset ? sums[t - offset] : 0;
    barrier(CLK_LOCAL_MEM_FENCE);
    sums[t] += earlier;
    barrier(CLK_LOCAL_MEM_FENCE);
  }
  out[get_global_id(0)] = sums[t];
}

kernel void collatz(global const uint *a, global const uint *b, global uint *out, int n) {
  const int i = get_global_id(0);
  uint steps = 0;
  for (ulong value = a[i] + 1; value != 1; ++steps)
    value = value % 2 == 0 ? value / 2 : 3 * value + 1;
  out[i] = steps;
}

kernel void nbody(global const float *a, global const float *b, global float *out, int n) {
  const int i = get_global_id(0);
  const float x = a[3 * i], y = a[3 * i + 1], z = a[3 * i + 2];
  float pullX = 0, pullY = 0, pullZ = 0;
  for (int j = 0; j < n; ++j) {
    const float dx = a[3 * j] - x, dy = a[3 * j + 1] - y, dz = a[3 * j + 2] - z;
    const float inverse = 1.0f / sqrt(dx * dx + dy * dy + dz * dz + 0.01f);
    const float scale = b[j] * inverse * inverse * inverse;
    pullX += dx * scale;
    pullY += dy * scale;
    pullZ += dz * scale;
  }
  out[i] = sqrt(pullX * pullX + pullY * pullY + pullZ * pullZ);
}

kernel void transcendental(global const float *a, global const float *b, global float *out, int n) {
  const int i = get_global_id(0);
  const float x = a[i], y = b[i];
  out[i] = exp(-x) * sin(20.0f * y) + log(1.0f + y) * cos(20.0f * x);
}

kernel void gather(global const uint *a, global const float *b, global float *out, int n) {
  const int i = get_global_id(0);
  float sum = 0;
  for (int k = 0; k < 8; ++k)
    sum += b[a[k * n + i]];
  out[i] = sum;
}

kernel void histogram(global const uint *a, global const uint *b, global uint *out, int n) {
  local uint bins[256];
  const int t = get_local_id(0);
  bins[t] = 0;
  barrier(CLK_LOCAL_MEM_FENCE);
  const int first = get_group_id(0) * 4096;
  for (int i = t; i < 4096; i += 256)
    atomic_add(&bins[a[first + i] % 256], 1u);
  barrier(CLK_LOCAL_MEM_FENCE);
  atomic_add(&out[t], bins[t]);
}

kernel void local_sort(global const float *a, global const float *b, global float *out, int n) {
  const int i = get_global_id(0);
  float sorted[24];
  for (int count = 0; count < 24; ++count) {
    const float value = a[count * n + i];
    int place = count;
    for (; place > 0 && sorted[place - 1] > value; --place)
      sorted[place] = sorted[place - 1];
    sorted[place] = value;
  }
  out[i] = sorted[i % 24];
}

kernel void double_orbit(global const float *a, global const float *b, global float *out, int n) {
  const int i = get_global_id(0);
  double x = 1.0 + a[i], y = 0, vx = 0, vy = 0.6 + 0.2 * b[i];
  for (int step = 0; step < 128; ++step) {
    const double squared = x * x + y * y;
    const double pull = -0.01 / (squared * sqrt(squared));
    vx += pull * x;
    vy += pull * y;
    x += 0.01 * vx;
    y += 0.01 * vy;
  }
  out[i] = (float)(x + y);
}

// Each thread keeps 8 x 8 sums, which is twice as many as there are registers.
kernel void spilling_sgemm(global const float *a, global const float *b, global float *out, int n) {
  local float tileA[8][128];
  local float tileB[8][128];
  const int x = get_local_id(0), y = get_local_id(1), t = y * 16 + x;
  const int left = get_group_id(0) * 128, top = get_group_id(1) * 128;
  float sums[8][8] = {{0}};
  for (int first = 0; first < n; first += 8) {
    for (int i = t; i < 8 * 128; i += 256) {
      tileA[i % 8][i / 8] = a[(top + i / 8) * n + first + i % 8];
      tileB[i / 128][i % 128] = b[(first + i / 128) * n + left + i % 128];
    }
    barrier(CLK_LOCAL_MEM_FENCE);
#pragma unroll 1
    for (int k = 0; k < 8; ++k) {
#pragma unroll
      for (int i = 0; i < 8; ++i) {
#pragma unroll
        for (int j = 0; j < 8; ++j)
          sums[i][j] += tileA[k][y + 16 * i] * tileB[k][x + 16 * j];
      }
    }
    barrier(CLK_LOCAL_MEM_FENCE);
  }
#pragma unroll
  for (int i = 0; i < 8; ++i) {
#pragma unroll
    for (int j = 0; j < 8; ++j)
      out[(top + y + 16 * i) * n + left + x + 16 * j] = sums[i][j];
  }
}

// A block for each row of n numbers.
kernel void softmax(global const float *a, global const float *b, global float *out, int n) {
  local float parts[128];
  const int t = get_local_id(0), row = get_group_id(0) * n;
  float largest = -INFINITY;
  for (int i = t; i < n; i += 128)
    largest = fmax(largest, a[row + i]);
  parts[t] = largest;
  barrier(CLK_LOCAL_MEM_FENCE);
  for (int width = 64; width > 0; width /= 2) {
    if (t < width)
      parts[t] = fmax(parts[t], parts[t + width]);
    barrier(CLK_LOCAL_MEM_FENCE);
  }
  largest = parts[0];
  barrier(CLK_LOCAL_MEM_FENCE);

  float sum = 0;
  for (int i = t; i < n; i += 128)
    sum += out[row + i] = exp(a[row + i] - largest);
  parts[t] = sum;
  barrier(CLK_LOCAL_MEM_FENCE);
  for (int width = 64; width > 0; width /= 2) {
    if (t < width)
      parts[t] += parts[t + width];
    barrier(CLK_LOCAL_MEM_FENCE);
  }
  const float scale = n / parts[0];
  for (int i = t; i < n; i += 128)
    out[row + i] *= scale;
}

// A compressed sparse matrix times a vector. `a` has the n + 1 starts of the rows, then the columns.
kernel void sparse_rows(global const uint *a, global const float *b, global float *out, int n) {
  const int row = get_global_id(0);
  global const uint *columns = a + n + 1;
  float sum = 0;
  for (uint entry = a[row]; entry < a[row + 1]; ++entry)
    sum += b[entry] * b[columns[entry]];
  out[row] = sum;
}

// Sobel's edge filter on a square image of bytes.
kernel void byte_edges(global const uchar *a, global const uchar *b, global uchar *out, int n) {
  const int x = get_global_id(0), y = get_global_id(1);
  if (x == 0 || y == 0 || x == n - 1 || y == n - 1)
    return;
  global const uchar *above = a + (y - 1) * n + x, *here = above + n, *below = here + n;
  const int across = above[1] + 2 * here[1] + below[1] - above[-1] - 2 * here[-1] - below[-1];
  const int down = below[-1] + 2 * below[0] + below[1] - above[-1] - 2 * above[0] - above[1];
  out[y * n + x] = min((int)(abs(across) + abs(down)), 255);
}

helper __attribute__((noinline)) float bounce(float position, float speed, int step) {
  const float moved = position + speed * (1.0f + 0.01f * step);
  return moved > 1.0f ? 2.0f - moved : 0.5f * moved + 0.25f * moved * moved;
}

kernel void calls(global const float *a, global const float *b, global float *out, int n) {
  const int i = get_global_id(0);
  float position = a[i], sum = 0;
  for (int step = 0; step < 32; ++step) {
    position = bounce(position, 0.125f * b[i], step);
    sum += position;
  }
  out[i] = sum;
}

// About three threads of a warp have work.
kernel void few_lanes(global const uint *a, global const uint *b, global uint *out, int n) {
  const int i = get_global_id(0);
  uint state = a[i];
  if (state % 10 == 0)
    for (uint left = 32 + state % 64; left > 0; --left)
      state = (state ^ state >> 15) * 0x2C1B3C6Du + b[state % 4096];
  out[i] = state;
}

kernel void empty(global const float *a, global const float *b, global float *out, int n) {}
