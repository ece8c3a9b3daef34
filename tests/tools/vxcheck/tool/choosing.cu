// Kernels are left out by name, and findings by a file that vxcheck can write.
//
// RUN: rm -rf %t && mkdir -p %t/'third party' && cd %t && cp %s "third party/app.cu"
// RUN: vxcc -g "third party/app.cu" -o app
//
// What a kernel that is left out has written counts as initialised.
// RUN: vxcheck --kernel mine ./app 2>&1 | FileCheck %s --check-prefix=SKIPPED
// RUN: vxcheck --skip-kernel 'theirs(int' --skip-kernel alsoTheirs ./app 2>&1 | FileCheck %s --check-prefix=SKIPPED
// SKIPPED: vxcheck: no findings in 1 launch; 2 launches left out
// RUN: not vxcheck --kernel absent ./app 2>&1 | grep 'error: no kernel was checked'
//
// RUN: not vxcheck --write-suppressions known ./app
// RUN: FileCheck %s --check-prefix=WRITTEN --match-full-lines < known
// WRITTEN:      [out-of-bounds]
// WRITTEN-NEXT: kernel = alsoTheirs(int*)
// WRITTEN-NEXT: file = third party/app.cu
// WRITTEN-NEXT: source = x[threadIdx.x] = 1;
// WRITTEN:      kernel = theirs(int*)
//
// They outlast an edit that moves the lines, and do not cover the same line in another kernel.
// RUN: sed -i '1i // A new line.' "third party/app.cu" && vxcc -g "third party/app.cu" -o app
// RUN: vxcheck --suppressions known ./app 2>&1 | grep -x 'vxcheck: no findings in 3 launches; 1 finding suppressed'
// RUN: not vxcheck --suppressions known ./app more 2>&1 | grep "in kernel 'mine"
//
// A file that is read and written grows.
// RUN: not vxcheck --suppressions known --write-suppressions known ./app more
// RUN: vxcheck --suppressions known ./app more
// RUN: vxcheck --suppressions known ./app 2>&1 | grep 'warning: the suppression at known:14 covers no finding'
//
// RUN: printf '[*]\r\ncaller = runLibrary*\r\n' > wide && vxcheck --suppressions wide ./app
// RUN: printf '[data-race]\nfile = *' > other && not vxcheck --suppressions other ./app
//
// RUN: printf '\n[overrun]' > bad && not vxcheck --suppressions bad touch ran 2>&1 | grep "bad:2: no kind of finding is called 'overrun'"
// RUN: printf '[leak]\nline = 4' > bad && not vxcheck --suppressions bad touch ran 2>&1 | grep 'bad:2: expected'
// RUN: printf 'file = a' > bad && not vxcheck --suppressions bad touch ran 2>&1 | grep 'bad:1: .* must come first'
// RUN: not vxcheck --suppressions absent touch ran 2>&1 | grep "'absent'"
// RUN: test ! -e ran

__device__ __noinline__ void fill(int *x) {
  __syncwarp(__activemask());
  x[threadIdx.x] = 1;
}

__global__ void theirs(int *x) { fill(x); }
__global__ void alsoTheirs(int *x) { fill(x); }

__global__ void mine(int *x, bool overruns) {
  if (overruns)
    fill(x);
  else if (threadIdx.x < 8)
    x[threadIdx.x] *= 2;
}

void runLibrary(int *x) {
  theirs<<<1, 9>>>(x);
  alsoTheirs<<<1, 9>>>(x);
}

int main(int argc, char **) {
  int *x = nullptr;
  cudaMalloc(&x, 8 * sizeof(int));
  runLibrary(x);
  mine<<<1, 9>>>(x, argc > 1);
  return cudaDeviceSynchronize();
}
