import { Data } from "effect"

/** A block that was composed, and what it rests on. */
export interface Composed<Block> {
  readonly block: Block
  /** The feeds that it reads, loaded or not. */
  readonly feeds: ReadonlyArray<string>
  /** Other sources, each with its time if that is known. */
  readonly findings?: ReadonlyMap<string, number | undefined>
  /** What a reader must know so as not to misread it. */
  readonly notes?: ReadonlyArray<string | false>
}

/** The data for a block is missing. It is left out, since an empty one would read as good news. */
export class BlockUnavailable extends Data.TaggedError("BlockUnavailable") {}
