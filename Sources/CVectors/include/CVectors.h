// Classifies many bytes at a time. It is C because Swift's SIMD types cannot turn a comparison into a bit mask.
// Nothing here reads beyond `count`.
#include <stddef.h>
#include <stdint.h>

// Bit n of each mask stands for byte n.
typedef struct {
  uint64_t base64, hex;
} atrest_classes;

// Classifies the first 64 bytes, or as many as there are.
atrest_classes atrest_classify(const uint8_t *bytes, size_t count);

// The fewest characters that are decoded as base64, as hex, and as hex in groups.
enum { atrest_shortest_base64 = 12, atrest_shortest_hex = 16, atrest_shortest_spaced_hex = 17 };

enum {
  atrest_base64_run = 1 << 0,
  atrest_further_base64_run = 1 << 1,
  atrest_hex_run = 1 << 2,
  atrest_spaced_hex = 1 << 3,
  atrest_newline = 1 << 4,
  atrest_json_object = 1 << 5,
  atrest_equals_sign = 1 << 6,
  // These two may be left out where there is no run.
  atrest_capital_beyond_f = 1 << 7,
  atrest_space_or_semicolon = 1 << 8,
  atrest_backslash = 1 << 9,
  atrest_entity = 1 << 10,
  atrest_percent = 1 << 11,
  atrest_quoted_printable = 1 << 12,
  // It is 16 to 64 hex digits, and nothing else.
  atrest_all_hex = 1 << 13,
};

typedef struct {
  long signs;
  // From the start of the first run of base64 to the end of the last.
  size_t runs_start, runs_end;
} atrest_text_survey;

atrest_text_survey atrest_survey_text(const uint8_t *bytes, size_t count);

// 1 if it is no text, else 2 if that depends on its bytes beyond ASCII, else 0. Text has no control characters but white
// space and the escape, and at most a fifth of it is neither ASCII nor UTF-8.
int atrest_survey_characters(const uint8_t *bytes, size_t count);

// The first double quote or backslash, or `count`.
size_t atrest_find_quote(const uint8_t *bytes, size_t count);

// A multiple of eight, before which no eight aligned bytes are all printable.
size_t atrest_skip_unprintable(const uint8_t *bytes, size_t count);

// The first two bytes that may start a gzip, zlib, zip, zstd or LZ4 header, or `count`.
size_t atrest_find_stream_header(const uint8_t *bytes, size_t count);
