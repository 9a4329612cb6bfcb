// Applies `--size` to the sizes that a problem declares.
#pragma once

#include <map>
#include <string>
#include <vector>

#include "portune/workload.hpp"

namespace portune {

/// Each request is a preset's name (`tiny`), values in declared order (`512`, `512x256`), or
/// assignments (`n=512,steps=10`). Later requests override earlier ones.
class SizeRequests {
 public:
  explicit SizeRequests(std::vector<std::string> requests);

  /// As Setup::fix_size.
  void fix(const Size& size);
  /// As Setup::sizes.
  std::vector<std::int64_t> apply(const std::vector<Size>& defaults,
                                  const std::vector<SizePreset>& presets);

  /// What `apply` settled on. Throws if there were requests and the problem declared no sizes.
  [[nodiscard]] const std::vector<Size>& resolved() const;

 private:
  std::vector<std::string> m_requests;
  std::vector<Size> m_fixed;
  std::vector<Size> m_sizes;
};

/// As `--size` takes them: "n=512,steps=10".
[[nodiscard]] std::string assignments_of(const std::map<std::string, std::int64_t>& sizes);

}  // namespace portune
