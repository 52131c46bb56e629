#include <png.h>

// These are macros that Swift does not import.
static inline png_uint_32 atrest_png_rgba(void) { return PNG_FORMAT_RGBA; }
static inline png_uint_32 atrest_png_bgra(void) { return PNG_FORMAT_BGRA; }
static inline png_uint_32 atrest_png_rgba_16(void) { return PNG_FORMAT_LINEAR_RGB_ALPHA; }
static inline size_t atrest_png_largest_file(const png_image *image) { return PNG_IMAGE_PNG_SIZE_MAX(*image); }

// Swift imports the array as a tuple.
static inline const char *atrest_png_message(const png_image *image) { return image->message; }
