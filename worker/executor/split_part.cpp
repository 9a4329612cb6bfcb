#include "worker/executor/split_part.hpp"

#include "worker/executor/failure.hpp"
#include "worker/executor/host_data.hpp"
#include "worker/executor/run_queue.hpp"
#include "worker/slices.hpp"

namespace portune::worker {

SplitPart::SplitPart(const Site& site, Range part)
    : m_site(site), m_buffers(*site.device, site.declaration, part), m_builder(site) {
  site.pulse(Activity::host);
  const HostData data = initial_data(site.workload, site.declaration);
  for (BufferId id = 0; id < data.size(); ++id) {
    m_buffers.set_initial(id, data[id], false);
  }
}

Reply SplitPart::serve(const request::Outline& request) const {
  const Declaration& declaration = m_site.declaration;
  reply::Outline outline{declaration.extent, declaration.buffers,
                         m_site.workload.plan(m_site.view(request.configuration))};
  for (std::size_t i = 0; i < declaration.parameters.size(); ++i) {
    if (declaration.parameters[i].uniform) {
      outline.uniform_values.push_back(request.configuration.at(i));
    }
  }
  return SplitFrame{wire::encode(outline)};
}

Reply SplitPart::serve(const request::Advance& request) {
  try {
    for (const Slab& slab : request.incoming) {
      m_buffers.write(slab.buffer, offset_of(slab), std::as_bytes(std::span(slab.bytes)));
    }
    if (request.position) {
      const BuiltPrograms programs = m_builder.build({request.configuration});
      RunQueue queue(m_site, m_buffers, programs, request.configuration);
      queue.run_phase(*request.position);
      queue.finish();
    } else if (const std::optional<std::string> trespass = m_buffers.find_trespass()) {
      throw ConfigurationFailure(Status::wrong_result, *trespass);
    }
    reply::Slabs outgoing{request.wanted};
    for (Slab& slab : outgoing.slabs) {
      slab.bytes.resize(bytes_of(m_site.declaration.buffers.at(slab.buffer),
                                 m_site.declaration.extent, slab.slices.size()));
      m_buffers.read(slab.buffer, offset_of(slab), std::as_writable_bytes(std::span(slab.bytes)));
    }
    return SplitFrame{wire::encode(outgoing)};
  } catch (const std::exception& error) {
    return reply::Failed{.status = status_of(error), .reason = error.what(), .spoilt = true};
  }
}

std::size_t SplitPart::offset_of(const Slab& slab) const {
  return bytes_of(m_site.declaration.buffers.at(slab.buffer), m_site.declaration.extent,
                  slab.slices.begin - m_buffers.held(slab.buffer).begin);
}

}  // namespace portune::worker
