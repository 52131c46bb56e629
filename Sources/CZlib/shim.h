#define ZLIB_CONST
#include <zlib.h>

// inflateInit2 is a macro, which Swift does not import.
static inline int atrest_inflate_init(z_stream *stream, int window_bits) {
  return inflateInit2(stream, window_bits);
}
