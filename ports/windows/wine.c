/* Rust's standard library takes its random bytes from bcryptprimitives.dll, which Wine 8 lacks.
 * This stands in for it in the checks. Windows has its own. */

#include <windows.h>

BOOLEAN NTAPI SystemFunction036(PVOID buffer, ULONG length);

__declspec(dllexport) BOOL WINAPI ProcessPrng(PBYTE buffer, SIZE_T length) {
    return SystemFunction036(buffer, (ULONG)length);
}
