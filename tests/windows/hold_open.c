// hold_open FILE all|no-deleting: keeps a file open, as an editor may, until standard input ends.

#include <stdio.h>
#include <string.h>
#include <windows.h>

int main(int argc, char** argv) {
  if (argc != 3)
    return 2;
  const DWORD sharing =
      FILE_SHARE_READ | FILE_SHARE_WRITE | (strcmp(argv[2], "all") == 0 ? FILE_SHARE_DELETE : 0);
  if (CreateFileA(argv[1], GENERIC_READ, sharing, NULL, OPEN_EXISTING, 0, NULL) == INVALID_HANDLE_VALUE)
    return 1;
  puts("open");
  fflush(stdout);
  getchar();
}
