target_sources(portune_core PRIVATE
  activity.cpp
  box.cpp
  clause.cpp
  diagram.cpp
  divisibility.cpp
  domain.cpp
  groups.cpp
  indexer.cpp
  interval.cpp
  key_table.cpp
  order.cpp
  residue.cpp
  space.cpp
)
