// The least that any proxy costs: passes requests to the given origin and replies back, and reads neither.
import { createServer, get } from "node:http"

const server = createServer(({ url, headers }, response) =>
  get(process.argv[2] + url, { headers }, (reply) => reply.pipe(response.writeHead(reply.statusCode, reply.headers))),
)
server.listen(0, "127.0.0.1", () => console.log(`listening on http://127.0.0.1:${server.address().port}`))
