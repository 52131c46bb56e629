#include <archive.h>
#include <archive_entry.h>
#include <locale.h>
#ifdef __APPLE__
#include <xlocale.h>
#endif

// Swift cannot import the macros that these rest on.

static inline locale_t atrest_new_utf8_locale(void) {
  locale_t locale = newlocale(LC_CTYPE_MASK, "C.UTF-8", (locale_t)0);
  return locale ? locale : newlocale(LC_CTYPE_MASK, "en_US.UTF-8", (locale_t)0);
}

static const unsigned ATREST_ENTRY_FILE = AE_IFREG;
static const unsigned ATREST_ENTRY_FOLDER = AE_IFDIR;
