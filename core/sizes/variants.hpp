// Parameters that define the problem. Each combination of their values is a variant: a problem of
// its own, named as "blur[width=5]" is. The variants of one file are a family.
#pragma once

#include <map>
#include <span>
#include <string>
#include <vector>

#include "core/problem.hpp"
#include "core/sizes/size_list.hpp"

namespace portune {

/// By the name of each defining parameter, its value as text. Empty for any other problem.
using Variant = std::map<std::string, std::string>;

/// A variant is chosen as a size is, by requests such as "width=5". Removes those from `requests`,
/// and returns the values by name. Throws InputError for a value that is not the parameter's.
[[nodiscard]] std::map<std::string, Value> take_choices(std::span<const Parameter> defining,
                                                        std::vector<std::string>& requests);
/// The requests that choose the variant.
[[nodiscard]] std::vector<std::string> requests_for(const Variant& variant);
/// `size` with each combination of the values that its own requests leave open. Throws InputError
/// if there are more than `most_listed_sizes`.
[[nodiscard]] std::vector<ListedSize> variants_at(const ListedSize& size,
                                                  std::span<const Parameter> defining);

/// Says that a data file's name holds a size or a defining parameter, so that another size or
/// variant cannot do with this bundle.
void mark_data_as_named_by_size(ProblemBundle& bundle);
[[nodiscard]] bool has_data_named_by_size(const ProblemBundle& bundle);

/// Adds the variant to the problem's name and identity.
void name_variant(ProblemDescription& description);
[[nodiscard]] Variant variant_in(const Identity& identity);
/// "[width=5]", or nothing.
[[nodiscard]] std::string variant_suffix(const Identity& identity);
/// The name without that suffix.
[[nodiscard]] std::string family_name(const std::string& name, const Identity& identity);
[[nodiscard]] inline std::string family_name(const ProblemRecord& problem) {
  return family_name(problem.name, problem.identity);
}

/// Whether `part` is within a problem's label. An assignment must be whole: "w=1" is not in "w=10".
[[nodiscard]] bool is_part_of_label(const std::string& part, const std::string& label);

/// What tells a problem from the others of its family: "width=5,n=512".
[[nodiscard]] std::string coordinates_of(const Identity& identity,
                                         const std::map<std::string, std::int64_t>& sizes);

}  // namespace portune
