const forProduction = /^(main|default|prod|production|runtime|deploy|staging|release)$/
const forDevelopment =
  /^(dev|develop|development|tests?|e2e|qa|lint|linters?|linting|typing|typecheck|mypy|bench|benchmarks?|coverage)$/
/** Beside another word these may name a feature, as in `health-checks`, `mime-types` or `google-docs`. */
const forDevelopmentAlone = /^(debug|testing|ci|format|style|checks?|types?|docs?|documentation)$/
const neutral = /^(unit|integration|deps|dependencies|tools)$/

/**
 * Whether a named group of dependencies is for development. Tools leave the names to their users, who also keep a web
 * server or a database driver in a group, so any other name does not tell.
 */
const scopeOfGroup = (name: string): boolean | null => {
  const words = name
    .replace(/(?<=[a-z])(?=[A-Z])/g, " ")
    .toLowerCase()
    .split(/[^a-z\d]+/)
    .filter((word) => !neutral.test(word))
  if (words.some((word) => forProduction.test(word))) return false
  if (words.some((word) => forDevelopment.test(word))) return true
  return (words.length > 0 && words.every((word) => forDevelopmentAlone.test(word))) || null
}

/** Of a dependency that is in all these groups. */
export const scopeOfGroups = (names: ReadonlyArray<string>): boolean | null => {
  const scopes = names.map(scopeOfGroup)
  return scopes.includes(false) ? false : scopes.length === 0 || scopes.includes(null) ? null : true
}
