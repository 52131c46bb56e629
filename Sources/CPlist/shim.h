#include <plist/plist.h>
#include <stddef.h>
#include <stdint.h>

// From 2.3 the conversions return an error code, and memory is freed by another function.
// That version also added the macro tested here. Both leave their output NULL on failure.

static inline plist_t atrest_plist_from_xml(const void *xml, uint32_t length) {
  plist_t plist = NULL;
  (void)plist_from_xml((const char *)xml, length, &plist);
  return plist;
}

static inline void *atrest_plist_to_bin(plist_t plist, uint32_t *length) {
  char *binary = NULL;
  (void)plist_to_bin(plist, &binary, length);
  return binary;
}

static inline void atrest_plist_bin_free(void *binary) {
#ifdef PLIST_IS_INT
  plist_mem_free(binary);
#else
  plist_to_bin_free((char *)binary);
#endif
}
