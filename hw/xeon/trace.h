#include "trace/trace-hw_pmulab_xeon.h"
