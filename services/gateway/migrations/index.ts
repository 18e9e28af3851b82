import type { Migration } from "@nanohermes/platform/database";
import { createOutbox } from "./0001_create_outbox.ts";
import { createWebhooks } from "./0002_create_webhooks.ts";
import { createChannels } from "./0003_create_channels.ts";
import { createChannelAccess } from "./0004_create_channel_access.ts";
import { createFiles } from "./0005_create_files.ts";
import { boundClaims } from "./0006_bound_claims.ts";

export const migrations: readonly Migration[] = [
  createOutbox,
  createWebhooks,
  createChannels,
  createChannelAccess,
  createFiles,
  boundClaims,
];
