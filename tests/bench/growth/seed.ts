// Rows written straight into the tables, because making so many through the product would take an hour.
import { FIRST_USER } from "@nanohermes/platform/caller";

const OWNER = `'${FIRST_USER.tenantId}', '${FIRST_USER.userId}'`;

/** Sessions of a year, each indexed and counted, with one event. Half are the first user's, and half another's. */
export const sessionRows = (count: number): string => `
  insert into session.sessions (tenant_id, user_id, id, name, title, workspace, runner, head_seq, updated_at)
    select '${FIRST_USER.tenantId}', case n % 2 when 0 then '${FIRST_USER.userId}' else 'other' end,
      'ses_00' || lpad(n::text, 9, '0'), 'name-' || n, 'Title ' || n, '', '', 1,
      now() - interval '1 day' - interval '1 year' * (1 - n::float / ${count})
    from generate_series(1, ${count}) n;
  insert into session.events (tenant_id, session_id, seq, payload)
    select tenant_id, id, 1, '' from session.sessions where id like 'ses_00%';
  insert into session.search_progress (tenant_id, session_id, indexed_seq)
    select tenant_id, id, 1 from session.sessions where id like 'ses_00%';
  insert into session.activity_progress (tenant_id, session_id, counted_seq, source)
    select tenant_id, id, 1, 'api' from session.sessions where id like 'ses_00%';`;

/** Another user's turns, which wait for a worker called `queue`. */
export const queuedSessionRows = (count: number): string => `
  insert into session.sessions (tenant_id, user_id, id, title, workspace, runner, due_at)
    select '${FIRST_USER.tenantId}', 'other', 'ses_01' || lpad(n::text, 9, '0'), '', '', 'queue', now() - interval '1 hour' + n * interval '1 ms'
    from generate_series(1, ${count}) n;`;

/** As many that have ended, that are due, and that are due tomorrow. No process runs the kind `waiting`. */
export const jobRows = (count: number): string => `
  insert into tasks.jobs (tenant_id, user_id, id, kind, key, input, due_at)
    select ${OWNER}, 'job_' || n, 'waiting', n, '{}',
      case n % 3 when 1 then now() - n * interval '1 s' when 2 then now() + interval '1 day' end
    from generate_series(1, 3 * ${count}) n;`;

/** Copies of the one schedule that exists, for other users. */
export const scheduleRows = (count: number): string => `
  insert into tasks.schedules
    select (jsonb_populate_record(s, jsonb_build_object('id', 'sch_' || n, 'user_id', 'user-' || n / 10))).*
    from tasks.schedules s, generate_series(1, ${count}) n;`;

/** Messages that wait in the outbox, dealt out to this many chats of one user. With no channel, those are webhooks. */
export const messageRows = (count: number, chats: number, channel = ""): string => `
  insert into gateway.deliveries
      (tenant_id, user_id, id, key, target, channel, type, source, text, details, session_id, state, due_at)
    select ${OWNER}, '${channel || "hook"}_' || n, '${channel}' || n, '${channel || "webhook"}:' || n % ${chats},
      nullif('${channel}', ''), 'message', '', '', '{}', '', 'pending', now() - interval '1 hour' + n * interval '1 ms'
    from generate_series(1, ${count}) n;`;
