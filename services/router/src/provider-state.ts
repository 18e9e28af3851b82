import { asObject, type JsonObject, parseJson } from "./json.ts";

/** What `provider_state` holds, as JSON, on a reasoning part or a call. */
export interface ProviderState {
  /** The chat completions field that the reasoning came in. */
  readonly field?: string;
  /** Bound to the prompt that it answered, so it is valid only within its context. */
  readonly signed?: JsonObject;
  /** The provider refused the signatures before this message, so they are never sent again. */
  readonly voidsEarlier?: boolean;
  /** The model refused the images before this message, so it gets notes in their place. */
  readonly refusedImages?: boolean;
  /** The same, except for those that came after the reply before this one. */
  readonly refusedSeenImages?: boolean;
  /** What the model wrote before it acted, in a text protocol for tools. */
  readonly notes?: Readonly<Record<string, string>>;
}

const NONE: ProviderState = {};
const decoded = new WeakMap<Uint8Array, ProviderState>();

export function encodeState(state: ProviderState | undefined): Uint8Array {
  return new TextEncoder().encode(state ? JSON.stringify(state) : "");
}

export function decodeState(bytes: Uint8Array): ProviderState {
  if (bytes.length === 0) return NONE;
  const state = decoded.get(bytes) ?? asObject(parseJson(new TextDecoder().decode(bytes)));
  decoded.set(bytes, state);
  return state;
}
