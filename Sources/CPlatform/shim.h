#include <sys/types.h>
#include <sys/xattr.h>

// Lists the names of a path's extended attributes without following a symlink.
static inline ssize_t atrest_list_attributes(const char *path, char *names, size_t size) {
#ifdef __APPLE__
  return listxattr(path, names, size, XATTR_NOFOLLOW);
#else
  return llistxattr(path, names, size);
#endif
}

static inline ssize_t atrest_get_attribute(const char *path, const char *name, void *value, size_t size) {
#ifdef __APPLE__
  return getxattr(path, name, value, size, 0, XATTR_NOFOLLOW);
#else
  return lgetxattr(path, name, value, size);
#endif
}
