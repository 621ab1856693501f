/* The heap and the object tables from C, and what a program pays for them. */
#include "tests/runtime/memory.h"

#include <string.h>

static void every_call_works_from_c_on_both_models(void **state) {
    (void)state;
    const char *options[] = {"", "-Oirs -Cl"};
    for (size_t i = 0; i < G_N_ELEMENTS(options); i++) {
        g_autoptr(Rig) cart = rig_new("%s tests/runtime/programs/memory.c", options[i]);
        assert_int_equal(rig_run_to_exit(cart, 1), 0);
        rig_boot(cart, CPU_LYNX1);
        assert_int_equal(rig_run_to_exit(cart, 1), 0);
    }
}

static void a_program_links_only_what_it_calls(void **state) {
    (void)state;
    g_autoptr(Rig) cart = rig_new("runtime/workloads/objects/main.s");
    g_autofree char *path = g_strdup(rig_cart(cart));
    memcpy(strrchr(path, '.'), ".map", 5);
    g_autofree char *map = NULL;
    assert_true(g_file_get_contents(path, &map, NULL, NULL));
    assert_non_null(strstr(map, "objects-pass.o"));
    const char *unused[] = {"heap-tidy",     "heap-move",       "heap-resize",
                            "heap-describe", "objects-sprites", "objects-collide",
                            "objects-scan",  "objects-wide",    "objects-long_timer"};
    for (size_t i = 0; i < G_N_ELEMENTS(unused); i++)
        assert_null(strstr(map, unused[i]));
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_call_works_from_c_on_both_models),
        cmocka_unit_test(a_program_links_only_what_it_calls),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
