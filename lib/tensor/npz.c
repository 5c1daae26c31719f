// Reads NumPy's .npz files, which are zip archives of .npy files. An archive ends with a record
// that leads to its directory. That has an entry for each member, which leads to the member's own
// header and then its data. Where a number outgrows its field, a "Zip64" record or field holds it.
//
// The directory is read here because mapping a member takes its offset, which libzip does not tell,
// and Debian 12's minizip misreads the Zip64 fields of archives above 2 GiB.
#include "ir/number.h"
#include "support/text.h"
#include "tensor/weights.h"

#define ZLIB_CONST
#include <zlib.h>

// The signature and the fixed size of each kind of record.
enum { END = 0x06054b50, END_SIZE = 22, MAX_COMMENT_SIZE = 0xffff };
enum { LOCATOR64 = 0x07064b50, LOCATOR64_SIZE = 20, END64 = 0x06064b50, ZIP64_FIELD = 1 };
enum { ENTRY = 0x02014b50, ENTRY_SIZE = 46, MEMBER = 0x04034b50, MEMBER_SIZE = 30 };
enum { STORED = 0, DEFLATED = 8, ENCRYPTED = 1, MAX_DEFLATE_RATIO = 1032 };

typedef struct {
  const th_weights_file *file;
  bool is_damaged;  // something lay outside the file, or had the wrong signature
  size_t unclaimed; // bytes, so that members cannot overlap to fill the memory
} archive;

typedef struct {
  th_text name, stored;
  uint64_t flags, method, checksum, size;
} member;

bool th_is_zip(th_text contents) {
  return th_text_starts_with(contents, "PK\3\4") || th_text_starts_with(contents, "PK\5\6");
}

// ---- The directory

// Empty if it is outside the file.
static th_text part(archive *zip, uint64_t at, uint64_t size) {
  th_text contents = zip->file->contents.bytes;
  bool is_inside = at <= contents.size && size <= contents.size - at;
  zip->is_damaged |= !is_inside;
  return is_inside ? (th_text){contents.at + at, size} : (th_text){contents.at, 0};
}

static uint64_t number(archive *zip, uint64_t at, int size) {
  th_text bytes = part(zip, at, (uint64_t)size);
  return bytes.size ? th_load_bits(bytes.at, size) : 0;
}

static void expect(archive *zip, uint64_t at, uint64_t signature) {
  zip->is_damaged |= number(zip, at, 4) != signature;
}

// Returns where it starts, and stores where it ends.
static uint64_t find_directory(archive *zip, uint64_t *directory_end) {
  uint64_t last = zip->file->contents.bytes.size - END_SIZE, end = last;
  while (number(zip, end, 4) != END && !zip->is_damaged && last - end < MAX_COMMENT_SIZE)
    end--;
  expect(zip, end, END);
  uint64_t size = number(zip, end + 12, 4), start = number(zip, end + 16, 4);
  if (end >= LOCATOR64_SIZE && number(zip, end - LOCATOR64_SIZE, 4) == LOCATOR64) {
    end = number(zip, end - LOCATOR64_SIZE + 8, 8);
    expect(zip, end, END64);
    size = number(zip, end + 40, 8);
    start = number(zip, end + 48, 8);
  }
  *directory_end = start + part(zip, start, size).size;
  return start;
}

// Of an entry's three `numbers`, each that is all ones is found in its Zip64 field instead.
static void widen(archive *zip, uint64_t fields, uint64_t fields_end, uint64_t numbers[3]) {
  while (fields < fields_end && number(zip, fields, 2) != ZIP64_FIELD)
    fields += 4 + number(zip, fields + 2, 2);
  for (uint64_t i = 0, at = fields + 4; i < 3 && fields < fields_end; i++)
    if (numbers[i] == UINT32_MAX) {
      numbers[i] = number(zip, at, 8);
      at += 8;
    }
}

// Moves `*at` past the entry.
static member read_entry(archive *zip, uint64_t *at) {
  uint64_t entry = *at;
  expect(zip, entry, ENTRY);
  th_text name = part(zip, entry + ENTRY_SIZE, number(zip, entry + 28, 2));
  uint64_t fields = entry + ENTRY_SIZE + name.size,
           fields_end = fields + number(zip, entry + 30, 2);
  *at = fields_end + number(zip, entry + 32, 2);

  enum { SIZE, STORED_SIZE, HEADER };
  uint64_t numbers[] = {number(zip, entry + 24, 4), number(zip, entry + 20, 4),
                        number(zip, entry + 42, 4)};
  widen(zip, fields, fields_end, numbers);
  uint64_t header = numbers[HEADER];
  expect(zip, header, MEMBER);
  uint64_t data = header + MEMBER_SIZE + number(zip, header + 26, 2) + number(zip, header + 28, 2);
  return (member){name,
                  part(zip, data, numbers[STORED_SIZE]),
                  .flags = number(zip, entry + 8, 2),
                  .method = number(zip, entry + 10, 2),
                  .checksum = number(zip, entry + 16, 4),
                  .size = numbers[SIZE]};
}

// ---- Members

// Returns zlib's status, which is Z_STREAM_END if `from` fills `to` exactly.
static int inflate_all(th_text from, th_text to) {
  z_stream stream = {.next_in = (const Bytef *)from.at, .next_out = (Bytef *)to.at};
  int status = inflateInit2(&stream, -MAX_WBITS);
  while (status == Z_OK) {
    stream.avail_in = (uInt)th_min((int64_t)(from.size - stream.total_in), INT32_MAX);
    stream.avail_out = (uInt)th_min((int64_t)(to.size - stream.total_out), INT32_MAX);
    status = inflate(&stream, Z_NO_FLUSH);
  }
  inflateEnd(&stream);
  return status == Z_STREAM_END && stream.total_out != to.size ? Z_DATA_ERROR : status;
}

static bool decompress(const th_weights_file *file, const member *member, th_weight *weight) {
  int status = Z_DATA_ERROR;
  if (member->size / MAX_DEFLATE_RATIO <= member->stored.size) {
    weight->data = th_weights_allocate(file, weight->key, member->size);
    if (!weight->data.memory)
      return false;
    status = inflate_all(member->stored, weight->data.bytes);
    th_weights_drop_pages(member->stored);
  }
  if (status == Z_MEM_ERROR)
    th_heap_exhausted(&file->reader->context->heap);
  return (status == Z_STREAM_END &&
          crc32_z(0, (const Bytef *)weight->data.bytes.at, member->size) == member->checksum) ||
         th_weights_refuse(file, "is damaged: '%s' does not decompress to what was saved",
                           weight->key);
}

static bool add_member(archive *zip, const member *member) {
  const th_weights_file *file = zip->file;
  int key_size = (int)member->name.size - (int)strlen(".npy");
  if (key_size < 0 || memcmp(member->name.at + key_size, ".npy", strlen(".npy")) != 0)
    return true;
  th_weight weight = {
      th_context_format(file->reader->weights->context, "%.*s", key_size, member->name.at),
      .data = {member->stored, file->contents.memory}, .is_npy = true};
  if (member->flags & ENCRYPTED || (member->method != STORED && member->method != DEFLATED))
    return th_weights_refuse(file,
                             "holds '%s' encrypted, or compressed otherwise than by deflate; save "
                             "it with np.savez or np.savez_compressed",
                             weight.key);
  if (member->stored.size > zip->unclaimed)
    return th_weights_refuse(file, "has weights that overlap");
  zip->unclaimed -= member->stored.size;
  if (member->method != STORED && !decompress(file, member, &weight))
    return false;
  th_weights_add(file, weight);
  return true;
}

bool th_read_npz(const th_weights_file *file) {
  archive zip = {file, .unclaimed = file->contents.bytes.size};
  uint64_t end;
  for (uint64_t at = find_directory(&zip, &end); at < end && !zip.is_damaged;) {
    member member = read_entry(&zip, &at);
    if (!zip.is_damaged && !add_member(&zip, &member))
      return false;
  }
  if (zip.is_damaged)
    return th_weights_refuse(file, "is truncated or damaged: its zip directory cannot be read");
  return file->reader->weights->all.count ||
         th_weights_refuse(file, "is a zip archive without .npy files, as PyTorch's .bin and .pt "
                                 "are; save the weights as .safetensors or .npz");
}
