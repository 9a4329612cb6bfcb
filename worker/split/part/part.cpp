#include "worker/split/part/part.hpp"

#include <utility>

#include "core/support/statistics.hpp"
#include "worker/executor/slices.hpp"
#include "worker/split/part/outliner.hpp"

namespace portune::worker::splitting {

Part::Part(const Site& site, const order::Join& join, std::function<void()> wake_rank)
    : m_site(site),
      m_configuration(join.configuration),
      m_outline(outline_of(site.workload, site.declaration, join.configuration)),
      m_postbox(join, site.pulse, std::move(wake_rank)),
      m_judge(site) {}

Answer Part::serve(const order::Leg& leg) {
  try {
    if (!m_runner) {
      m_runner.emplace(m_site, m_configuration, m_outline, m_postbox);
    }
    return m_runner->run(leg);
  } catch (const ConfigurationFailure& failure) {
    return answer::Failed{failure.status(), failure.what()};
  }
}

Answer Part::serve(const order::RunAlone& alone) {
  for (const Values& configuration : alone.configurations) {
    try {
      m_runner.value().run_alone(configuration);
      return answer::Chosen{configuration};
    } catch (const ConfigurationFailure& failure) {
      // One that runs and goes wrong shows a faulty kernel, so no other's output is to be trusted.
      if (failure.status() != Status::invalid && failure.status() != Status::compile_failed) {
        throw;
      }
    }
  }
  return answer::Chosen{};
}

Answer Part::serve(const order::Collect& collect) {
  const std::size_t own = m_postbox.own_part();
  PartBuffers& buffers = m_runner.value().buffers();
  const Routes routes = routes_of_outputs(m_outline, collect.layout, own);
  if (own == judging_part) {
    m_site.pulse(Activity::host);
    Judge::Outputs outputs{HostData(m_outline.buffers.size()), collect.configuration};
    for (const auto& [from, id, slices] : routes.receives) {
      outputs.data[id].resize(bytes_of(m_outline.buffers[id]));
      const auto place =
          std::span(outputs.data[id])
              .subspan(buffers.bytes_in(id, {0, slices.begin}), buffers.bytes_in(id, slices));
      if (from == own) {
        buffers.fetch(id, slices, place);
        m_site.device->finish();
      } else {
        m_postbox.receive(from, place);
      }
    }
    m_postbox.settle();
    if (collect.as_baseline) {
      m_judge.adopt(std::move(outputs));
    } else {
      m_judge.hold(std::move(outputs));
    }
  } else {
    Exchange exchange(routes, buffers, m_postbox);
    exchange.fetch();
    m_site.device->finish();
    exchange.send();
    exchange.receive();
  }
  const bool has_slices = collect.layout[own].size() > 0;
  const std::optional<std::string> earlier = m_runner->take_trespass_before_move();
  return answer::Finding{has_slices && !earlier ? buffers.find_trespass() : earlier};
}

Answer Part::serve(const order::Judge& /*judge*/) {
  return answer::Finding{m_judge.find_mismatch(m_runner.value().buffers()), m_judge.notes()};
}

Answer Part::serve(const order::Fetch& /*fetch*/) const {
  answer::Contents contents;
  for (const Bytes& bytes : m_judge.held()) {
    contents.buffers.emplace_back(static_cast<const char*>(static_cast<const void*>(bytes.data())),
                                  bytes.size());
  }
  return contents;
}

// The message's first byte says whether another follows.
Answer Part::serve(const order::Echo& echo) {
  constexpr std::size_t fewest_trips = 5;
  constexpr std::size_t most_trips = 200;
  constexpr Seconds enough_time = Milliseconds(20);
  const bool calls = m_postbox.own_part() == echo.caller;
  const std::size_t peer = calls ? echo.responder : echo.caller;
  Bytes outgoing(echo.bytes);
  Bytes incoming(echo.bytes);
  std::vector<double> trips;
  m_site.pulse(Activity::host);
  const Stopwatch total;
  for (bool more = true; more;) {
    const Stopwatch trip;
    if (calls) {
      more = trips.size() < fewest_trips ||
             (trips.size() < most_trips && total.elapsed() < enough_time);
      outgoing.at(0) = more ? std::byte{1} : std::byte{0};
      m_postbox.send(peer, outgoing);
      m_postbox.receive(peer, incoming);
    } else {
      m_postbox.receive(peer, incoming);
      more = incoming.at(0) != std::byte{0};
      m_postbox.send(peer, outgoing);
    }
    trips.push_back(trip.elapsed().count());
  }
  m_postbox.settle();
  return answer::Echoed{Seconds(median(trips) / 2)};
}

}  // namespace portune::worker::splitting
