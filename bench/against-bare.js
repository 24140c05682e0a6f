import { writeFileSync } from "node:fs"
import { join } from "node:path"
import { median, scratchFolder, start, throughput } from "./support.js"

const rounds = 5

/** Puts the same load on Glacis and on a bare node:http server that gives the same reply, by turns: machines drift. */
export const againstBare = async (request) => {
  const replyFile = join(scratchFolder(), "reply.json")
  writeFileSync(replyFile, await (await fetch(request.url, request)).text())
  const bare = start(process.execPath, ["bench/bare-server.js", replyFile])
  const [, url] = await bare.printed(/listening on (\S+)/)
  const round = async () => [await throughput(request), await throughput({ ...request, url })]
  // The first round warms both up.
  await round()
  const pairs = []
  while (pairs.length < rounds) pairs.push(await round())
  await bare.stop()
  const of = (figure, digits) => median(pairs.map(figure)).toFixed(digits)
  return `${of(([ours]) => ours, 0)}/s, bare ${of(([, theirs]) => theirs, 0)}/s: ${of(([ours, theirs]) => ours / theirs, 2)}`
}
