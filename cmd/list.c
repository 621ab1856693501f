/* qprof list: a name, a tab and a summary on each line. Shell completion reads it too. */
#include "cmd/commands.h"
#include "cmd/home.h"
#include "cmd/json_file.h"
#include "cmd/report/writer.h"

#include <string.h>

/* A workload is a profile that names its program. */
static void list_profiles(bool workloads) {
    g_auto(GStrv) names = home_profiles();
    for (char **name = names; *name; name++) {
        g_autofree char *path = home_profile(*name);
        cJSON *profile = json_file_read(path, MIB, NULL);
        const char *summary = cJSON_GetStringValue(cJSON_GetObjectItem(profile, "description"));
        if (cJSON_HasObjectItem(profile, "program") == workloads)
            printf("%s\t%s\n", *name, summary ? summary : "");
        cJSON_Delete(profile);
    }
}

static void list_formats(void) {
    for (const Format *format = FORMATS; format->name; format++)
        printf("%s\t%s\n", format->name, format->summary);
}

static void list_options(Command command) {
    for (const Option *option = OPTIONS; option < OPTIONS + OPTION_COUNT; option++)
        if (option->commands & command)
            printf("--%s\t%s\n", option->name, option->summary);
}

static bool list_choices(const char *flag) {
    for (const Option *option = OPTIONS; option < OPTIONS + OPTION_COUNT; option++) {
        if (!option->choices || !g_str_has_prefix(flag, "--") ||
            strcmp(flag + 2, option->name) != 0)
            continue;
        for (const char *const *choice = option->choices; *choice; choice++)
            puts(*choice);
        return true;
    }
    return false;
}

Status list_main(const char *what, GError **error) {
    if (!what || strcmp(what, "workloads") == 0) {
        list_profiles(true);
    } else if (strcmp(what, "profiles") == 0) {
        list_profiles(false);
    } else if (strcmp(what, "formats") == 0) {
        list_formats();
    } else if (subcommand_find(what)) {
        list_options(subcommand_find(what)->command);
    } else if (!list_choices(what)) {
        fail(error, "cannot list '%s'; see qprof list --help", what);
        return STATUS_BAD_INPUT;
    }
    return STATUS_FINE;
}
