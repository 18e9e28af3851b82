import { type Caller, isService } from "@nanohermes/platform/caller";
import { Code, RpcError, refused } from "@nanohermes/platform/errors";
import { oneLine } from "@nanohermes/platform/text";

/** The same for another user's session as for one that never existed. */
export function noSuchSession(idOrName: string): RpcError {
  return new RpcError(Code.NOT_FOUND, `There is no session "${oneLine(idOrName, 80)}". List the sessions to find it.`);
}

export function sessionInUse(): RpcError {
  const message = "Another command is working on this session. Wait for its turn to end, or stop that command.";
  return refused(message);
}

export function userDisabled(code: Code): RpcError {
  return new RpcError(code, "This user is disabled. Ask an admin to enable them.");
}

export function requireService(caller: Caller): void {
  if (!isService(caller)) throw new RpcError(Code.PERMISSION_DENIED, "Only a service may make this call.");
}
