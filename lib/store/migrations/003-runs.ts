export const runs = `
  CREATE TABLE runs (
    position INTEGER PRIMARY KEY,
    id TEXT NOT NULL UNIQUE,
    item TEXT NOT NULL,
    saved_as TEXT,
    bytes INTEGER NOT NULL,
    summary TEXT NOT NULL,
    details TEXT NOT NULL
  );
  CREATE INDEX runs_by_item ON runs (item, position);
  CREATE INDEX unsaved_runs ON runs (position, bytes) WHERE saved_as IS NULL;
`;
