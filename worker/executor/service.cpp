#include "worker/executor/service.hpp"

#include <fmt/core.h>
#include <sys/resource.h>

#include <tuple>
#include <utility>

#include "core/results/session_terms.hpp"
#include "core/support/file_io.hpp"
#include "core/support/overloaded.hpp"
#include "devices/backends.hpp"
#include "devices/program_devices.hpp"
#include "worker/executor/load_problem.hpp"
#include "worker/executor/preview.hpp"
#include "worker/split/part/outliner.hpp"

namespace portune::worker {
namespace {

/// Enough for all that a further size tries. PoCL takes far longer to load one than to time it.
constexpr std::size_t programs_kept_across_sizes = 512;

devices::Purpose purpose_of(request::Role role) {
  if (role == request::Role::split_part) {
    return devices::Purpose::trading_halos;
  }
  return role == request::Role::compiler ? devices::Purpose::compiling : devices::Purpose::timing;
}

}  // namespace

Service::Service(Descriptor socket) : m_channel(std::move(socket)) {}

void Service::run() {
  while (true) {
    if (const std::optional<Request> request = m_channel.receive_request()) {
      m_last_sent.reset();
      try {
        send(answer(*request));
      } catch (const std::exception& error) {
        send(reply::Fatal{error.what(), dynamic_cast<const InputError*>(&error) != nullptr});
      }
    } else if (m_channel.is_closed()) {
      return;
    } else {
      m_channel.wait(Seconds(60));
    }
  }
}

Reply Service::answer(const Request& request) {
  const Pulse beat = [this](Activity activity) { pulse(activity); };
  return std::visit(
      Overloaded{
          [](const request::ListDevices&) -> Reply {
            return reply::Devices{devices::list_devices()};
          },
          [](const request::ListHipCards&) -> Reply {
            return reply::Devices{devices::hip_cards()};
          },
          [&](const request::Describe& describe) -> Reply {
            load(describe.bundle_file, std::nullopt);
            return reply::Description{m_problem.description};
          },
          [&](const request::Preview& previewing) -> Reply {
            if (!m_problem.workload) {
              pulse(Activity::host);
              load(previewing.bundle_file, previewing.language);
            }
            pulse(Activity::compiling);
            return reply::Geometries{geometries_of(*m_problem.workload, previewing.configurations)};
          },
          [&](const request::Examine& examining) -> Reply { return examine(examining, beat); },
          [&](const request::Simulate& simulating) -> Reply { return simulate(simulating, beat); },
          [&](const request::Open& opening) { return open(opening); },
          [&](const request::Compile& compile) {
            return m_workshop ? m_workshop->serve(compile) : get<Compiler>(m_role).serve(compile);
          },
          [&](const SplitFrame& frame) -> Reply {
            return SplitFrame{wire::encode(answer(wire::decode<splitting::Order>(frame.bytes)))};
          },
          [&](const auto& measuring) {
            return m_workshop ? get<ProgramBench>(m_role).serve(measuring)
                              : get<Bench>(m_role).serve(measuring);
          },
      },
      request);
}

splitting::Answer Service::answer(const splitting::Order& order) {
  const Overloaded serve{
      [&](const splitting::order::Sketch& sketch) -> splitting::Answer {
        pulse(Activity::host);
        load(sketch.bundle_file, sketch.language);
        pulse(Activity::compiling);
        const Declaration declaration = m_problem.workload->declare();
        splitting::answer::Outlines all;
        for (const Values& configuration : sketch.configurations) {
          all.outlines.push_back(
              splitting::outline_of(*m_problem.workload, declaration, configuration));
        }
        return all;
      },
      [&](const splitting::order::Join& join) -> splitting::Answer {
        std::ignore = open(join.opening);
        const auto wake_rank = [this] { send(m_beat); };
        return splitting::answer::Outlines{
            {m_role.emplace<splitting::Part>(m_site.value(), join, wake_rank).outline()}};
      },
      [&](const auto& for_part) { return get<splitting::Part>(m_role).serve(for_part); },
  };
  try {
    return std::visit(serve, order);
  } catch (const ConfigurationFailure& failure) {
    throw SystemError(fmt::format("{}: {}", to_text(failure.status()), failure.what()));
  }
}

Reply Service::open(const request::Open& request) {
  const bool compiles = request.role == request::Role::compiler;
  if (compiles) {
    // Executors and ranks must get a core the moment that they want one.
    constexpr int background = 10;
    setpriority(PRIO_PROCESS, 0, std::max(background, getpriority(PRIO_PROCESS, 0)));
  }
  leave_site();
  if (request.device.runs_programs()) {
    return open_program(request);
  }
  if (compiles) {
    devices::configure_for_compiling();
  } else {
    devices::set_cpu_threads(request.device.device_class.compute_units);
  }

  load(request.bundle_file, request.device.language);
  Declaration declaration = m_problem.workload->declare();
  if (request.role != request::Role::split_part) {
    require_room(declaration, request.device);
  }
  const Pulse beat = [this](Activity activity) { pulse(activity); };
  if (!m_spare_device) {
    m_spare_device = devices::open_device(request.device, beat, purpose_of(request.role));
  }
  const Site& site = m_site.emplace(Site{.workload = *m_problem.workload,
                                         .declaration = std::move(declaration),
                                         .device = std::move(m_spare_device),
                                         .settings = request.settings,
                                         .pulse = beat,
                                         .stages = m_problem.description.space.stages,
                                         .check_arguments = m_problem.check_arguments});
  if (request.role == request::Role::executor) {
    if (is_one_of_many(m_bundle)) {
      m_programs->capacity = programs_kept_across_sizes;
    }
    return reply::Done{m_role.emplace<Bench>(site, m_beat, m_programs).notes()};
  }
  if (compiles) {
    std::optional<BuildShelf> shelf;
    if (is_one_of_many(m_bundle) && !request.settings.keep_builds) {
      shelf.emplace(std::filesystem::path(request.bundle_file).parent_path(),
                    request.device.device_class);
    }
    m_role.emplace<Compiler>(site, std::move(shelf));
  }
  return reply::Done{};
}

Reply Service::open_program(const request::Open& request) {
  if (!m_runner) {
    m_runner.emplace(child_socket);
  }
  m_bundle = wire::decode<ProblemBundle>(read_file(request.bundle_file));
  const Workshop& workshop = m_workshop.emplace(m_bundle, request, *m_runner,
                                                [this](Activity activity) { pulse(activity); });
  if (request.role == request::Role::executor) {
    m_role.emplace<ProgramBench>(workshop, m_beat);
  }
  return reply::Done{workshop.notes()};
}

void Service::leave_site() {
  m_role.emplace<std::monostate>();
  m_workshop.reset();
  if (m_site) {
    m_spare_device = std::move(m_site->device);
    m_site.reset();
  }
  // The workload refers to the bundle.
  m_problem = {};
}

void Service::load(const std::string& bundle_file, std::optional<Language> language) {
  m_bundle = wire::decode<ProblemBundle>(read_file(bundle_file));
  m_problem = load_problem(m_bundle, language);
}

void Service::send(const Reply& reply) {
  m_channel.send(reply);
  while (!m_channel.flush()) {
    m_channel.wait(Seconds(60));
  }
}

void Service::pulse(Activity activity) {
  auto* part = std::get_if<splitting::Part>(&m_role);
  m_beat.activity = part != nullptr ? part->observe(activity) : activity;
  if (m_beat != m_last_sent || m_since_sent.elapsed() >= beat_interval) {
    send(m_beat);
    m_last_sent = m_beat;
    m_since_sent.lap();
  }
}

}  // namespace portune::worker
