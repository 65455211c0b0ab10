/* What a Rust program needs of Microsoft's C runtime and of Windows, and MinGW's libraries and Wine lack. */
#include <windows.h>

#ifdef ENTRY
int main(int count, char **words);

/* Rust asks Windows for its arguments itself. */
void mainCRTStartup(void) { exit(main(0, NULL)); }
#endif

#ifdef SUPPORT
BOOL _DllMainCRTStartup(void) { return TRUE; }

/* The compiler refers to these two for floats and for panics. */
int _fltused;
void *type_info_table __asm__("\"??_7type_info@@6B@\"");

/* The linker sorts sections by name, so these enclose the thread-local data and its callbacks. */
#define PLACED(name) __attribute__((section(name), used))
PLACED(".tls") char _tls_start;
PLACED(".tls$ZZZ") char _tls_end;
PLACED(".CRT$XLA") const PIMAGE_TLS_CALLBACK first_callback = NULL;
PLACED(".CRT$XLZ") const PIMAGE_TLS_CALLBACK last_callback = NULL;
ULONG _tls_index;
const IMAGE_TLS_DIRECTORY _tls_used = {
    .StartAddressOfRawData = (ULONG_PTR)&_tls_start,
    .EndAddressOfRawData = (ULONG_PTR)&_tls_end,
    .AddressOfIndex = (ULONG_PTR)&_tls_index,
    .AddressOfCallBacks = (ULONG_PTR)(&first_callback + 1),
};

/* A large frame must touch its pages in order, which GCC's routine does and Wine's does not. */
__asm__(".text\n.globl __chkstk\n__chkstk: jmp ___chkstk_ms");
#endif

#ifdef RANDOM
#include <ntsecapi.h>

/* The standard library seeds its hash tables with this. */
__declspec(dllexport) BOOL ProcessPrng(BYTE *bytes, SIZE_T count) { return RtlGenRandom(bytes, count); }
#endif
