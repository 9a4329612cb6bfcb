// Which configuration to run, by tuning results or by a model of shapes.
#pragma once

#include <cstdint>
#include <filesystem>
#include <memory>
#include <span>
#include <string_view>

#include "analysis/lookup/subject.hpp"
#include "portune/answer.h"
#include "runtime/configuration.hpp"

namespace portune::runtime {

/// As portune_tuning_choose takes it.
struct DeviceQuery {
  const char* name = nullptr;
  const char* backend = nullptr;
  int compute_units = 0;
};

/// Threads may share one. What it returns lasts as long as it does.
class Chooser {
 public:
  Chooser() = default;
  Chooser(const Chooser&) = delete;
  Chooser& operator=(const Chooser&) = delete;
  virtual ~Chooser() = default;

  [[nodiscard]] virtual const analysis::lookup::Subject& subject() const = 0;
  /// Null if none will do. Throws InputError unless `sizes` has a value for each of the subject's.
  [[nodiscard]] const portune_configuration* choose(const DeviceQuery& device,
                                                    std::span<const std::int64_t> sizes,
                                                    portune_answer& answer) const;

 private:
  [[nodiscard]] virtual const portune_configuration* find(const DeviceQuery& device,
                                                          std::span<const std::int64_t> sizes,
                                                          portune_answer& answer) const = 0;
};

/// An empty `problem` stands for the only one. Throws InputError, naming the file.
[[nodiscard]] std::unique_ptr<Chooser> open_chooser(const std::filesystem::path& path,
                                                    std::string_view problem);

}  // namespace portune::runtime
