// Open MPI and hwloc unload their parts before the check for leaks, which could then not tell whose
// they are.

int dlclose(void* library) {
  (void)library;
  return 0;
}
