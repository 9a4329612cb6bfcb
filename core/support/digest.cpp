#include "core/support/digest.hpp"

#include <boost/uuid/name_generator_sha1.hpp>
#include <boost/uuid/random_generator.hpp>
#include <boost/uuid/uuid_io.hpp>

namespace portune {

std::string digest(std::string_view bytes) {
  const boost::uuids::name_generator_sha1 generate(boost::uuids::ns::oid());
  return to_string(generate(bytes.data(), bytes.size()));
}

std::string unique_name() { return to_string(boost::uuids::random_generator()()); }

}  // namespace portune
