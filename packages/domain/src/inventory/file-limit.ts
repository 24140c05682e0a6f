export const maxLockfileBytes = 64 * 2 ** 20
