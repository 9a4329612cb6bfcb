#include "devices/threads.hpp"

#include <sched.h>

#include <filesystem>
#include <string>
#include <vector>

#include "core/support/text.hpp"

namespace portune::devices {

void pin_runtime_threads(pid_t process, const Cores& cores) {
  namespace fs = std::filesystem;
  std::vector<pid_t> threads;
  // The process may end at any moment.
  std::error_code gone;
  for (fs::directory_iterator task("/proc/" + std::to_string(process) + "/task", gone);
       task != fs::directory_iterator(); task.increment(gone)) {
    threads.push_back(parse_number<pid_t>(task->path().filename().native()).value_or(process));
  }
  std::erase(threads, process);
  for (std::size_t i = 0; threads.size() == cores.size() && i < cores.size(); ++i) {
    cpu_set_t mask{};
    CPU_SET(cores[i], &mask);
    sched_setaffinity(threads[i], sizeof mask, &mask);
  }
}

}  // namespace portune::devices
