export const chats = `
  CREATE TABLE chats (
    id TEXT PRIMARY KEY,
    title TEXT NOT NULL,
    created_at INTEGER NOT NULL,
    updated_at INTEGER NOT NULL,
    owner TEXT,
    settings TEXT NOT NULL,
    family TEXT NOT NULL,
    branch INTEGER NOT NULL
  );
  CREATE INDEX chats_by_family ON chats (family, branch);
  CREATE INDEX chats_by_time ON chats (updated_at);

  CREATE TABLE chat_events (
    id INTEGER PRIMARY KEY,
    chat_id TEXT NOT NULL REFERENCES chats ON DELETE CASCADE,
    seq INTEGER NOT NULL,
    type TEXT NOT NULL,
    event TEXT NOT NULL,
    for_model TEXT,
    UNIQUE (chat_id, seq)
  );

  CREATE TABLE chat_parts (id TEXT PRIMARY KEY, value TEXT NOT NULL);
  CREATE TABLE chat_part_uses (
    chat_id TEXT NOT NULL REFERENCES chats ON DELETE CASCADE,
    part_id TEXT NOT NULL,
    PRIMARY KEY (chat_id, part_id)
  ) WITHOUT ROWID;

  CREATE VIRTUAL TABLE chat_words USING fts5 (words, content = '', contentless_delete = 1);
`;
