#include "worker/executor/examination.hpp"

#include <fmt/core.h>

#include <thread>
#include <utility>

#include "core/counters/counts.hpp"
#include "core/error.hpp"
#include "devices/backends.hpp"
#include "devices/probe/cache.hpp"
#include "devices/probe/probe.hpp"
#include "worker/executor/launch_counters.hpp"
#include "worker/host/turns.hpp"
#include "worker/simulation/oclgrind.hpp"

namespace portune::worker {
namespace {

/// A holder that hangs is killed long before this, unless even that fails.
constexpr Seconds longest_wait{600};

/// Waits for turns among the children that examine one host's devices. Cards are probed side by
/// side. A CPU device is probed with nothing beside it, since its parts share caches and memory.
class Queuer {
 public:
  Queuer(const request::Examine& request, const Pulse& pulse)
      : m_request(request), m_pulse(pulse), m_turns(request.turns_file) {}

  /// For work that is not timed.
  [[nodiscard]] Claim background() const {
    const devices::Cores& cores = m_request.host_cores;
    return await(
        [&] { return m_turns.unreserved(cores) == cores ? m_turns.share(cores) : std::nullopt; });
  }

  [[nodiscard]] std::pair<Claim, Claim> turn() const {
    if (m_request.device.is_cpu()) {
      return {await([&] { return m_turns.reserve(m_request.host_cores); }),
              await([&] { return m_turns.seize(m_request.host_cores); })};
    }
    return {await([&] { return m_turns.seize_card(m_request.card); }), background()};
  }

 private:
  [[nodiscard]] Claim await(const std::function<std::optional<Claim>()>& try_for) const {
    m_pulse(Activity::host);
    for (AwakeClock clock; clock.now() < longest_wait;) {
      if (std::optional<Claim> claim = try_for()) {
        m_pulse(Activity::driver);
        return std::move(*claim);
      }
      std::this_thread::sleep_for(Milliseconds(5));
    }
    throw SystemError(fmt::format("it got no turn in {}", to_text(longest_wait)));
  }

  const request::Examine& m_request;
  const Pulse& m_pulse;
  Turns m_turns;
};

std::vector<devices::Offer> all_offers(const Device& device) {
  std::vector<devices::Offer> offers = launch_counter_offers(device.info());
  std::ranges::move(devices::offers_of(device), std::back_inserter(offers));
  offers.push_back(
      {"oclgrind", {count_names.begin(), count_names.end()}, obstacle_to_simulation()});
  return offers;
}

}  // namespace

Examination examine(const request::Examine& request, const Pulse& pulse) {
  const Queuer queuer(request, pulse);
  Claim seat = queuer.background();
  // Declared before the device, so that the turn lasts until that is closed.
  std::pair<Claim, Claim> turn;
  devices::set_cpu_threads(request.device.device_class.compute_units);
  const std::unique_ptr<Device> device = devices::open_device(request.device, pulse);
  Examination examination{.offers = all_offers(*device)};
  if (request.scrutiny == Scrutiny::offers) {
    return examination;
  }

  try {
    const std::unique_ptr<devices::Instrument> meter = devices::open_meter(*device);
    const devices::probe::Cache cache(request.device.device_class, meter != nullptr);
    if (request.scrutiny == Scrutiny::probe) {
      examination.attributes = cache.load();
      examination.cached = !examination.attributes.empty();
    }
    if (!examination.cached) {
      const std::unique_ptr<Module> kernels = devices::probe::build_kernels(*device);
      seat = {};
      turn = queuer.turn();
      auto [attributes, gap] = devices::probe::measure_attributes(*device, *kernels, meter.get());
      examination.attributes = std::move(attributes);
      examination.trouble = std::move(gap);
      if (examination.trouble.empty()) {
        cache.store(examination.attributes);
      }
    }
  } catch (const std::exception& error) {
    examination.trouble = error.what();
  }
  return examination;
}

}  // namespace portune::worker
