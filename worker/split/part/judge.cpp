#include "worker/split/part/judge.hpp"

#include <utility>

#include "worker/executor/comparison.hpp"
#include "worker/executor/verifier.hpp"

namespace portune::worker::splitting {

void Judge::adopt(Outputs baseline) {
  for (BufferId id = 0; id < baseline.data.size(); ++id) {
    if (const Buffer& buffer = m_site.declaration.buffers[id];
        is_checked_output(buffer) && buffer.check.expected != Expected::reference) {
      require_numbers(buffer, Elements(buffer.type, baseline.data[id])
                                  .within(checked_range(m_site, baseline.configuration, id)));
    }
  }
  m_baseline = std::move(baseline);
}

std::optional<std::string> Judge::find_mismatch(const PartBuffers& buffers) {
  m_site.pulse(Activity::host);
  for (BufferId id = 0; id < m_actual.data.size(); ++id) {
    const Buffer& buffer = m_site.declaration.buffers[id];
    const bool has_reference = buffer.check.expected == Expected::reference;
    if (!is_checked_output(buffer) || !(has_reference || m_baseline)) {
      continue;
    }
    const Elements expected(buffer.type,
                            has_reference ? reference().data[id] : m_baseline->data[id]);
    const Elements counted =
        has_reference ? expected
                      : expected.within(checked_range(m_site, m_baseline->configuration, id));
    const auto margins = has_reference ? reference().margins[id] : std::span<const float>();
    const Range range = checked_range(m_site, m_actual.configuration, id);
    const bool is_sum = buffer.check.comparison == Comparison::sum;
    if (auto mismatch = worker::find_mismatch(
            {.buffer = buffer,
             .actual = Elements(buffer.type, m_actual.data.at(id)).within(range),
             .initial = Elements(buffer.type, buffers.initial_in(id, m_site.whole())).within(range),
             .expected = is_sum ? counted : expected.within(range),
             .slack = slack_for(buffer.check, counted, margins),
             .first = static_cast<std::size_t>(range.begin),
             .margins = margins})) {
      return mismatch;
    }
  }
  return std::nullopt;
}

std::vector<std::string> Judge::notes() const {
  std::vector<std::string> notes;
  for (BufferId id = 0; m_reference && id < m_reference->data.size(); ++id) {
    const Buffer& buffer = m_site.declaration.buffers[id];
    if (auto note = note_on_margins(buffer, {buffer.type, m_reference->data[id]},
                                    m_reference->margins[id])) {
      notes.push_back(std::move(*note));
    }
  }
  return notes;
}

const Reference& Judge::reference() {
  if (!m_reference) {
    m_reference = reference_of(m_site.workload, m_site.declaration,
                               starting_data(m_site.workload, m_site.declaration));
    for (BufferId id = 0; id < m_reference->data.size(); ++id) {
      if (!is_checked_output(m_site.declaration.buffers[id])) {
        m_reference->data[id] = Bytes();
      }
    }
  }
  return *m_reference;
}

}  // namespace portune::worker::splitting
