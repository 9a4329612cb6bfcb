// The readers of foreign files. Each throws InputError with the place and the cause, and leaves it
// to its caller to name the file.
#pragma once

#include <string_view>

#include "store/import/json_file.hpp"
#include "store/import/recording.hpp"

namespace portune::store {

/// Returns the name of the format that it found.
[[nodiscard]] std::string_view read_csv(std::string_view text, LeadingColumns leading,
                                        Recording& recording);

void read_kernel_tuner_cache(const JsonFile& file, Recording& recording);
void read_ktt_json(const JsonFile& file, Recording& recording);
void read_t4(const JsonFile& file, Recording& recording);

}  // namespace portune::store
