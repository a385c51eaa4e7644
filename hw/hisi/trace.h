#include "trace/trace-hw_pmulab_hisi.h"
