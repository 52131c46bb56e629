// Classifies many bytes at a time. It is C because Swift's SIMD types cannot turn a comparison into a bit mask.
// Nothing here reads beyond `count`.
#include <stddef.h>
#include <stdint.h>

// Bit n of each mask stands for byte n.
typedef struct {
  uint64_t base64, hex, hex_separator, marker;
} atrest_classes;

// Classifies the first 64 bytes, or as many as there are.
atrest_classes atrest_classify(const uint8_t *bytes, size_t count);

// 1 if there is a control character that text does not have, else 2 if there is a byte beyond ASCII, else 0.
int atrest_survey_characters(const uint8_t *bytes, size_t count);

// The first double quote or backslash, or `count`.
size_t atrest_find_quote(const uint8_t *bytes, size_t count);

// A multiple of eight, before which no eight aligned bytes are all printable.
size_t atrest_skip_unprintable(const uint8_t *bytes, size_t count);

// The first two bytes that may start a gzip, zlib, zip, zstd or LZ4 header, or `count`.
size_t atrest_find_stream_header(const uint8_t *bytes, size_t count);
