#include "runtime/vortex/LaunchRegisters.h"

namespace vx {

using isa::Dcr;

std::vector<CompleteLaunch> LaunchRegisters::apply(std::span<const DeviceCommand> commands) {
  std::vector<CompleteLaunch> launches;
  const std::lock_guard lock(mutex);
  for (const DeviceCommand &command : commands) {
    if (const auto *registerWrite = std::get_if<RegisterWrite>(&command)) {
      write(*registerWrite);
      continue;
    }
    CompleteLaunch launch = complete(std::get<LaunchRequest>(command));
    const LaunchShape shape = LaunchShape::readFrom(dcrs);
    checkFits(device, shape, launch.kernel, launch.isCooperative);
    shape.writeTo(launch.dcrs);
    if (!shape.isEmpty())
      launches.push_back(std::move(launch));
  }
  return launches;
}

uint32_t LaunchRegisters::read(uint32_t address) {
  const std::lock_guard lock(mutex);
  return dcrs.values.at(address);
}

void LaunchRegisters::write(const RegisterWrite &command) {
  dcrs.values.at(command.address) = command.value;
  if (Dcr{command.address} == Dcr::ArgumentsLow || Dcr{command.address} == Dcr::ArgumentsHigh)
    arguments = nullptr;
}

CompleteLaunch LaunchRegisters::complete(const LaunchRequest &request) {
  if (request.kernel) {
    image = request.image;
    kernel = request.kernel;
    dcrs.setAddress(Dcr::StartAddressLow, request.image->buffer()->address());
    dcrs.setAddress(Dcr::KernelEntryLow, request.image->loadedAddress(kernel->address));
  }
  if (request.shape)
    request.shape->writeTo(dcrs);
  if (request.arguments)
    arguments = request.arguments;

  // The caller may have pointed the registers at code of its own.
  std::shared_ptr<const LoadedImage> known = image.lock();
  const bool isKnown = known && dcrs.address(Dcr::StartAddressLow) == known->buffer()->address() &&
                       dcrs.address(Dcr::KernelEntryLow) == known->loadedAddress(kernel->address);
  if (!isKnown)
    return {dcrs, nullptr, nullptr, arguments, request.isCooperative};
  return {dcrs, std::move(known), kernel, arguments, request.isCooperative, request.caller};
}

} // namespace vx
