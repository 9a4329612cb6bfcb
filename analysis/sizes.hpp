// The sizes at which a run holds one problem.
#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "core/results/run.hpp"

namespace portune::analysis {

/// Whether they have one name and the same parameters, and no `changes_besides_size`.
[[nodiscard]] bool is_same_code(const ProblemRecord& one, const ProblemRecord& other);

/// For each size at which the problem was tuned with its present code, the latest session. They are
/// in the order in which the sizes first appear.
[[nodiscard]] std::vector<SessionId> sessions_by_size(const Run& run, std::string_view name);

/// Whether the problem's present code was ever tuned at many sizes together.
[[nodiscard]] bool has_many_sizes(const Run& run, std::string_view name);

/// The current version of that name. If it has many sizes, that of the same size, or nothing.
[[nodiscard]] std::optional<ProblemId> counterpart(const Run& run, const ProblemRecord& problem);

/// Its name, and if it has many sizes, these too: "blas/gemm at k=64,m=512,n=512".
[[nodiscard]] std::string problem_label(const Run& run, ProblemId problem);

}  // namespace portune::analysis
