#include "worker/executor/compiler.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "core/workload/program_text.hpp"
#include "worker/executor/device_buffers.hpp"
#include "worker/executor/failure.hpp"
#include "worker/executor/preview.hpp"
#include "worker/executor/resources.hpp"
#include "worker/executor/slices.hpp"
#include "worker/executor/stages.hpp"

namespace portune::worker {
namespace {

std::map<std::string, std::string> sources_by_name(const Site& site, const Values& configuration) {
  std::map<std::string, std::string> files;
  const std::vector<Program> programs = final_programs(site.workload, site.view(configuration));
  const char* extension = site.device->info().language == Language::cuda ? ".cu" : ".cl";
  for (std::size_t i = 0; i < programs.size(); ++i) {
    const std::string number = programs.size() > 1 ? std::to_string(i + 1) : "";
    files["source" + number + extension] = programs[i].source;
    files["options" + number + ".txt"] = fmt::format("{}\n", fmt::join(programs[i].options, " "));
  }
  return files;
}

std::string label_for(const Site& site, const Values& configuration,
                      std::span<const Launch> launches) {
  std::vector<Launch> stand_ins;
  if (site.device->info().compiles_at_launch) {
    for (const Launch& launch : launches) {
      stand_ins.push_back(site.device->stand_in_for(launch));
    }
  }
  return shelf_label(final_programs(site.workload, site.view(configuration)), stand_ins);
}

}  // namespace

Reply Compiler::serve(const request::Compile& request) {
  reply::Built built;
  std::string log;
  std::string label;
  try {
    if (m_site.settings.keep_builds) {
      built.kept = sources_by_name(m_site, request.configuration);
    }
    const std::vector<Launch> launches = preview(m_site, request.configuration);
    m_site.check_arguments(m_site.view(request.configuration));
    if (m_shelf) {
      label = label_for(m_site, request.configuration, launches);
      if (std::optional<reply::Built> shelved = m_shelf->find(label)) {
        shelved->is_from_shelf = true;
        return *std::move(shelved);
      }
    }
    built.programs_failed = true;
    const BuiltPrograms programs = m_builder.build({request.configuration}, log);
    built.programs_failed = false;
    for (const BuiltProgram& program : programs) {
      built.binaries[program.digest] = program.module->binary();
    }
    // A rehearsal that crashed would take the kept files with it.
    if (m_site.device->info().compiles_at_launch && !m_site.settings.keep_builds) {
      rehearse(launches, programs);
    }
  } catch (const std::exception& error) {
    built.measurement = Measurement::failure(status_of(error), error.what());
  }
  if (m_site.settings.keep_builds) {
    built.kept["build.log"] = log;
  }
  // Any other failure may come from the sizes.
  if (m_shelf && (built.measurement.status == Status::ok || built.programs_failed)) {
    m_shelf->keep(label, built);
  }
  return built;
}

void Compiler::rehearse(const std::vector<Launch>& launches, const BuiltPrograms& programs) {
  Device& device = *m_site.device;
  std::vector<Memory*> buffers;
  for (const Buffer& buffer : m_site.declaration.buffers) {
    // Pages that no kernel touches cost nothing.
    if (m_blanks.size() == buffers.size()) {
      m_blanks.push_back(device.allocate(bytes_of(buffer) + 2 * guard_bytes, guard_bytes));
    }
    buffers.push_back(m_blanks[buffers.size()].get());
  }

  std::vector<Launch> done;
  for (const Launch& launch : launches) {
    Launch stand_in = device.stand_in_for(launch);
    if (launch.program < programs.size() && std::ranges::find(done, stand_in) == done.end()) {
      done.push_back(stand_in);
      stand_in.arguments = launch.arguments;
      Module& module = *programs[launch.program].module;
      naming_stage(m_site, launch.program, [&] {
        require_resources(launch, module.footprint(launch), device.info());
        device.enqueue(module, stand_in, buffers);
      });
    }
  }
  device.finish();
}

}  // namespace portune::worker
