// Reading and writing .npy files.
#include "../core/fixture.h"

static fixture state;

static th_type *type_named(const char *text) {
  return th_type_parse(state.context, text_of(text), "type");
}

// A file of the given format version.
static th_text file_of(int version, const char *header, const void *elements, size_t size) {
  th_buffer file = th_context_buffer(set_up(&state));
  th_buffer_format(&file, "\x93NUMPY%c%c", version, 0);
  th_buffer_add_bytes(&file, &(uint32_t){(uint32_t)strlen(header)}, version == 1 ? 2 : 4);
  th_buffer_add(&file, header);
  th_buffer_add_bytes(&file, elements, size);
  return (th_text){file.at, file.size};
}

// The tensor as text, or the error.
static const char *read_as(th_text file, const char *type) {
  th_tensor *tensor =
      th_tensor_create_from_npy(state.context, file, "x.npy", type ? type_named(type) : NULL);
  return tensor ? th_attr_str(th_tensor_to_attr(tensor)) : state.error;
}

#define HEADER(descr, order, shape)                                                                \
  "{'descr': '" descr "', 'fortran_order': " order ", 'shape': " shape ", }\n"
#define BYTES(literal) literal, sizeof(literal) - 1

static const struct {
  const char *header, *elements;
  size_t size;
  const char *type, *outcome;
} CASES[] = {
    {HEADER("<i2", "False", "(2,)"), BYTES("\1\0\376\377"), NULL, "dense<[1, -2]> : tensor<2xi16>"},
    {HEADER(">u2", "False", "(2,)"), BYTES("\1\0\0\2"), "tensor<?xui16>", "dense<[256, 2]>"},
    {HEADER(">c8", "False", "()"), BYTES("\77\200\0\0\100\0\0\0"), NULL,
     "(1.000000e+00,2.000000e+00)"},
    {HEADER("|i1", "True", "(2, 3)"), BYTES("\1\4\2\5\3\6"), NULL, "dense<[[1, 2, 3], [4, 5, 6]]>"},
    {HEADER("<f8", "True", "(3, 0)"), BYTES(""), "tensor<*xf64>", "dense<> : tensor<3x0xf64>"},
    {HEADER("|b1", "False", "(2,)"), BYTES("\2\0"), NULL, "dense<[true, false]>"},
    {HEADER("|i1", "False", "(2,)"), BYTES("\370\7"), "tensor<2xi4>", "dense<[-8, 7]>"},
    {HEADER("|V1", "False", "(2,)"), BYTES("\10\7"), "tensor<2xi4>", "dense<[-8, 7]>"},
    {HEADER("|V2", "False", "()"), BYTES("\200\77"), "tensor<bf16>", "dense<1.000000e+00>"},
    {HEADER("<i8", "False", "()"), BYTES("\5\0\0\0\0\0\0\0"), "index", "dense<5> : tensor<index>"},
    {"{\"shape\":(1L,),\"fortran_order\":False,\"descr\":\"u1\"}", BYTES("\7"), NULL, "dense<7>"},

    {HEADER("|i1", "False", "(2,)"), BYTES("\1\10"), "tensor<2xi4>", "holds 8 at element 1"},
    {HEADER("|V2", "False", "()"), BYTES("\200\77"), NULL, "whose type the file does not tell"},
    {HEADER("<f8", "False", "(0,)"), BYTES(""), "tensor<0xf32>",
     "'x.npy' holds float64 elements, but tensor<0xf32> is expected; convert it with "
     "array.astype('float32')"},
    {HEADER("|i1", "False", "(2,)"), BYTES("\1\2"), "tensor<3xi8>", "has the shape [2], but"},
    {HEADER("<f4", "False", "(2,)"), BYTES("1234567"), NULL, "takes 8 bytes, but only 7"},
    {HEADER("<f4", "False", "(4611686018427387904, 2)"), BYTES(""), NULL, "too large"},
    {HEADER("|O", "False", "(1,)"), BYTES("\200"), NULL, "pickled"},
    {HEADER("<U3", "False", "(1,)"), BYTES(""), NULL, "'<U3', which is not supported"},
    {"{'descr': [('a', '<f4')], 'fortran_order': False, 'shape': (1,)}", BYTES(""), NULL,
     "records"},
    {HEADER("<f4", "False", "(-1,)"), BYTES(""), NULL, "malformed"},
};

LOOP_TEST(reads_or_says_why_not, TH_COUNT(CASES)) {
  for (int version = 1; version <= 3; version++) {
    th_text file = file_of(version, CASES[_i].header, CASES[_i].elements, CASES[_i].size);
    const char *outcome = read_as(file, CASES[_i].type);
    ASSERT_CONTAINS(outcome, CASES[_i].outcome);
    th_context_destroy(state.context);
  }
}

TEST(refuses_every_truncation) {
  th_text file = file_of(1, HEADER("<i2", "False", "(2,)"), BYTES("\1\0\2\0"));
  for (size_t size = 6; size < file.size; size++) {
    state.error[0] = '\0';
    const char *outcome = read_as((th_text){file.at, size}, NULL);
    ASSERT_CONTAINS(outcome, "'x.npy' is truncated");
  }
  th_context_destroy(state.context);
}

TEST(names_other_kinds_of_file) {
  const char *files[][2] = {
      {"PK\3\4", ".npz"}, {"\200\4", "pickle"}, {"", "empty"}, {"\x93NUMPY\4", "version 4"}};
  for (int i = 0; i < TH_COUNT(files); i++) {
    set_up(&state);
    const char *outcome = read_as(text_of(files[i][0]), NULL);
    ASSERT_CONTAINS(outcome, files[i][1]);
    th_context_destroy(state.context);
  }
}

static const char *const WRITTEN[][2] = {
    {"dense<1.5> : tensor<f32>", "{'descr': '<f4', 'fortran_order': False, 'shape': (), }"},
    {"dense<[-8, 7]> : tensor<2xi4>", "{'descr': '|i1', 'fortran_order': False, 'shape': (2,), }"},
    {"dense<> : tensor<2x0xui64>", "{'descr': '<u8', 'fortran_order': False, 'shape': (2, 0), }"},
    {"dense<[1.0, 2.0]> : tensor<2xbf16>", "{'descr': '|V2'"},
    {"dense<(1.0, 2.0)> : tensor<3x5xcomplex<f64>>", "{'descr': '<c16'"},
};

LOOP_TEST(reads_back_what_it_writes, TH_COUNT(WRITTEN)) {
  th_buffer file = th_context_buffer(set_up(&state));
  th_attr *dense = th_attr_parse(state.context, text_of(WRITTEN[_i][0]), "attr");
  th_tensor *tensor = th_tensor_create_from_attr(dense);
  th_tensor_write_npy(tensor, append_text, &file);
  ck_assert_mem_eq(file.at + 10, WRITTEN[_i][1], strlen(WRITTEN[_i][1]));
  ck_assert_int_eq((file.size - th_tensor_size(tensor)) % 64, 0);
  th_tensor *again = th_tensor_create_from_npy(state.context, (th_text){file.at, file.size},
                                               "x.npy", th_attr_type(dense));
  ck_assert_ptr_eq(th_tensor_to_attr(again), dense);
  th_context_destroy(state.context);
}

TEST(refuses_a_tensor_that_memory_cannot_hold) {
  set_up(&state);
  ck_assert_ptr_null(th_tensor_create(type_named("tensor<4611686018427387904xf32>")));
  ASSERT_CONTAINS(state.error, "does not fit");
  th_context_destroy(state.context);
}
