import { buffer } from "node:stream/consumers"
import { pipeline } from "node:stream/promises"
import {
  brotliDecompressSync,
  constants,
  createBrotliCompress,
  createBrotliDecompress,
  createGunzip,
  createGzip,
  gunzipSync,
} from "node:zlib"

export const decompressors = {
  gzip: { stream: createGunzip, whole: gunzipSync },
  brotli: { stream: createBrotliDecompress, whole: brotliDecompressSync },
}

export type Compression = keyof typeof decompressors

export const gzipOf = (chunks: AsyncIterable<Buffer | string>, level: number): Promise<Buffer> =>
  pipeline(chunks, createGzip({ level }), buffer)

/** The window is kept small, since every reader allocates it. */
const fastBrotli = { [constants.BROTLI_PARAM_QUALITY]: 1, [constants.BROTLI_PARAM_LGWIN]: 18 }

/** For text that stays in this process. It takes less time and space than the fastest gzip. */
export const brotliOf = (chunks: AsyncIterable<string>): Promise<Buffer> =>
  pipeline(chunks, createBrotliCompress({ params: fastBrotli }), buffer)
