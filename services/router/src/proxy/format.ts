import type { Usage } from "@nanohermes/proto/conversation/v1/conversation_pb";
import type { Finish } from "../draft.ts";
import type { JsonObject } from "../json.ts";
import type { Target } from "../targets.ts";
import type { ApiMode } from "../wires.ts";
import type { Carried } from "./carried-state.ts";
import type { Field } from "./field.ts";
import type { Translation } from "./translation.ts";

/** A format as a client speaks it. It is the mirror of a Wire: it reads requests and writes replies. */
export interface ClientFormat {
  /** A target with this mode gets the client's own body. */
  readonly apiMode: ApiMode;
  readonly native: Native;
  /** Checks what every target needs, and gives the most output that the request allows. */
  check(body: Field): number | undefined;
  translate(body: Field, translation: Translation): void;
  createWriter(setting: WriterSetting): Writer;
}

/** The little that changes when a body passes through. */
export interface Native {
  /** Members to set, so that the output stays within `limit` and usage is reported. */
  changesFor(body: JsonObject, target: Target, limit: number | undefined): JsonObject;
  /**
   * Has `reopen` give back each signature in `body`, which it may change, and removes the reasoning whose signature
   * is withheld. Returns the members to set.
   */
  reopenSignatures(body: JsonObject, reopen: (token: string) => string | undefined, target: Target): JsonObject;
  /** The text of any reply or event that holds a signature matches. */
  readonly signatureHint: RegExp;
  signaturesIn(replyOrEvent: JsonObject): Slot[];
  /** Whole events, less any that only we asked for and the request with this body did not. */
  withoutUnasked?(events: string, body: JsonObject): string;
}

export type Slot = readonly [holder: JsonObject, name: string];

export interface WriterSetting {
  readonly body: JsonObject;
  readonly model: string;
  /** Sends an event. It does nothing if the client did not ask for a stream. */
  emit(data: JsonObject | string, name?: string): void;
  pack(carried: Carried): string;
}

/** Is told of a reply in order: `begin`, any prose, any calls, `end`. */
export interface Writer {
  begin(usage: Usage): void;
  prose(kind: "text" | "reasoning"): Prose;
  call(call: ClientCall): void;
  /** Returns the reply as one body. */
  end(ending: Ending): JsonObject;
}

export interface Prose {
  append(text: string): void;
  /** `carried` matters only to reasoning. */
  close(carried: Carried): void;
}

/** A tool as the client declared it. */
export interface ClientTool {
  readonly name: string;
  readonly namespace?: string | undefined;
  /** A "custom" tool takes free text, and a "search" finds more tools. Unset is a function. */
  readonly kind?: "custom" | "search" | undefined;
}

export interface ClientCall extends ClientTool {
  readonly id: string;
  /** As the model wrote them, so not always JSON. */
  readonly arguments: string;
  /** The output limit came in the middle of the arguments. */
  readonly isCut: boolean;
}

export interface Ending {
  readonly finish: Exclude<Finish, "failed">;
  readonly usage: Usage;
  readonly stopSequence: string | undefined;
}
