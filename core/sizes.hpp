// Applies `--size` to the sizes that a problem declares.
#pragma once

#include <string>
#include <vector>

#include "portune/workload.hpp"

namespace portune {

/// Each request is a preset's name (`tiny`), values in declared order (`512`, `512x256`), or
/// assignments (`n=512,steps=10`). Later requests override earlier ones.
class SizeSetup final : public Setup {
 public:
  explicit SizeSetup(std::vector<std::string> requests);

  std::vector<std::int64_t> sizes(const std::vector<Size>& defaults,
                                  const std::vector<SizePreset>& presets) override;

  /// What `sizes` settled on. Throws if there were requests and the problem declared no sizes.
  [[nodiscard]] const std::vector<Size>& resolved() const;

 private:
  std::vector<std::string> m_requests;
  std::vector<Size> m_sizes;
};

}  // namespace portune
