/* ---- The test ---- */

static bool run(void)
{
$RUN
}

int main(void)
{
    /* If the driver crashes, what has been printed should still be seen. */
    setvbuf(stdout, NULL, _IONBF, 0);
    open_context();
    bool passed = run();
    eglMakeCurrent(display, NULL, NULL, NULL);
    eglTerminate(display);
    puts(passed ? "PASS" : "FAIL");
    return passed ? PASSED : getenv("REPRO_DETAILED_EXIT") ? WRONG_PIXELS : FAILED;
}
