// Identifiers that stay as close to the user's as OpenCL C allows.
#pragma once

#include <functional>
#include <set>
#include <string>
#include <string_view>
#include <vector>

namespace portune::stencil::codegen {

class Names {
 public:
  /// `wanted`, altered if OpenCL, the code around the stencil or an earlier claim has it. Nothing
  /// is ever shadowed.
  [[nodiscard]] std::string claim(std::string_view wanted);
  /// Likewise, but free again once the innermost scope closes.
  [[nodiscard]] std::string claim_in_scope(std::string_view wanted);
  /// Likewise, for a name that is also in sight of the kernel's own variables.
  [[nodiscard]] std::string claim_in_kernel(std::string_view wanted);

  void open_scope() { m_scopes.emplace_back(); }
  void close_scope();

 private:
  std::set<std::string, std::less<>> m_taken;
  std::vector<std::vector<std::string>> m_scopes;
};

}  // namespace portune::stencil::codegen
