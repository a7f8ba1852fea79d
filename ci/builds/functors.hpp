#define ORDER "order.h"
#include ORDER
