import { Effect, Hash } from "effect"

export interface Example {
  readonly text: string
  readonly labels: ReadonlyArray<string>
}

export interface Classifier {
  readonly labels: ReadonlyArray<string>
  /** A probability for each of `labels`. */
  readonly score: (text: string) => ReadonlyArray<number>
}

const leastExamplesOfLabel = 5
const leastExamplesOfTerm = 2
const epochs = 20
const learningRate = 0.5

/** Letters only: version numbers and ids tell a model which product it is, not what the flaw does. */
export const wordsOf = (text: string): ReadonlyArray<string> => text.toLowerCase().match(/[a-z]{2,}/g) ?? []

const termsOf = (text: string): ReadonlySet<string> => {
  const terms = new Set<string>()
  let previous: string | undefined
  for (const word of wordsOf(text)) {
    terms.add(word)
    if (previous !== undefined) terms.add(`${previous} ${word}`)
    previous = word
  }
  return terms
}

const frequent = (lists: ReadonlyArray<Iterable<string>>, least: number): ReadonlyArray<[string, number]> => {
  const counts = new Map<string, number>()
  for (const list of lists) for (const item of list) counts.set(item, (counts.get(item) ?? 0) + 1)
  return [...counts].filter(([, count]) => count >= least)
}

interface Term {
  readonly rarity: number
  /** One for each label. */
  readonly weights: Float64Array
}

type Vector = ReadonlyArray<{ readonly value: number; readonly weights: Float64Array }>

const addScaled = (target: Float64Array, source: Float64Array, factor: number): void => {
  for (let index = 0; index < target.length; index++) {
    target[index] = (target[index] ?? 0) + factor * (source[index] ?? 0)
  }
}

/**
 * One logistic regression a label, over TF-IDF of words and word pairs. The same examples give the same model.
 * It pauses before each epoch, so that a server goes on answering while it learns.
 */
export const trainClassifier = Effect.fnUntraced(function* (
  examples: ReadonlyArray<Example>,
): Effect.fn.Return<Classifier> {
  const labels = frequent(
    examples.map((example) => example.labels),
    leastExamplesOfLabel,
  ).map(([label]) => label)
  const vocabulary = new Map<string, Term>(
    frequent(
      examples.map(({ text }) => termsOf(text)),
      leastExamplesOfTerm,
    ).map(([term, count]) => [
      term,
      { rarity: 1 + Math.log(examples.length / count), weights: new Float64Array(labels.length) },
    ]),
  )
  const bias = new Float64Array(labels.length)

  const vectorOf = (text: string): Vector => {
    const terms = [...termsOf(text)].flatMap((term) => vocabulary.get(term) ?? [])
    const length = Math.sqrt(terms.reduce((sum, { rarity }) => sum + rarity ** 2, 0))
    return terms.map(({ rarity, weights }) => ({ value: rarity / length, weights }))
  }
  const predict = (vector: Vector): Float64Array => {
    const logits = bias.slice()
    for (const { value, weights } of vector) addScaled(logits, weights, value)
    return logits.map((logit) => 1 / (1 + Math.exp(-logit)))
  }

  yield* Effect.yieldNow
  // Examples come grouped by product and year, which gradient descent must not meet in that order.
  const lessons = examples
    .toSorted((a, b) => Hash.string(a.text) - Hash.string(b.text))
    .map(({ text, labels: right }) => ({
      vector: vectorOf(text),
      wanted: Float64Array.from(labels, (label) => Number(right.includes(label))),
    }))
  for (let epoch = 0; epoch < epochs; epoch++) {
    yield* Effect.yieldNow
    const rate = learningRate * (1 - epoch / epochs)
    for (const { vector, wanted } of lessons) {
      const error = predict(vector)
      addScaled(error, wanted, -1)
      addScaled(bias, error, -rate)
      for (const { value, weights } of vector) addScaled(weights, error, -rate * value)
    }
  }
  return { labels, score: (text) => Array.from(predict(vectorOf(text))) }
})
