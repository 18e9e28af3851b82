import { Code, invalid, RpcError, refused } from "@nanohermes/platform/errors";
import { oneLine } from "@nanohermes/platform/text";
import { type Session, SessionState } from "@nanohermes/proto/session/v1/session_pb";
import { byId } from "../inputs.ts";
import { findSession, getSession, resumeSession } from "../sessions.ts";
import { columns, type Invocation, type Outcome, submitChoice } from "./command.ts";

const LISTED = 20;
const MAX_PAGE_SIZE = 500;

/** A command that leaves the session, so that what is worth remembering in it gets saved. */
export function leaving(outcome: Outcome): (invocation: Invocation) => Promise<Outcome> {
  return async ({ deps, call, sessionId }) => {
    if (sessionId) await deps.sessions.leave({ sessionId }, call);
    return outcome;
  };
}

export async function startNew(invocation: Invocation): Promise<Outcome> {
  const { deps, call, argument: title } = invocation;
  const left = await leaving({ text: "Started a new session.", sessionId: "" })(invocation);
  if (!title) return left;
  // Only a session that is open can have a title. An empty choice opens one, and calls no model.
  const { sessionId, seq } = await submitChoice({ ...invocation, sessionId: "" }, {});
  await deps.sessions.updateSession({ sessionId, title }, call);
  return { text: `Started a new session: ${oneLine(title, 80)}`, sessionId, seq };
}

export async function listSessions({ deps, call, sessionId }: Invocation): Promise<Outcome> {
  const { sessions, nextPageToken } = await deps.sessions.listSessions({ pageSize: LISTED }, call);
  const more = nextPageToken ? `\nThese are the latest ${LISTED}. /resume also finds older ones by title.` : "";
  return { text: sessions.length > 0 ? table(sessions, sessionId) + more : "There are no sessions yet." };
}

export async function title({ deps, call, sessionId, argument }: Invocation): Promise<Outcome> {
  if (!sessionId) throw refused("There is no session to name yet. Send a message first.");
  const session = argument
    ? (await deps.sessions.updateSession({ sessionId, title: argument }, call)).session
    : await getSession(deps, sessionId, call);
  return { text: session?.title ? `Title: ${session.title}` : "This session has no title. Set one with /title TITLE." };
}

export async function resume(invocation: Invocation): Promise<Outcome> {
  const { id } = await (invocation.argument ? matchingSession(invocation) : latestOtherSession(invocation));
  const session = await resumeSession(invocation.deps, id, invocation.call);
  return { text: `Resumed ${id}: ${titleOf(session)}`, sessionId: id };
}

async function latestOtherSession({ deps, call, sessionId }: Invocation): Promise<Session> {
  const { workspace } = deps.settings;
  const { sessions } = await deps.sessions.listSessions({ workspace, pageSize: 2 }, call);
  const latest = sessions.find(({ id }) => id !== sessionId);
  if (latest) return latest;
  throw new RpcError(
    Code.NOT_FOUND,
    `There is no other session in ${workspace}. /sessions lists those of every folder.`,
  );
}

async function matchingSession({ deps, call, sessionId, argument }: Invocation): Promise<Session> {
  const exact = await findSession(deps, byId(argument), call);
  if (exact) return exact;

  const wanted = argument.toLowerCase();
  const partial: Session[] = [];
  let pageToken = "";
  do {
    const page = await deps.sessions.listSessions({ pageSize: MAX_PAGE_SIZE, pageToken }, call);
    const titled = page.sessions.find(({ title }) => title.toLowerCase() === wanted);
    if (titled) return titled;
    partial.push(
      ...page.sessions.filter(({ id, title }) => id.startsWith(wanted) || title.toLowerCase().includes(wanted)),
    );
    pageToken = page.nextPageToken;
  } while (pageToken);

  const quoted = `"${oneLine(argument, 60)}"`;
  if (!partial[0]) throw new RpcError(Code.NOT_FOUND, `No session's id or title matches ${quoted}. See /sessions.`);
  if (partial.length === 1) return partial[0];
  throw invalid(`${partial.length} sessions match ${quoted}. Give an id:\n${table(partial.slice(0, 5), sessionId)}`);
}

function table(sessions: readonly Session[], currentId: string): string {
  return columns(
    sessions.map((session) => [
      `${session.id === currentId ? "*" : " "} ${session.id}`,
      age(Date.now() / 1000 - Number(session.updateTime?.seconds ?? 0)),
      SessionState[session.state].toLowerCase(),
      titleOf(session),
    ]),
  );
}

const titleOf = (session: Session): string => oneLine(session.title || session.name, 60) || "(no title)";

export function age(seconds: number): string {
  if (seconds < 60) return "just now";
  if (seconds < 3600) return `${Math.floor(seconds / 60)} min ago`;
  return seconds < 86_400 ? `${Math.floor(seconds / 3600)} h ago` : `${Math.floor(seconds / 86_400)} d ago`;
}
