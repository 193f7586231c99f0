// <windows.h> after Shale, so that its macros apply to what Shale's expand to.
#include "every_header.hpp"
// Keep this order.
#include <windows.h>

#define SHALE_USER user_before_windows
#include "user.inc"
