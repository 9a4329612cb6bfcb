#include "analysis/lookup/table.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <map>
#include <utility>

#include "analysis/lookup/build_texts.hpp"
#include "analysis/lookup/device_list.hpp"
#include "analysis/lookup/shortlist.hpp"

namespace portune::analysis::lookup {
namespace {

/// Appends runs of records to an array, unless it has just such a run already.
template <class Record>
class SpanKeeper {
 public:
  explicit SpanKeeper(std::vector<Record>& array) : m_array(array) {}

  portune_rule_span keep(const std::vector<Record>& records) {
    static_assert(std::has_unique_object_representations_v<Record>);
    const std::span bytes = std::as_bytes(std::span(records));
    const auto [entry, is_new] = m_spans.try_emplace(
        {bytes.begin(), bytes.end()},
        portune_rule_span{static_cast<int>(m_array.size()), static_cast<int>(records.size())});
    if (is_new) {
      m_array.insert(m_array.end(), records.begin(), records.end());
    }
    return entry->second;
  }

 private:
  std::vector<Record>& m_array;
  std::map<std::vector<std::byte>, portune_rule_span> m_spans;
};

/// The table gets only the configurations and the terms that an answer can need.
class Tabulator {
 public:
  explicit Tabulator(const Evidence& evidence)
      : m_evidence(evidence),
        m_demands(evidence.subject),
        m_shortlister(evidence, m_demands),
        m_table{.subject = evidence.subject} {}

  Table tabulate() && {
    std::vector<View> families;
    families.reserve(portune_rule_family_count);
    for (int family = 0; family < portune_rule_family_count; ++family) {
      families.push_back(view_of_family(m_evidence, family));
    }
    std::vector<DeviceClass> classes(m_evidence.classes.size());
    std::ranges::transform(m_evidence.classes, classes.begin(), &TunedClass::device_class);
    for (const std::size_t position : by_preference(classes)) {
      if (const TunedClass& tuned = m_evidence.classes[position]; tuned.is_offered) {
        add_class(tuned, families[static_cast<std::size_t>(family_of(tuned.device_class))]);
      }
    }
    for (const View& family : families) {
      add_family(family);
    }
    add_shapes();
    m_table.compiler_options = keep_both(compiler_options_of(m_evidence.subject));
    own_up_to_conditions();
    own_up_to_launches();
    return std::move(m_table);
  }

 private:
  void add_class(const TunedClass& tuned, const View& family) {
    portune_rule_device device = rule_device(tuned.device_class, tuned.label);
    device.label = keep(tuned.label);
    device.model = keep(tuned.device_class.model);
    m_table.devices.push_back(device);
    const View view = view_of_class(m_evidence, tuned);
    std::vector<portune_rule_point> points;
    for (const Preference& at : view.preferences) {
      points.push_back(point(at, m_shortlister.for_class(view, at, family)));
      points.back().winner = winner_at(at);
      if (points.back().candidates.count == 0 && !at.ranking.empty()) {
        m_table.notes.insert(fmt::format(
            "'{}' has no fallback: all that ran there was wrong, or failed, somewhere else",
            tuned.label));
      }
    }
    m_table.views.push_back(m_points.keep(points));
  }

  void add_family(const View& view) {
    std::vector<portune_rule_point> points;
    points.reserve(view.preferences.size());
    for (const Preference& at : view.preferences) {
      points.push_back(point(at, m_shortlister.for_family(view, at)));
    }
    m_table.views.push_back(m_points.keep(points));
  }

  int winner_at(const Preference& at) {
    const bool stands = !at.ranking.empty() &&
                        m_demands.allow(m_evidence.configurations[at.ranking.front().configuration],
                                        m_evidence.shapes[at.shape]);
    return stands ? place_configuration(at.ranking.front().configuration) : -1;
  }

  portune_rule_point point(const Preference& at, std::span<const Listed> list) {
    std::vector<portune_rule_candidate> candidates;
    for (const auto& [trial, is_borrowed] : list) {
      candidates.push_back({place_configuration(trial.configuration), static_cast<int>(trial.shape),
                            is_borrowed ? 1 : 0});
    }
    const int predicted = at.is_guess ? PORTUNE_SIZE_GUESSED : PORTUNE_SIZE_PREDICTED;
    return {.shape = static_cast<int>(at.shape),
            .winner = -1,
            .candidates = m_candidates.keep(candidates),
            .size_match = m_evidence.is_predicted ? predicted : int{PORTUNE_SIZE_NEAREST}};
  }

  int place_configuration(std::size_t number) {
    const auto [entry, is_new] =
        m_configurations.try_emplace(number, static_cast<int>(m_table.builds.size()));
    if (is_new) {
      const Values& values = m_evidence.configurations[number];
      const BuildTexts texts = build_texts(m_evidence.subject, values, m_table.notes);
      const std::array<const char*, 2> options = keep_both(texts.options);
      const Term condition = m_demands.all_of(m_shortlister.demand_of(number));
      m_table.builds.push_back(
          {{options[0], options[1]}, keep(texts.defines), place_term(condition)});
      m_table.configurations.push_back(values);
    }
    return entry->second;
  }

  int place_term(Term number) {
    if (const auto known = m_terms.find(number); known != m_terms.end()) {
      return known->second;
    }
    portune_rule_term term = m_demands.pool().terms()[static_cast<std::size_t>(number)];
    if (term.operation >= portune_rule_if) {
      term.first = place_term(term.first);
      term.second = place_term(term.second);
      term.third = term.operation == portune_rule_if ? place_term(term.third) : 0;
    }
    m_table.terms.push_back(term);
    return m_terms[number] = static_cast<int>(m_table.terms.size() - 1);
  }

  void add_shapes() {
    for (std::size_t i = 0; i < m_evidence.shapes.size(); ++i) {
      const Shape& shape = m_evidence.shapes[i];
      m_table.shapes.insert(m_table.shapes.end(), shape.begin(), shape.end());
      m_table.shape_texts.push_back(
          m_evidence.is_predicted ? "" : keep(shape_text(m_evidence.subject, shape)));
    }
  }

  void own_up_to_conditions() {
    for (const std::string& condition : m_demands.untranslated()) {
      m_table.notes.insert(fmt::format(
          "\"{:.200}\" cannot be checked at other sizes, so what it concerns serves only where it "
          "ran",
          condition));
    }
    if (m_evidence.subject.size_names.empty() ||
        (m_evidence.subject.has_all_conditions && !m_demands.has_skipped_values())) {
      return;
    }
    m_table.notes.emplace(
        "the results do not hold all of its conditions, so answers at other sizes are unchecked");
    for (portune_rule_point& point : m_table.points) {
      point.size_match = PORTUNE_SIZE_UNCHECKED;
    }
  }

  void own_up_to_launches() {
    const std::vector<t1::OptionsByLanguage>& options = m_evidence.subject.launch_options;
    if (std::ranges::adjacent_find(options, std::not_equal_to()) != options.end()) {
      m_table.notes.emplace(
          "its launches differ in their compiler options, and an answer has only the first one's; "
          "build each with 'defines' and its 'launch_options'");
    }
  }

  const char* keep(const std::string& text) {
    return m_table.texts.emplace_back(std::make_unique<const std::string>(text))->c_str();
  }

  std::array<const char*, 2> keep_both(const TextByLanguage& texts) {
    return {keep(texts[0]), texts[1] == texts[0] ? nullptr : keep(texts[1])};
  }

  const Evidence& m_evidence;
  Demands m_demands;
  Shortlister m_shortlister;
  Table m_table;
  SpanKeeper<portune_rule_point> m_points{m_table.points};
  SpanKeeper<portune_rule_candidate> m_candidates{m_table.candidates};
  /// From their numbers elsewhere to their positions in the table.
  std::map<std::size_t, int> m_configurations;
  std::map<Term, int> m_terms;
};

}  // namespace

portune_rule_table Table::rule() const {
  return {.size_count = static_cast<int>(subject.size_names.size()),
          .device_count = static_cast<int>(devices.size()),
          .compiler_options = {compiler_options[0], compiler_options[1]},
          .devices = devices.data(),
          .views = views.data(),
          .points = points.data(),
          .candidates = candidates.data(),
          .builds = builds.data(),
          .terms = terms.data(),
          .shapes = shapes.data(),
          .shape_texts = shape_texts.data()};
}

Table table_of(const Evidence& evidence) { return Tabulator(evidence).tabulate(); }

}  // namespace portune::analysis::lookup
