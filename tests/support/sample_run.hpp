// Made-up records for tests of storage and analysis.
#pragma once

#include <cstdint>
#include <span>
#include <string>
#include <vector>

#include "core/results/run.hpp"

namespace portune::testing {

/// Problem 0, "blur", with the integer parameters X and Y; device 0, a "Model A"; and session 0,
/// whose default is X=1 Y=1.
[[nodiscard]] std::vector<Record> opening_records();

/// A valid result of session 0 on device 0, with seven samples within 3% of `time_ms`.
[[nodiscard]] ResultRecord timed(std::int64_t x, double time_ms, std::uint32_t final_round = 0);
[[nodiscard]] ResultRecord failed(std::int64_t x, Status status, std::string reason = "broken",
                                  std::uint32_t final_round = 0);

/// Every kind of record and of value, two problems, and text that files find awkward. The files
/// in tests/store/version1 hold exactly these.
[[nodiscard]] std::vector<Record> varied_records();

/// Of problem 0, with device 0 on `nodes` nodes, and idle on one more. It was predicted to
/// take 10 ms, and 18, 10 and 12 with one, two and three nodes.
[[nodiscard]] SplitRecord split_job(double started, double measured_ms, std::uint32_t nodes = 2);

[[nodiscard]] Run run_of(std::span<const Record> records);

/// Each record's encoding, kind by kind: equal for runs that hold the same.
[[nodiscard]] std::vector<std::string> contents_of(const Run& run);

}  // namespace portune::testing
