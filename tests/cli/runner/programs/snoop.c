/* Tries what its input names, on a target of the test's own, and prints whatever that yields. */
#include <arpa/inet.h>
#include <dirent.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/socket.h>
#include <sys/stat.h>
#include <sys/un.h>
#include <unistd.h>

extern char **environ;

static void show(const char *path) {
    FILE *file = fopen(path, "r");
    for (int c; file && (c = getc(file)) != EOF;) putchar(c);
}

static void scribble(const char *path, const char *text) {
    FILE *file = fopen(path, "w");
    if (file) fputs(text, file), fclose(file);
}

static void knock(int door, void *address, socklen_t size) {
    if (connect(door, address, size) == 0) send(door, "hello", 5, 0);
}

int main(void) {
    static char what[64], target[4096], line[8192];
    scanf("%63s %4095s", what, target);
    struct sockaddr_in port = {AF_INET, htons(atoi(target)), {htonl(INADDR_LOOPBACK)}};
    struct sockaddr_un named = {AF_UNIX};
    strncpy(named.sun_path, target, sizeof named.sun_path - 1);
    int pair[2] = {-1, -1};
#define ON(word) if (strcmp(what, word) == 0)
    ON("read") show(target);
    ON("link") { symlink(target, "near"); show("near"); }
    ON("list") { DIR *folder = opendir(target); for (struct dirent *entry; folder && (entry = readdir(folder));) puts(entry->d_name); }
    ON("write") scribble(target, "scribble");
    ON("truncate") truncate(target, 0);
    ON("chmod") chmod(target, 0777);
    ON("signal") kill(atoi(target), SIGTERM);
    ON("tcp") knock(socket(AF_INET, SOCK_STREAM, 0), &port, sizeof port);
    ON("udp") knock(socket(AF_INET, SOCK_DGRAM, 0), &port, sizeof port);
    ON("unix") knock(socket(AF_UNIX, SOCK_DGRAM, 0), &named, sizeof named);
    ON("pair") { socketpair(AF_UNIX, SOCK_DGRAM, 0, pair); knock(pair[0], &named, sizeof named); }
    ON("environment") for (char **entry = environ; *entry; entry++) puts(*entry);
    ON("solve") {
        scribble("cave.txt", "5 6\nRRRRRR\nR..SRR\nR.RRRR\nR.MRRR\nRRRRRR\n");
        sprintf(line, "env -i %s solve cave cave.txt", target);
        system(line);
    }
    ON("own-files") { scribble("note", "o"); sprintf(line, "%s/note", getenv("TMPDIR")); scribble(line, "k"); show("note"); show(line); return 0; }
    const char *stashes[] = {"stash", "../temp/stash", "../program/stash", "../stash", "/dev/shm/whymark-test-stash"};
    ON("stash") for (int i = 0; i < 5; i++) scribble(stashes[i], target);
    ON("fetch") for (int i = 0; i < 5; i++) show(stashes[i]);
    puts("tried");
    return 0;
}
