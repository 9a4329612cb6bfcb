// The parts of a page that are not charts.
#pragma once

#include <span>
#include <string>

#include "analysis/report/page/markup.hpp"
#include "core/value.hpp"

namespace portune::analysis::report {

/// Says how to read what follows, or why there is nothing.
[[nodiscard]] Markup note(const Markup& text);
/// A lesser line below a text.
[[nodiscard]] Markup aside(const Markup& text);

/// A heading with its gist, which unfolds to show the content. It needs no script.
[[nodiscard]] Markup fold(const Markup& heading, const Markup& gist, const Markup& content,
                          bool open);

[[nodiscard]] Markup column(const Markup& heading);
[[nodiscard]] Markup number_column(const Markup& heading);
[[nodiscard]] Markup row_heading(const Markup& heading);
/// On a narrow screen, the first and last cells of each row get lines of their own.
[[nodiscard]] Markup table(const Markup& columns, const Markup& rows);
/// A table of `heat_cell`s, which scrolls sideways beneath its row headings if it must.
[[nodiscard]] Markup heat_map(const Markup& caption, const Markup& columns, const Markup& rows);
/// Shaded by `heat`, from 0 to 1. The text gives the value, so the shade is never the only cue.
[[nodiscard]] Markup heat_cell(double heat, const Markup& text);
/// For a place in a heat map that has no value; the text says why.
[[nodiscard]] Markup blank_cell(const Markup& text);
/// Shows the shades between two ends.
[[nodiscard]] Markup heat_key(const Markup& coldest, const Markup& hottest);

/// A bar filled to `share`, from 0 to 1, and a text that gives the value.
[[nodiscard]] Markup bar(double share, const Markup& text);

/// `name=value` for each parameter but the `inactive` ones, which are only named. Those that differ
/// from `usual`, if it is given, stand out.
[[nodiscard]] Markup configuration(std::span<const std::string> names, const Values& values,
                                   std::span<const std::string> inactive, const Values& usual = {});

}  // namespace portune::analysis::report
