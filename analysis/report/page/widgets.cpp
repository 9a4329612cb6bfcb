#include "analysis/report/page/widgets.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

namespace portune::analysis::report {
namespace {

/// As many as the style sheet defines.
constexpr int shade_count = 8;

double within_unit(double share) { return std::fmin(std::fmax(share, 0), 1); }

std::string shade_class(int shade) { return fmt::format("heat h{}", shade); }

Markup head_and_body(const Markup& columns, const Markup& rows) {
  return tag("thead", tag("tr", columns)) + tag("tbody", rows);
}

}  // namespace

Markup note(const Markup& text) { return tag("p.note", text); }

Markup aside(const Markup& text) { return tag("small", text); }

Markup fold(const Markup& heading, const Markup& gist, const Markup& content, bool open) {
  const Markup inside = tag("summary", tag("b", heading) + " " + tag("span", gist)) + content;
  return (open ? tag("details", {{"open", ""}}, inside) : tag("details", inside)) + "\n";
}

Markup column(const Markup& heading) { return tag("th", heading); }

Markup number_column(const Markup& heading) { return tag("th.number", heading); }

Markup row_heading(const Markup& heading) { return tag("th", {{"scope", "row"}}, heading); }

Markup table(const Markup& columns, const Markup& rows) {
  return tag("div.scroll", tag("table.list", head_and_body(columns, rows)));
}

Markup heat_map(const Markup& caption, const Markup& columns, const Markup& rows) {
  return tag("figure", tag("figcaption", caption) +
                           tag("div.scroll", tag("table.map", head_and_body(columns, rows))));
}

Markup heat_cell(double heat, const Markup& text) {
  const auto shade = static_cast<int>(std::lround(within_unit(heat) * (shade_count - 1)));
  return tag("td", {{"class", shade_class(shade)}}, text);
}

Markup blank_cell(const Markup& text) { return tag("td.blank", text); }

Markup heat_key(const Markup& coldest, const Markup& hottest) {
  Markup shades;
  for (int shade = 0; shade < shade_count; ++shade) {
    shades += tag("i", {{"class", shade_class(shade)}}, {});
  }
  return tag("span.heat-key", coldest + tag("span", shades) + hottest);
}

Markup bar(double share, const Markup& text) {
  const Markup fill =
      tag("i", {{"style", fmt::format("width:{:.0f}%", 100 * within_unit(share))}}, {});
  return tag("span.bar", tag("span", text) + tag("span", fill));
}

Markup configuration(std::span<const std::string> names, const Values& values,
                     std::span<const std::string> inactive, const Values& usual) {
  Markup settings;
  for (std::size_t i = 0; i < names.size(); ++i) {
    if (std::ranges::count(inactive, names[i]) > 0) {
      continue;
    }
    const std::string setting = fmt::format("{}={}", names[i], portune::to_text(values[i]));
    const bool stands_out = !usual.empty() && usual[i] != values[i];
    settings += (stands_out ? tag("b", setting) : tag("span", setting)) + " ";
  }
  return (names.empty() ? aside("no parameters") : tag("code.settings", settings)) +
         (inactive.empty() ? Markup()
                           : aside(fmt::format("inactive: {}", fmt::join(inactive, ", "))));
}

}  // namespace portune::analysis::report
