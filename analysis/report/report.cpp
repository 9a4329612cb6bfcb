#include "analysis/report/report.hpp"

#include <fmt/core.h>

#include <array>
#include <set>

#include "analysis/report/nights.hpp"
#include "analysis/report/page/style.hpp"
#include "analysis/report/page/wording.hpp"
#include "analysis/report/sections/sections.hpp"

namespace portune::analysis::report {
namespace {

struct Section {
  const char* id;
  const char* title;
  Markup (*content)(const Survey&);
};

constexpr std::array sections = {
    Section{"summary", "Summary", summary_section},
    Section{"winners", "Winners", winners_section},
    Section{"energy", "Time and energy", energy_section},
    Section{"portability", "Portability", portability_section},
    Section{"roofline", "Roofline", roofline_section},
    Section{"splits", "Split jobs", splits_section},
    Section{"scaling", "Scaling", scaling_section},
    Section{"trends", "Trends", trends_section},
    Section{"convergence", "Convergence", convergence_section},
    Section{"parameters", "Parameters", parameters_section},
    Section{"failures", "Failures", failures_section},
    Section{"device-use", "Device use", device_use_section},
    Section{"setup", "Setup", setup_section},
};

// The policy has the browser itself refuse scripts and requests. The empty icon keeps it from
// asking a server for one.
constexpr Literal preamble = R"html(<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<meta http-equiv="Content-Security-Policy"
      content="default-src 'none'; style-src 'unsafe-inline'; img-src data:">
<link rel="icon" href="data:,">
)html";

std::string title_of(const Survey& survey) {
  if (const std::vector<SplitRecord>& jobs = survey.run.splits();
      survey.problems.empty() && !jobs.empty()) {
    std::set<std::string> names;
    for (const SplitRecord& job : jobs) {
      names.insert(survey.run.problems()[job.problem].name);
    }
    return fmt::format("{} of {}", counted(jobs.size(), "split job"),
                       names.size() == 1 ? *names.begin() : counted(names.size(), "problem"));
  }
  return fmt::format("{} on {}",
                     survey.problems.size() == 1 ? survey.problems.front().name
                                                 : counted(survey.problems.size(), "problem"),
                     survey.classes.size() == 1 ? survey.labels[survey.classes.front()]
                                                : counted(survey.classes.size(), "device class"));
}

std::string subtitle_of(const Survey& survey) {
  std::string text = "portune report";
  if (survey.run.result_count() > 0 || survey.run.splits().empty()) {
    text += " · " + counted(survey.run.result_count(), "result");
  }
  if (const double date = date_of(survey.run); date > 0) {
    text += " · " + moment_text(date);
  }
  if (survey.nights.size() > 1) {
    text += fmt::format(" · the latest of {} since {}", counted(survey.nights.size(), "night"),
                        date_text(date_of(survey.nights.front())));
  }
  return text;
}

}  // namespace

std::string html_report(std::span<const Run> nights) {
  const Survey survey(nights);
  Markup links;
  Markup contents;
  for (const Section& section : sections) {
    if (const Markup content = section.content(survey); !content.empty()) {
      links += tag("a", {{"href", fmt::format("#{}", section.id)}}, section.title);
      contents += tag("section", {{"id", section.id}}, tag("h2", section.title) + content) + "\n";
    }
  }
  const std::string title = title_of(survey);
  const Markup head =
      Markup::verbatim(preamble) + tag("title", title + " · portune") + style_sheet();
  const Markup body = tag("header", tag("h1", title) + tag("p", subtitle_of(survey))) +
                      tag("nav", tag("div", links)) + tag("main", contents);
  const Markup page = tag("html", {{"lang", "en"}}, tag("head", head) + tag("body", body));
  return fmt::format("<!DOCTYPE html>\n{}\n", page.source());
}

}  // namespace portune::analysis::report
