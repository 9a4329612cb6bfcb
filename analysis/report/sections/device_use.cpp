// How busy each device was, through the latest night.
#include <fmt/core.h>

#include <algorithm>
#include <map>

#include "analysis/numbers.hpp"
#include "analysis/report/page/chart.hpp"
#include "analysis/report/page/widgets.hpp"
#include "analysis/report/page/wording.hpp"
#include "analysis/report/sections/sections.hpp"
#include "analysis/report/timeline.hpp"
#include "core/support/time.hpp"

namespace portune::analysis::report {
namespace {

constexpr std::size_t drawn_slices = 120;
/// With more devices, each class gets one strip for the mean of its devices.
constexpr std::size_t most_devices_apart = 16;

struct Strip {
  ClassId device_class = 0;
  std::vector<const DeviceUse*> devices;
};

std::vector<Strip> strips_of(const Run& run, const Timeline& timeline) {
  std::multimap<ClassId, const DeviceUse*> by_class;
  for (const DeviceUse& use : timeline.devices) {
    by_class.emplace(run.class_of(use.device), &use);
  }
  std::vector<Strip> strips;
  for (const auto& [device_class, use] : by_class) {
    if (by_class.size() <= most_devices_apart || strips.empty() ||
        strips.back().device_class != device_class) {
      strips.push_back({device_class});
    }
    strips.back().devices.push_back(use);
  }
  return strips;
}

std::vector<double> mean_busy(const Strip& strip) {
  std::vector<double> mean(drawn_slices);
  for (const DeviceUse* use : strip.devices) {
    for (std::size_t slice = 0; slice < drawn_slices; ++slice) {
      mean[slice] += use->busy[slice] / static_cast<double>(strip.devices.size());
    }
  }
  return mean;
}

std::string place_of(const Run& run, const Strip& strip) {
  if (strip.devices.size() > 1) {
    return "mean of " + counted(strip.devices.size(), "device");
  }
  const DeviceRecord& device = run.devices()[strip.devices.front()->device];
  return fmt::format("{}, {}", device.host,
                     device.cores.empty() ? abridged(device.address, 12) : "cores " + device.cores);
}

Markup strip_chart(const Survey& survey, const Timeline& timeline, const Strip& strip,
                   Chart::Layout layout) {
  Chart chart(Axis::duration("time at work", timeline.length_s), Axis::percent("", 1), layout);
  for (std::size_t i = 1; i < timeline.turns.size(); i += 2) {
    const Turn& turn = timeline.turns[i];
    chart.shade({turn.begin_s, turn.end_s}, survey.run.problems()[turn.problem].name);
  }
  const std::vector<double> busy = mean_busy(strip);
  std::vector<Point> outline = {{0, 0}};
  for (std::size_t slice = 0; slice < drawn_slices; ++slice) {
    for (const std::size_t edge : {slice, slice + 1}) {
      outline.push_back(
          {timeline.length_s * static_cast<double>(edge) / drawn_slices, busy[slice]});
    }
  }
  outline.push_back({timeline.length_s, 0});
  chart.area(outline, Pen::series(0));
  chart.line(outline, Pen::series(0));

  const std::string& label = survey.labels[strip.device_class];
  const std::string gist =
      fmt::format("{} · busy {}", place_of(survey.run, strip), percent_text(arithmetic_mean(busy)));
  return chart.figure(label + " " + aside(gist), fmt::format("The use of {}: {}", label, gist));
}

}  // namespace

Markup device_use_section(const Survey& survey) {
  const Timeline whole = timeline(survey.run, drawn_slices);
  const std::vector<Strip> strips = strips_of(survey.run, whole);
  if (strips.empty()) {
    return {};
  }
  Markup content = note(fmt::format(
      "The share of time that each device spent verifying and timing, over {} with the pauses "
      "between sessions cut out. The rest went to compiling, starting up, or waiting for others.{}",
      portune::to_text(Seconds(whole.length_s)),
      whole.turns.size() > 1 ? " The background changes with the problem." : ""));
  for (const Strip& strip : strips) {
    content +=
        strip_chart(survey, whole, strip,
                    &strip == &strips.back() ? Chart::Layout::last_strip : Chart::Layout::strip);
  }
  return content;
}

}  // namespace portune::analysis::report
