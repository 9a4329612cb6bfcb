#pragma once

#include "analysis/report/page/markup.hpp"

namespace portune::analysis::report {

/// The page's `style` element: light and dark, wide and narrow.
[[nodiscard]] Markup style_sheet();

}  // namespace portune::analysis::report
