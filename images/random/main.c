/*
 * random: seeded cases for a PMU driver, judged by the ledger
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 *
 * docs/random.md describes the commands and the text form of a case.
 */

#include <err.h>
#include <getopt.h>
#include <inttypes.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

#include "hw/traffic/request.h"
#include "images/random/execute.h"
#include "images/random/family.h"
#include "images/random/generate.h"
#include "images/random/verdict.h"

static const char usage[] =
    "usage: random run|print [--seed S] [--first K] [--count N] [OPTIONS]\n"
    "       random replay [OPTIONS] <STEPS\n"
    "  --strict      fail on known findings too\n"
    "  --host-clock  the guest is on the host's clock, and may stall\n"
    "  --announce    write the number of each case to the kernel log\n";

static uint64_t seed = 1, first, count = 1;
static bool strict, announce;

static Step *steps;
static size_t nr_steps;

static _Noreturn void fail_usage(void)
{
    fputs(usage, stderr);
    exit(EXIT_CANNOT_RUN);
}

static void parse_number(const char *option, uint64_t *result)
{
    if (!traffic_parse_number(optarg, result)) {
        errx(EXIT_CANNOT_RUN, "%s needs a number, not '%s'", option, optarg);
    }
}

/* Returns the command. */
static const char *parse_arguments(int argc, char **argv)
{
    static const struct option options[] = {
        { "seed", required_argument, NULL, 's' },
        { "first", required_argument, NULL, 'f' },
        { "count", required_argument, NULL, 'n' },
        { "strict", no_argument, NULL, 'x' },
        { "host-clock", no_argument, NULL, 'h' },
        { "announce", no_argument, NULL, 'a' },
        { NULL },
    };
    int option;

    while ((option = getopt_long(argc, argv, "", options, NULL)) != -1) {
        switch (option) {
        case 's':
            parse_number("--seed", &seed);
            break;
        case 'f':
            parse_number("--first", &first);
            break;
        case 'n':
            parse_number("--count", &count);
            break;
        case 'x':
            strict = true;
            break;
        case 'h':
            machine.host_clock = true;
            break;
        case 'a':
            announce = true;
            break;
        default:
            fail_usage();
        }
    }
    if (optind != argc - 1) {
        fail_usage();
    }
    return argv[optind];
}

/* Reads all the steps first, so that a typing mistake runs nothing. */
static void read_steps(void)
{
    size_t size = 0;
    char *line = NULL;

    for (int number = 1; getline(&line, &size, stdin) >= 0; number++) {
        const char *problem;

        line[strcspn(line, "#")] = '\0';
        if (!line[strspn(line, " \t\r\n")]) {
            continue;
        }
        steps = reallocarray(steps, nr_steps + 1, sizeof(*steps));
        if (!steps) {
            err(EXIT_CANNOT_RUN, "too many steps");
        }
        problem = step_parse(&steps[nr_steps++], line);
        if (problem) {
            errx(EXIT_CANNOT_RUN, "line %d: %s", number, problem);
        }
    }
    free(line);
    if (!nr_steps) {
        errx(EXIT_CANNOT_RUN, "no steps on standard input");
    }
}

static void print_step(const Step *step)
{
    step_print(step, stdout);
}

static void generate(StepSink *sink)
{
    for (uint64_t i = 0; i < count; i++) {
        generate_case(seed, first + i, sink);
    }
}

static _Noreturn void work(void)
{
    machine_run_on(0);
    for (size_t i = 0; i < nr_steps; i++) {
        execute_step(&steps[i]);
    }
    if (!nr_steps) {
        generate(execute_step);
    }
    execute_finish_case();
    exit(0);
}

/* The cases run in a child, which the kernel may kill or never let return. */
static int supervise(void)
{
    const struct timespec interval = { .tv_sec = 5 };
    sigset_t child;
    pid_t worker;
    int status;

    sigemptyset(&child);
    sigaddset(&child, SIGCHLD);
    sigprocmask(SIG_BLOCK, &child, NULL);
    worker = fork();
    if (worker < 0) {
        err(EXIT_CANNOT_RUN, "cannot start a process");
    }
    if (worker == 0) {
        sigprocmask(SIG_UNBLOCK, &child, NULL);
        work();
    }
    atexit(verdict_print_tally);
    while (waitpid(worker, &status, WNOHANG) == 0) {
        if (tally->deadline && machine_now() > tally->deadline) {
            kill(worker, SIGKILL);
            verdict_wrong(NULL, "hang", "a step does not return");
        }
        sigtimedwait(&child, NULL, &interval);
    }
    if (WIFSIGNALED(status)) {
        verdict_wrong(NULL, "killed", "%s", strsignal(WTERMSIG(status)));
    }
    return WEXITSTATUS(status);
}

int main(int argc, char **argv)
{
    const char *command = parse_arguments(argc, argv);
    const char *problem;

    if (strcmp(command, "run") && strcmp(command, "print") &&
        strcmp(command, "replay")) {
        fail_usage();
    }
    verdict_init(strict, announce);
    tally->number = first;
    problem = family_probe();
    if (!problem && family->mistake && family->mistake()) {
        errx(EXIT_DRIVER_TOO_OLD, "the driver is too old: %s",
             family->mistake());
    }
    if (problem && !strcmp(command, "print")) {
        /* With nothing to draw from, the case is empty. It fails alike. */
        printf("case %" PRIu64 "\n", first);
        return 0;
    }
    if (problem) {
        verdict_wrong(NULL, "probe", "%s", problem);
    }
    if (!strcmp(command, "print")) {
        generate(print_step);
        return 0;
    }
    if (!strcmp(command, "replay")) {
        read_steps();
    }
    return supervise();
}
