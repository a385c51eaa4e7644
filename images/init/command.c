/*
 * Running the command and relaying its streams
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */

#include <errno.h>
#include <fcntl.h>
#include <poll.h>
#include <pty.h>
#include <signal.h>
#include <stdio.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>
#include <utmp.h>

#include "images/init/init.h"

typedef struct Command {
    pid_t pid;
    bool terminal;
    /* Our ends of its streams; -1 once closed. A terminal has no stderr. */
    int fds[3];
    /* Input that the command has not taken yet. */
    const char *input;
    size_t input_length;
    bool input_ended;
} Command;

static _Noreturn void execute(char **arguments)
{
    sigset_t none;
    int error;

    sigemptyset(&none);
    sigprocmask(SIG_SETMASK, &none, NULL);
    execvp(arguments[0], arguments);
    error = errno;
    dprintf(STDERR_FILENO, "pmulab: %s: %s\n", arguments[0],
            error == ENOENT ? "command not found in the guest"
                            : strerror(error));
    _exit(error == ENOENT ? 127 : 126);
}

static void start_on_terminal(Command *command, const Job *job)
{
    int master;

    command->pid = forkpty(&master, NULL, NULL, &job->window);
    if (command->pid == 0) {
        execute(job->arguments);
    }
    if (command->pid < 0) {
        fail("no terminal: the kernel needs CONFIG_UNIX98_PTYS");
    }
    command->fds[0] = master;
    command->fds[1] = dup(master);
    command->fds[2] = -1;
}

static void start_on_pipes(Command *command, const Job *job)
{
    int theirs[3];

    for (int i = 0; i < 3; i++) {
        int ends[2];

        if (pipe2(ends, O_CLOEXEC) < 0) {
            fail("cannot make a pipe: %s", strerror(errno));
        }
        theirs[i] = ends[i != 0];
        command->fds[i] = ends[i == 0];
    }
    command->pid = fork();
    if (command->pid == 0) {
        setsid();
        for (int i = 0; i < 3; i++) {
            dup2(theirs[i], i);
        }
        execute(job->arguments);
    }
    if (command->pid < 0) {
        fail("cannot start the command: %s", strerror(errno));
    }
    for (int i = 0; i < 3; i++) {
        close(theirs[i]);
    }
}

static void close_stream(Command *command, int stream)
{
    close(command->fds[stream]);
    command->fds[stream] = -1;
}

/* Returns how many bytes it passed on. */
static size_t relay_output(Command *command, int stream)
{
    static char data[FRAME_MAX];
    ssize_t got = read(command->fds[stream], data, sizeof(data));

    if (got > 0) {
        port_send(stream == 1 ? FRAME_STDOUT : FRAME_STDERR, data, got);
        return got;
    }
    if (got == 0 || errno != EAGAIN) {
        close_stream(command, stream);
    }
    return 0;
}

static void relay_input(Command *command)
{
    ssize_t done =
        write(command->fds[0], command->input, command->input_length);

    if (done >= 0) {
        command->input += done;
        command->input_length -= done;
        if (!command->input_length && !command->input_ended) {
            port_send(FRAME_STDIN_TAKEN, NULL, 0);
        }
    } else if (errno != EAGAIN) {
        close_stream(command, 0);
    }
}

static void obey_host(Command *command)
{
    static char input[FRAME_MAX];
    static union {
        char data[FRAME_MAX];
        uint32_t signal;
        struct winsize window;
    } frame;
    FrameHeader header = port_receive(&frame);

    if (header.type == FRAME_STDIN) {
        command->input = memcpy(input, frame.data, header.length);
        command->input_length = header.length;
        command->input_ended = !header.length;
    } else if (header.type == FRAME_SIGNAL) {
        /* The command may not have its own process group yet. */
        if (kill(-command->pid, (int)frame.signal) < 0) {
            kill(command->pid, (int)frame.signal);
        }
    } else if (header.type == FRAME_WINDOW) {
        ioctl(command->fds[1], TIOCSWINSZ, &frame.window);
    }
}

/* Reaps orphans too. Returns the command's status, or -1 while it runs. */
static int reap(const Command *command)
{
    int status;
    pid_t pid;

    while ((pid = waitpid(-1, &status, WNOHANG)) > 0) {
        if (pid == command->pid) {
            return WIFEXITED(status) ? WEXITSTATUS(status)
                                     : 128 + WTERMSIG(status);
        }
    }
    return -1;
}

static void interrupt_poll(int signal_number)
{
    (void)signal_number;
}

static int relay(Command *command)
{
    sigset_t while_waiting;
    int status;

    sigemptyset(&while_waiting);
    sigaddset(&while_waiting, SIGPIPE);
    while ((status = reap(command)) < 0) {
        struct pollfd fds[] = {
            { command->input_length ? command->fds[0] : -1, POLLOUT, 0 },
            { command->fds[1], POLLIN, 0 },
            { command->fds[2], POLLIN, 0 },
            { port_fd, POLLIN, 0 },
        };

        if (command->input_ended && !command->input_length &&
            command->fds[0] >= 0) {
            if (command->terminal) {
                write_all(command->fds[0], "\4", 1);
            }
            close_stream(command, 0);
        }
        if (ppoll(fds, 4, NULL, &while_waiting) < 0) {
            continue;
        }
        if (fds[0].revents) {
            relay_input(command);
        }
        for (int stream = 1; stream <= 2; stream++) {
            if (fds[stream].revents) {
                relay_output(command, stream);
            }
        }
        if (fds[3].revents) {
            obey_host(command);
        }
    }
    return status;
}

int command_run(const Job *job)
{
    Command command = {
        .terminal = job->setup.flags & JOB_TERMINAL,
        .input = job->input,
        .input_length = job->input_length,
        .input_ended = job->input_ended,
    };
    sigset_t blocked;
    int status;

    sigemptyset(&blocked);
    sigaddset(&blocked, SIGCHLD);
    sigaddset(&blocked, SIGPIPE);
    sigprocmask(SIG_SETMASK, &blocked, NULL);
    signal(SIGCHLD, interrupt_poll);

    if (command.terminal) {
        start_on_terminal(&command, job);
    } else {
        start_on_pipes(&command, job);
    }
    for (int i = 0; i < 3; i++) {
        fcntl(command.fds[i], F_SETFL, O_NONBLOCK);
    }
    port_send(FRAME_STARTED, NULL, 0);
    if (!command.input_length && !command.input_ended) {
        port_send(FRAME_STDIN_TAKEN, NULL, 0);
    }
    status = relay(&command);

    /* Whatever it left running ends here, so that the streams run dry. */
    kill(-1, SIGKILL);
    for (int stream = 1; stream <= 2; stream++) {
        while (command.fds[stream] >= 0 && relay_output(&command, stream)) {
        }
    }
    return status;
}
