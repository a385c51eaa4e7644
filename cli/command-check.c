#include "cli/commands.h"
int command_check(char **a)
{
    return 125;
}
int command_repro(char **a)
{
    return 125;
}
