#include "cli/output/json_text.hpp"

#include <nlohmann/json.hpp>

namespace portune::cli {

std::string json_text(const Json& document, int indent) {
  return document.dump(indent, ' ', false, nlohmann::ordered_json::error_handler_t::replace);
}

}  // namespace portune::cli
