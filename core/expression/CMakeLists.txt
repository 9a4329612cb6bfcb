target_sources(portune_core PRIVATE)
