#include "analysis/report/split_jobs.hpp"

#include <fmt/core.h>

#include <map>
#include <set>

#include "analysis/report/page/wording.hpp"

namespace portune::analysis::report {

std::size_t nodes_used(const SplitRecord& job) {
  std::set<std::uint32_t> nodes;
  for (const PartRecord& part : job.parts) {
    if (part.slices > 0) {
      nodes.insert(part.node);
    }
  }
  return nodes.size();
}

std::string shares_text(const Survey& survey, const SplitRecord& job) {
  struct Share {
    std::size_t devices = 0;
    double slices = 0;
  };
  std::map<ClassId, Share> shares;
  double all_slices = 0;
  for (const PartRecord& part : job.parts) {
    if (part.slices > 0) {
      Share& share = shares[survey.run.class_of(part.device)];
      ++share.devices;
      share.slices += static_cast<double>(part.slices);
      all_slices += static_cast<double>(part.slices);
    }
  }
  std::vector<std::string> texts;
  texts.reserve(shares.size());
  for (const auto& [id, share] : shares) {
    texts.push_back(fmt::format("{} on {}{}", percent_text(share.slices / all_slices),
                                share.devices > 1 ? count_text(share.devices) + " × " : "",
                                survey.labels[id]));
  }
  return listed(texts);
}

}  // namespace portune::analysis::report
