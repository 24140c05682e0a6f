// How the command's modules are grouped. A chunk is what a start reads or leaves unread.

const ownModule = /\/packages\/([\w-]+)\/src\/(.*)$/
const effectModule = /\/node_modules\/(?:effect|@effect\/[\w-]+)\/dist\/(.*)\.js$/
const libraryModule = /.*\/node_modules\/((?:@[^/]+\/)?[^/]+)\//

/** What every command needs of Effect. Calls within one chunk are cheaper to load than calls between chunks. */
const effectCore = new RegExp(
  `^(${[
    "Array|Cause|Context|Data|Deferred|Duration|Effect|Effectable|Equal|Exit|Formatter|Function|Hash|Inspectable|Layer",
    "Logger|Option|Order|Pipeable|Predicate|Record|Redactable|References|Result|Runtime|Scheduler|Scope|Struct|Utils",
    "Schema|SchemaAST|SchemaGetter|SchemaParser|SchemaTransformation",
    "internal/schema/(annotations|compilerRegistry|content|interpreter|make|parser|toCodec)",
    "cli/(CliConfig|CliError|Command|Flag|GlobalFlag|Param|Primitive|internal/(command|config|help|lexer|parser))",
    "NodeRuntime|internal/(core|effect|fiberCachedKeys|layer|option|predicate|record|references|result|stackTraceLimit|utils)",
  ].join("|")})$`,
)

const withSlashes = (id) => id.replaceAll("\\", "/")

/** Importing this is what turns on Effect's schema compiler. */
const isSwitch = (id) => id.endsWith("enable.js")

/** Glacis and Effect do nothing at import but make constants. Other libraries promise no such thing. */
export const isPure = (id) => {
  const path = withSlashes(id)
  return !libraryModule.test(path) || (effectModule.test(path) && !isSwitch(path))
}

/** Glacis goes by folder, Effect by module, and other libraries by package. */
export const chunkOf = (id, graph) => {
  const path = withSlashes(id)
  const [, effect] = effectModule.exec(path) ?? []
  if (effect !== undefined) return effectCore.test(effect) ? "effect" : `effect/${effect}`
  const [, library] = libraryModule.exec(path) ?? []
  if (library !== undefined) return library
  const [, workspace, file] = ownModule.exec(path) ?? []
  if (workspace === undefined) return null
  // Its neighbours must not set off the switch.
  if (graph.getModuleInfo(id).importedIds.some(isSwitch)) return `${workspace}/${file}`
  return [workspace, ...file.split("/").slice(0, -1)].join("/")
}
