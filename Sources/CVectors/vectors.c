#include "CVectors.h"

#include <string.h>

// The loader picks the widest version that the processor can run. It does so before ThreadSanitizer has started.
#if defined(__x86_64__) && defined(__linux__) && !__has_feature(thread_sanitizer)
#define WIDEST __attribute__((target_clones("avx512bw", "avx2", "default")))
#else
#define WIDEST
#endif

#define WIDTH 64
typedef uint8_t vector __attribute__((vector_size(WIDTH)));
typedef uint64_t words __attribute__((vector_size(WIDTH)));
typedef _Bool flags __attribute__((ext_vector_type(WIDTH)));

// These are macros because a function's way of passing a vector depends on the processor.
#define WITHIN(bytes, first, last) ((vector)((bytes) - (first)) <= (last) - (first))
#define MASK(comparison) __builtin_bit_cast(uint64_t, __builtin_convertvector(comparison, flags))
#define LOAD(type, start)                    \
  ({                                         \
    type loaded;                             \
    memcpy(&loaded, (start), sizeof loaded); \
    loaded;                                  \
  })

#define INLINE static inline __attribute__((always_inline))

// Has the compiler make a version of `call` for each way of loading a short value, without the work that it spares.
#define BY_SIZE(count, call)                  \
  ((count) >= 8 && (count) < 16      ? (call) \
   : (count) >= 16 && (count) <= 32  ? (call) \
   : (count) > 32 && (count) <= WIDTH ? (call) \
                                     : (call))

// Fewer than 64 bytes are loaded as their first `piece` and their last, which overlap. This joins the two in a mask.
static inline uint64_t joined(uint64_t mask, size_t piece, size_t count) {
  const uint64_t low = (UINT64_C(1) << piece) - 1;
  return (mask & low) | (mask >> piece & low) << (count - piece);
}

// Loads up to 64 bytes for `joined`, and returns the size of a piece. `*count` is cut to 64.
INLINE size_t load_ends(vector *loaded, const uint8_t *bytes, size_t *count) {
  if (*count > WIDTH) *count = WIDTH;
  const uint8_t *end = bytes + *count;
#define WORD(start) LOAD(uint64_t, start)
  if (*count > 32) {
    memcpy(loaded, bytes, 32);
    memcpy((uint8_t *)loaded + 32, end - 32, 32);
    return 32;
  }
  if (*count >= 16) {
    *loaded = (vector)(words){WORD(bytes), WORD(bytes + 8), WORD(end - 16), WORD(end - 8)};
    return 16;
  }
  if (*count >= 8) {
    *loaded = (vector)(words){WORD(bytes), WORD(end - 8)};
    return 8;
  }
  uint64_t word = 0;
#pragma clang loop vectorize(disable) unroll(disable)
  for (size_t index = 0; index < *count; index++) word |= (uint64_t)bytes[index] << 8 * index;
  *loaded = (vector)(words){word};
  // The second piece is then zeros, which are in no class.
  return *count;
}

#define IS_HEX(bytes) (WITHIN(bytes, '0', '9') | WITHIN((bytes) | 0x20, 'a', 'f'))
#define IS_BASE64(bytes)                                                                              \
  (WITHIN(bytes, '/', '9') | WITHIN((bytes) | 0x20, 'a', 'z') | ((bytes) == '+') | ((bytes) == '-') | \
   ((bytes) == '_'))

WIDEST atrest_classes atrest_classify(const uint8_t *start, size_t count) {
  vector bytes;
  const size_t piece = load_ends(&bytes, start, &count);
  return (atrest_classes){joined(MASK(IS_BASE64(bytes)), piece, count), joined(MASK(IS_HEX(bytes)), piece, count)};
}

// The bits at which `length` ones in a row end. `length` is from 9 to 24.
static inline uint64_t ends_of_runs(uint64_t mask, int length) {
  const uint64_t two = mask & mask << 1, four = two & two << 2, eight = four & four << 4;
  return eight & eight << (length < 16 ? length - 8 : 8) & eight << (length - 8);
}

// The same, with the runs that start in the block before.
static inline uint64_t ends_of_runs_after(uint64_t before, uint64_t mask, int length) {
  return ends_of_runs(mask, length) | (before ? ends_of_runs(mask << 32 | before >> 32, length) >> 32 : 0);
}

static inline int is_hex(uint8_t byte) { return (uint8_t)(byte - '0') < 10 || (uint8_t)((byte | 0x20) - 'a') < 6; }

// What a byte that may start an escape, a line or a JSON object does start.
static inline long sign_at(const uint8_t *marker, size_t count) {
#define AHEAD(distance) (distance < count ? marker[distance] : 0)
  const uint8_t next = AHEAD(1);
  switch (*marker) {
    case '\\': return atrest_backslash;
    case '\n': return atrest_newline;
    case '{': return next == '"' || next == ' ' ? atrest_json_object : 0;
    case '&': return next == '#' || is_hex(next) || (uint8_t)((next | 0x20) - 'a') < 26 ? atrest_entity : 0;
    case '%': return is_hex(next) && is_hex(AHEAD(2)) ? atrest_percent : 0;
    // A lone `=41` is far more often a number in a query.
    default:
      return atrest_equals_sign | (AHEAD(3) == '=' && is_hex(next) && is_hex(AHEAD(2)) ? atrest_quoted_printable : 0);
  }
}

#define IS_MARKER(bytes) \
  (WITHIN(bytes, '%', '&') | ((bytes) == '\\') | ((bytes) == '\n') | ((bytes) == '{') | ((bytes) == '='))

// A quicker test that most prose passes. It takes at least 64 bytes, in blocks that overlap by the longest run.
INLINE int is_plain(const uint8_t *start, size_t count) {
  for (size_t offset = 0;; offset += WIDTH - (atrest_shortest_spaced_hex - 1)) {
    const int is_last = offset + WIDTH >= count;
    const vector bytes = LOAD(vector, start + (is_last ? count - WIDTH : offset));
    const uint64_t may_be_spaced_hex = ~MASK(WITHIN(bytes | 0x20, 'g', 'z'));
    if (MASK(IS_MARKER(bytes)) | ends_of_runs(MASK(IS_BASE64(bytes)), atrest_shortest_base64) |
        ends_of_runs(may_be_spaced_hex, atrest_shortest_spaced_hex)) {
      return 0;
    }
    if (is_last) return 1;
  }
}

INLINE atrest_text_survey survey_blocks(const uint8_t *start, size_t count) {
  atrest_text_survey survey = {0};
  uint64_t last_base64 = 0, last_ends = 0, last_hex = 0, last_spaced = 0, hex_runs = 0, spaced_runs = 0, groups = 0;
  for (size_t offset = 0; offset < count; offset += WIDTH) {
    vector bytes;
    size_t length = count - offset;
    const size_t piece = load_ends(&bytes, start + offset, &length);
    const uint64_t base64 = joined(MASK(IS_BASE64(bytes)), piece, length);
    const uint64_t hex = joined(MASK(IS_HEX(bytes)), piece, length);
    const uint64_t gaps = joined(MASK((bytes == ' ') | (bytes == ':') | (bytes == '-')), piece, length);
    uint64_t markers = MASK(IS_MARKER(bytes));
    survey.signs |= MASK(WITHIN(bytes, 'G', 'Z')) ? atrest_capital_beyond_f : 0;
    survey.signs |= MASK((bytes == ' ') | (bytes == ';')) ? atrest_space_or_semicolon : 0;

    const uint64_t ends = ends_of_runs_after(last_base64, base64, atrest_shortest_base64);
    if (ends) {
      uint64_t new_runs = ends & ~(ends << 1 | last_ends >> 63);
      if (!(survey.signs & atrest_base64_run)) {
        survey.runs_start = offset + (size_t)__builtin_ctzll(ends) + 1 - atrest_shortest_base64;
        new_runs &= new_runs - 1;
      }
      survey.signs |= atrest_base64_run | (new_runs ? atrest_further_base64_run : 0);
      survey.runs_end = offset + WIDTH - (size_t)__builtin_clzll(ends);
      hex_runs |= ends_of_runs_after(last_hex, hex, atrest_shortest_hex);
    }
    spaced_runs |= ends_of_runs_after(last_spaced, hex | gaps, atrest_shortest_spaced_hex);
    groups |= gaps & (hex << 1 | last_hex >> 63) & (hex << 2 | last_hex >> 62);
    last_base64 = base64, last_ends = ends, last_hex = hex, last_spaced = hex | gaps;

    for (markers = markers ? joined(markers, piece, length) : 0; markers; markers &= markers - 1) {
      const size_t place = offset + (size_t)__builtin_ctzll(markers);
      survey.signs |= sign_at(start + place, count - place);
    }
  }
  survey.signs |= (hex_runs ? atrest_hex_run : 0) | (spaced_runs && groups ? atrest_spaced_hex : 0);
  if (hex_runs && count <= WIDTH && last_hex == UINT64_MAX >> (WIDTH - count)) survey.signs |= atrest_all_hex;
  return survey;
}

WIDEST atrest_text_survey atrest_survey_text(const uint8_t *start, size_t count) {
  if (count > WIDTH && is_plain(start, count)) return (atrest_text_survey){0};
  return BY_SIZE(count, survey_blocks(start, count));
}

INLINE int survey_characters(const uint8_t *start, size_t count) {
  uint64_t beyond_ascii = 0;
  for (size_t offset = 0; offset < count; offset += WIDTH) {
    vector bytes;
    size_t length = count - offset;
    const size_t piece = load_ends(&bytes, start + offset, &length);
    // Only the loaded bytes count, not the zeros after them.
    const uint64_t loaded = piece < 8 ? (UINT64_C(1) << piece) - 1 : UINT64_MAX >> (WIDTH - 2 * piece);
    const uint64_t controls = MASK((bytes < 0x20) & ~WITHIN(bytes, 0x09, 0x0D) & (bytes != 0x1B)) & loaded;
    const uint64_t high = MASK(bytes >= 0x80);
    beyond_ascii |= high;
    size_t strays = 0;
    if (count <= WIDTH) {
      // Short noise often has no control character. These are the bytes that cannot be part of a UTF-8 sequence.
      const uint64_t later = joined(MASK(WITHIN(bytes, 0x80, 0xBF)), piece, length);
      const uint64_t first = joined(MASK(WITHIN(bytes, 0xC2, 0xF4)), piece, length) & later >> 1;
      const uint64_t third = first << 2 & later, sequences = first | first << 1 | third | third << 1;
      strays = (size_t)__builtin_popcountll(joined(high, piece, length) & ~sequences);
    }
    if ((controls != 0) | (strays * 5 > count)) return 1;
  }
  return beyond_ascii ? 2 : 0;
}

WIDEST int atrest_survey_characters(const uint8_t *start, size_t count) {
  return BY_SIZE(count, survey_characters(start, count));
}

WIDEST size_t atrest_find_quote(const uint8_t *start, size_t count) {
  for (size_t offset = 0; offset < count; offset += WIDTH) {
    vector bytes;
    size_t length = count - offset;
    const size_t piece = load_ends(&bytes, start + offset, &length);
    const uint64_t found = joined(MASK((bytes == '"') | (bytes == '\\')), piece, length);
    if (found) return offset + (size_t)__builtin_ctzll(found);
  }
  return count;
}

WIDEST size_t atrest_skip_unprintable(const uint8_t *start, size_t count) {
  size_t offset = 0;
  for (; offset + WIDTH <= count; offset += WIDTH) {
    const vector bytes = LOAD(vector, start + offset);
    // The first byte of this mask that is zero gets its top bit set below.
    const uint64_t others = ~MASK(WITHIN(bytes, 0x20, 0x7F)), ones = UINT64_MAX / 0xFF;
    const uint64_t found = (others - ones) & ~others & ones << 7;
    if (found) return offset + (size_t)__builtin_ctzll(found) - 7;
  }
  return offset;
}

#define STARTS_STREAM(first, second)                                                \
  MASK(((first == 0x1F) & (second == 0x8B)) | ((first == 'P') & (second == 'K')) | \
       ((first == 0x28) & (second == 0xB5)) | ((first == 0x04) & (second == 0x22)) | \
       ((first == 0x78) & ((second == 0x01) | (second == 0x5E) | (second == 0x9C) | (second == 0xDA))))

// Among up to 64 bytes that have one more after them.
INLINE uint64_t stream_starts(const uint8_t *start, size_t count) {
  vector first, second;
  load_ends(&first, start, &count);
  const size_t piece = load_ends(&second, start + 1, &count);
  return joined(STARTS_STREAM(first, second), piece, count);
}

WIDEST size_t atrest_find_stream_header(const uint8_t *start, size_t count) {
  size_t offset = 0;
  for (; offset + WIDTH < count; offset += WIDTH) {
    const vector first = LOAD(vector, start + offset), second = LOAD(vector, start + offset + 1);
    const uint64_t found = STARTS_STREAM(first, second);
    if (found) return offset + (size_t)__builtin_ctzll(found);
  }
  if (offset + 1 >= count) return count;
  const size_t length = count - offset - 1;
  const uint64_t found = BY_SIZE(length, stream_starts(start + offset, length));
  return found ? offset + (size_t)__builtin_ctzll(found) : count;
}
