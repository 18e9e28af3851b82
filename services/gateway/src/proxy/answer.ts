import type { Endpoint, ForwardResponse } from "@nanohermes/proto/router/v1/proxy_pb";
import { errorOf } from "./failures.ts";

/** The router's answer to a proxied request: a head, and then chunks. Its failure is thrown. */
export class Answer implements AsyncIterable<string> {
  lastChunk = "";
  readonly #items: AsyncIterator<ForwardResponse>;
  readonly #endpoint: Endpoint;

  constructor(items: AsyncIterable<ForwardResponse>, endpoint: Endpoint) {
    this.#items = items[Symbol.asyncIterator]();
    this.#endpoint = endpoint;
  }

  /** The first chunk comes with the head. */
  async begin(): Promise<NonNullable<ForwardResponse["head"]>> {
    const first = await this.#next();
    if (!first?.head) throw new Error("The router's answer has no head.");
    return first.head;
  }

  /** The only chunk of an answer that is not streamed. */
  async whole(): Promise<string> {
    const body = this.lastChunk;
    await this.#next();
    return body;
  }

  async *[Symbol.asyncIterator](): AsyncGenerator<string> {
    do yield this.lastChunk;
    while (await this.#next());
  }

  close(): Promise<unknown> | undefined {
    return this.#items.return?.();
  }

  async #next(): Promise<ForwardResponse | undefined> {
    const { done, value } = await this.#items.next();
    if (done) return undefined;
    if (value.failure) {
      // Read to its end, the call is not counted as cancelled.
      await this.#items.next();
      throw errorOf(value.failure, this.#endpoint);
    }
    this.lastChunk = value.chunk;
    return value;
  }
}
