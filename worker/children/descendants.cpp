#include "worker/children/descendants.hpp"

#include <fmt/core.h>

#include <filesystem>
#include <fstream>
#include <iterator>
#include <set>
#include <vector>

namespace portune::worker {
namespace {

void add_children(const std::filesystem::path& thread, std::vector<pid_t>& processes) {
  std::ifstream children(thread / "children");
  processes.insert(processes.end(), std::istream_iterator<pid_t>(children), {});
}

}  // namespace

void for_each_descendant(pid_t ancestor, const std::function<void(pid_t)>& visit) {
  namespace fs = std::filesystem;
  // A process that ends during a pass hands its children up, where the next pass finds them. One
  // that forks without end must not hold the caller up.
  constexpr int most_passes = 8;
  std::set<pid_t> visited;
  for (int pass = 0; pass < most_passes; ++pass) {
    const std::size_t known = visited.size();
    std::vector<pid_t> pending;
    add_children(fmt::format("/proc/{0}/task/{0}", ancestor), pending);
    while (!pending.empty()) {
      const pid_t process = pending.back();
      pending.pop_back();
      if (visited.insert(process).second) {
        visit(process);
      }
      std::error_code gone;
      for (fs::directory_iterator thread(fmt::format("/proc/{}/task", process), gone);
           thread != fs::directory_iterator(); thread.increment(gone)) {
        add_children(*thread, pending);
      }
    }
    if (visited.size() == known) {
      return;
    }
  }
}

}  // namespace portune::worker
