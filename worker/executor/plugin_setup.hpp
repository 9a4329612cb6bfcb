// Answers a workload's constructor from a bundle.
#pragma once

#include "core/problem.hpp"
#include "core/sizes/sizes.hpp"
#include "core/source_setup.hpp"

namespace portune::worker {

class PluginSetup final : public SourceSetup {
 public:
  /// Without a language, the workload gets the first that it offers.
  PluginSetup(const ProblemBundle& bundle, std::optional<Language> language);

  std::vector<std::optional<InputFile>> inputs(const std::vector<std::string>& names) override;
  std::vector<std::optional<std::string>> arguments(const std::vector<std::string>& names) override;
  [[nodiscard]] InputFile source() const override { return {m_bundle.path, m_bundle.source}; }
  void fix_size(const Size& size) override;
  std::vector<std::int64_t> sizes(const std::vector<Size>& defaults,
                                  const std::vector<SizePreset>& presets) override;
  Language language(const std::vector<Language>& offered) override;

  /// The sizes that were settled on. Throws if the workload passed over a request of the user's.
  [[nodiscard]] const std::vector<Size>& finish() const;
  [[nodiscard]] const std::vector<Language>& languages() const { return m_languages; }

 private:
  void refuse_unknown_inputs() const;
  void refuse_unknown_arguments() const;
  void refuse_missing_language() const;

  const ProblemBundle& m_bundle;
  SizeRequests m_sizes;
  std::vector<std::string> m_size_names;
  std::vector<std::string> m_input_names;
  std::vector<std::string> m_argument_names;
  std::optional<Language> m_wanted;
  std::vector<Language> m_languages = {Language::opencl};
};

}  // namespace portune::worker
