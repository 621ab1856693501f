/* Copies the file named first to the one named second. The exit status says which step failed. */
#include <fcntl.h>
#include <unistd.h>

static char buffer[16];

int main(int argc, char **argv) {
    int from, to, count;
    if (argc != 3 || argv[3])
        return 10;
    if ((from = open(argv[1], O_RDONLY)) < 0)
        return 11;
    if ((to = open(argv[2], O_WRONLY | O_CREAT | O_TRUNC)) < 0)
        return 12;
    while ((count = read(from, buffer, sizeof buffer)) > 0) {
        write(to, buffer, count);
        write(STDOUT_FILENO, buffer, count);
    }
    return close(from) || close(to) || !close(to) ? 13 : 0;
}
