#include "dialects/hlo/scan.h"

#include "support/ints.h"

enum { LITERAL_WORK = 1024 };

bool th_hlo_find_scan(const th_hlo_window *window, th_ints result_shape, th_hlo_scan *scan) {
  int along = -1;
  for (int d = 0; d < result_shape.count; d++) {
    bool slides =
        window->sizes.at[d] > 1 || window->padding_low.at[d] || window->padding_high.at[d];
    if (window->strides.at[d] != 1 || window->base_dilations.at[d] != 1 ||
        (slides && (along >= 0 || window->window_dilations.at[d] != 1)))
      return false;
    along = slides ? d : along;
  }
  if (along < 0)
    return false;
  int64_t length = window->sizes.at[along], count = result_shape.at[along];
  int64_t low = window->padding_low.at[along], high = window->padding_high.at[along];
  if (count < 2 || count > length || th_max(low, high) < count - 1 ||
      th_ints_product(result_shape) <= LITERAL_WORK / length)
    return false;
  bool is_reverse = low < count - 1;
  *scan = (th_hlo_scan){along,
                        is_reverse,
                        is_reverse ? low : low - (count - 1),
                        is_reverse ? high - (count - 1) : high,
                        length,
                        count};
  return true;
}
