#include "worker/executor/builder.hpp"

#include <algorithm>
#include <utility>

#include "core/support/digest.hpp"
#include "core/support/wire.hpp"
#include "core/workload/program_text.hpp"
#include "worker/executor/preview.hpp"
#include "worker/executor/resources.hpp"
#include "worker/executor/stages.hpp"

namespace portune::worker {

std::string digest_of(const Program& program) {
  return digest(wire::encode(program.options) + wire::encode(program.names) + program.source);
}

BuiltPrograms Builder::build(const Candidate& candidate, std::string& log) {
  BuiltPrograms& recent_programs = m_recent->programs;
  BuiltPrograms built;
  for (const Program& program :
       final_programs(m_site.workload, m_site.view(candidate.configuration))) {
    const std::string name = digest_of(program);
    if (const auto recent = std::ranges::find(recent_programs, name, &BuiltProgram::digest);
        recent != recent_programs.end()) {
      std::rotate(recent, recent + 1, recent_programs.end());
    } else {
      const auto binary = candidate.binaries.find(name);
      const auto compile = [&] {
        return m_site.device->build(program,
                                    binary != candidate.binaries.end() ? binary->second : "", log);
      };
      recent_programs.push_back({name, naming_stage(m_site, built.size(), compile)});
    }
    built.push_back(recent_programs.back());
    if (recent_programs.size() > m_recent->capacity) {
      recent_programs.erase(recent_programs.begin());
    }
  }
  return built;
}

BuiltPrograms Builder::build(const Candidate& candidate) {
  std::string unused_log;
  return build(candidate, unused_log);
}

BuiltPrograms Builder::build_if_launchable(const Candidate& candidate) {
  const std::vector<Launch> launches = preview(m_site, candidate.configuration);
  // A compiler has checked what it built. But two configurations can share a pipeline's build, and
  // differ in which of its launches they make.
  if (candidate.binaries.empty() || !m_site.stages.empty()) {
    m_site.check_arguments(m_site.view(candidate.configuration));
  }
  BuiltPrograms programs = build(candidate);
  for (const Launch& launch : launches) {
    if (launch.program < programs.size()) {
      naming_stage(m_site, launch.program, [&] {
        require_resources(launch, programs[launch.program].module->footprint(launch),
                          m_site.device->info());
      });
    }
  }
  return programs;
}

}  // namespace portune::worker
