import { createHash } from "node:crypto";
import { create, toBinary } from "@bufbuild/protobuf";
import { timestampNow } from "@bufbuild/protobuf/wkt";
import { Code, invalid, RpcError, refused } from "@nanohermes/platform/errors";
import { newId } from "@nanohermes/platform/ids";
import { forTextColumn, oneLine } from "@nanohermes/platform/text";
import { isNoActivity } from "@nanohermes/proto/heartbeat";
import { EventSchema } from "@nanohermes/proto/session/v1/events_pb";
import {
  type Profile,
  ProfileSchema,
  type SubmitRequest,
  SubmitRequestSchema,
} from "@nanohermes/proto/session/v1/session_pb";
import { resolveProfile } from "../agents/opening.ts";
import type { Roster } from "../agents/roster.ts";
import { announceEvents, wakeWorkers } from "../announce.ts";
import type { Deps, SessionHandlers } from "../deps.ts";
import { noSuchSession, sessionInUse, userDisabled } from "../errors.ts";
import { checkedName } from "../session-name.ts";
import { encodeEvent, insertInput, type Submission, type Submitted } from "../store/log.ts";
import type { TryOpen } from "../store/openings.ts";
import { insertQuietInput } from "../store/quiet-input.ts";

const DEFAULT_TITLE_LENGTH = 60;

const sha256 = (data: string | Uint8Array): Buffer => createHash("sha256").update(data).digest();

function fingerprintOf({ fingerprint, session, input, profile }: SubmitRequest): Buffer {
  const asked = { session, input, profile: profile?.agent ? { agent: profile.agent } : undefined };
  return sha256(fingerprint || toBinary(SubmitRequestSchema, create(SubmitRequestSchema, asked)));
}

function profileOf({ profile, input }: SubmitRequest): Profile | undefined {
  const incognito = input?.kind.case === "message" && input.kind.value.options?.incognito;
  return incognito ? { ...(profile ?? create(ProfileSchema)), bare: true } : profile;
}

const openedBy = ({ newId, runner }: Submission): Submitted => ({
  outcome: "stored",
  session_id: newId,
  seq: 1,
  runner,
});

/** Within a transaction there is no `tryOpen`, because it writes in one of its own. */
export function submitHandlers({ database, bus }: Deps, roster: Roster, tryOpen?: TryOpen): SessionHandlers<"submit"> {
  return {
    async submit(request, { caller, trace }) {
      const { session, input } = request;
      if (!input?.kind.case) throw invalid("There is no input to submit.");
      if (!request.idempotencyKey) throw invalid("An idempotency key is required.");
      const { kind } = input;
      const event = create(EventSchema, {
        time: timestampNow(),
        kind: { case: "input", value: input },
        traceparent: trace,
        sender: caller.attribution && { keyId: caller.attribution.keyId, source: caller.attribution.source },
      });
      const payload = encodeEvent(event);
      const opening = { session, newId: newId("ses"), keyHash: sha256(request.idempotencyKey) };
      const profile = await resolveProfile(database.as(caller), roster, caller, {
        ...opening,
        profile: profileOf(request),
      });

      const submission: Submission = {
        userId: caller.userId,
        keyHash: opening.keyHash,
        fingerprint: fingerprintOf(request),
        sessionId: session.case === "sessionId" ? forTextColumn(session.value) : null,
        name: session.case === "sessionName" ? checkedName(session.value) : null,
        newId: opening.newId,
        workspace: request.workspace,
        title: kind.case === "message" ? forTextColumn(oneLine(kind.value.text, DEFAULT_TITLE_LENGTH)) : "",
        profile,
        runner: request.runner,
        payload,
        startsTurn: kind.case !== "answer" && kind.case !== "cancel",
        answers: kind.case === "answer" ? forTextColumn(kind.value.callId) : null,
      };
      const insert = isNoActivity(kind) ? insertQuietInput : insertInput;
      const row = (await tryOpen?.(caller.tenantId, submission))
        ? openedBy(submission)
        : await insert(database.as(caller), submission);

      switch (row.outcome) {
        case "stored":
          announceEvents(bus, row.session_id, row.seq, [event], payload.length);
          wakeWorkers(bus, row.session_id, row.runner, row.seq);
          return { sessionId: row.session_id, seq: row.seq };
        case "repeated":
          return { sessionId: row.session_id, seq: row.seq, repeated: true };
        case "key_reused":
          throw new RpcError(Code.ALREADY_EXISTS, "This idempotency key was used for another request. Send a new key.");
        case "not_found":
          throw noSuchSession(session.value ?? "");
        case "no_parent":
          throw noSuchSession(request.profile?.parentId ?? "");
        case "not_bare":
          throw refused("This session was opened with memory on, so it cannot become incognito. Start a new session.");
        case "disabled":
          throw userDisabled(Code.PERMISSION_DENIED);
        case "in_use":
          throw sessionInUse();
        case "no_question":
          throw refused("That question is not open. Send the text as a message instead.");
      }
    },
  };
}
