const forProduction = /^(main|default|prod|production|runtime|deploy|staging|release)$/
const forDevelopment =
  /^(dev|develop|development|debug|tests?|testing|e2e|ci|qa|lint|linters?|linting|format|style|checks?|typing|types|typecheck|mypy|docs?|documentation|bench|benchmarks?|coverage)$/

/**
 * Whether a named group of dependencies is for development. Tools leave the names to their users, who also keep a web
 * server or a database driver in a group, so any other name does not tell.
 */
const scopeOfGroup = (name: string): boolean | null => {
  const words = name
    .replace(/(?<=[a-z])(?=[A-Z])/g, " ")
    .toLowerCase()
    .split(/[^a-z\d]+/)
  const [isForProduction, isForDevelopment] = [forProduction, forDevelopment].map((pattern) =>
    words.some((word) => pattern.test(word)),
  )
  return isForProduction ? false : isForDevelopment ? true : null
}

/** Of a dependency that is in all these groups. */
export const scopeOfGroups = (names: ReadonlyArray<string>): boolean | null => {
  const scopes = names.map(scopeOfGroup)
  return scopes.includes(false) ? false : scopes.length === 0 || scopes.includes(null) ? null : true
}
