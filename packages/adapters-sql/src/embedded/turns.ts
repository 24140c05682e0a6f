/** A caller is waiting for work in the `call` lane. Nobody waits for `background` work. */
export type Lane = "call" | "background"

/** The longest pause that is expected between two statements of one call. */
const pauseMillis = 15

const mostOwedMillis = 400

/**
 * Grants turns on the engine, first come first served within a lane, as a promise of the function that ends the turn.
 * Background work yields to calls, pauses included, for as long as it last held the engine. So a call waits for one
 * batch of an import and not one for each of its statements, and a flood of calls cannot starve a sync.
 */
export const makeTurns = (): ((lane: Lane) => Promise<() => void>) => {
  const waiting: Record<Lane, Array<(endTurn: () => void) => void>> = { call: [], background: [] }
  let holder: Lane | undefined
  let [owedToCalls, settledAt, pauseEnd] = [0, 0, 0]
  let timer: NodeJS.Timeout | undefined

  const settle = (): void => {
    const elapsed = performance.now() - settledAt
    settledAt += elapsed
    if (holder === "background") owedToCalls = Math.min(owedToCalls + elapsed, mostOwedMillis)
    else if (waiting.background.length > 0) owedToCalls = Math.max(owedToCalls - elapsed, 0)
  }

  const grant = (lane: Lane): void => {
    holder = lane
    waiting[lane].shift()?.(() => {
      settle()
      if (lane === "call") pauseEnd = settledAt + pauseMillis
      holder = undefined
      grantNext()
    })
  }

  const grantNext = (): void => {
    if (holder !== undefined) return
    clearTimeout(timer)
    settle()
    const hasBackground = waiting.background.length > 0
    const giveWayFor = Math.min(owedToCalls, pauseEnd - settledAt)
    if (waiting.call.length > 0) grant(hasBackground && owedToCalls === 0 ? "background" : "call")
    else if (hasBackground && giveWayFor <= 0) grant("background")
    else if (hasBackground) timer = setTimeout(grantNext, giveWayFor)
  }

  return (lane) =>
    new Promise((granted) => {
      settle()
      waiting[lane].push(granted)
      grantNext()
    })
}
