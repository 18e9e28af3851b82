// An exchange is one two-way gRPC stream that carries many calls. grpc-js spends far more on starting a call than on a
// message, and a worker makes four calls in every step. Each message is one or more frames.
import type { MethodDefinition } from "@grpc/grpc-js";
import { MAX_INTERNAL_MESSAGE_BYTES } from "../rpc.ts";

const same = (bytes: Buffer): Buffer => bytes;

/** Its frames are released: a change to them needs another path. */
export const EXCHANGE: MethodDefinition<Buffer, Buffer> = {
  path: "/nanohermes.platform.v1.CallService/Exchange",
  requestStream: true,
  responseStream: true,
  requestSerialize: same,
  requestDeserialize: same,
  responseSerialize: same,
  responseDeserialize: same,
};

export const Kind = {
  /** From the client: the method's path and the headers as a line of JSON, then the request. */
  START: 1,
  CANCEL: 2,
  /** From the server: a response. */
  ITEM: 3,
  END: 4,
  /** The handler's code in one byte, then its message. */
  FAIL: 5,
} as const;

export interface Frame {
  readonly id: number;
  readonly kind: number;
  readonly body: Buffer;
}

/** The call's id, the kind, and the length of the body. */
const HEAD_BYTES = 9;
/** A larger body would end the exchange, and every call on it. */
export const MAX_BODY_BYTES = MAX_INTERNAL_MESSAGE_BYTES - HEAD_BYTES;
/** Frames are joined only up to this size, so that no message outgrows the limit because of its neighbours. */
const MESSAGE_BYTES = 256 * 1024;

/** Throws a RangeError if the message is cut short. */
export function readFrames(message: Buffer): Frame[] {
  const frames: Frame[] = [];
  for (let at = 0; at < message.length; ) {
    const end = at + HEAD_BYTES + message.readUInt32BE(at + 5);
    if (end > message.length) throw new RangeError("A frame is longer than its message.");
    const body = message.subarray(at + HEAD_BYTES, end);
    frames.push({ id: message.readUInt32BE(at), kind: message.readUInt8(at + 4), body });
    at = end;
  }
  return frames;
}

/** Sends the frames of one turn of the event loop as one message. */
export class FrameWriter {
  readonly #send: (message: Buffer) => void;
  #parts: Uint8Array[] = [];
  #bytes = 0;

  constructor(send: (message: Buffer) => void) {
    this.#send = send;
  }

  write(id: number, kind: number, ...body: Uint8Array[]): void {
    const length = body.reduce((sum, part) => sum + part.length, 0);
    if (this.#bytes + length > MESSAGE_BYTES) this.flush();
    if (this.#bytes === 0) setImmediate(() => this.flush());
    const head = Buffer.allocUnsafe(HEAD_BYTES);
    head.writeUInt32BE(id, 0);
    head.writeUInt8(kind, 4);
    head.writeUInt32BE(length, 5);
    this.#parts.push(head, ...body);
    this.#bytes += HEAD_BYTES + length;
  }

  flush(): void {
    if (this.#bytes === 0) return;
    const message = Buffer.concat(this.#parts, this.#bytes);
    this.#parts = [];
    this.#bytes = 0;
    this.#send(message);
  }
}
