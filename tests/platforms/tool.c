// A Windows program in a compiler's place, with the fault that TOOL_FAULT names.

#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <windows.h>

int main(int count, char **words) {
    const char *last = words[count - 1], *fault = getenv("TOOL_FAULT");
    if (!strcmp(last, "--version")) return puts("1.2.3.4") < 0;
    if (!strcmp(last, "helper")) Sleep(INFINITE);
    if (!strcmp(fault, "refuses")) {
        fputs("shader.hlsl:1:1: error: not today\n", stderr);
        ExitProcess((UINT)E_FAIL);
    }
    if (!strcmp(fault, "hangs")) {
        char line[4096];
        STARTUPINFOA start = {.cb = sizeof start};
        PROCESS_INFORMATION helper;
        snprintf(line, sizeof line, "\"%s\" helper", words[0]);
        if (CreateProcessA(NULL, line, NULL, NULL, FALSE, 0, NULL, NULL, &start, &helper)) Sleep(INFINITE);
        return 1;
    }
    // With a reason printed, only the exit code tells this from a refusal.
    fputs("last words\n", stderr);
    fflush(stderr);
    *(volatile char *)NULL = 0;
}
