/*
 * What pmulab and the guest's programs say to each other
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 *
 * Both the job and the virtio-serial port carry frames: a header, then
 * header.length bytes. Host and guest are little-endian.
 */

#ifndef IMAGES_PROTOCOL_H
#define IMAGES_PROTOCOL_H

#include <stdint.h>

typedef struct FrameHeader {
    uint32_t type;
    uint32_t length;
} FrameHeader;

typedef enum FrameType {
    /* In the job. Strings include their NUL. */
    FRAME_SETUP = 1, /* a JobSetup */
    FRAME_EARLY,     /* in place of that: a job to do before the snapshot */
    FRAME_ARGUMENT,
    FRAME_ENVIRONMENT,
    FRAME_FILE,   /* a path, then the file's bytes */
    FRAME_MODULE, /* the path of a module to load */

    /* In the job, or later from the host. */
    FRAME_STDIN,  /* empty at the end of the input */
    FRAME_SIGNAL, /* a uint32_t */
    FRAME_WINDOW, /* a struct winsize */

    /* From the guest. */
    FRAME_STARTED, /* the command runs */
    FRAME_STDOUT,
    FRAME_STDERR,
    FRAME_STDIN_TAKEN,   /* the host may send one more FRAME_STDIN */
    FRAME_MODULE_PLACED, /* "NAME ADDRESS" for each module, then an empty one */
    FRAME_COVERAGE,      /* a file name, then a piece of that file */
    FRAME_EXIT,          /* a JobExit */
} FrameType;

/* The longest frame on the port. */
#define FRAME_MAX 0x10000

enum {
    JOB_SHARE = 1 << 0,
    JOB_NETWORK = 1 << 1,
    JOB_COVERAGE = 1 << 2,
    JOB_DEBUGGER = 1 << 3,
};

typedef struct JobSetup {
    int64_t date_us;
    uint8_t seed[32];
    uint32_t flags;
    /* Bit N: the command's descriptor N is a terminal. */
    uint32_t terminal_streams;
} JobSetup;

typedef struct JobExit {
    uint32_t status; /* as a shell would report it */
    uint32_t taint;  /* the kernel's taint flags */
} JobExit;

/* Starts the console line on which init says why it gave up. */
#define INIT_ERROR_PREFIX "pmulab-init: "

/* Init's lines in the kernel log: this, a module's file name, and a word. */
#define MODULE_PREFIX "init: "
#define MODULE_LOADING "is loading"
#define MODULE_LOADED "has its code at " /* an address follows */
#define MODULE_REFUSED "refused to load"

/* How the first line of a kernel's report starts, for both POSIX and PCRE. */
#define KERNEL_REPORT                                                     \
    "(WARNING: |BUG: |kernel BUG at |UBSAN: |Kernel panic |Oops[: ]|"     \
    "Internal error: |Unable to handle kernel |general protection fault|" \
    "watchdog: BUG: |unchecked MSR access |BUG [^ ]+ \\((Not t|T)ainted|" \
    "INFO: task .* blocked for |rcu: INFO: .* stall|"                     \
    "INFO: trying to register non-static key|"                            \
    "sysfs: cannot create duplicate filename|"                            \
    "kobject.* something is seriously wrong|"                             \
    "irq [0-9]+: nobody cared|irq event [0-9]+: bogus return value)"

/* The key of the survey's detail about a driver that predates its board. */
#define MISTAKEN_PART "the driver mistakes the part"

/* The status with which `random` asks for its board to be skipped. */
#define EXIT_DRIVER_TOO_OLD 3

/* The slot on bus 0 of the job device (.0), the port (.1), share and root. */
#define BENCH_SLOT "1e"
#define GUEST_MODULES "/lib/modules/job"
/* Has a folder for each module that mounting the root needs, in their order. */
#define GUEST_ROOT_MODULES "/lib/modules/root"
/* Has a line INDEX.KEY=VALUE, after a newline, for each key of each PMU. */
#define PMUS_VARIABLE "PMULAB_PMUS"
/* On the kernel's command line, and so in init's environment. */
#define ROOT_VARIABLE "PMULAB_ROOT"

#endif
