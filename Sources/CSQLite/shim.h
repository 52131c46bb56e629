#include <sqlite3.h>

// Swift cannot call variadic functions.

static inline int atrest_sqlite_disable_memory_statistics(void) { return sqlite3_config(SQLITE_CONFIG_MEMSTATUS, 0); }

static inline int atrest_sqlite_set_option(sqlite3 *db, int option, int value) {
  return sqlite3_db_config(db, option, value, (int *)0);
}
