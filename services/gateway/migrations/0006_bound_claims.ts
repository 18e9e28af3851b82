import type { Migration } from "@nanohermes/platform/database";

const AS_OWNER = `security definer set search_path = gateway, pg_temp
  set enable_seqscan = off set enable_bitmapscan = off set enable_sort = off set jit = off`;

// The target is a range, and part of the order, so that with no statistics the plan cannot use deliveries_recent.
const pendingBeside = (row: string): string => `deliveries other where other.state = 'pending'
  and other.tenant_id = ${row}.tenant_id and other.user_id = ${row}.user_id
  and other.target between ${row}.target and ${row}.target`;

// Claims read only the messages that are not behind another. Triggers keep the mark, so that it stays true while
// gateways of the last release write too.
const marks = `
  alter table deliveries add behind boolean not null default false;
  update deliveries set behind = true where id in (
    select id from (
      select id, row_number() over (partition by tenant_id, user_id, target order by place) as nth
      from deliveries where state = 'pending'
    ) queued where nth > 1
  );
  create index deliveries_ahead on deliveries (tenant_id, coalesce(channel, ''), due_at)
    where state = 'pending' and not behind;
  create index deliveries_failing on deliveries (tenant_id, channel, left(error, 60), due_at)
    where state = 'pending' and not behind and error <> '';

  -- The lock keeps the earlier message from leaving before it can see this one.
  create function join_queue() returns trigger language plpgsql ${AS_OWNER} as $$
  begin
    perform from ${pendingBeside("new")} and other.place < new.place
      order by other.target desc, other.place desc limit 1 for share skip locked;
    new.behind = found;
    return new;
  end $$;
  create trigger joins_queue before insert on deliveries
    for each row when (new.state = 'pending') execute function join_queue();
  create trigger rejoins_queue before update of state on deliveries
    for each row when (old.state <> 'pending' and new.state = 'pending') execute function join_queue();

  create function leave_queue() returns trigger language plpgsql ${AS_OWNER} as $$
  begin
    update deliveries set behind = false where id = (
      select id from ${pendingBeside("old")} and other.place > old.place
      order by other.target, other.place limit 1 for update
    );
    return null;
  end $$;
  create trigger leaves_queue after update of state on deliveries
    for each row when (old.state = 'pending' and not old.behind and new.state <> 'pending') execute function leave_queue();
  create trigger is_taken_from_queue after delete on deliveries
    for each row when (old.state = 'pending' and not old.behind) execute function leave_queue();`;

const AHEAD = "state = 'pending' and not behind";
// Messages that are stored at the same moment cannot see each other, so the mark alone does not make one the first.
const IS_FIRST = `${AHEAD}
  and d.place = (select place from ${pendingBeside("d")} order by other.target, other.place limit 1)`;

// It steps through each tenant's channels, and reads a few more than it may take, as others may be taking the first.
const claim = `
  create or replace function claim_deliveries(p_limit integer, p_lease text, p_lease_ms integer)
  returns setof deliveries language sql ${AS_OWNER} set enable_hashjoin = off set enable_mergejoin = off as $$
    with recursive lanes (tenant, lane) as (
      (select tenant_id, coalesce(channel, '') from deliveries where ${AHEAD} order by 1, 2 limit 1)
      union all
      select following.* from lanes, lateral (
        (select tenant_id, coalesce(channel, '') from deliveries
          where ${AHEAD} and tenant_id = tenant and coalesce(channel, '') > lane order by 2 limit 1)
        union all
        (select tenant_id, coalesce(channel, '') from deliveries where ${AHEAD} and tenant_id > tenant order by 1, 2 limit 1)
        limit 1
      ) following
    ), unheld as materialized (
      -- Once a channel has long had no holder, its messages fail here, with the cause.
      select * from lanes where not exists (
        select from channel_leases
        where tenant_id = tenant and channel = lane and held_until > now() - interval '5 minutes'
      )
    ), queue as (
      select id, due_at, row_number() over (partition by tenant order by due_at) as turn from unheld, lateral (
        select id, due_at from deliveries d
        where tenant_id = tenant and coalesce(channel, '') = lane and due_at <= now() and ${IS_FIRST}
        order by due_at limit p_limit + 64
      ) heads
      order by 3, 2
    )
    update deliveries set lease = p_lease, due_at = now() + p_lease_ms * interval '1 ms'
    where id = any (array(
      select d.id from queue, lateral (
        select id, state, due_at from deliveries where id = queue.id limit 1 for update skip locked
      ) d
      where d.state = 'pending' and d.due_at <= now() limit p_limit
    )) returning *
  $$;`;

// For a channel's holder. A message whose error is p_cured need not wait until it is due.
const OWN = "tenant_id = current_setting('nanohermes.tenant')";
const next = `
  create function next_deliveries(p_channel text, p_except text[], p_limit integer, p_cured text)
  returns setof text language sql stable ${AS_OWNER} as $$
    select id from (
      (select id, place from deliveries d
        where ${OWN} and coalesce(channel, '') = p_channel and due_at <= now() and id <> all (p_except) and ${IS_FIRST}
        order by due_at limit p_limit)
      union
      (select id, place from deliveries d
        where ${OWN} and channel = p_channel and error <> '' and left(error, 60) = left(p_cured, 60)
          and id <> all (p_except) and ${IS_FIRST}
        order by due_at limit p_limit)
    ) heads order by place limit p_limit
  $$;`;

export const boundClaims: Migration = { name: "bound_claims", additive: true, sql: marks + claim + next };
