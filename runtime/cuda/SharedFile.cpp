#include "runtime/cuda/SharedFile.h"

#include <string>

#include <fcntl.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <unistd.h>

namespace vx::cuda {
namespace {

struct stat statusOf(int descriptor) {
  struct stat status{};
  require(fstat(descriptor, &status) == 0, cudaErrorOperatingSystem);
  return status;
}

} // namespace

SharedFile::Name SharedFile::nameOf(int descriptor) {
  return {getpid(), descriptor, statusOf(descriptor).st_ino};
}

SharedFile::SharedFile(uint64_t size) : file(memfd_create("vortex-shared", MFD_CLOEXEC)) {
  require(file >= 0, cudaErrorOperatingSystem);
  if (ftruncate(file, static_cast<off_t>(size)) != 0) {
    close(file);
    throw Error{cudaErrorMemoryAllocation};
  }
}

SharedFile::SharedFile(const Name &name) {
  require(name.process > 0);
  // A GPU gives this for a handle of the same process.
  require(name.process != getpid(), cudaErrorDeviceUninitialized);
  const std::string path =
      "/proc/" + std::to_string(name.process) + "/fd/" + std::to_string(name.descriptor);
  // A stale name may lead to anything, even a device, so look before opening.
  struct stat status{};
  if (stat(path.c_str(), &status) == 0 && S_ISREG(status.st_mode) && status.st_ino == name.inode)
    file = open(path.c_str(), O_RDWR | O_CLOEXEC);
  require(file >= 0, cudaErrorInvalidResourceHandle);
}

SharedFile::~SharedFile() { close(file); }

uint64_t SharedFile::size() const { return statusOf(file).st_size; }

} // namespace vx::cuda
