#include "trace/trace-hw_pmulab_imx8.h"
