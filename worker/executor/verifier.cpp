#include "worker/executor/verifier.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <cstring>
#include <utility>

#include "worker/executor/comparison.hpp"
#include "worker/executor/host_data.hpp"
#include "worker/executor/slices.hpp"

namespace portune::worker {
namespace {

Range all_of(const Buffer& buffer) { return {0, static_cast<std::int64_t>(buffer.length)}; }

bool is_positional(const Buffer& buffer) {
  return buffer.check.comparison == Comparison::element_wise ||
         buffer.check.comparison == Comparison::total_difference;
}

std::size_t count_nans(const Elements& values) {
  std::size_t count = 0;
  values.for_each(
      [&](auto value, std::size_t) { count += std::isnan(static_cast<double>(value)) ? 1U : 0U; });
  return count;
}

bool is_uniform(const Elements& values) {
  const std::span<const std::byte> bytes = values.bytes();
  const std::size_t width = size_of(values.type());
  return values.size() > 1 &&
         std::ranges::equal(bytes.subspan(width), bytes.first(bytes.size() - width));
}

/// The elements whose final value depends on the initial one, given a run from poison and a run
/// from the declared contents. Empty if the runs agree.
std::vector<bool> find_dependent(const Buffer& buffer, const Elements& from_poison,
                                 const Elements& from_declared, const Agreement::Slack& slack) {
  if (std::memcmp(from_poison.bytes().data(), from_declared.bytes().data(), bytes_of(buffer)) ==
      0) {
    return {};
  }
  std::vector<bool> dependent(buffer.length);
  for (std::size_t i = 0; i < buffer.length; ++i) {
    // Where the order is free, two runs may differ for no reason.
    const bool telling = is_positional(buffer) || from_poison.bits(i) == poison_of(buffer.type) ||
                         std::isnan(from_poison.as<double>(i));
    dependent[i] = telling && !agree_at(from_poison, from_declared, i, slack);
  }
  return dependent;
}

}  // namespace

void require_numbers(const Buffer& buffer, const Elements& baseline) {
  const std::size_t nans = count_nans(baseline);
  if (nans > 0 && (nans == baseline.size() || buffer.check.comparison == Comparison::sum)) {
    const char* what = nans == baseline.size() ? "all" : "the sum";
    throw ConfigurationFailure(Status::wrong_result,
                               fmt::format("{} of {} is NaN", what, buffer.name));
  }
}

Range checked_range(const Site& site, const Values& configuration, BufferId id) {
  const Buffer& buffer = site.declaration.buffers[id];
  const Range all = all_of(buffer);
  const Range range = site.workload.checked_range(site.view(configuration), id).value_or(all);
  // An empty range would pass anything.
  if (range.begin < 0 || range.end > all.end || range.size() <= 0) {
    throw ConfigurationFailure(
        Status::invalid,
        fmt::format("the checked range [{}, {}) of {} is empty or outside its {} elements",
                    range.begin, range.end, buffer.name, all.end));
  }
  return range;
}

Verifier::Verifier(const Site& site, DeviceBuffers& buffers) : m_site(site), m_buffers(buffers) {
  site.pulse(Activity::host);
  HostData data = starting_data(site.workload, site.declaration);
  for (BufferId id = 0; id < data.size(); ++id) {
    const Buffer& buffer = site.declaration.buffers[id];
    buffers.set_initial(id, data[id], false);
    if (is_checked_output(buffer)) {
      Output& output = m_outputs.emplace_back(Output{.id = id, .buffer = buffer});
      if (output.follows_baseline() && is_poisoned(buffer)) {
        output.declared = data[id];
      }
    }
  }

  if (std::ranges::all_of(m_outputs, &Output::follows_baseline)) {
    return;
  }
  site.pulse(Activity::host);
  Reference reference = reference_of(site.workload, site.declaration, std::move(data));
  for (Output& output : m_outputs) {
    if (!output.follows_baseline()) {
      output.margins = std::move(reference.margins[output.id]);
      expect(output, std::move(reference.data[output.id]), all_of(output.buffer));
      poison(output);
    }
  }
}

bool Verifier::is_ready() const {
  return std::ranges::none_of(m_outputs, [](const Output& out) { return out.expected.empty(); });
}

void Verifier::adopt(const Values& baseline, const std::function<void()>& run) {
  std::vector<Output*> adopted;
  for (Output& output : m_outputs) {
    if (output.follows_baseline()) {
      adopted.push_back(&output);
      if (is_poisoned(output.buffer)) {
        m_buffers.set_initial(output.id, output.declared, false);
      }
    }
  }
  run();
  for (Output* output : adopted) {
    expect(*output, m_buffers.read_all(output->id), checked_range(m_site, baseline, output->id));
    require_numbers(output->buffer, output->counted());
  }
  std::erase_if(adopted, [](const Output* out) { return !is_poisoned(out->buffer); });
  if (!adopted.empty()) {
    poison_what_is_overwritten(adopted, run);
    if (accepts_idle_kernel()) {
      throw ConfigurationFailure(Status::wrong_result, "it changes none of its outputs");
    }
  }
}

// Were an untouched border or an accumulator poisoned too, the expected value there would be a NaN,
// which any wrong kernel matches. A second run tells which elements those are.
void Verifier::poison_what_is_overwritten(const std::vector<Output*>& outputs,
                                          const std::function<void()>& run) {
  for (const Output* output : outputs) {
    poison(*output);
  }
  run();
  std::vector<std::vector<bool>> dependent;
  dependent.reserve(outputs.size());
  for (const Output* output : outputs) {
    const ElementType type = output->buffer.type;
    dependent.push_back(find_dependent(output->buffer, {type, m_buffers.read_all(output->id)},
                                       {type, output->expected}, output->slack));
  }
  for (std::size_t i = 0; i < outputs.size(); ++i) {
    if (!dependent[i].empty()) {
      const Range range = outputs[i]->summed;
      outputs[i]->not_overwritten = static_cast<std::size_t>(
          std::count(dependent[i].begin() + range.begin, dependent[i].begin() + range.end, true));
      poison(*outputs[i], dependent[i]);
    }
  }
}

bool Verifier::accepts_idle_kernel() const {
  return std::ranges::all_of(m_outputs, [this](const Output& output) {
    const Elements initial = m_buffers.initial(output.id).within(output.summed);
    const Elements expected = output.counted();
    const OutputUnderTest idle{output.buffer, initial, initial,       expected,
                               output.slack,  0,       output.margins};
    if (output.buffer.check.comparison != Comparison::element_wise) {
      return !worker::find_mismatch(idle);
    }
    // Unlike a report, this can stop at the first difference.
    std::size_t agreeing = 0;
    while (agreeing < expected.size() && idle.agrees_at(agreeing)) {
      ++agreeing;
    }
    return agreeing == expected.size();
  });
}

void Verifier::forget_baseline() {
  for (Output& output : m_outputs) {
    if (output.follows_baseline()) {
      output.expected.clear();
      output.checksums.clear();
      output.not_overwritten = 0;
    }
  }
}

std::vector<std::string> Verifier::notes() const {
  std::vector<std::string> notes;
  if (m_outputs.empty() && m_site.settings.referee.empty()) {
    notes.emplace_back("the problem has no output to check, so a wrong kernel could win");
  } else if (!m_outputs.empty() && is_ready() && accepts_idle_kernel()) {
    notes.emplace_back(
        "a kernel that does nothing would pass, since every output starts within the tolerance "
        "of its expected values; use other inputs or a tighter tolerance");
  }
  for (const Output& output : m_outputs) {
    const Buffer& buffer = output.buffer;
    if (!output.expected.empty() && is_positional(buffer) && is_uniform(output.counted())) {
      notes.push_back(fmt::format(
          "every expected value of {} is {}, so a kernel that mixes up elements would pass; use "
          "inputs that vary",
          buffer.name, output.counted().text(0)));
    }
    if (auto note = note_on_margins(buffer, {buffer.type, output.expected}, output.margins)) {
      notes.push_back(std::move(*note));
    }
    if (output.not_overwritten > 0) {
      notes.push_back(fmt::format(
          "{} is write-only, yet the default configuration does not overwrite {} of its {} "
          "elements; those start from their declared fill",
          buffer.name, output.not_overwritten, buffer.length));
    }
    if (const std::size_t nans = count_nans({buffer.type, output.expected}); nans > 0) {
      notes.push_back(fmt::format("{} of the {} expected values of {} are NaN", nans, buffer.length,
                                  buffer.name));
    }
  }
  return notes;
}

std::vector<Counter> Verifier::checksums() {
  std::vector<Counter> all;
  for (Output& output : m_outputs) {
    if (output.follows_baseline() && output.checksums.empty()) {
      m_site.pulse(Activity::host);
      // Another default may have another range, of which only a total must be the same.
      const auto [begin, end] = output.summed;
      const Comparison comparison = output.buffer.check.comparison;
      const bool is_whole =
          comparison == Comparison::sum || output.counted().size() == output.buffer.length;
      output.checksums =
          checksums_of(output.buffer.name + (is_whole ? "" : fmt::format("[{}:{}]", begin, end)),
                       comparison, output.counted(), output.slack);
    }
    all.insert(all.end(), output.checksums.begin(), output.checksums.end());
  }
  return all;
}

std::optional<Flaw> Verifier::find_mismatch(const Values& configuration) {
  for (Output& output : m_outputs) {
    if (output.expected.empty()) {
      continue;
    }
    if (auto mismatch = mismatch_in(output, checked_range(m_site, configuration, output.id))) {
      return Flaw{std::move(*mismatch), output.id};
    }
  }
  return std::nullopt;
}

void Verifier::expect(Output& output, Bytes expected, Range summed) {
  m_site.pulse(Activity::host);
  output.expected = std::move(expected);
  output.summed = summed;
  output.slack = slack_for(output.buffer.check, output.counted(), output.margins);
  if (!output.on_device) {
    output.on_device =
        m_site.device->allocate(output.expected.size() + 2 * guard_bytes, guard_bytes);
  }
  m_site.device->write(*output.on_device, guard_bytes, output.expected);
}

void Verifier::poison(const Output& output, const std::vector<bool>& spared) {
  const Buffer& buffer = output.buffer;
  if (!is_poisoned(buffer)) {
    return;
  }
  Bytes start(bytes_of(buffer));
  fill_bits(buffer.type, start, poison_of(buffer.type));
  if (is_integer(buffer.type) && is_positional(buffer)) {
    // Every pattern is some integer's right value, so take the one furthest from it.
    const Elements expected(buffer.type, output.expected);
    const std::uint64_t top_bit = std::uint64_t{1} << (8 * size_of(buffer.type) - 1);
    for (std::size_t i = 0; i < buffer.length; ++i) {
      store_bits(buffer.type, start, i, expected.bits(i) ^ top_bit);
    }
  }
  for (std::size_t i = 0; i < spared.size(); ++i) {
    if (spared[i]) {
      store_bits(buffer.type, start, i, Elements(buffer.type, output.declared).bits(i));
    }
  }
  m_buffers.set_initial(output.id, start, std::ranges::count(spared, true) == 0);
}

std::optional<std::string> Verifier::mismatch_in(Output& output, Range range) {
  const Buffer& buffer = output.buffer;
  const std::size_t offset = static_cast<std::size_t>(range.begin) * size_of(buffer.type);
  const std::size_t bytes = static_cast<std::size_t>(range.size()) * size_of(buffer.type);
  const bool is_sum = buffer.check.comparison == Comparison::sum;
  if (!is_sum) {
    // Small differences in each element could still add up to too much.
    const bool exact =
        buffer.check.comparison == Comparison::total_difference || output.holds_precedent;
    const Agreement agreement{m_buffers.live()[output.id], output.on_device.get(),
                              guard_bytes + offset, bytes,
                              exact ? std::nullopt : std::optional(output.slack)};
    if (m_site.device->agree({&agreement, 1})) {
      return std::nullopt;
    }
  }

  Bytes actual(bytes);
  m_buffers.read(output.id, offset, actual);
  m_site.pulse(Activity::host);
  std::optional<std::string> mismatch = worker::find_mismatch(
      {.buffer = buffer,
       .actual = {buffer.type, actual},
       .initial = m_buffers.initial(output.id).within(range),
       .expected = Elements(buffer.type, output.expected).within(is_sum ? output.summed : range),
       .slack = output.slack,
       .first = static_cast<std::size_t>(range.begin),
       .margins = output.margins});
  if (!mismatch && !output.margins.empty()) {
    // Other configurations mostly round alike, and are then spared the readback.
    m_site.device->write(*output.on_device, guard_bytes + offset, actual);
    output.holds_precedent = true;
  }
  return mismatch;
}

}  // namespace portune::worker
