// The commands that write a word of memory, or wait for one.
//
// Kernels, the host and other processes all write memory unseen, so a wait has to poll. One thread
// does that for all queues. A queue that waits is only blocked on an event, which that thread
// signals.

#include "runtime/vortex/Enqueue.h"

#include <climits>
#include <thread>

using namespace vx;

namespace {

constexpr std::chrono::microseconds kPollPeriod{100};

class Word {
public:
  Word(vx_buffer_h handle, uint64_t offset, uint32_t size)
      : buffer(objectOf<Buffer>(handle)), address(buffer->address() + offset), size(size),
        host(buffer->bytes(offset, size)) {
    require((size == sizeof(uint32_t) || size == sizeof(uint64_t)) && address % size == 0);
    buffer->keepInStep();
  }

  bool meets(vx_condition_e condition, uint64_t operand) const {
    // With the word in the top bits, both sizes wrap alike.
    const unsigned shift = (sizeof(uint64_t) - size) * CHAR_BIT;
    const uint64_t word = (size == sizeof(uint32_t) ? as<uint32_t>() : as<uint64_t>()) << shift;
    const uint64_t value = operand << shift;
    const bool results[] = {static_cast<int64_t>(word - value) >= 0, word == value,
                            (word & value) != 0, ~(word | value) >> shift != 0};
    return results[condition];
  }

  void notePolling() const {
    if (isa::Tool *tool = buffer->tool())
      tool->polled(address);
  }

  void store(uint64_t value) const {
    const isa::Transfer transfer{.target = {address}, .source = {}, .width = size, .isFill = true};
    isa::Tool *tool = buffer->tool();
    if (tool)
      tool->transferBegan(transfer);
    if (size == sizeof(uint32_t))
      as<uint32_t>().store(value);
    else
      as<uint64_t>().store(value);
    buffer->noteWrite(host);
    if (tool)
      tool->transferEnded(transfer);
  }

private:
  template <class T> std::atomic_ref<T> as() const {
    return std::atomic_ref(*reinterpret_cast<T *>(host));
  }

  Ref<Buffer> buffer;
  uint64_t address;
  uint32_t size;
  uint8_t *host;
};

struct Watch {
  Word word;
  vx_condition_e condition;
  uint64_t operand;
  bool stopsOnFault;
  Ref<Event> over;

  /// Signals the event, unless the wait has to go on.
  bool tryToEnd() const {
    Device &device = over->device;
    // The kernel that would have written the word may be among those that a fault has stopped.
    const bool isLost =
        device.launcher.isShutDown() || (stopsOnFault && device.faults.kind() != VX_FAULT_NONE);
    if (!isLost && !word.meets(condition, operand))
      return false;
    device.executor.signal(*over, 1, isLost ? VX_ERR_DEVICE_LOST : VX_SUCCESS);
    return true;
  }
};

class Watcher {
public:
  static Watcher &ofProcess() {
    static auto *const watcher = new Watcher;
    return *watcher;
  }

  void add(const Watch &watch) {
    const std::lock_guard lock(mutex);
    watches.push_back(watch);
    thread.summon();
  }

private:
  void poll(StandbyThreads::Lock &lock) {
    const CodeOwner owner(CodeOwner::Runtime);
    watches.remove_if([](const Watch &watch) { return watch.tryToEnd(); });
    // However many there are, polling takes a small part of a core.
    const auto nap = kPollPeriod + watches.size() * std::chrono::microseconds(1);
    lock.unlock();
    std::this_thread::sleep_for(nap);
    lock.lock();
  }

  std::mutex mutex;
  std::list<Watch> watches;
  StandbyThreads thread{mutex, [] { return 1U; }, [this] { return !watches.empty(); },
                        [this](StandbyThreads::Lock &lock) { poll(lock); }};
};

} // namespace

vx_result_t vx_enqueue_write_word(vx_queue_h queue, vx_buffer_h buffer, uint64_t offset,
                                  uint32_t size, uint64_t value, uint32_t n_wait_events,
                                  const vx_event_h *wait_events, vx_event_h *out_event) {
  return enqueue(queue, {n_wait_events, wait_events, out_event}, [&](Device &) {
    return Command{.work = [word = Word(buffer, offset, size), value] { word.store(value); },
                   .length = Command::Length::Brief};
  });
}

vx_result_t vx_enqueue_wait_word(vx_queue_h queue, vx_buffer_h buffer, uint64_t offset,
                                 uint32_t size, vx_condition_e condition, uint64_t value,
                                 uint32_t n_wait_events, const vx_event_h *wait_events,
                                 vx_event_h *out_event) {
  Ref<Event> over;
  const vx_result_t result =
      enqueue(queue, {n_wait_events, wait_events, nullptr}, [&](Device &device) {
        require(static_cast<unsigned>(condition) <= VX_CONDITION_NOR);
        over = makeRef<Event>(device);
        const Watch watch{Word(buffer, offset, size), condition, value,
                          (queue->commands->flags & VX_QUEUE_STOP_ON_FAULT) != 0, over};
        watch.word.notePolling();
        const auto begin = [watch] {
          if (!watch.tryToEnd())
            Watcher::ofProcess().add(watch);
        };
        const auto skip = [over](vx_result_t error) {
          over->device.executor.signal(*over, 0, error);
        };
        return Command{.work = begin, .onSkip = skip, .length = Command::Length::Brief};
      });
  if (result != VX_SUCCESS)
    return result;
  return vx_enqueue_wait_value(queue, &*over, 1, 0, nullptr, out_event);
}
