// Interning: a key is hashed and looked up, and becomes a node only if it is new.
#include "ir/node.h"

#include "ir/sharing.h"

// Kernels read large constants where they lie, so their bytes start on a cache line.
enum { CACHE_LINE = 64, LARGE_BYTES = 1024 };

static size_t ints_size(const th_node_key *key) { return sizeof(int64_t) * key->ints.count; }
static size_t children_size(const th_node_key *key) { return sizeof(void *) * key->child_count; }

static bool same_bytes(const void *a, const void *b, size_t size) {
  return !size || memcmp(a, b, size) == 0;
}

static bool matches(const void *entry, const void *wanted) {
  const th_node *node = entry;
  const th_node_key *key = wanted;
  const char *children = th_node_children(node);
  return node->tag == key->tag && node->variant == key->variant &&
         node->int_count == key->ints.count && node->child_count == key->child_count &&
         same_bytes(node->ints, key->ints.at, ints_size(key)) &&
         same_bytes(children, key->children, children_size(key)) &&
         same_bytes(children + children_size(key), key->bytes.at, key->bytes.size);
}

static char *append(char *end, const void *data, size_t size) {
  return size ? (char *)memcpy(end, data, size) + size : end;
}

// Room for `head` bytes, and then for a string, whose `size` counts its final zero.
static th_node *allocate(th_context *context, size_t head, size_t size) {
  if (size > TH_SHARED_STRING_SIZE)
    return th_context_allocate_shared(context, head, size);
  bool is_large = size > LARGE_BYTES;
  char *memory = th_arena_reserve(&context->arena, head + size + is_large * CACHE_LINE);
  return (th_node *)(memory + (is_large ? -((uintptr_t)memory + head) % CACHE_LINE : 0));
}

void *th_node_create(th_context *context, const th_node_key *key) {
  bool is_string = key->bytes.at;
  th_node *node = allocate(context, sizeof(th_node) + ints_size(key) + children_size(key),
                           key->bytes.size + is_string);
  *node = (th_node){context, key->tag, key->variant, 0, key->ints.count, key->child_count};

  char *end = append((char *)node->ints, key->ints.at, ints_size(key));
  end = append(end, key->children, children_size(key));
  end = append(end, key->bytes.at, key->bytes.size);
  if (is_string)
    *end = '\0';
  for (int i = 0; i < key->child_count; i++) {
    const th_node *child = th_node_child(node, i);
    if (child && child->depth >= node->depth)
      node->depth = child->depth + 1;
  }
  return node;
}

void *th_node_intern(th_context *context, const th_node_key *key) {
  uint64_t hash = (uint64_t)key->tag << 16 | (uint64_t)key->variant;
  hash = th_hash_word(0, hash);
  for (int i = 0; i < key->ints.count; i++)
    hash = th_hash_word(hash, (uint64_t)key->ints.at[i]);
  if (key->child_count)
    hash = th_hash_bytes(hash, key->children, children_size(key));
  if (key->bytes.size)
    hash = th_hash_bytes(hash, key->bytes.at, key->bytes.size);

  void *node = th_set_find(&context->nodes, hash, matches, key);
  if (!node) {
    node = th_node_create(context, key);
    th_set_add(&context->arena, &context->nodes, hash, node);
  }
  return node;
}
