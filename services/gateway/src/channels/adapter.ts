// What a chat platform must provide. Access, sessions, commands, order, retries and streaming are written once, above it.

export interface Place {
  readonly chatId: string;
  /** A thread or topic within the chat. */
  readonly threadId?: string;
}

export interface Person {
  readonly id: string;
  readonly name: string;
  /** Other spellings that an allow list may use: a handle, a phone number. Never a name that anyone can choose. */
  readonly aliases?: readonly string[];
  /** The workspace, tenant or company, where the platform vouches for one. */
  readonly organisation?: string;
  /** A BCP 47 tag. */
  readonly language?: string;
  /** The adapter vouches that this is whoever set the channel up, so no list is needed. */
  readonly owner?: boolean;
}

export type MediaKind = "image" | "voice" | "audio" | "video" | "file";

export interface IncomingFile {
  readonly kind: MediaKind;
  readonly name: string;
  readonly mediaType: string;
  readonly size?: number;
  /** All that `download` needs. It is stored, so that the message is acknowledged before its files are fetched. */
  readonly reference: string;
}

interface IncomingBase extends Place {
  /** The same whenever the platform repeats this event, and unique within the channel. */
  readonly eventId: string;
  readonly sender: Person;
  /** Between the bot and one person. */
  readonly direct: boolean;
  readonly chatName?: string;
}

export interface IncomingMessage extends IncomingBase {
  readonly kind: "message";
  readonly messageId: string;
  /** Markdown or plain text, without the mention of the bot. A native slash command arrives as "/name argument". */
  readonly text: string;
  /** It mentions the bot, replies to it, or is a command for it. */
  readonly addressed: boolean;
  readonly files?: readonly IncomingFile[];
  readonly quote?: { readonly author?: string; readonly text: string };
  readonly forwardedFrom?: string;
  /** What it holds that cannot be read, such as "sticker". */
  readonly unsupported?: string;
}

export interface ButtonPress extends IncomingBase {
  readonly kind: "press";
  readonly messageId: string;
  readonly value: string;
}

/** Plain data, which is stored as JSON. */
export type Incoming = IncomingMessage | ButtonPress;

export interface Button {
  readonly label: string;
  /** At most 64 ASCII characters. */
  readonly value: string;
}

export type Markup = "plain" | "markdown" | "telegram" | "discord" | "slack" | "whatsapp" | "html" | "signal";

export interface TextStyle {
  /** In UTF-16 units. */
  readonly start: number;
  readonly length: number;
  readonly style: "bold" | "italic" | "strikethrough" | "monospace";
}

/** A piece of text that fits in one message. */
export interface Part {
  readonly markup: Markup;
  readonly text: string;
  /** The same words with no markup. It fits too. */
  readonly plain: string;
  /** Only for the "signal" markup. */
  readonly styles?: readonly TextStyle[];
}

export interface TextFormat {
  readonly markup: Markup;
  readonly maxLength: number;
  readonly unit: "utf16" | "utf8";
  /** How many links and other pieces of formatting one message can hold. */
  readonly maxMarks?: number;
}

export interface Outgoing {
  /** The same at every attempt. Give it to a platform that can deduplicate. */
  readonly key: string;
  readonly place: Place;
  /** The id of the message that this answers. */
  readonly replyTo?: string;
}

export interface OutgoingText extends Outgoing {
  readonly part: Part;
  readonly buttons?: readonly Button[];
  /** Edits will follow, so a platform that streams by its own means starts doing so. */
  readonly growing?: boolean;
  /** It will change often, and is not worth a new message each time. */
  readonly preview?: boolean;
}

export interface TextEdit extends OutgoingText {
  /** As `send` returned it. */
  readonly messageId: string;
}

export interface OutgoingFile extends Outgoing {
  readonly kind: MediaKind;
  readonly name: string;
  readonly mediaType: string;
  readonly bytes: Uint8Array;
}

export interface NativeCommand {
  readonly name: string;
  readonly summary: string;
  readonly chineseSummary: string;
  readonly argument?: string;
}

export interface WebhookRequest {
  readonly method: string;
  readonly headers: Readonly<Record<string, string | undefined>>;
  readonly query: URLSearchParams;
  readonly body: Buffer;
}

export interface WebhookResponse {
  readonly status: number;
  readonly body?: string;
  readonly contentType?: string;
}

/** Durable, encrypted, and private to the channel: cursors, keys and tokens. */
export interface ChannelState {
  get(key: string): Promise<string | undefined>;
  /** All or none. `undefined` removes a key. */
  set(entries: Readonly<Record<string, string | undefined>>): Promise<void>;
}

export interface Host {
  /** The channel's variables, such as TELEGRAM_BOT_TOKEN. */
  readonly settings: Readonly<Record<string, string | undefined>>;
  readonly state: ChannelState;
  /** Resolves once the event is stored. Acknowledge it, or move the cursor past it, only after that. */
  receive(event: Incoming): Promise<void>;
  /** Shows a QR code's text to whoever is setting the channel up. `undefined` withdraws it. */
  showLinkCode(code: string | undefined): Promise<void>;
  warn(message: string): void;
}

/** Creating one does no I/O. Any replica may call `check` and `webhook`; only the lease's holder calls the rest. */
export interface Adapter {
  readonly format: TextFormat;
  /** Unset where the platform has no buttons. */
  readonly maxButtons?: number;
  /** The least time between two sends or edits in a chat. */
  readonly paceMs: { readonly direct: number; readonly group: number };
  /** Whether a repeated `key` is dropped, so that a send whose answer was lost may be repeated. */
  readonly deduplicates: boolean;
  readonly maxDownloadBytes: number;
  /** A kind that is left out cannot be sent. */
  readonly maxUploadBytes: Readonly<Partial<Record<MediaKind, number>>>;

  /** Tries the credentials without taking the connection, and returns the bot's name. */
  check(signal: AbortSignal): Promise<string>;
  /**
   * Connects, fetches what was missed, calls `ready`, and stays until `signal` aborts; by then all is closed. It rejects
   * when the connection fails, and is called again after a pause, so it does not retry.
   */
  run(signal: AbortSignal, ready: () => void): Promise<void>;
  /** Answers a request to /channels/NAME/webhook, once it has checked the signature. */
  webhook?(request: WebhookRequest): Promise<WebhookResponse>;
  /** Returns the new message's id. It tries once, and throws an error of failures.ts. */
  send(message: OutgoingText): Promise<string>;
  /** Replaces the whole text and the buttons. Unchanged text is no error. */
  edit?(edit: TextEdit): Promise<void>;
  sendFile?(file: OutgoingFile): Promise<void>;
  download?(file: IncomingFile, maxBytes: number): Promise<Uint8Array>;
  /** Shows the typing sign for at least 5 s. */
  typing?(place: Place): Promise<void>;
  registerCommands?(commands: readonly NativeCommand[]): Promise<void>;
}

export interface Setting {
  readonly variable: string;
  /** For the person who is asked for it. */
  readonly about: string;
  readonly required?: boolean;
  readonly secret?: boolean;
}

/** Read at start-up, so its module imports no SDK. */
export interface Platform {
  /** As in a target: "telegram". */
  readonly name: string;
  readonly title: string;
  /** Starts the variables that all platforms have: TELEGRAM gives TELEGRAM_ALLOWED_USERS and TELEGRAM_HOME_CHANNEL. */
  readonly prefix: string;
  /** The channel is on once all the required ones are set. */
  readonly settings: readonly Setting[];
  /** The bot is often somebody's own account, so strangers get no pairing code unless the operator says so. */
  readonly isPersonal?: boolean;
  /** Setting it up ends with a code to scan. */
  readonly linksByCode?: boolean;
  open(host: Host): Promise<Adapter>;
}
