// The three forms of a night's result, which docs/nightly.md describes. Each ends with a newline.
#pragma once

#include <string>

#include "orchestrator/nightly/night.hpp"

namespace portune::cli {

[[nodiscard]] std::string night_text(const orchestrator::NightOutcome& outcome);
[[nodiscard]] std::string night_json(const orchestrator::NightOutcome& outcome);
[[nodiscard]] std::string night_junit(const orchestrator::NightOutcome& outcome);

}  // namespace portune::cli
