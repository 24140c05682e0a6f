/** The name of an organisation or a team as it is stored: without the spaces that nobody would see. */
export const tidyName = (name: string): string => name.trim().replace(/\s+/g, " ")
