#include "trace/trace-hw_pmulab_traffic.h"
