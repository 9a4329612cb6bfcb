// The content of each section, from the file of its name. One that is empty is left out.
#pragma once

#include "analysis/report/page/markup.hpp"
#include "analysis/report/survey.hpp"

namespace portune::analysis::report {

[[nodiscard]] Markup summary_section(const Survey& survey);
[[nodiscard]] Markup winners_section(const Survey& survey);
[[nodiscard]] Markup energy_section(const Survey& survey);
[[nodiscard]] Markup portability_section(const Survey& survey);
[[nodiscard]] Markup roofline_section(const Survey& survey);
[[nodiscard]] Markup splits_section(const Survey& survey);
[[nodiscard]] Markup scaling_section(const Survey& survey);
[[nodiscard]] Markup trends_section(const Survey& survey);
[[nodiscard]] Markup convergence_section(const Survey& survey);
[[nodiscard]] Markup parameters_section(const Survey& survey);
[[nodiscard]] Markup failures_section(const Survey& survey);
[[nodiscard]] Markup device_use_section(const Survey& survey);
[[nodiscard]] Markup setup_section(const Survey& survey);

}  // namespace portune::analysis::report
